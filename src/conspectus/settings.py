"""The options of clustering. Each is declared here once, for the library, the command and HTTP."""

import operator
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any, Literal, Self, TypedDict

from conspectus.errors import ConspectusError

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from conspectus.knowledge.thesaurus import Thesaurus

type Model = str | os.PathLike[str] | Callable[[list[str]], ArrayLike]
type ThesaurusLike = str | os.PathLike[str] | Thesaurus
type Filter = Sequence[str] | Callable[[str], bool]  # the strings themselves, or a test for them
type Progress = Callable[[str, int, int], object]  # stage, done, total (0: unknown); raise to stop
type Kind = Literal["text", "number", "switch", "texts"]


def no_progress(stage: str, done: int, total: int) -> None:
    """The default progress callback."""


@dataclass(frozen=True)
class Option:
    """What an option means and which values it takes."""

    kind: Kind
    help: str
    choices: tuple[str, ...] = ()
    bounds: tuple[int, int] = (0, 0)
    flag: str | None = None  # on the command line, where it is not the option's name
    opens: bool = False  # it names a file or a host, so an HTTP request may not set it


def _option(default: Any, kind: Kind, help: str, **details: Any) -> Any:
    return field(default=default, metadata={"option": Option(kind, help, **details)})


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Checked options. Make them with `Settings.of`."""

    query: str | None = _option(None, "text", "the query, when the documents are search results")
    method: str = _option(
        "auto", "text", "how to find the groups", choices=("auto", "lingo", "kmeans", "stc")
    )
    count: int | None = _option(
        None, "number", "the number of top-level concepts (default: find it)", bounds=(1, 1000)
    )
    detail: int = _option(
        0, "number", "coarser (below 0) or finer (above 0) concepts", bounds=(-3, 3)
    )
    min_size: int = _option(2, "number", "the fewest documents in a concept", bounds=(1, 10**9))
    language: str | None = _option(None, "text", "an ISO 639-1 code (default: detect it)")
    synonyms: bool = _option(True, "switch", "let thesauri affect the grouping")
    thesauri: Sequence[ThesaurusLike] = _option(
        (), "texts", "a thesaurus file or wiki URL; outranks WordNet", flag="thesaurus", opens=True
    )
    model: Model | None = _option(
        None, "text", 'a sentence model: "minilm", a hub name or a folder', opens=True
    )
    weighting: str = _option(
        "tfidf", "text", "how to weigh terms", choices=("tfidf", "tf", "binary")
    )
    stop_words: Filter = _option((), "texts", "a word to ignore", flag="stop-word")
    vocabulary: Sequence[str] = _option(
        (), "texts", "a term to admit; when any is given, no others count", flag="term"
    )
    banned_labels: Filter = _option((), "texts", "a label never to use", flag="ban-label")
    seeds: Sequence[str] = _option(
        (), "texts", 'a concept that must appear: "Label" or "Label: term, term"', flag="seed"
    )

    @classmethod
    def of(cls, **options: Any) -> Self:
        if unknown := options.keys() - OPTIONS.keys():
            raise ConspectusError(
                "bad_option", f"There is no option {min(unknown)}. Use {', '.join(OPTIONS)}."
            )
        given = {name: value for name, value in options.items() if value is not None}
        return cls(**{name: _checked(name, value) for name, value in given.items()})


OPTIONS: dict[str, Option] = {entry.name: entry.metadata["option"] for entry in fields(Settings)}


class Options(TypedDict, total=False):
    """The types of `Settings`, as keyword arguments."""

    query: str | None
    method: str
    count: int | None
    detail: int
    min_size: int
    language: str | None
    synonyms: bool
    thesauri: Sequence[ThesaurusLike]
    model: Model | None
    weighting: str
    stop_words: Filter
    vocabulary: Sequence[str]
    banned_labels: Filter
    seeds: Sequence[str]


def _checked(name: str, value: Any) -> Any:
    option = OPTIONS[name]
    match option.kind:
        case "number":
            low, high = option.bounds
            whole = hasattr(value, "__index__") and not isinstance(value, bool)
            if whole and low <= value <= high:
                return operator.index(value)
            wanted = f"a whole number from {low} to {high:,}"
        case "switch":
            if isinstance(value, bool):
                return value
            wanted = "True or False"
        case "text" if option.choices:
            if value in option.choices:
                return value
            wanted = f"one of {', '.join(option.choices)}"
        case "text":
            if isinstance(value, str):
                return value
            if option.opens and (callable(value) or isinstance(value, os.PathLike)):
                return value
            wanted = "a string"
        case "texts":
            if callable(value) and name in ("stop_words", "banned_labels"):
                return value
            if isinstance(value, Iterable) and not isinstance(value, str | bytes):
                items = tuple(sorted(value, key=str) if isinstance(value, set) else value)
                if option.opens or all(isinstance(item, str) for item in items):
                    return items
            wanted = "a list of strings"
    raise ConspectusError("bad_option", f"{name} cannot be {value!r:.60}. Give {wanted}.")
