"""Parsed thesauri, kept on disk. Nothing depends on the cache being there, whole or writable."""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from conspectus import __version__
from conspectus.errors import ConspectusError
from conspectus.knowledge.entries import Content, pack, unpack

_SMALL = 50_000  # bytes of a file that is as quickly parsed again
_MOST_KEPT = 32


def cache_folder() -> Path:
    return Path(os.environ.get("CONSPECTUS_CACHE") or user_cache_path("conspectus"))


def parsed_once(data: bytes, suffix: str, parse: Callable[[], Content]) -> Content:
    """What `parse` gave for these bytes before, in this release, or else what it gives now."""
    if len(data) < _SMALL:
        return parse()
    digest = hashlib.sha256(data)
    digest.update(f"\0{suffix}\0{__version__}".encode(errors="replace"))
    path = cache_folder() / "thesauri" / digest.hexdigest()
    with suppress(OSError, ConspectusError):
        name, kept = unpack(path.read_bytes())
        if name == path.name and isinstance(kept, Content):
            return kept
    content = parse()
    with suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.write_bytes(pack(path.name, content))  # half of it would fail the checksum
        for old in sorted(path.parent.iterdir(), key=os.path.getmtime)[:-_MOST_KEPT]:
            old.unlink()
    return content
