"""Documents from files, uploads and a program's own objects."""

from conspectus.readers.files import query_of, query_of_uploads, read, read_bytes, read_uploads
from conspectus.readers.objects import as_documents
from conspectus.readers.scanning import Partition, Scan, scan

__all__ = [
    "Partition",
    "Scan",
    "as_documents",
    "query_of",
    "query_of_uploads",
    "read",
    "read_bytes",
    "read_uploads",
    "scan",
]
