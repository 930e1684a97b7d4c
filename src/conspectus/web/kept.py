"""The overviews that the server keeps in memory. The least recently used go first."""

import secrets
import threading
from collections import OrderedDict

from conspectus.errors import ConspectusError
from conspectus.web import limits
from conspectus.web.tasks import Entry

_MEMBERSHIP_BYTES = 40  # its arrays, and what is cached from them


class Kept:
    def __init__(self, most: int = limits.KEPT_OVERVIEWS, size: int = limits.KEPT_BYTES) -> None:
        self._entries: OrderedDict[str, Entry] = OrderedDict()
        self._lock = threading.Lock()
        self._most, self._size = most, size

    def put(self, entry: Entry) -> str:
        if entry.size > self._size:
            raise ConspectusError(
                "too_large",
                f"These documents need over {self._size // limits.MB:,} MB of memory. "
                "Use the conspectus command, or a collection.",
            )
        id = secrets.token_urlsafe(12)
        with self._lock:
            self._entries[id] = entry
            while len(self._entries) > 1 and self._is_over():
                self._entries.popitem(last=False)
        return id

    def get(self, id: str) -> Entry:
        with self._lock:
            if id not in self._entries:
                raise ConspectusError(
                    "not_found",
                    "The server no longer has this overview. It keeps only recent ones, and only "
                    "until it stops. Send the documents again.",
                )
            self._entries.move_to_end(id)
            return self._entries[id]

    def drop(self, id: str) -> None:
        self.get(id)
        with self._lock:
            self._entries.pop(id, None)

    def _is_over(self) -> bool:
        entries = self._entries.values()
        # An overview shares its documents with those made from it, and its scheme with its edits.
        shared = {id(entry.overview.documents): entry.size for entry in entries}
        shared |= {id(entry.overview.scheme): entry.scheme_size for entry in entries}
        own = sum(len(entry.overview.memberships.concepts) for entry in entries)
        size = sum(shared.values()) + own * _MEMBERSHIP_BYTES
        return len(entries) > self._most or size > self._size
