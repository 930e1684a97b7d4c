"""Routes that search the collection. They run in the server's process, and wait for no worker."""

import asyncio
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any

from fastapi import APIRouter, Query, Response

from conspectus.errors import ConspectusError
from conspectus.web import tasks
from conspectus.web.bodies import GroupRequest, Job, Search, SearchRequest, SimilarRequest
from conspectus.web.exploring import as_json
from conspectus.web.site import AtSite
from conspectus.web.workers import Run
from conspectus.writers.values import one_line

if TYPE_CHECKING:
    from conspectus.collection import Collection, Hit

router = APIRouter(tags=["search"])


@router.get("/search")
def search(request: Annotated[Search, Query()], site: AtSite) -> Response:
    """The best documents for the query, as `conspectus search --format json` gives them."""
    hits = site.collection.search(**request.model_dump())
    return as_json({"query": request.query, "hits": [hit.to_dict() for hit in hits]})


@router.post("/search")
def search_where(request: SearchRequest, site: AtSite) -> Response:
    """The same, and it can test the documents' fields."""
    return search(request, site)


@router.post("/similar")
def similar(request: SimilarRequest, site: AtSite) -> Response:
    """The documents most like this one."""
    hits = site.collection.similar(**request.model_dump())
    return as_json({"id": request.id, "hits": [hit.to_dict() for hit in hits]})


@router.post("/search/overview", status_code=202)
async def group(request: GroupRequest, site: AtSite) -> Job:
    """Cluster the hits of a `query`, or the documents `like` one, as a job."""
    collection, options = site.collection, request.options()
    if ("query" in options) == (request.like is not None):
        raise ConspectusError("bad_option", "Give either query, or like with a document's id.")

    def found() -> tuple[Any, ...]:
        name, hits = _hits(collection, request, options)
        notes = {hit.id: _note(hit) for hit in hits}
        return name, [hit.document for hit in hits], notes, site.snapshots.home(collection.info())

    async def steps(run: Run) -> str:
        name, documents, notes, home = await asyncio.to_thread(found)
        entry = await run(tasks.cluster_documents, documents, name, options, home)
        return site.kept.put(replace(entry, hits=notes))

    return site.jobs.start(site.lane(count=request.limit), steps)


def _hits(
    collection: Collection, request: GroupRequest, options: dict[str, Any]
) -> tuple[str, list[Hit]]:
    """A name for what was asked, and its answer."""
    shared = request.model_dump(include={"limit", "concept", "node", "where"})
    if request.like is not None:
        model = collection.get(request.like)
        name = f"Like “{one_line(model.title or model.text[:200])}”"
        return name, collection.similar(request.like, **shared)
    query, synonyms = options["query"], options.get("synonyms", True)
    return f"“{query}”", collection.search(query, mode=request.mode, synonyms=synonyms, **shared)


def _note(hit: Hit) -> dict[str, Any]:
    """What the hit's card says of why it was found."""
    marks = {hit.snippet[start:end] for start, end in hit.marks}
    marks |= {hit.title[start:end] for start, end in hit.title_marks}
    return {"marks": sorted(marks), "reason": {"search": hit.reasons}}
