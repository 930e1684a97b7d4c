"""A stand-in for Carrot2 4's Document Clustering Server."""

from conspectus.web.carrot2.routes import refusal, router

__all__ = ["refusal", "router"]
