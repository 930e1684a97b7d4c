"""Documents kept in one file, with their concepts, to be searched by meaning."""

from conspectus.collection.collection import Collection
from conspectus.collection.hits import Hit

__all__ = ["Collection", "Hit"]
