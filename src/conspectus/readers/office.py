"""Zipped office files: DOCX and ODT here, and workbooks by way of `sheets`."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from conspectus.readers.columns import Choice
from conspectus.readers.plain import whole_file
from conspectus.readers.streams import FORMATS_ADVICE, Source, Table, check_expansion

_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_ODF = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_SPACES = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def parse(source: Source, choice: Choice) -> Table:
    data = source.whole()
    with opened_zip(data, source) as archive:
        members = archive.namelist()
        kind = archive.read("mimetype") if "mimetype" in members else b""
        if "word/document.xml" in members:
            return _docx(archive, source)
        if kind.endswith(b"opendocument.text"):
            return _odt(archive, source)
    if b"spreadsheet" in kind or any(name.startswith("xl/") for name in members):
        from conspectus.readers import sheets

        return sheets.parse(source._replace(path=None, data=data), choice)
    raise source.malformed("is an archive, or an office file of another kind", _OTHER_ZIP)


_OTHER_ZIP = f"Unpack it and give the folder, or {FORMATS_ADVICE[0].lower()}{FORMATS_ADVICE[1:]}"


@contextmanager
def opened_zip(data: bytes, source: Source) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            size = sum(member.file_size for member in archive.infolist())
            check_expansion(size, len(data), source.name)
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, ValueError) as error:
        raise source.malformed(f"is damaged or encrypted ({error})", "Save it again") from error


def _docx(archive: zipfile.ZipFile, source: Source) -> Table:
    from conspectus.readers.safe_xml import local, root_of, text_in

    body = root_of(archive.read("word/document.xml"), source)
    for copy in body.findall(".//{*}Fallback"):  # text boxes are stored twice
        copy.clear()
    title = ""
    paragraphs: list[str] = []
    for paragraph in body.iter("{*}p"):
        parts = (
            part.text or "" if local(part.tag) == "t" else _SPACES.get(local(part.tag), "")
            for run in paragraph.iter("{*}r")
            if next(run.iterancestors("{*}p")) is paragraph
            for part in run
        )
        if not (text := "".join(parts).strip()):
            continue
        style = paragraph.find("{*}pPr/{*}pStyle")
        name = "" if style is None else style.get(f"{_WORD}val", "").lower()
        if not title and not paragraphs and name.startswith(("tit", "heading1")):
            title = text
        else:
            paragraphs.append(text)
    if not title and "docProps/core.xml" in archive.namelist():
        title = text_in(root_of(archive.read("docProps/core.xml"), source).find("{*}title"))
    return whole_file(source, title, "\n\n".join(paragraphs))


def _odt(archive: zipfile.ZipFile, source: Source) -> Table:
    from conspectus.readers.safe_xml import root_of, text_in

    body = root_of(archive.read("content.xml"), source)
    for space in body.iter(f"{_ODF}s", f"{_ODF}tab", f"{_ODF}line-break"):
        space.text = " "
    tags = (f"{_ODF}p", f"{_ODF}h")
    outer = [part for part in body.iter(*tags) if next(part.iterancestors(*tags), None) is None]
    title = text_in(outer.pop(0)) if outer and outer[0].tag == f"{_ODF}h" else ""
    return whole_file(source, title, "\n\n".join(filter(None, map(text_in, outer))))
