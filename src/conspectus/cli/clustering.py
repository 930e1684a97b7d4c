"""`conspectus cluster`."""

import json
import sys
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from conspectus import writers
from conspectus.cli.options import (
    add_columns,
    add_settings,
    columns_of,
    settings_of,
    shown_progress,
)
from conspectus.errors import ConspectusError
from conspectus.settings import Progress, Settings

if TYPE_CHECKING:
    from conspectus.overview import Overview


def cluster_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files", metavar="FILE", nargs="*", help="files, folders, one collection, or - for a pipe"
    )
    add_columns(parser)
    add_settings(parser)
    output = parser.add_argument_group("output")
    output.add_argument("--format", choices=writers.FORMATS, help="default: by extension, or tree")
    output.add_argument("--output", "-o", metavar="PATH", help="default: standard output")
    output.add_argument("--by", metavar="FIELD", help="count the concepts by this field")
    output.add_argument(
        "--explain",
        metavar="ID",
        action="append",
        help="instead, summarise this document and say why it is where it is (repeatable)",
    )
    remote = parser.add_argument_group("other machines")
    remote.add_argument("--source", metavar="URL", help="ask this search engine for --query")
    remote.add_argument("--limit", metavar="N", type=int, default=100, help="of its results (100)")
    remote.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")


def cluster(arguments: Namespace) -> None:
    Settings.of(**settings_of(arguments))  # refuse a bad option before any long work
    if arguments.explain and (
        arguments.output or arguments.scheduler or arguments.format not in (None, "tree", "json")
    ):
        raise ConspectusError(
            "bad_option", "--explain prints text or JSON. Leave out --output and --scheduler."
        )
    if arguments.scheduler:
        from conspectus.cli.distributing import cluster_on_dask

        cluster_on_dask(arguments)
        return
    format = arguments.format or "tree"
    if arguments.output:
        inputs = [*arguments.files, *getattr(arguments, "thesauri", ())]
        format = writers.check_target(arguments.output, arguments.format, inputs)
    elif writers.FORMATS[format].binary and sys.stdout.isatty():
        raise ConspectusError("bad_option", f"{format} is not text. Name a file with --output.")
    with shown_progress() as progress:
        overview = _overview(arguments, progress)
    if arguments.explain:
        _explain(overview, arguments.explain, format)
    elif arguments.output:
        overview.save(arguments.output, format, arguments.by)
    else:
        writers.write(overview, sys.stdout.buffer, format, arguments.by)


def _explain(overview: Overview, ids: list[str], format: str) -> None:
    found = [(id, overview.summary(id), overview.explain(id)) for id in ids]
    if format == "json":
        entries = [
            {"id": id, "summary": summary, "reasons": list(map(asdict, reasons))}
            for id, summary, reasons in found
        ]
        print(json.dumps({"documents": entries}))
        return
    for id, summary, reasons in found:
        print(f"{id}: {', '.join(summary)}")
        for reason in reasons:
            synonyms = f"; synonyms: {', '.join(reason.synonyms)}" if reason.synonyms else ""
            print(f"  in {reason.label}: {', '.join(reason.terms) or 'like its others'}{synonyms}")
        if not reasons:
            print("  in no concept")


def _overview(arguments: Namespace, progress: Progress) -> Overview:
    from conspectus import pipeline, readers

    files, options = arguments.files, settings_of(arguments)
    if arguments.source:
        from conspectus.sources import fetch

        if files or "query" not in options:
            raise ConspectusError("bad_option", "--source needs a --query, and takes no files.")
        columns = columns_of(arguments)
        documents = fetch(arguments.source, options["query"], limit=arguments.limit, **columns)
    elif len(files) == 1 and _is_database(Path(files[0])):
        from conspectus.cli.collecting import stored_overview

        return stored_overview(files[0], options, progress)
    elif files or not sys.stdin.isatty():
        files = files or ["-"]
        documents = readers.read(files, merge=True, progress=progress, **columns_of(arguments))
        options.setdefault("query", readers.query_of(files))
    else:
        raise ConspectusError("bad_option", "There is nothing to read. Name a file or a folder.")
    return pipeline.cluster(documents, progress=progress, **options)


def _is_database(path: Path) -> bool:
    header = b"SQLite format 3\0"
    with suppress(OSError):  # the readers say what is wrong with it
        if path.is_file():
            with path.open("rb") as file:
                return file.read(len(header)) == header
    return False
