"""Opening thesauri by path or URL. Importing this module costs nothing."""

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING

from conspectus.errors import ConspectusError

if TYPE_CHECKING:
    from conspectus.knowledge.thesaurus import Thesaurus
    from conspectus.settings import ThesaurusLike


def open_thesauri(items: Iterable[ThesaurusLike]) -> tuple[Thesaurus, ...]:
    """The user's thesauri, in order: each path or wiki URL read, and each `Thesaurus` as it is."""
    if isinstance(items, str | bytes | os.PathLike) or not isinstance(items, Iterable):
        raise ConspectusError("bad_option", f"thesauri cannot be {items!r:.60}. Give a list.")
    return tuple(map(_opened, items))


def _opened(item: ThesaurusLike) -> Thesaurus:
    from conspectus.knowledge.thesaurus import Thesaurus

    return item if isinstance(item, Thesaurus) else read_thesaurus(item)


def read_thesaurus(source: str | os.PathLike[str]) -> Thesaurus:
    """The thesaurus in a file, or the wiki at a URL."""
    raise ConspectusError("bad_input", f"{source} is in no known thesaurus format.")
