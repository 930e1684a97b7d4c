"""What columns are called, in the exports that people bring. Each list is best first."""

import re
from collections.abc import Iterable

_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_NUMBER_SIGN = re.compile(r"^(ticket|case) ?#$")
_SOLR_SUFFIX = re.compile(r"_(?:t|s|ss|txt|txt_[a-z]{2,3}|tesim|tsim|ssim|display)$")


def simple(name: str) -> str:
    """The name without case, spaces, punctuation or a Solr type suffix."""
    if name.isalnum():
        return name.lower()
    name = _NUMBER_SIGN.sub(r"\1number", _SOLR_SUFFIX.sub("", name).lower())
    return _NOT_ALPHANUMERIC.sub("", name)


def _ranks(names: str) -> dict[str, int]:
    return {name: rank for rank, name in enumerate(names.split())}


TITLE = _ranks(
    "title documenttitle articletitle papertitle itemtitle primarytitle dctitle headline "
    "titel titre título titulo titolo tytuł заголовок название 标题 題名 题名 タイトル 제목"
)
# These are the title only where no column above is.
HEADING = _ranks(
    "subject ticketsubject shortdescription summary heading question betreff objet asunto"
)
TEXT = _ranks(
    "text abstract abstractnote abstracttext body content contents fulltext description snippet "
    "bodytext pagecontent selftext articlebody reviewtext reviewbody ticketdescription "
    "dcdescription texte texto testo tekst inhalt beschreibung zusammenfassung résumé resumen "
    "resumo descripción descrição descrizione текст аннотация 摘要 正文 内容 本文 본문"
)
# These are the text only where no column above is, and no other has clearly more prose.
REMARK = _ranks(
    "summary message review comment feedback narrative tweet post article document "
    "sentence utterance transcript excerpt details response answer comments notes note"
)
URL = _ranks("htmlurl weburl url link uri href permalink pdflink")
ID = _ranks(
    "id docid documentid issuekey ticketid caseid complaintid recordid articleid paperid "
    "eid utuniquewosid pmid lensid publicationid uid uuid key "
    "ticketnumber ticketno casenumber caseno"
)
KEYWORDS = _ranks("authorkeywords keywords keyword tags manualtags meshterms meshheadings mesh")
YEAR = _ranks("year publicationyear pubyear")
DOI = _ranks("doi")

# A guess never falls on these: the answer that an evaluation looks for, and bibliographic detail.
_LABEL = re.compile(r"label|categor|^class|class$|^(?:topic|target|section|cluster|group)s?$")
_DETAIL = re.compile(
    r"author|affiliat|referen|address|funding|sponsor|publi|journal|conference|editor|source|"
    r"licen[cs]e|copyright|citation|keyword|highlight|^tags$|url$|date$|^(?:created|updated)"
)


def is_label(name: str) -> bool:
    return bool(_LABEL.search(simple(name)))


def is_detail(name: str) -> bool:
    return bool(_DETAIL.search(simple(name)))


def is_known(name: str) -> bool:
    """Whether it names a title, a text or an id, as a header's cell would."""
    name = simple(name)
    return any(name in ranks for ranks in (TITLE, HEADING, TEXT, REMARK, ID, URL, DOI))


def is_wording(name: str) -> bool:
    """Whether it names a title or a text."""
    name = simple(name)
    return name in TITLE or name in HEADING or name in TEXT


class Names:
    """A table's column names, to look up by role."""

    def __init__(self, names: Iterable[str]) -> None:
        self._pairs = [(simple(name), name) for name in names]

    def among(self, ranks: dict[str, int]) -> tuple[str, ...]:
        found = [(ranks[key], name) for key, name in self._pairs if key in ranks]
        return tuple([name for _, name in sorted(found)]) if found else ()

    def like(self, wanted: str) -> str | None:
        key = simple(wanted)
        return next((name for other, name in self._pairs if other == key and key), None)


def year_in(date: str) -> str | None:
    found = re.search(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)", date)
    return found[0] if found else None
