"""Documents from files, uploads and a program's own objects."""

from conspectus.readers.files import query_of, read, read_bytes, read_uploads
from conspectus.readers.objects import as_documents

__all__ = ["as_documents", "query_of", "read", "read_bytes", "read_uploads"]
