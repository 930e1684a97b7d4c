"""From a query, or a document, to hits. It runs in a reader's transaction."""

from collections.abc import Callable, Sequence
from itertools import count, repeat
from typing import TYPE_CHECKING

from conspectus.arrays import Bools, Ints
from conspectus.collection import ranking, rows
from conspectus.collection.accounts import Evidence
from conspectus.collection.bm25 import best
from conspectus.collection.hits import Hit, Results
from conspectus.collection.indexing import check_width
from conspectus.collection.query import Query
from conspectus.collection.relatives import relatives_of
from conspectus.collection.view import View
from conspectus.text.cleaning import excerpt, plain
from conspectus.text.words import terms_in

if TYPE_CHECKING:
    from conspectus.knowledge.model import SentenceModel

type Found = tuple[ranking.Ranking, Evidence]


def by_keyword(view: View, query: Query, allowed: Bools | None) -> Found:
    evidence = Evidence(view.language, query.terms, query.required)
    return ranking.by_keyword(view.index, query, allowed), evidence


def by_meaning(
    view: View, query: Query, allowed: Bools | None, model: SentenceModel | None, synonyms: bool
) -> Found:
    relatives = relatives_of(query, view.index, view.thesauri, view.language) if synonyms else None
    embedding = None
    if model and query.terms:
        [embedding] = model.embed([query.text])
        check_width(view.store, len(embedding))
    evidence = Evidence(view.language, query.terms, query.required, relatives or ())
    return ranking.by_meaning(view, query, relatives, embedding, allowed), evidence


def like(view: View, number: int, allowed: Bools | None) -> Found:
    document = rows.fetch(view.store, [number])[number]
    parts = document.title, document.title, *document.keywords, document.text
    text = " . ".join(plain(excerpt(part)) for part in parts)
    terms = ranking.telling_terms(view, terms_in(text, view.language))
    position = int(view.index.numbers.searchsorted(number))
    evidence = Evidence(view.language, list(terms), likeness="that document")
    return ranking.like(view, position, terms, allowed), evidence


def hits_of(view: View, found: Found, limit: int, note: Callable[[Results], object]) -> list[Hit]:
    """`note` is given what they share."""
    (scores, model, concepts), evidence = found
    index = view.index
    positions = best(index, scores, limit)
    if concepts is not None:
        evidence = evidence._replace(
            concept=_concept_of(view, concepts, positions),
            model=None if model is None else model[positions],
        )
    ids = index.ids.take(positions).tolist()
    note(results := Results(view.store, index.numbers.take(positions), ids, evidence))
    return list(map(Hit, ids, scores.take(positions).tolist(), repeat(results), count()))


def _concept_of(view: View, concepts: Sequence[int], hits: Ints) -> Callable[[int], str | None]:
    """It names the first of the concepts that a hit is in, and needs no transaction."""
    memberships, outlines = view.memberships, view.outlines

    def label(rank: int) -> str | None:
        own = memberships.take(hits[rank : rank + 1]).concepts.tolist()
        return next((outlines[concept].label for concept in concepts if concept in own), None)

    return label
