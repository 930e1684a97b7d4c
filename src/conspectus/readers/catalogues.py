"""Tables whose headings are a catalogue's codes."""

from itertools import chain, islice

from conspectus.readers.columns import Columns
from conspectus.readers.names import year_in
from conspectus.readers.streams import Table
from conspectus.readers.values import Record, first_of

# "ID" holds Keywords Plus, which are made from the titles of cited papers.
WEB_OF_SCIENCE = Columns(("TI",), ("AB",), ("UT",), ("DL",), ("DE",))


def recognised(table: Table) -> Table:
    """Web of Science uses its two-letter codes in text, CSV and sheets alike."""
    if table.usual:
        return table
    records = iter(table.records)
    first = list(islice(records, 1))
    if first and "TI" in first[0] and first[0].keys() & {"PT", "UT", "AU", "AB"}:
        dated = (with_plain_fields(row, ("PY", "EA"), ("DI",)) for row in chain(first, records))
        return Table(dated, WEB_OF_SCIENCE)
    return table._replace(records=chain(first, records))


def with_plain_fields(record: Record, dates: tuple[str, ...], dois: tuple[str, ...]) -> Record:
    """With `year` and `doi`, from the first of these codes that has one."""
    years = (year_in(first_of(record.get(code)) or "") for code in dates)
    record.setdefault("year", next(filter(None, years), ""))
    record.setdefault("doi", next(filter(None, (first_of(record.get(code)) for code in dois)), ""))
    return record
