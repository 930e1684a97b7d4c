"""Tables whose headings are a catalogue's codes."""

from itertools import chain, islice

from conspectus.readers.columns import Columns
from conspectus.readers.names import DOI, YEAR, Names, year_in
from conspectus.readers.streams import Table
from conspectus.readers.values import Record, first_of

# "ID" holds Keywords Plus, which are made from the titles of cited papers.
WEB_OF_SCIENCE = Columns(("TI",), ("AB",), ("UT",), ("DL",), ("DE",))


def recognised(table: Table) -> Table:
    """With a `year` in any table of papers, so that several can be counted and filtered as one.

    Web of Science uses its two-letter codes in text, CSV and sheets alike.
    """
    if table.usual:
        return table
    records = iter(table.records)
    first = list(islice(records, 1))
    if first and "TI" in first[0] and first[0].keys() & {"PT", "UT", "AU", "AB"}:
        dated = (with_plain_fields(row, ("PY", "EA"), ("DI",)) for row in chain(first, records))
        return Table(dated, WEB_OF_SCIENCE)
    found = Names(first[0] if first else ())
    years = found.among(YEAR)
    if years and found.among(DOI) and "year" not in map(str.casefold, years):  # IEEE, Zotero, Lens
        return table._replace(records=(with_year(row, years) for row in chain(first, records)))
    return table._replace(records=chain(first, records))


def with_year(record: Record, dates: tuple[str, ...]) -> Record:
    years = (year_in(first_of(record.get(code)) or "") for code in dates)
    record.setdefault("year", next(filter(None, years), ""))
    return record


def with_plain_fields(record: Record, dates: tuple[str, ...], dois: tuple[str, ...]) -> Record:
    """With `year` and `doi`, from the first of these codes that has one."""
    with_year(record, dates)
    record.setdefault("doi", next(filter(None, (first_of(record.get(code)) for code in dois)), ""))
    return record
