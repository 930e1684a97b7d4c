"""Routes that cluster: while the caller waits, or as a job that leaves an overview."""

import asyncio
from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, File, Form, Query, Request, Response, UploadFile

from conspectus.errors import ConspectusError
from conspectus.web import limits, tasks
from conspectus.web.bodies import (
    OTHER_ID,
    ClusterRequest,
    Job,
    Options,
    OverviewRequest,
    ReclusterRequest,
    SourceRequest,
    described,
)
from conspectus.web.site import AtSite
from conspectus.web.snapshots import COLLECTION
from conspectus.web.workers import Run
from conspectus.writers.shape import OTHER, unplaced

router = APIRouter(tags=["clustering"])

_OF_THE_WHOLE = ("count", "detail", "seeds")  # options that do not suit a part of the documents


@router.post("/cluster", openapi_extra=described(ClusterRequest))
async def cluster(request: Request, site: AtSite) -> Response:
    """Cluster the documents, and answer as `--format json` does. Nothing is kept."""
    reply = await site.run(tasks.cluster_to_json, await request.body(), site.defaults)
    return Response(reply, media_type="application/json")


@router.post("/overviews", status_code=202, openapi_extra=described(OverviewRequest))
async def cluster_as_job(request: Request, site: AtSite) -> Job:
    """Cluster the documents as a job, and keep the overview."""
    body = await request.body()

    async def steps(run: Run) -> str:
        return site.kept.put(await run(tasks.cluster_body, body, site.defaults))

    return site.jobs.start(site.lane(size=len(body)), steps)


@router.post("/uploads", status_code=202)
async def upload(
    site: AtSite,
    files: Annotated[list[UploadFile], File()],
    title: Annotated[str | None, Form(description="the title's column")] = None,
    text: Annotated[list[str] | None, Form(description="the text's columns")] = None,
    id: Annotated[str | None, Form(description="the id's column")] = None,
    merge: Annotated[bool, Form(description="count a paper in several files once")] = True,
    add: Annotated[bool, Form(description="add them to the collection instead")] = False,
    options: Annotated[str, Form(description="the options of clustering, as JSON")] = "{}",
) -> Job:
    """Read files and cluster them as a job."""
    chosen = Options.parse(options.encode()).options()
    reading = {"title": title, "text": text, "id": id, "merge": merge}
    uploads = [(file.filename or "upload", await file.read()) for file in files]
    path = site.collection.path if add else None

    async def steps(run: Run) -> str:
        if path:
            await run(tasks.add_uploads, path, uploads, reading)
            return COLLECTION
        entry = await run(tasks.cluster_uploads, uploads, reading, chosen, site.defaults)
        return site.kept.put(entry)

    lane = site.long if add else site.lane(size=sum(len(data) for _, data in uploads))
    return site.jobs.start(lane, steps)


@router.post("/sources/{name}", status_code=202)
async def search_source(name: str, request: SourceRequest, site: AtSite) -> Job:
    """Ask a search engine that was named at start-up, and cluster its results as a job."""
    if name not in site.setup.sources:
        known = ", ".join(site.setup.sources) or "none: start it with --source NAME=URL"
        raise ConspectusError("not_found", f"There is no such source. This server has {known}.")
    options, url = request.options(), site.setup.sources[name]
    asking = {"limit": request.limit, **site.setup.columns}

    async def steps(run: Run) -> str:
        return site.kept.put(
            await run(tasks.cluster_results, name, url, asking, options, site.defaults)
        )

    return site.jobs.start(site.asking, steps)


@router.post("/overviews/{id}/recluster", status_code=202)
async def recluster(id: str, request: ReclusterRequest, site: AtSite) -> Job:
    """Cluster an overview's documents, or one concept's, again. Options not given are kept."""
    old = await asyncio.to_thread(site.entry, id)
    given = request.options()
    dropped = _OF_THE_WHOLE if request.concept else ("count",) if "detail" in given else ()
    options = {name: value for name, value in old.options.items() if name not in dropped} | given
    name, part = await asyncio.to_thread(_part, old, request.concept)

    async def steps(run: Run) -> str:
        basis = old.home or site.defaults
        new = await run(tasks.cluster_again, part["documents"], name, options, basis)
        trial = request.concept is None and (old.trial or old.stored)
        overview = replace(new.overview, **part)
        return site.kept.put(replace(new, overview=overview, trial=trial, hits=old.hits))

    return site.jobs.start(site.lane(count=len(part["ids"]), model=bool(old.overview.model)), steps)


def _part(entry: tasks.Entry, concept: str | None) -> tuple[str, dict[str, Any]]:
    """A name for the concept's documents, and those documents with the ids that they had."""
    overview = entry.overview
    places = {outline.id: place for place, outline in enumerate(overview.outlines)}
    if concept is None:
        limits.check_count(overview.ids, limits.JOB_DOCUMENTS)
        documents = overview.documents
        listed = documents if isinstance(documents, list | tuple) else list(documents)
        name = f"A trial of {entry.name}" if entry.stored else entry.name
        return name, {"documents": listed, "ids": overview.ids}
    if concept == OTHER_ID:
        label, members = OTHER, unplaced(overview)
    elif concept in places:
        label, members = overview.outlines[places[concept]].label, overview.members[places[concept]]
    else:
        raise ConspectusError("not_found", f"There is no concept {concept!r:.60}.")
    limits.check_count(members, limits.JOB_DOCUMENTS)
    positions = sorted(members.tolist())
    return f"{label}, in {entry.name}", {
        "documents": [overview.documents[at] for at in positions],
        "ids": [overview.ids[at] for at in positions],
    }


@router.get("/jobs/{id}")
async def job(id: str, site: AtSite, wait: Annotated[float, Query(ge=0, le=60)] = 0) -> Job:
    """How the job is going. With `wait`, answer when it ends or after so many seconds."""
    return await site.jobs.get(id, wait)


@router.delete("/jobs/{id}")
async def cancel(id: str, site: AtSite) -> Job:
    """Stop the job."""
    return await site.jobs.cancel(id)
