"""pandas and Polars frames, with the rows that CSV has."""

from importlib import import_module
from typing import TYPE_CHECKING, Any, cast

from conspectus.errors import ConspectusError
from conspectus.result import Result
from conspectus.writers.table import Table
from conspectus.writers.values import as_text, is_missing

if TYPE_CHECKING:
    import pandas
    import polars


def to_pandas(result: Result) -> pandas.DataFrame:
    """A row for each document: its own columns, `concept`, `subtopic` and `other_concepts`."""
    library = _library("pandas")
    columns = _columns(Table(result))
    for name, values in columns.items():
        # Left to itself, pandas turns whole numbers into floats when one is missing.
        if set(map(type, values)) == {int, type(None)}:
            columns[name] = library.array(values)
    return library.DataFrame(columns)


def to_polars(result: Result) -> polars.DataFrame:
    """The same for Polars, where a column of mixed types becomes text."""
    library = _library("polars")
    table = Table(result)
    others = table.header[table.labels_at + 2]
    series = [
        library.Series(name, values, library.List(library.String))
        if name == others
        else _series(library, name, values)
        for name, values in _columns(table).items()
    ]
    return cast("polars.DataFrame", library.DataFrame({one.name: one for one in series}))


def _series(library: Any, name: str, values: list[Any]) -> Any:
    kinds = set(map(type, values)) - {type(None)}
    if kinds == {int, float}:
        return library.Series(name, values, library.Float64)
    # Polars takes a column's type from its first values, and would drop a later mapping's keys.
    flat = kinds <= {list, tuple} and all(type(x) is str for v in values if v for x in v)
    if kinds and flat:
        return library.Series(name, values, library.List(library.String))
    if len(kinds) == 1 and not kinds & {dict, list, tuple}:
        try:
            return library.Series(name, values)
        except TypeError, ValueError, OverflowError:
            pass
    texts = [None if is_missing(value) else as_text(value) for value in values]
    return library.Series(name, texts, library.String)


def _columns(table: Table) -> dict[str, list[Any]]:
    cells: list[Any] = []
    for row in table.rows():
        cells += row
    width = len(table.header)
    columns = {name: cells[column::width] for column, name in enumerate(table.header)}
    subtopic, others = table.header[table.labels_at + 1 : table.labels_at + 3]
    columns[subtopic] = [label or None for label in columns[subtopic]]
    columns[others] = list(map(list, columns[others]))
    return columns


def _library(name: str) -> Any:
    try:
        return import_module(name)
    except ModuleNotFoundError as error:
        raise ConspectusError(
            "missing_extra", f"to_{name} needs {name}. Run: pip install {name}"
        ) from error
