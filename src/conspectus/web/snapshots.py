"""The collection's overview, as it stood at its latest revisions.

The page knows documents by position, so it goes on reading the state that it was shown.
"""

import threading
from typing import TYPE_CHECKING, Any

from conspectus.errors import ConspectusError
from conspectus.web.tasks import Entry, Home

if TYPE_CHECKING:
    from conspectus.collection import Collection

COLLECTION = "collection"  # the id of its overview as it is now; "collection.7" is revision 7
_KEPT = 2


class Snapshots:
    def __init__(self, collection: Collection) -> None:
        self._collection = collection
        self._entries: dict[str, Entry] = {}
        self._lock = threading.Lock()

    def latest(self) -> tuple[str, Entry]:
        """An id that will go on meaning this state, and its overview."""
        with self._lock:
            facts = self._collection.info()
            id = f"{COLLECTION}.{facts['revision']}"
            if id not in self._entries:
                overview, name = self._collection.overview(), self._collection.path.name
                entry = Entry(overview, name, facts["options"], home=self.home(facts), stored=True)
                self._entries = dict([*self._entries.items(), (id, entry)][-_KEPT:])
            return id, self._entries[id]

    def get(self, id: str) -> Entry:
        if id == COLLECTION:
            return self.latest()[1]
        if (entry := self._entries.get(id)) is None:
            raise ConspectusError("conflict", "The collection has changed. Reload the page.")
        return entry

    def home(self, facts: dict[str, Any]) -> Home:
        return Home(self._collection.path, facts["model"])


def is_snapshot(id: str) -> bool:
    return id.partition(".")[0] == COLLECTION
