"""What the server was started with, and what it holds while it runs."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from fastapi import Depends, Request

import conspectus
from conspectus.errors import ConspectusError
from conspectus.web import limits, tasks
from conspectus.web.jobs import Jobs
from conspectus.web.kept import Kept
from conspectus.web.snapshots import Snapshots, is_snapshot
from conspectus.web.tasks import Entry, ThesaurusAt
from conspectus.web.workers import Pool

if TYPE_CHECKING:
    from conspectus.collection import Collection

_MODEL_COST = 20  # a sentence model makes the same documents about this many times the work


@dataclass(frozen=True, kw_only=True)
class Setup:
    """All that names a file or a host is here, out of any request's reach."""

    collection: Path | None = None
    create: bool = False
    thesauri: Sequence[str] = ()
    model: str | None = None
    sources: Mapping[str, str] = field(default_factory=dict)  # name: URL
    columns: Mapping[str, Any] = field(default_factory=dict)  # of the sources' results
    workers: int = 1
    token: str | None = None
    hosts: Sequence[str] = ()
    stateless: bool = False
    lingo_is_auto: bool = False
    templates: Path | None = None  # a folder of Carrot2's


class Site:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.defaults: dict[str, Any] = {}
        if setup.thesauri:
            self.defaults["thesauri"] = tuple(map(ThesaurusAt, setup.thesauri))
        if setup.model:
            self.defaults["model"] = setup.model
        # Two lanes, so that short work never waits behind long work.
        self.short = Pool(setup.workers, queue=limits.QUEUED_SHORT, seconds=limits.SHORT_SECONDS)
        self.long = Pool(setup.workers, queue=limits.QUEUED_LONG, seconds=limits.LONG_SECONDS)
        # The collection takes one change at a time, so callers who wait for theirs stand in line.
        self.writer = Pool(1, queue=limits.QUEUED_SHORT, seconds=limits.LONG_SECONDS)
        # A slow search engine holds up only those who ask one.
        self.asking = Pool(limits.ASKING, queue=limits.QUEUED_SHORT, seconds=limits.SHORT_SECONDS)
        self.jobs = Jobs()
        self.kept = Kept()
        self._opened: tuple[Collection, Snapshots] | None = None

    async def __aenter__(self) -> Site:
        setup = self.setup
        try:
            if setup.collection:
                collection = conspectus.Collection(
                    setup.collection, setup.create, setup.model, thesauri=setup.thesauri or None
                )
                self._opened = collection, Snapshots(collection)
            await self.short.warm(tasks.warm_up, self.defaults)
            if setup.sources:
                await self.asking.run(tasks.warm_up, self.defaults)
        except BaseException:
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        for pool in (self.short, self.long, self.writer, self.asking):
            pool.close()
        if self._opened:
            self.collection.close()

    @property
    def collection(self) -> Collection:
        return self._served()[0]

    @property
    def snapshots(self) -> Snapshots:
        return self._served()[1]

    def _served(self) -> tuple[Collection, Snapshots]:
        if self._opened is None:
            message = "This server has no collection. Start it with: conspectus serve COLLECTION"
            raise ConspectusError("not_found", message)
        return self._opened

    def entry(self, id: str) -> Entry:
        return self.snapshots.get(id) if is_snapshot(id) else self.kept.get(id)

    def lane(self, *, size: int = 0, count: int = 0, model: bool = False) -> Pool:
        """The workers for so many bytes or documents."""
        cost = max(size / limits.SHORT_BYTES, count / limits.SHORT_DOCUMENTS)
        if model or self.setup.model:
            cost *= _MODEL_COST
        return self.long if cost > 1 else self.short

    def run[T](self, function: Callable[..., T], /, *arguments: Any) -> Awaitable[T]:
        """Call a function in a worker, on the lane that suits any body among its arguments."""
        size = sum(len(argument) for argument in arguments if isinstance(argument, bytes))
        return self.lane(size=size).run(function, *arguments)


async def _site_of(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


AtSite = Annotated[Site, Depends(_site_of)]
