"""Every parameter that Carrot2's algorithms take, and the checks that it makes of them."""

import json
from collections.abc import Iterator, Mapping
from enum import IntEnum
from math import inf
from typing import Any, NamedTuple

from conspectus.web.carrot2.protocol import KMEANS, LINGO, STC, Rejection


class Range(NamedTuple):
    """It takes only integers if its low end is one."""

    low: float
    high: float = inf


# A dict is an object, and a list is an array of its one item.
type Shape = Range | type[bool | str] | list[Shape] | dict[str, Shape]

_SHARE, _BOOST, _LARGEST_INTEGER = Range(0.0, 1.0), Range(0.0, 10.0), 2**31 - 1
_FILTERS: Shape = [{"exact": [str], "glob": [str], "regexp": [str]}]
_SWITCH: dict[str, Shape] = {"enabled": bool}
_ALL: dict[str, Shape] = {
    "queryHint": str,
    "dictionaries": {"wordFilters": _FILTERS, "labelFilters": _FILTERS},
    "preprocessing": {"wordDfThreshold": Range(1, 100)},
}
_MATRIX: dict[str, Shape] = {
    "matrixBuilder": {
        "boostFields": [str],
        "boostedFieldWeight": _BOOST,
        "maxWordDf": _SHARE,
        "maximumMatrixSize": Range(5000),
        "termWeighting": {},
    },
    "matrixReducer": {"factorizationFactory": {"factorizationQuality": str}},
}
SHAPES: dict[str, dict[str, Shape]] = {
    LINGO: {
        **_ALL,
        **_MATRIX,
        "desiredClusterCount": Range(2, 100),
        "scoreWeight": _SHARE,
        "clusterBuilder": {
            "clusterMergingThreshold": _SHARE,
            "phraseLabelBoost": _BOOST,
            "phraseLengthPenaltyStart": Range(2, 8),
            "phraseLengthPenaltyStop": Range(2, 8),
            "labelAssigner": {},
        },
        "preprocessing": {
            "wordDfThreshold": Range(1, 100),
            "phraseDfThreshold": Range(1, 100),
            "documentAssigner": {"minClusterSize": Range(1, 100), "exactPhraseAssignment": bool},
            "labelFilters": {
                "completeLabelFilter": {**_SWITCH, "labelOverrideThreshold": _SHARE},
                "genitiveLabelFilter": _SWITCH,
                "minLengthLabelFilter": {**_SWITCH, "minLength": Range(-_LARGEST_INTEGER)},
                "numericLabelFilter": _SWITCH,
                "queryLabelFilter": _SWITCH,
                "stopLabelFilter": _SWITCH,
                "stopWordLabelFilter": _SWITCH,
            },
        },
    },
    STC: {
        **_ALL,
        "maxClusters": Range(1),
        "maxPhrasesPerLabel": Range(1),
        "maxWordsPerLabel": Range(1),
        "minBaseClusterSize": Range(2, 20),
        "scoreWeight": _SHARE,
        "documentCountBoost": Range(0.0),
        "ignoreWordIfInHigherDocsPercent": _SHARE,
        "maxBaseClusters": Range(2),
        "maxPhraseOverlap": _SHARE,
        "mergeStemEquivalentBaseClusters": bool,
        "mergeThreshold": _SHARE,
        "minBaseClusterScore": _BOOST,
        "mostGeneralPhraseCoverage": _SHARE,
        "optimalPhraseLength": Range(1),
        "optimalPhraseLengthDev": Range(0.5),
        "singleTermBoost": Range(0.0),
    },
    KMEANS: {
        **_ALL,
        **_MATRIX,
        "clusterCount": Range(2),
        "labelCount": Range(1, 10),
        "maxIterations": Range(1),
        "partitionCount": Range(2, 10),
        "useDimensionalityReduction": bool,
    },
}
_NAMES: dict[type, str] = {bool: "Boolean", str: "String", list: "Array", dict: "Map"}


class _Fault(IntEnum):
    """In the order that Carrot2 finds them."""

    UNKNOWN = 1
    TYPE = 2
    RANGE = 3
    NULL = 4


type _Faults = Iterator[tuple[_Fault, str]]


class Parameters:
    """A request's checked parameters. `null` names a number that was null, which fails later."""

    def __init__(self, given: Mapping[str, Any], algorithm: str) -> None:
        faults = _object_faults(given, SHAPES[algorithm])
        fault, text = min(faults, key=lambda found: found[0], default=(None, None))
        if text is not None and fault != _Fault.NULL:
            raise Rejection(text)
        self._given, self.null = given, text

    def get(self, name: str) -> Any:
        """The value at this dotted path, or None. 5.0 is given as 5."""
        value: Any = self._given
        for key in name.split("."):
            if (value := value.get(key)) is None:
                return None
        return int(value) if isinstance(value, float) and value.is_integer() else value


def _object_faults(given: Mapping[str, Any], shapes: Mapping[str, Shape]) -> _Faults:
    if unknown := [key for key in given if key not in shapes]:
        yield _Fault.UNKNOWN, f"Unrecognized extra attributes with keys: {', '.join(unknown)}"
        return
    for key, value in given.items():
        if value is not None:
            yield from _faults(key, value, shapes[key])
        elif isinstance(shapes[key], Range):
            yield _Fault.NULL, key


def _faults(key: str, value: Any, shape: Shape) -> _Faults:
    kind: Any = shape if isinstance(shape, type) else type(shape)
    if isinstance(shape, Range):
        yield from _number_faults(key, value, shape)
    elif type(value) is not kind:
        yield _wrong_type(key, value, _NAMES[kind])
    elif isinstance(shape, dict):
        yield from _object_faults(value, {**shape, "@type": str})
    elif isinstance(shape, list):
        for item in value:
            yield from _faults(key, item, shape[0])


def _number_faults(key: str, value: Any, bounds: Range) -> _Faults:
    whole = isinstance(bounds.low, int)
    largest = _LARGEST_INTEGER if whole else 1e308
    if type(value) not in (int, float) or abs(value) > largest or (whole and value % 1):
        yield _wrong_type(key, value, "Integer" if whole else "Number")
    elif not bounds.low <= value <= bounds.high:
        bound = f">= {bounds.low}" if value < bounds.low else f"<= {bounds.high}"
        yield _Fault.RANGE, f"Value must be {bound}: {int(value) if whole else float(value)}"


def _wrong_type(key: str, value: Any, wanted: str) -> tuple[_Fault, str]:
    found = f"{json.dumps(value):.60}"
    return _Fault.TYPE, f"Value at key '{key}' should be an instance of {wanted}: {found}"
