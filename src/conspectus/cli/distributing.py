"""`conspectus cluster --scheduler`."""

import logging
import sys
import textwrap
from argparse import Namespace
from collections.abc import Iterator

from conspectus.cli.options import columns_of, settings_of, shown_progress
from conspectus.distributed import Summary, cluster_files
from conspectus.errors import ConspectusError
from conspectus.readers import query_of
from conspectus.writers import FORMATS
from conspectus.writers.shape import OTHER
from conspectus.writers.tree import WIDTH
from conspectus.writers.values import counted, one_line

_FILE_ENDINGS = tuple(ending for format in FORMATS.values() for ending in format.extensions)


def cluster_on_dask(arguments: Namespace) -> None:
    _check(arguments)
    options = settings_of(arguments)
    options.setdefault("query", query_of(arguments.files))
    logging.disable()  # Dask logs tracebacks of what the command reports in one line
    try:
        with shown_progress() as progress:
            summary = cluster_files(
                arguments.files,
                output=arguments.output,
                client=arguments.scheduler,
                progress=progress,
                **columns_of(arguments),
                **options,
            )
    finally:
        logging.disable(logging.NOTSET)
    if arguments.format == "json":
        sys.stdout.buffer.write(summary.to_json())
    else:
        sys.stdout.buffer.write("".join(f"{line}\n" for line in _tree(summary)).encode())


def _check(arguments: Namespace) -> None:
    if arguments.source or not arguments.files:
        problem = "reads files. Name them by path, glob or URL"
    elif arguments.output and arguments.output.lower().endswith(_FILE_ENDINGS):
        problem = "writes a folder of Parquet files. Name one, as in --output assignments"
    elif arguments.format not in (None, "tree", "json"):
        problem = "prints the concepts as a tree or as JSON. Give one of those as --format"
    elif arguments.by:
        problem = "does not count --by a field. Join the Parquet files to the input by id instead"
    else:
        return
    raise ConspectusError("bad_option", f"--scheduler {problem}.")


def _tree(summary: Summary) -> Iterator[str]:
    tops = [concept for concept in summary.concepts if concept.parent is None]
    nodes = {node.id: node for node in summary.ontology}
    yield f"{counted(summary.total, 'document')} in {counted(len(tops), 'concept')}"
    for top in tops:
        path, node = [], top.node
        while node:
            path.append(one_line(nodes[node].label))
            node = next(iter(nodes[node].parents), None)
        place = f"  [{' › '.join(reversed(path))}]" if path else ""
        yield f"\n{one_line(top.label)} ({top.size:,}){place}"
        yield from (f"    · {example}" for example in top.examples)
        below = [each for each in summary.concepts if each.parent == top.id]
        names = ", ".join(f"{one_line(each.label)} ({each.size:,})" for each in below)
        yield from textwrap.wrap(names, WIDTH, initial_indent="  └─ ", subsequent_indent="     ")
    if summary.other:
        yield f"\n{OTHER} ({summary.other:,})"
    if summary.output:
        yield f"\nEach document's concepts are in {summary.output}"
