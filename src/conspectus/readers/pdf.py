"""PDF."""

import re
from contextlib import closing
from threading import Lock

import pypdfium2

from conspectus.errors import ConspectusError, warn
from conspectus.readers.columns import Choice
from conspectus.readers.plain import whole_file
from conspectus.readers.streams import Source, Table

MOST_PAGES = 20_000
_PDFIUM = Lock()  # it is not safe across threads
_BROKEN_WORD = re.compile("[\x02\xad\ufffe](?:\r\n)?")  # how PDFium marks a hyphen at a line's end
_NOT_A_TITLE = re.compile(r"(?i)^untitled|^microsoft |^powerpoint |^about:|\.[a-z]{3,4}$|^\S*$")


def parse(source: Source, choice: Choice) -> Table:
    data = source.whole()
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(data)) as pdf:
            if len(pdf) > MOST_PAGES:
                raise ConspectusError(
                    "too_large", f"{source.name} has over {MOST_PAGES:,} pages. Split it."
                )
            about = {name: pdf.get_metadata_value(name) for name in ("Title", "Keywords")}
            pages = []
            for page in pdf:
                with closing(page), closing(page.get_textpage()) as content:
                    pages.append(content.get_text_bounded())
    except (pypdfium2.PdfiumError, UnicodeError) as error:
        fix = "Remove its password" if "password" in str(error) else "Get it again"
        raise source.malformed(f"cannot be read as a PDF: {error}", fix) from error
    text = _BROKEN_WORD.sub("", "\n\n".join(pages)).replace("\r\n", "\n")
    if not text.strip():
        warn(f"{source.name} holds no text, so only its title counts. If it is a scan, run OCR.")
    title = "" if _NOT_A_TITLE.search(about["Title"]) else about["Title"]
    return whole_file(source, title, text, keywords=about["Keywords"])
