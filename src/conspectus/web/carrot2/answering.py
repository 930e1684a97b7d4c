"""One clustering request from body to reply, in a worker."""

import time
from collections.abc import Mapping
from typing import Any, NamedTuple

from conspectus.web.carrot2.protocol import Rejection, Reply
from conspectus.web.carrot2.reading import read_request
from conspectus.web.carrot2.templates import Template


class Call(NamedTuple):
    """What the address and the server's own options say about a request."""

    template: Template
    lingo_is_auto: bool
    indent: bool
    received: float | None  # if timings are wanted; every process has the same monotonic clock


def answer(body: bytes, call: Call, defaults: Mapping[str, Any]) -> Reply:
    # The server's own process imports this module too, and has no use for NumPy.
    from conspectus.web.carrot2.clusters import find_clusters

    try:
        request = read_request(body, call.template, call.lingo_is_auto)
        started = time.monotonic()
        content: dict[str, Any] = {"clusters": find_clusters(request, defaults)}
    except Rejection as rejection:
        return rejection.reply()
    if call.received is not None:
        now = time.monotonic()
        content["serviceInfo"] = {
            "clusteringTimeMillis": round(1000 * (now - started)),
            "requestHandlingTimeMillis": round(1000 * (now - call.received)),
        }
    return Reply.of(content, indent=call.indent)
