"""The library's errors, as HTTP replies."""

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from conspectus.errors import Code, ConspectusError
from conspectus.web.bodies import Problem, Refusal, invalid

STATUS: dict[Code, int] = {
    "bad_option": 400,
    "bad_input": 400,
    "unknown_field": 400,
    "duplicate_id": 400,
    "forbidden": 403,
    "not_found": 404,
    "conflict": 409,
    "too_large": 413,
    "busy": 429,
    "bad_collection": 500,
    "io_error": 500,
    "missing_extra": 501,
    "remote_error": 502,
}
_CODES: dict[int, Code] = {403: "forbidden", 404: "not_found", 413: "too_large"}


def problem(error: BaseException) -> Problem:
    if isinstance(error, ConspectusError):
        return Problem(code=error.code, message=error.message)
    return Problem(code="internal", message="Conspectus failed. The server's log has the details.")


def refusal(error: Exception, status: int | None = None) -> JSONResponse:
    status = status or (STATUS[error.code] if isinstance(error, ConspectusError) else 500)
    headers = {429: {"Retry-After": "1"}, 401: {"WWW-Authenticate": "Bearer"}}.get(status)
    return JSONResponse(Refusal(error=problem(error)).model_dump(), status, headers)


def answer_errors(app: FastAPI) -> None:
    """Give every failure the same shape."""

    async def answer(request: Request, error: Exception) -> JSONResponse:
        match error:
            case RequestValidationError():
                return refusal(invalid(error.errors()))
            case HTTPException(status_code=status):
                message = f"{request.method} {request.url.path}: {error.detail}"
                reply = refusal(ConspectusError(_CODES.get(status, "bad_input"), message), status)
                reply.headers.update(error.headers or {})
                return reply
        return refusal(error)

    for kind in (ConspectusError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, answer)
