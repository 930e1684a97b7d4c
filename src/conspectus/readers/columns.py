"""Which columns hold the title, the text, the id, the URL and the keywords."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple, Self

from conspectus.errors import ConspectusError
from conspectus.readers import names
from conspectus.readers.names import Names
from conspectus.readers.values import Record, dig, text_of

SAMPLE = 1000  # the first records, from which columns are chosen
_PROSE_WORDS = 4  # a column with fewer words to a cell holds names or codes
_TITLE_WORDS = 30  # and one with more holds neither titles nor categories
_CELLS = 100  # of a column, to judge it by
_MOST_PATHS = 500  # to judge; objects keyed by ids have no end of them
_CLEAR_LEAD = 3  # a column with this many times the words of the next is the text
_REPEATS = 4  # a column whose values recur this often holds categories
_UNSPACED = "\u2e80"  # from here on, scripts have about two characters to a word
_LISTED = 20  # column names in a message


class Choice(NamedTuple):
    """The columns that the user named."""

    title: str | None = None
    text: tuple[str, ...] = ()
    id: str | None = None

    @classmethod
    def of(cls, title: Any, text: Any, id: Any) -> Self:
        texts = () if text is None else tuple(text) if isinstance(text, list | tuple) else (text,)
        for name in (*texts, *(name for name in (title, id) if name is not None)):
            if not isinstance(name, str) or not name:
                raise ConspectusError(
                    "bad_option", f"A column cannot be {name!r:.60}. Give its name as a string."
                )
        return cls(title, tuple(dict.fromkeys(texts)), id)


class Columns(NamedTuple):
    """The columns of each role. A record's first one that is not blank counts."""

    title: tuple[str, ...] = ()
    text: tuple[str, ...] = ()
    id: tuple[str, ...] = ()
    url: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()  # all of these count
    choice: Choice = Choice()  # and all of the text columns that the user named
    seen: frozenset[str] = frozenset()  # the names chosen from

    def widened(self, records: Iterable[Record]) -> Self:
        """With the well-known columns that first appear after the sample."""
        late = set().union(*records) - self.seen
        if not late:
            return self
        found = Names(late)
        return self._replace(
            title=self.title + (() if self.choice.title else found.among(names.TITLE)),
            text=self.text + (() if self.choice.text else found.among(names.TEXT)),
            url=self.url + found.among(names.URL),
            keywords=self.keywords + found.among(names.KEYWORDS),
        )


def choose(
    sample: Sequence[Record],
    source: str,
    choice: Choice,
    usual: Columns | None = None,
    *,
    like: Columns | None = None,
    advice: str = "Choose with --text {}",
) -> Columns:
    """The user's columns, else the format's usual ones, else those that names or cells suggest.

    A table with the same names as the one that gave `like` has the same roles.
    """
    present = list(dict.fromkeys(chain.from_iterable(sample)))
    if like and like.seen == set(present):
        return like
    found = Names(present)
    columns = usual or _by_name(found, sample)
    title, text, id = columns.title, columns.text, columns.id
    if any(choice):
        if choice.title:
            title = (_located(choice.title, sample, present, source),)
            text = _without(text, title)
        if choice.text:
            text = tuple(_located(name, sample, present, source) for name in choice.text)
            title = title if choice.title else _without(title, text)
        if choice.id:
            id = (_located(choice.id, sample, present, source),)
    if not text and not usual:
        others = _without(present, (*title, *id, *columns.url, *columns.keywords))
        if title and found.among(names.DOI):  # a paper's notes and addresses are not its text
            others = tuple(name for name in others if names.simple(name) == "summary")
        text = _by_content(sample, others, bool(title), source, advice)
        if not (text or choice.title) and title and _mean_words(sample, title[0]) > _TITLE_WORDS:
            title, text = (), title
    if present and not (title or text or columns.keywords) and _has_values(sample, id):
        raise ConspectusError(
            "unknown_field",
            f"{source} has no column of text among {listed(present)}. {advice.format('COLUMN')}.",
        )
    keywords = _without(columns.keywords, (*title, *text))
    return Columns(title, text, id, columns.url, keywords, choice, frozenset(present))


def listed(columns: Sequence[str]) -> str:
    more = f" and {len(columns) - _LISTED} more" if len(columns) > _LISTED else ""
    return ", ".join(name[:40] for name in columns[:_LISTED]) + more


def _without(columns: Iterable[str], taken: Sequence[str]) -> tuple[str, ...]:
    return tuple([name for name in columns if name not in taken])


def _has_values(sample: Sequence[Record], ids: Sequence[str]) -> bool:
    return any(text_of(record[name]) for record in sample for name in _without(record, ids))


def _by_name(found: Names, sample: Sequence[Record]) -> Columns:
    title = found.among(names.TITLE)
    if not title:  # a "subject" may be a school's or a library's
        headings = found.among(names.HEADING)
        title = tuple(name for name in headings if not _are_categories(_cells(sample, name)))[:1]
    id, url = found.among(names.ID)[:1], found.among(names.URL)
    return Columns(title, found.among(names.TEXT), id, url, found.among(names.KEYWORDS))


def _located(name: str, sample: Sequence[Record], present: list[str], source: str) -> str:
    if name in present or not sample or any(dig(record, name) is not None for record in sample):
        return name
    if alike := Names(present).like(name):
        return alike
    paths = dict.fromkeys(chain.from_iterable(map(_leaves, sample[:10])))
    raise ConspectusError(
        "unknown_field", f"{source} has no column {name}. Choose from {listed(list(paths))}."
    )


def _leaves(record: Record, prefix: str = "", depth: int = 3) -> Iterable[str]:
    for name, value in record.items():
        inner = value[0] if isinstance(value, list) and value else value
        if isinstance(inner, dict) and inner and depth:
            yield from _leaves(inner, f"{prefix}{name}.", depth - 1)
        else:
            yield prefix + name


def _by_content(
    sample: Sequence[Record], others: Sequence[str], titled: bool, source: str, advice: str
) -> tuple[str, ...]:
    """The one column of prose. Beside a title there need be none."""
    remarks = Names(others).among(names.REMARK)
    others = [name for name in others if not names.is_label(name) and not names.is_detail(name)]
    others = list(dict.fromkeys([*remarks, *others]))[:_MOST_PATHS]
    if not others or (len(others) == 1 and remarks):
        return remarks
    rows = ({name: row[name] for name in others if name in row} for row in sample[:SAMPLE])
    words = {
        path: _mean_words(sample, path)
        for path in islice(dict.fromkeys(chain.from_iterable(map(_leaves, rows))), _MOST_PATHS)
        if not names.is_label(path.rpartition(".")[2]) and not names.is_detail(path)
    }
    most = max(words.values(), default=0)
    if most < _PROSE_WORDS and (remarks or titled):
        return remarks[:1]
    rivals = [path for path in words if words[path] * _CLEAR_LEAD > most]
    rivals = [path for path in rivals if words[path] >= _PROSE_WORDS] or rivals
    rivals = [path for path in rivals if words[path] > 1] or rivals
    rivals = [path for path in rivals if path in remarks] or rivals
    if len(rivals) > 1:
        example = f'"{rivals[0]}"' if " " in rivals[0] else rivals[0]
        raise ConspectusError(
            "bad_input",
            f"{source} has several text columns ({listed(rivals)}). {advice.format(example)}.",
        )
    return tuple(rivals)


def _cells(sample: Sequence[Record], path: str) -> list[str]:
    """The start of a column's first texts."""
    texts = (text_of(dig(record, path))[:2000].strip() for record in islice(sample, SAMPLE))
    return list(islice(filter(None, texts), _CELLS))


def _are_categories(texts: list[str]) -> bool:
    return len(set(texts)) * _REPEATS < len(texts)


def _mean_words(sample: Sequence[Record], path: str) -> float:
    texts = _cells(sample, path)
    count = sum(
        max(1, len(word) // 2) if word[0] >= _UNSPACED else 1
        for text in texts
        for word in text.split()
        if word[0].isalpha() and "://" not in word
    )
    mean = count / len(texts) if texts else 0
    return min(1, mean) if mean < _TITLE_WORDS and _are_categories(texts) else mean
