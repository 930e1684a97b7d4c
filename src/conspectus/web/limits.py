"""What the server accepts. docs/http.md states the same figures."""

from collections.abc import Sized

from conspectus.errors import ConspectusError

MB = 1 << 20

SMALL_BODY = 1 * MB  # searches and edits
REQUEST_BODY = 32 * MB  # clustering while the caller waits
JOB_BODY = 512 * MB  # uploads, and documents for a job or the collection
BODIES_IN_FLIGHT = 1024 * MB  # all the requests being received or answered

REQUEST_DOCUMENTS = 50_000
JOB_DOCUMENTS = 500_000
FILES = 1000  # in one upload
HITS = 1000

QUEUED_SHORT = 128  # waiting for a worker
QUEUED_LONG = 4  # each may hold a whole upload
ASKING = 4  # searches of other engines at once
SHORT_SECONDS = 120
LONG_SECONDS = 3600

# Work below both sizes takes a second or two, so it need not wait behind a long job.
SHORT_BYTES = 4 * MB
SHORT_DOCUMENTS = 3000

KEPT_JOBS = 256
KEPT_OVERVIEWS = 100
KEPT_BYTES = 2048 * MB  # an estimate, of all kept overviews


def check_count(documents: Sized, most: int = REQUEST_DOCUMENTS) -> None:
    if len(documents) > most:
        raise ConspectusError(
            "too_large",
            f"The request has {len(documents):,} documents, and the limit is {most:,}. "
            "Send fewer, or use the conspectus command.",
        )
