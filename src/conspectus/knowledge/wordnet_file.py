"""The file that holds WordNet: named arrays, mapped into memory, and strings found by digest."""

import json
import mmap
from collections.abc import Mapping, Sequence
from hashlib import shake_128
from pathlib import Path
from typing import Any

import numpy as np

from conspectus.arrays import Ints, locate, offsets

PATH = Path(__file__).parent / "data" / "wordnet.bin"

_ALIGNMENT = 8
_LONGEST = 96  # more characters than any entry has
_MULTIPLIERS = np.frombuffer(shake_128(b"wordnet").digest(8 * _LONGEST), "<u8")
_SPARE_BITS = np.uint64(20)  # the other 44 mistake one unknown word in 70 million for a known one

type Arrays = Mapping[str, np.ndarray[Any, Any]]


def write_arrays(path: Path, arrays: Arrays) -> None:
    """A line of JSON with each array's type and length, and then their bytes."""
    header = {name: (array.dtype.str, len(array)) for name, array in arrays.items()}
    parts = [json.dumps(header).encode() + b"\n", *(array.tobytes() for array in arrays.values())]
    path.write_bytes(b"".join(part + bytes(-len(part) % _ALIGNMENT) for part in parts))


def map_arrays(path: Path) -> Arrays:
    """Read-only views. The system reads a page only when it is first touched."""
    with path.open("rb") as file:
        header = file.readline()
        memory = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    arrays, position = {}, len(header)
    for name, (dtype, length) in json.loads(header).items():
        position += -position % _ALIGNMENT
        arrays[name] = np.frombuffer(memory, dtype, length, position)
        position += arrays[name].nbytes
    return arrays


def digests(strings: Sequence[str]) -> Ints:
    """A number for each string: the sum of its characters, each times a multiplier of its place."""
    lengths = np.fromiter(map(len, strings), np.int64, len(strings)) + 1
    starts = offsets(lengths)[:-1]
    characters = np.frombuffer("\n".join([*strings, ""]).encode("ascii", "replace"), np.uint8)
    places = np.arange(len(characters)) - starts.repeat(lengths)
    sums: Ints = np.add.reduceat(_MULTIPLIERS.take(places, mode="clip") * characters, starts)
    return sums >> _SPARE_BITS


def positions(strings: Sequence[str], table: Ints) -> Ints:
    """Where each string's digest is in a sorted table, or -1."""
    return locate(digests(strings), table)
