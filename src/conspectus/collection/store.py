"""The SQLite file: its tables, its connections and its transactions."""

import json
import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from conspectus.errors import ConspectusError
from conspectus.settings import Progress, no_progress

FORMAT = 1
APPLICATION = int.from_bytes(b"Cnsp")
PATIENCE = 10.0  # seconds that a writer waits for another

_POLL = 0.05  # seconds; SQLite's own waiting cannot be interrupted
_WRITER_CACHE = 64 * 1024  # KB, for the indexes of ids and fingerprints
_LONGEST_LOG = 16 * 2**20  # bytes that the write-ahead log shrinks back to

# The last three tables are derived from the others, and the setting "stamp" says by what.
_TABLES = """
    settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
    documents (
        number INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE,
        fingerprint BLOB NOT NULL, fields TEXT NOT NULL, wording TEXT NOT NULL
    );
    thesauri (position INTEGER PRIMARY KEY, name TEXT NOT NULL, data BLOB NOT NULL);
    concepts (
        id TEXT PRIMARY KEY, position INTEGER, label TEXT NOT NULL, name TEXT, merged_into TEXT,
        hidden INTEGER NOT NULL, witnesses BLOB NOT NULL
    );
    papers (
        document INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE, doi TEXT, title BLOB,
        source TEXT
    );
    embeddings (
        document INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE, vector BLOB NOT NULL
    );
    fitted (name TEXT PRIMARY KEY, data BLOB NOT NULL);
    segments (
        number INTEGER PRIMARY KEY AUTOINCREMENT, revision INTEGER NOT NULL,
        size INTEGER NOT NULL, tokens INTEGER NOT NULL, length INTEGER NOT NULL, dead BLOB NOT NULL
    );
    arrays (
        segment INTEGER NOT NULL REFERENCES segments ON DELETE CASCADE, name TEXT NOT NULL,
        type TEXT NOT NULL, data BLOB NOT NULL, UNIQUE (segment, name)
    )
"""
_INDEXES = ("documents (fingerprint)", "papers (doi)", "papers (title)")


class _Alone(sqlite3.Connection):
    """It locks all others out, and so can read where a full disk has no room for a shared index."""


class Store:
    """Each transaction has a connection to itself, which `run` uses on that thread."""

    def __init__(self, path: Path, *, create: bool) -> None:
        self.path = path
        self._absolute = path.absolute()
        self._idle: list[sqlite3.Connection] = []
        self._local = threading.local()
        self._closed = False
        try:
            self._open(create)
        except (sqlite3.Error, OSError) as error:
            self.close()
            raise self._refusal(error) from error
        except BaseException:
            self.close()
            raise

    def run(self, statement: str, *values: Any) -> sqlite3.Cursor:
        cursor: sqlite3.Cursor = self._local.connection.execute(statement, values)
        return cursor

    def run_many(self, statement: str, rows: Iterable[Iterable[Any]]) -> None:
        self._local.connection.executemany(statement, rows)

    def among(self, select: str, values: Iterable[Any]) -> sqlite3.Cursor:
        """Run a statement that ends with the column to look for these values in."""
        return self.run(f"{select} IN (SELECT value FROM json_each(?))", json.dumps(list(values)))

    def value(self, statement: str, *values: Any) -> Any:
        rows = self.run(statement, *values).fetchall()
        return rows[0][0] if rows else None

    def settings(self) -> dict[str, Any]:
        return {name: json.loads(value) for name, value in self.run("SELECT * FROM settings")}

    def set(self, **settings: Any) -> None:
        rows = ((name, json.dumps(value)) for name, value in settings.items())
        self.run_many("REPLACE INTO settings VALUES (?, ?)", rows)

    def revision(self) -> int:
        return int(self.value("SELECT value FROM settings WHERE name = 'revision'"))

    def read[T](self, work: Callable[..., T], *arguments: Any) -> T:
        """Do the work in one transaction, which sees no later change and waits for no writer."""
        outer, connection = getattr(self._local, "connection", None), None
        reusable = False  # after an error, a cursor in the traceback may hold this old state open
        try:
            self._local.connection = connection = self._take()
            connection.execute("BEGIN")
            result = work(*arguments)
            reusable = not isinstance(connection, _Alone)
            return result
        except sqlite3.Error as error:
            raise self._refusal(error) from error
        finally:
            self._local.connection = outer
            if connection and reusable:
                connection.rollback()
                self._idle.append(connection)
                if self._closed:
                    self.close()
            elif connection:
                _end(connection)

    @contextmanager
    def writing(self, progress: Progress = no_progress) -> Iterator[None]:
        """All of the block's changes are on disk when it ends, or none ever is."""
        outer, connection = getattr(self._local, "connection", None), None
        try:
            self._local.connection = connection = self._take()
            connection.execute(f"PRAGMA cache_size = -{_WRITER_CACHE}")
            self._when_free(connection, "BEGIN IMMEDIATE", progress)
            before = connection.total_changes
            yield
            if connection.total_changes > before:
                self.run("UPDATE settings SET value = value + 1 WHERE name = 'revision'")
                connection.execute("COMMIT")
        except sqlite3.Error as error:
            raise self._refusal(error) from error
        finally:
            self._local.connection = outer
            if connection:
                _end(connection)

    def close(self) -> None:
        self._closed = True
        while True:
            try:
                self._idle.pop().close()
            except IndexError:
                return

    def _take(self) -> sqlite3.Connection:
        if self._closed:
            raise ConspectusError("bad_option", f"{self.path} has been closed. Open it again.")
        try:
            return self._idle.pop()
        except IndexError:
            connection = self._connect("rw")
        for pragma in (
            "foreign_keys = 1",
            "synchronous = 2",
            f"journal_size_limit = {_LONGEST_LOG}",
        ):
            connection.execute(f"PRAGMA {pragma}")
        return connection

    def _connect(self, mode: str) -> sqlite3.Connection:
        path = self._absolute
        # The log needs files beside the collection. Where there can be none, nothing can change.
        if path.exists() and not os.access(path.parent, os.W_OK) and not self._has_log():
            mode = "ro&immutable=1"
        connect = partial(
            sqlite3.connect,
            f"{path.as_uri()}?mode={mode}",
            timeout=PATIENCE,
            isolation_level=None,
            check_same_thread=False,
            uri=True,
        )
        connection = connect()
        try:
            connection.execute("PRAGMA schema_version").fetchall()
        except sqlite3.Error as error:
            connection.close()
            if not error.sqlite_errorname.startswith("SQLITE_IOERR_SHM"):
                raise
            connection = connect(factory=_Alone)
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")
        return connection

    def _has_log(self) -> bool:
        return Path(f"{self._absolute}-wal").exists()

    def _when_free(self, connection: sqlite3.Connection, step: str, progress: Progress) -> None:
        connection.execute("PRAGMA busy_timeout = 0")
        deadline = time.monotonic() + PATIENCE
        while True:
            try:
                connection.execute(step).fetchall()
                break
            except sqlite3.OperationalError as error:
                if _kind(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
            progress("waiting for another writer", 0, 0)
            time.sleep(_POLL)
        connection.execute(f"PRAGMA busy_timeout = {PATIENCE * 1000:.0f}")

    def _open(self, create: bool) -> None:
        path = self.path
        if path.is_dir():
            raise ConspectusError("bad_collection", f"{path} is a folder. Name a file in it.")
        if not create and not path.exists():
            raise self._missing()
        if not self._absolute.parent.is_dir():
            raise ConspectusError("not_found", f"There is no folder {path.parent}. Make it first.")
        if path.exists() and (not path.is_file() or path.stat().st_size == 1):
            raise self._foreign()  # SQLite takes a file of one byte for an empty one
        had_log = self._has_log()
        self._idle.append(connection := self._connect("rwc" if create else "rw"))
        # Should the file be another program's, closing it must not fold its log into it.
        connection.setconfig(sqlite3.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, had_log)
        if self._is_blank(connection):
            if not create:
                raise self._missing()
            self._create(connection)
        connection.setconfig(sqlite3.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, False)
        self._idle.pop().close()

    def _is_blank(self, connection: sqlite3.Connection) -> bool:
        """Whether the file has yet to become a collection. One that cannot is refused."""
        [(application, version, tables)] = connection.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_schema) "
            "FROM pragma_application_id, pragma_user_version"
        )
        if not (application or version or tables):
            return True
        if application != APPLICATION:
            raise self._foreign()
        if version > FORMAT:
            raise ConspectusError(
                "bad_collection",
                f"{self.path} has format {version}, and this release reads up to {FORMAT}. "
                "Upgrade Conspectus.",
            )
        return False

    def _create(self, connection: sqlite3.Connection) -> None:
        connection.execute("PRAGMA page_size = 16384")
        self._when_free(connection, "PRAGMA journal_mode = WAL", no_progress)
        self._when_free(connection, "BEGIN IMMEDIATE", no_progress)
        if self._is_blank(connection):  # unless another process was quicker
            for table in _TABLES.split(";"):
                connection.execute(f"CREATE TABLE {table}")
            for number, index in enumerate(_INDEXES):
                connection.execute(f"CREATE INDEX index_{number} ON {index}")
            connection.execute("INSERT INTO settings VALUES ('revision', 0)")
            connection.execute(f"PRAGMA application_id = {APPLICATION}")
            connection.execute(f"PRAGMA user_version = {FORMAT}")
        connection.execute("COMMIT")

    def damaged_index(self) -> ConspectusError:
        return ConspectusError(
            "bad_collection", f"The index of {self.path} is damaged. Run refit to make it again."
        )

    def _missing(self) -> ConspectusError:
        return ConspectusError(
            "not_found", f"There is no collection {self.path}. Check the path, or add files to it."
        )

    def _foreign(self) -> ConspectusError:
        return ConspectusError(
            "bad_collection",
            f"{self.path} is not a Conspectus collection, and was left as it is. "
            "Name a collection, or a new file.",
        )

    def _refusal(self, error: Exception) -> ConspectusError:
        match _kind(error):
            case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
                return ConspectusError(
                    "busy", f"Another writer holds {self.path}. Try again when it has finished."
                )
            case sqlite3.SQLITE_NOTADB:
                return self._foreign()
            case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_ERROR:
                return ConspectusError(
                    "bad_collection", f"{self.path} is damaged ({error}). Restore it from a copy."
                )
            case sqlite3.SQLITE_TOOBIG:
                return ConspectusError("too_large", "A document is over 1 GB. Split it.")
        return ConspectusError(
            "io_error",
            f"{self.path} cannot be read or written ({error}), and has not changed. "
            "Check the disk's free space and the file's permissions.",
        )


def _end(connection: sqlite3.Connection) -> None:
    """Closing alone keeps the transaction, and its lock, for as long as any cursor lives."""
    with suppress(sqlite3.Error):
        connection.rollback()
    connection.close()


def _kind(error: Exception) -> int:
    """SQLite's primary result code."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
