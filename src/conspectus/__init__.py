"""See what a pile of texts is about, and search it by meaning."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from conspectus.collection import Collection, Hit
    from conspectus.distributed import CountedConcept, Summary, cluster_files
    from conspectus.documents import Document
    from conspectus.errors import ConspectusError, ConspectusWarning
    from conspectus.evaluation import Evaluation, evaluate
    from conspectus.explaining import Reason
    from conspectus.knowledge.disambiguation import senses
    from conspectus.knowledge.loading import lookup, read_thesaurus
    from conspectus.knowledge.thesaurus import Sense, Thesaurus
    from conspectus.overview import Overview
    from conspectus.pipeline import cluster
    from conspectus.readers import read, scan
    from conspectus.result import Concept, Node
    from conspectus.sources import fetch

__version__ = "0.1.0"

__all__ = [
    "Collection",
    "Concept",
    "ConspectusError",
    "ConspectusWarning",
    "CountedConcept",
    "Document",
    "Evaluation",
    "Hit",
    "Node",
    "Overview",
    "Reason",
    "Sense",
    "Summary",
    "Thesaurus",
    "cluster",
    "cluster_files",
    "evaluate",
    "fetch",
    "lookup",
    "read",
    "read_thesaurus",
    "scan",
    "senses",
]

# Each name is imported on first use, so that the command starts at once.
_HOMES = {
    "collection": ["Collection", "Hit"],
    "distributed": ["CountedConcept", "Summary", "cluster_files"],
    "documents": ["Document"],
    "errors": ["ConspectusError", "ConspectusWarning"],
    "evaluation": ["Evaluation", "evaluate"],
    "explaining": ["Reason"],
    "knowledge.disambiguation": ["senses"],
    "knowledge.loading": ["lookup", "read_thesaurus"],
    "knowledge.thesaurus": ["Sense", "Thesaurus"],
    "overview": ["Overview"],
    "pipeline": ["cluster"],
    "readers": ["read", "scan"],
    "result": ["Concept", "Node"],
    "sources": ["fetch"],
}

if not TYPE_CHECKING:

    def __getattr__(name):
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{home}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
