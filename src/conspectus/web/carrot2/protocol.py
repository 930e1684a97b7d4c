"""The names that Carrot2's clients send, and the shapes of the replies that they expect."""

import json
from typing import Any, NamedTuple

from conspectus.text.languages import language_code

LINGO, STC, KMEANS = "Lingo", "STC", "Bisecting K-Means"
METHODS = {KMEANS: "kmeans", LINGO: "lingo", STC: "stc"}

_LANGUAGES = """
    Arabic Armenian Brazilian Bulgarian Chinese-Simplified Chinese-Traditional Croatian Czech Danish
    Dutch English Estonian Finnish French Galician German Greek Hindi Hungarian Indonesian Irish
    Italian Japanese Korean Latvian Lithuanian Norwegian Polish Portuguese Romanian Russian Spanish
    Swedish Thai Turkish
"""
LANGUAGES = {
    name: "pt" if name == "Brazilian" else language_code(name) for name in _LANGUAGES.split()
}


class Reply(NamedTuple):
    status: int
    body: bytes

    @classmethod
    def of(cls, content: Any, *, indent: bool, status: int = 200) -> Reply:
        layout: dict[str, Any] = {"indent": 2} if indent else {"separators": (",", ":")}
        text = json.dumps(content, ensure_ascii=False, **layout)
        return cls(status, text.encode(errors="backslashreplace"))  # half of a surrogate pair


class Rejection(Exception):
    """A failure in Carrot2's words, which clients compare. `cause` says more."""

    def __init__(self, message: str, cause: str | None = None, status: int = 400) -> None:
        super().__init__(message)
        self.message, self.cause, self.status = message, cause, status

    def reply(self) -> Reply:
        kind = "BAD_REQUEST" if self.status < 500 else "UNHANDLED_ERROR"
        content = {"type": kind, "message": self.message}
        if self.cause:  # Carrot2's own pages show the trace in place of the message
            trace = f"{self.message} {self.cause}"
            content |= {"exception": "conspectus.ConspectusError", "stacktrace": trace}
        return Reply.of(content, indent=True, status=self.status)


def unhandled(cause: str) -> Rejection:
    """What Carrot2 answers to all that it does not check for."""
    return Rejection("Unhandled internal exception.", cause, 500)
