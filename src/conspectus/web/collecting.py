"""Routes for the collection's documents, and its concepts with their edits."""

import asyncio
from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response

from conspectus.concepts.edits import find_concept
from conspectus.documents import Document
from conspectus.readers.values import jsonable
from conspectus.web import limits, tasks
from conspectus.web.bodies import (
    Added,
    AddRequest,
    Job,
    Made,
    MergeRequest,
    Options,
    RemoveRequest,
    RenameRequest,
    described,
)
from conspectus.web.exploring import as_json
from conspectus.web.site import AtSite, Site
from conspectus.web.snapshots import COLLECTION
from conspectus.web.workers import Run

router = APIRouter(tags=["collection"])


@router.get("/collection")
def info(site: AtSite) -> dict[str, Any]:
    """Its size, settings and hidden concepts. `revision` rises with every change."""
    return site.collection.info() | {"path": site.collection.path.name}


@router.post("/refit", status_code=202)
async def refit(request: Options, site: AtSite) -> Job:
    """Find the concepts afresh, as a job. The options are kept; null restores a default."""
    path, options = site.collection.path, dict.fromkeys(request.model_fields_set)
    options |= request.options()

    async def steps(run: Run) -> str:
        await run(tasks.refit, path, options)
        return COLLECTION

    return site.jobs.start(site.long, steps)


@router.get("/documents")
def documents(
    site: AtSite,
    concept: Annotated[str | None, Query(description="only its documents, best first")] = None,
    offset: Annotated[int, Query(ge=0)] = 0,
    limit: Annotated[int, Query(ge=1, le=limits.HITS)] = 100,
) -> Response:
    """A page of the documents, in the order of adding."""
    overview = site.entry(COLLECTION).overview
    positions: Any = range(len(overview.ids))
    if concept is not None:
        outlines = overview.outlines
        positions = overview.members[outlines.index(find_concept(outlines, concept))]
    page = [_record(overview.documents[int(at)]) for at in positions[offset:][:limit]]
    return as_json({"total": len(positions), "documents": page})


@router.post("/documents", openapi_extra=described(AddRequest))
async def add(request: Request, site: AtSite) -> Added:
    """Store and index the documents, all or none."""
    path = site.collection.path
    added, notes = await site.writer.run(tasks.noting, tasks.add_body, path, await request.body())
    return Added(**added._asdict(), warnings=notes)


@router.post("/documents/remove")
async def remove_many(request: RemoveRequest, site: AtSite) -> dict[str, int]:
    """Remove the documents, all or none."""
    return {"removed": await _change(site, "remove", request.ids)}


@router.get("/documents/{id:path}")
def document(id: str, site: AtSite) -> Response:
    """One document, with all its fields."""
    return as_json(_record(site.collection.get(id)))


@router.delete("/documents/{id:path}", status_code=204)
async def remove(id: str, site: AtSite) -> None:
    """Remove one document."""
    await _change(site, "remove", [id])


def _record(document: Document) -> Any:
    return jsonable(asdict(document))


@router.get("/concepts")
def concepts(site: AtSite) -> Response:
    """The concepts with their sizes, and the ontology."""
    overview = site.entry(COLLECTION).overview
    sized = zip(overview.outlines, map(len, overview.members), strict=True)
    return as_json(
        {
            "concepts": [asdict(outline) | {"size": size} for outline, size in sized],
            "ontology": [asdict(node) for node in overview.ontology],
        }
    )


@router.post("/concepts/merge")
async def merge(request: MergeRequest, site: AtSite) -> Made:
    """The first of the concepts takes the others' documents and subtopics."""
    ids = [await _id_of(site, concept) for concept in dict.fromkeys(request.concepts)]
    await _change(site, "merge", ids, request.label)
    return Made(overview=COLLECTION, concept=ids[0])


@router.post("/concepts/{concept:path}/rename")
async def rename(concept: str, request: RenameRequest, site: AtSite) -> Made:
    """A concept may be given by its id or its label, here and in the other edits."""
    id = await _id_of(site, concept)
    await _change(site, "rename", id, request.label)
    return Made(overview=COLLECTION, concept=id)


@router.post("/concepts/{concept:path}/hide")
async def hide(concept: str, site: AtSite) -> Made:
    """Show neither the concept nor its subtopics. Its documents stay, and can be found."""
    await _change(site, "hide", concept)
    return Made(overview=COLLECTION, concept=None)


@router.post("/concepts/{concept:path}/unhide")
async def unhide(concept: str, site: AtSite) -> Made:
    """Show a hidden concept again."""
    await _change(site, "unhide", concept)
    return Made(overview=COLLECTION, concept=None)


async def _id_of(site: Site, concept: str) -> str:
    entry = await asyncio.to_thread(site.entry, COLLECTION)
    return find_concept(entry.overview.outlines, concept).id


async def _change(site: Site, method: str, *arguments: Any) -> Any:
    return await site.writer.run(tasks.change, site.collection.path, method, *arguments)
