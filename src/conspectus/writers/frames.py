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
    columns = _columns(result)
    for name, values in columns.items():
        # Left to itself, pandas turns whole numbers into floats when one is missing.
        if set(map(type, values)) == {int, type(None)}:
            columns[name] = library.array(values)
    return library.DataFrame(columns)


def to_polars(result: Result) -> polars.DataFrame:
    """The same for Polars, where a column of mixed types becomes text."""
    library = _library("polars")
    *columns, (last, others) = _columns(result).items()
    series = [_series(library, name, values) for name, values in columns]
    series.append(library.Series(last, others, library.List(library.String)))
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


def _columns(result: Result) -> dict[str, list[Any]]:
    table = Table(result)
    cells: list[Any] = []
    for row in table.rows():
        cells += row
    width = len(table.header)
    *own, subtopics, others = (cells[column::width] for column in range(width))
    added: list[list[Any]] = [[label or None for label in subtopics], list(map(list, others))]
    return dict(zip(table.header, own + added, strict=True))


def _library(name: str) -> Any:
    try:
        return import_module(name)
    except ModuleNotFoundError as error:
        raise ConspectusError(
            "missing_extra", f"to_{name} needs {name}. Run: pip install {name}"
        ) from error
