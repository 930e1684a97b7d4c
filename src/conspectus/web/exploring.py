"""Routes that read, export and edit an overview."""

import asyncio
import json
from dataclasses import asdict, fields, replace
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response

from conspectus.concepts.edits import find_concept
from conspectus.errors import ConspectusError
from conspectus.explaining import Reason
from conspectus.overview import Overview
from conspectus.result import Result
from conspectus.text.words import find_terms, terms_in
from conspectus.web import tasks
from conspectus.web.bodies import OTHER_ID, CardsRequest, Made, MergeRequest, RenameRequest, Wanted
from conspectus.web.site import AtSite, Site
from conspectus.web.snapshots import COLLECTION, is_snapshot
from conspectus.web.tasks import Entry
from conspectus.writers import FORMATS
from conspectus.writers.page.fields import column_of, comparable_fields
from conspectus.writers.page.view import card_of, view_of

router = APIRouter(prefix="/overviews/{id}", tags=["overviews"])

_LONGEST_TEXT = 20_000  # characters of a document that the page shows
FormatName = Annotated[str, Query(json_schema_extra={"enum": list(FORMATS)})]


def as_json(content: Any) -> Response:
    """Plain values need none of FastAPI's conversion, which is slow on large ones."""
    return Response(json.dumps(content, separators=(",", ":")), media_type="application/json")


@router.get("")
async def export(
    id: str, site: AtSite, format: FormatName = "json", by: str | None = None
) -> Response:
    """The overview in any output format, with its concepts counted `by` a field if given."""
    result = await asyncio.to_thread(lambda: _bare(site.entry(id).overview))
    content = await site.lane(count=len(result.ids)).run(tasks.export, result, format, by)
    kind = FORMATS[format]
    disposition = f'attachment; filename="concepts{kind.extensions[0]}"'
    return Response(content, 200, {"Content-Disposition": disposition}, kind.media_type)


def _bare(overview: Overview) -> Result:
    """Only what the writers need, to send to a worker."""
    parts = {part.name: getattr(overview, part.name) for part in fields(Result)}
    return replace(Result(**parts), documents=list(overview.documents), ids=list(overview.ids))


@router.delete("", status_code=204)
def forget(id: str, site: AtSite) -> None:
    """Free the overview's memory now."""
    site.kept.drop(id)


@router.get("/explain")
def explain(id: str, document: str, site: AtSite, concept: str | None = None) -> Response:
    """Why the document is in its concepts, or in one of them."""
    reasons = site.entry(id).overview.explain(document, concept)
    return as_json({"reasons": [asdict(reason) for reason in reasons]})


@router.post("/concepts/{concept}/rename", status_code=201)
def rename(id: str, concept: str, request: RenameRequest, site: AtSite) -> Made:
    """Make an overview in which the concept has this label. The old one stays as it was."""
    entry = _editable(site, id)
    return _made(site, entry, entry.overview.rename(concept, request.label), concept)


@router.post("/concepts/merge", status_code=201)
def merge(id: str, request: MergeRequest, site: AtSite) -> Made:
    """Make an overview in which these concepts are one."""
    entry = _editable(site, id)
    overview = entry.overview.merge(request.concepts, request.label)
    return _made(site, entry, overview, request.concepts[0])


@router.post("/concepts/{concept}/hide", status_code=201)
def hide(id: str, concept: str, site: AtSite) -> Made:
    """Make an overview without the concept."""
    entry = _editable(site, id)
    return _made(site, entry, entry.overview.hide(concept), None)


def _editable(site: Site, id: str) -> Entry:
    if is_snapshot(id):
        raise ConspectusError("bad_option", "Edit the collection's concepts at /api/concepts.")
    return site.kept.get(id)


def _made(site: Site, old: Entry, overview: Overview, edited: str | None) -> Made:
    id = site.kept.put(replace(old, overview=overview, trial=False))
    return Made(overview=id, concept=edited and find_concept(old.overview.outlines, edited).id)


# The rest serves the page alone, and may change with it.


@router.get("/view", include_in_schema=False)
def view(id: str, site: AtSite) -> Response:
    id, entry = site.snapshots.latest() if id == COLLECTION else (id, site.entry(id))
    shown = view_of(entry.overview, entry.name, comparable_fields(entry.overview.documents))
    shown |= {"id": id, "options": entry.options, "trial": entry.trial, "ranked": bool(entry.hits)}
    hidden = site.collection.info()["hidden"] if entry.stored else []
    return as_json(shown | {"hidden": hidden, "collected": entry.home is not None})


@router.post("/cards", include_in_schema=False)
def cards(id: str, request: CardsRequest, site: AtSite) -> Response:
    entry = site.entry(id)
    return as_json([_card(entry, wanted) for wanted in request.documents])


def _card(entry: Entry, wanted: Wanted) -> dict[str, Any]:
    overview = entry.overview
    if wanted.position >= len(overview.ids):
        raise ConspectusError("not_found", f"There is no document at position {wanted.position}.")
    id = overview.ids[wanted.position]
    card = card_of(overview.documents[wanted.position], _LONGEST_TEXT)
    card |= {"position": wanted.position, "partial": False}
    card |= entry.hits.get(id, {})
    reasons = overview.explain(id, wanted.concept) if wanted.concept not in (None, OTHER_ID) else []
    if not reasons:
        return card
    marks = [*card.get("marks", ()), *_forms(reasons[0], card, overview.language)]
    return card | {"reason": asdict(reasons[0]), "marks": marks}


def _forms(reason: Reason, card: dict[str, Any], language: str) -> list[str]:
    """A reason gives each word once, and the document may have it in other forms too."""
    phrases = (terms_in(term, language) for term in (*reason.terms, *reason.synonyms))
    text = f"{card['title']}\n{card['text']}"
    spans = find_terms(text, {terms[0] for terms in phrases if len(terms) == 1}, language)
    return sorted({text[start:end] for start, end in spans})


@router.get("/column", include_in_schema=False)
def column(id: str, field: str, site: AtSite) -> Response:
    return as_json(column_of(site.entry(id).overview, field))


@router.get("/find", include_in_schema=False)
def find(id: str, text: Annotated[str, Query(max_length=200)], site: AtSite) -> Response:
    sought = text.lower()
    documents = enumerate(site.entry(id).overview.documents)
    return as_json([at for at, one in documents if sought in f"{one.title}\n{one.text}".lower()])
