"""JSON, for programs."""

from typing import BinaryIO

import msgspec

from conspectus.result import Result
from conspectus.writers.breakdown import count_by


def write_json(result: Result, stream: BinaryIO, by: str | None = None) -> None:
    breakdown = {} if by is None else {"by": count_by(result, by).to_dict()}
    content = result.to_dict() | breakdown
    try:
        encoded = msgspec.json.encode(content)
    except UnicodeEncodeError:  # half of a surrogate pair, which only an escape can carry
        import json

        encoded = json.dumps(content).encode()
    stream.write(encoded)
    stream.write(b"\n")
