"""A wiki's answers, kept in SQLite so that a second run needs no network."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from typing import Any

from conspectus.knowledge.caching import cache_folder

_SCHEMA = """create table if not exists answers (
    site text, kind text, question text, answer text, primary key (site, kind, question)
) without rowid"""
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class Answers:
    """Where the cache cannot be used, they last as long as this object."""

    def __init__(self) -> None:
        self._path = cache_folder() / "wikis.sqlite"
        self._known: dict[tuple[str, str], dict[str, Any]] = {}

    def get(self, site: str, kind: str, questions: Iterable[str]) -> Mapping[str, Any]:
        """Answers, among which are all that have been given to these questions."""
        known = self._known.setdefault((site, kind), {})
        if wanted := [question for question in questions if question not in known]:
            with suppress(OSError, ValueError, sqlite3.Error), self._opened() as database:
                rows = database.execute(
                    "select question, answer from answers where site = ? and kind = ? "
                    "and question in (select value from json_each(?))",
                    (site, kind, json.dumps(wanted, ensure_ascii=False)),
                )
                known |= {question: json.loads(answer) for question, answer in rows}
        return known

    def put(self, site: str, kind: str, answers: Mapping[str, Any]) -> None:
        self._known.setdefault((site, kind), {}).update(answers)
        rows = [(site, kind, question, json.dumps(answer)) for question, answer in answers.items()]
        with suppress(OSError, ValueError, sqlite3.Error), self._opened() as database:
            database.executemany("insert or replace into answers values (?, ?, ?, ?)", rows)

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        with suppress(OSError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._path.touch(0o600, exist_ok=False)  # it holds words from the user's documents
        try:
            with closing(sqlite3.connect(self._path)) as database, database:
                database.execute(_SCHEMA)
                yield database
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorcode", None) in _DAMAGED:
                self._path.unlink()  # so that the next answer starts a sound one
            raise
