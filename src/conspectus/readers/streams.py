"""Files as streams of bytes or text, decompressed and within limits."""

import codecs
import io
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import IO, Any, NamedTuple

from conspectus.errors import ConspectusError
from conspectus.inputs import note_input
from conspectus.readers.columns import Columns
from conspectus.readers.values import Record

MB = 1 << 20
LONGEST_RECORD = 128 * MB
LARGEST_WHOLE = 1024 * MB  # of a file whose format cannot be streamed
FREE_EXPANSION = 64 * MB  # what any compressed file may grow to
MOST_EXPANSION = 100  # times its size, beyond that; text reaches about 5, and a bomb 1,000
HEAD = MB // 4  # the start of a file, which tells its format

FORMATS_ADVICE = "Save it as CSV, XLSX, JSON, RIS, BibTeX, PDF, DOCX or text"

_COMPRESSIONS = {b"\x1f\x8b": "gzip", b"BZh9": "bz2", b"\xfd7zXZ": "lzma", b"(\xb5/\xfd": "zstd"}
_COMPRESSED_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")


class Table(NamedTuple):
    """What a format's reader gives."""

    records: Iterable[Record]
    usual: Columns | None = None  # where the format fixes the columns' meanings
    query: str | None = None


class Source(NamedTuple):
    """A file on disk, at a URL or in memory."""

    name: str  # for messages
    path: str | None = None
    data: bytes = b""
    folder: str | None = None  # the folder given, if the file was found in one
    alone: bool = True  # it is the only file

    @property
    def suffix(self) -> str:
        name = self.name.lower()
        if name.endswith(_COMPRESSED_SUFFIXES):
            name = name.rpartition(".")[0]
        return name.rpartition(".")[2] if "." in name else ""

    @contextmanager
    def raw(self) -> Iterator[IO[bytes]]:
        """The bytes as stored."""
        try:
            if self.path is None:
                yield io.BytesIO(self.data)
            elif is_url(self.path):
                import fsspec

                with fsspec.open(self.path, "rb") as stream:
                    yield stream
            else:
                with open(self.path, "rb", buffering=MB // 8) as stream:  # noqa: PTH123
                    note_input(stream.fileno())
                    yield stream
        except FileNotFoundError:
            raise missing(self.name) from None
        except OSError as error:
            raise ConspectusError(
                "io_error",
                f"{self.name} cannot be read: {error.strerror or error}. Check its permissions.",
            ) from error

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The bytes, decompressed."""
        with ExitStack() as stack:
            stream = stack.enter_context(self.raw())
            if module := compression_of(stream):
                from importlib import import_module

                packed = stack.enter_context(import_module(f"compression.{module}").open(stream))
                stream = io.BufferedReader(_Expansion(packed, stream, self.name), MB // 4)
            yield stream

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        """The bytes, decompressed, for a format that is not read in order."""
        with self.raw() as stream:
            yield io.BytesIO(self.whole()) if compression_of(stream) else stream

    def size(self) -> int:
        with self.raw() as stream:
            return stream.seek(0, io.SEEK_END)

    def encoding(self) -> str:
        """Judged from the first block that says anything about it."""
        with self.open() as stream:
            while (block := stream.read(MB)).isascii() and block.count(0) * 10 <= len(block):
                if not block:
                    return "ascii"
            block += stream.read(1024)  # its one character beyond ASCII may be cut in two
        if b"\0" not in block:
            with suppress(UnicodeError):  # spare the usual file chardet's import
                codecs.getincrementaldecoder("utf-8")().decode(block, final=len(block) < MB + 1024)
                return "utf-8-sig" if block.startswith(codecs.BOM_UTF8) else "utf-8"
        import chardet

        era = chardet.EncodingEra.MODERN_WEB
        found = chardet.detect(block, max_bytes=2 * MB, encoding_era=era, prefer_superset=True)
        if not found["encoding"]:
            raise self.malformed("is in no format that can be read", FORMATS_ADVICE)
        return found["encoding"]

    @contextmanager
    def text(self, encoding: str) -> Iterator[IO[str]]:
        """The text, with every line ending in a line feed."""
        with self.open() as stream:
            try:
                yield io.TextIOWrapper(stream, encoding)
            except UnicodeError as error:
                raise self.malformed(f"is not all in {encoding}", "Save it as UTF-8") from error

    def head(self) -> bytes:
        with self.open() as stream:
            return stream.read(HEAD)

    def whole_text(self) -> str:
        with self._replace(path=None, data=self.whole()).text(self.encoding()) as stream:
            return stream.read()

    def whole(self) -> bytes:
        parts: list[bytes] = []
        with self.open() as stream:
            while part := stream.read(16 * MB):
                parts.append(part)
                if len(parts) * 16 * MB > LARGEST_WHOLE:
                    raise ConspectusError(
                        "too_large",
                        f"{self.name} is over {LARGEST_WHOLE // MB:,} MB, the most for its format. "
                        "Split it, or save it as JSON Lines, CSV or Parquet.",
                    )
        return b"".join(parts)

    def empty(self) -> ConspectusError:
        return self.malformed("is empty: it has no records", "Check that it was saved in full")

    def malformed(self, cause: str, fix: str = "Mend it, or export it again") -> ConspectusError:
        return ConspectusError("bad_input", f"{self.name} {cause.rstrip('.')}. {fix}.")


def lines_of(stream: IO[str], source: Source) -> Iterator[str]:
    while line := stream.readline(LONGEST_RECORD):
        if len(line) == LONGEST_RECORD:
            raise too_long(source)
        yield line


def too_long(source: Source) -> ConspectusError:
    return ConspectusError(
        "too_large", f"{source.name} has a record of over {LONGEST_RECORD // MB} MB. Split it."
    )


def is_url(path: str) -> bool:
    return "://" in path


def missing(name: str) -> ConspectusError:
    return ConspectusError("not_found", f"{name} does not exist. Check the path.")


def compression_of(stream: IO[bytes]) -> str | None:
    start = stream.read(8)
    stream.seek(0)
    return next((name for sign, name in _COMPRESSIONS.items() if start.startswith(sign)), None)


def check_expansion(size: int, packed: int, name: str) -> None:
    if size > max(FREE_EXPANSION, packed * MOST_EXPANSION):
        raise ConspectusError(
            "too_large",
            f"{name} expands to over {MOST_EXPANSION} times its size. "
            "If it is genuine, unpack it or save it as plain CSV first.",
        )


class _Expansion(io.RawIOBase):
    def __init__(self, unpacked: IO[bytes], packed: IO[bytes], name: str) -> None:
        self._unpacked, self._packed, self._name = unpacked, packed, name

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            count: int = self._unpacked.readinto(buffer)  # type: ignore[attr-defined]
        except Exception as error:  # each compression has its own types
            raise ConspectusError(
                "bad_input", f"{self._name} is damaged or cut short ({error}). Get it again."
            ) from error
        check_expansion(self._unpacked.tell(), self._packed.tell(), self._name)
        return count
