"""The shapes of requests and replies, for checking and for OpenAPI."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    WithJsonSchema,
    create_model,
    field_validator,
)

from conspectus.errors import Code, ConspectusError
from conspectus.settings import OPTIONS, Option, Settings
from conspectus.web import limits

OTHER_ID = "~other"  # stands for the documents that are in no concept


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")

    @classmethod
    def parse[B: Body](cls: type[B], body: bytes) -> B:
        try:
            return cls.model_validate_json(body)
        except ValidationError as error:
            raise invalid(error.errors(include_input=False)) from None


def invalid(errors: Sequence[Mapping[str, Any]]) -> ConspectusError:
    """The first fault of a request, as the library would name it."""
    fault = errors[0]
    place = [str(step) for step in fault["loc"] if step not in ("body", "path")]
    name = ".".join(place[1:] if len(place) > 1 and place[0] == "query" else place)[:80]
    if fault["type"] == "json_invalid" or not name:
        message = f"The body must be a JSON object, sent as application/json. {fault['msg']}."
        return ConspectusError("bad_input", message)
    if fault["type"] != "extra_forbidden":
        code: Code = "bad_input" if name.startswith("documents") else "bad_option"
        return ConspectusError(code, f"{name}: {fault['msg']}.")
    if name in OPTIONS and OPTIONS[name].opens:
        message = f"A request cannot set {name}. Give it when you start conspectus serve."
        return ConspectusError("forbidden", message)
    return ConspectusError("bad_option", f"There is no option {name}. See /openapi.json.")


def _option(option: Option) -> Any:
    """Described for OpenAPI, but left to the library to check."""
    schemas: dict[str, dict[str, Any]] = {
        "text": {"type": "string"} | ({"enum": list(option.choices)} if option.choices else {}),
        "number": {"type": "integer", "minimum": option.bounds[0], "maximum": option.bounds[1]},
        "switch": {"type": "boolean"},
        "texts": {"type": "array", "items": {"type": "string"}},
    }
    return Annotated[
        Any, WithJsonSchema(schemas[option.kind]), Field(description=option.help)
    ], None


_OPEN = {name: _option(option) for name, option in OPTIONS.items() if not option.opens}
if TYPE_CHECKING:
    _Options = Body
else:
    _Options = create_model("Options", __base__=Body, **_OPEN)


class Options(_Options):
    """The options of clustering."""

    def options(self) -> dict[str, Any]:
        given = {name: value for name in _OPEN if (value := getattr(self, name)) is not None}
        for name, value in given.items():
            if isinstance(value, dict):  # the library would take its keys for a list
                raise ConspectusError("bad_option", f"{name} cannot be an object.")
        Settings.of(**given)
        return given


Documents = Annotated[
    list[Any],
    WithJsonSchema({"type": "array", "items": {"type": ["string", "object", "null"]}}),
    Field(
        description="texts, or objects with a text and perhaps a title, id, url and other fields"
    ),
]
Limit = Annotated[int, Field(ge=1, le=limits.HITS)]


class ClusterRequest(Options):
    documents: Documents


class OverviewRequest(ClusterRequest):
    name: str | None = Field(None, max_length=200, description="what the page calls it")


class ReclusterRequest(Options):
    concept: str | None = Field(None, description='only its documents; "~other" for those in none')


class SourceRequest(Options):
    query: str = Field(min_length=1)
    limit: Limit = 100


type Mode = Literal["semantic", "keyword"]
Where = Annotated[
    dict[str, Any] | None,
    Field(description='for each field a value, a list of values, or bounds such as {">=": 2020}'),
]


class Among(Body):
    limit: Limit = 10
    concept: list[str] | None = Field(None, description="only their documents; ids or labels")
    node: str | None = Field(None, description="only documents at or below it in the ontology")

    @field_validator("concept", mode="before", json_schema_input_type=str | list[str] | None)
    @classmethod
    def _listed(cls, concept: object) -> object:
        return [concept] if isinstance(concept, str) else concept


class Search(Among):
    query: str
    mode: Mode = "semantic"
    synonyms: bool = True


class SearchRequest(Search):
    where: Where = None


class SimilarRequest(Among):
    id: str
    where: Where = None


class GroupRequest(Options, Among):
    like: str | None = Field(None, description="a document's id, instead of a query")
    limit: Limit = 100
    mode: Mode = "semantic"
    where: Where = None


class AddRequest(Body):
    documents: Documents
    replace: bool = Field(False, description="let a document take the place of one with its id")
    merge: bool = Field(False, description="a paper that is there under another id counts as it")


class RemoveRequest(Body):
    ids: list[str]


class RenameRequest(Body):
    label: str = Field(max_length=200)


class MergeRequest(Body):
    concepts: list[str] = Field(max_length=1000)
    label: str | None = Field(None, max_length=200)


class Wanted(Body):
    position: int = Field(ge=0)
    concept: str | None = None


class CardsRequest(Body):
    documents: list[Wanted] = Field(max_length=100)


class Problem(BaseModel):
    code: Code | Literal["internal"]
    message: str


class Refusal(BaseModel):
    error: Problem


class Made(BaseModel):
    overview: str = Field(description='its id; "collection" is the collection\'s own')
    concept: str | None = Field(description="the id of the concept that the edit leaves")


class Added(BaseModel):
    added: int
    replaced: int
    unchanged: int
    warnings: list[str]


class Job(BaseModel):
    id: str
    state: Literal["running", "done", "failed", "cancelled"] = "running"
    stage: str = "waiting"
    done: int = 0
    total: int = Field(default=0, description="0 when it is not known")
    overview: str | None = Field(default=None, description="its id, once the job is done")
    warnings: list[str] = []
    error: Problem | None = None


def described(body: type[Body]) -> dict[str, Any]:
    """OpenAPI for a route that hands its body, which may be large, to a worker unread."""
    content = {"application/json": {"schema": body.model_json_schema()}}
    return {"requestBody": {"required": True, "content": content}}
