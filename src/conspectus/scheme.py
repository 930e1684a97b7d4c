"""What fitting finds: all that is needed to assign any document, as plain arrays."""

import io
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from conspectus.arrays import Ints
from conspectus.concepts.assignment import Rule
from conspectus.matrices import sparse
from conspectus.result import Memberships, Node, Outline
from conspectus.text.space import Space

VERSION = 1  # raise it when a stored scheme would no longer load, or would assign differently

_DENSE, _SPARSE = 1, 2


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Scheme:
    query: str | None
    language: str
    method: str
    model: str | None
    boilerplate: Ints  # the codes of sentences to pass over
    space: Space
    rule: Rule
    outlines: list[Outline]  # in the rule's order
    ontology: list[Node]
    digests: Ints  # of the sample, sorted
    memberships: Memberships  # of the sample

    def to_bytes(self) -> bytes:
        """MessagePack, with arrays in NumPy's own format."""
        import msgspec

        def pack(value: object) -> object:
            if isinstance(value, csr_array):
                parts = [value.data, value.indices, value.indptr, value.shape[1]]
                return msgspec.msgpack.Ext(_SPARSE, msgspec.msgpack.encode(parts, enc_hook=pack))
            np.save(buffer := io.BytesIO(), np.asarray(value), allow_pickle=False)
            return msgspec.msgpack.Ext(_DENSE, buffer.getvalue())

        return msgspec.msgpack.encode(self, enc_hook=pack)

    @classmethod
    def from_bytes(cls, data: bytes) -> Scheme:
        import msgspec

        def unpack(code: int, data: memoryview) -> Any:
            if code == _SPARSE:
                return sparse(*msgspec.msgpack.decode(data, ext_hook=unpack))
            return np.load(io.BytesIO(data), allow_pickle=False)

        parts = msgspec.msgpack.decode(data, ext_hook=unpack)
        parts["space"] = Space(**parts["space"])
        parts["rule"] = Rule(**parts["rule"])
        parts["memberships"] = Memberships(**parts["memberships"])
        parts["outlines"] = msgspec.convert(parts["outlines"], list[Outline])
        parts["ontology"] = msgspec.convert(parts["ontology"], list[Node])
        return cls(**parts)
