"""Routes for the collection: search, documents, and concepts with their edits."""

from fastapi import APIRouter

router = APIRouter(tags=["collection"])
