"""The ontology and its concepts as a Graphviz graph."""

from collections.abc import Iterator
from typing import BinaryIO

from conspectus.result import Result
from conspectus.writers.values import counted, cut, one_line

_LONGEST_LABEL, _LONGEST_TOOLTIP = 60, 300
_CONCEPT = 'shape=box, style="rounded,filled", fillcolor="#dbe9f6"'
_LINKS = {"is-a": "arrowtail=empty", "broader": "arrowtail=vee, style=dashed"}


def write_dot(result: Result, stream: BinaryIO, by: str | None = None) -> None:
    body = "".join(f"  {statement};\n" for statement in _statements(result))
    stream.write(f"digraph conspectus {{\n{body}}}\n".encode(errors="replace"))


def _statements(result: Result) -> Iterator[str]:
    yield "rankdir=LR"
    yield 'node [fontname="Helvetica", shape=plaintext]'
    yield 'edge [dir=back, color="#555555"]'  # drawn from broad to narrow, pointing at the broad
    nodes = {node.id: f"n{number}" for number, node in enumerate(result.ontology, 1)}
    for node in result.ontology:
        label, tooltip = _text(node.label), _text(node.definition, _LONGEST_TOOLTIP)
        yield f'{nodes[node.id]} [label="{label}", tooltip="{tooltip}"]'
        for parent in node.parents:
            yield f"{nodes[parent]} -> {nodes[node.id]} [{_LINKS[node.relation]}]"
    concepts = {outline.id: f"c{number}" for number, outline in enumerate(result.outlines, 1)}
    for outline, members in zip(result.outlines, result.members, strict=True):
        name = concepts[outline.id]
        label = rf"{_text(outline.label)}\n{counted(len(members), 'document')}"
        yield f'{name} [label="{label}", {_CONCEPT}]'
        if outline.node in nodes:
            yield f"{nodes[outline.node]} -> {name} [dir=none, style=dotted]"
        if outline.parent is not None:
            yield f'{concepts[outline.parent]} -> {name} [dir=none, color="#3b7cb8"]'


def _text(text: str, width: int = _LONGEST_LABEL) -> str:
    """Graphviz reads escapes and entities even within quotes."""
    return cut(one_line(text), width).replace("&", "&amp;").replace("\\", r"\\").replace('"', r"\"")
