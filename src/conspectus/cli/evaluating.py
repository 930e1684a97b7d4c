"""`conspectus evaluate`."""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from conspectus.cli.options import (
    add_columns,
    add_settings,
    columns_of,
    settings_of,
    shown_progress,
)

_MEASURES = ("precision", "recall", "f", "ari", "coverage")


def evaluate_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", metavar="FILE", nargs="+")
    parser.add_argument("--label", metavar="COLUMN", required=True, help="the known classes")
    parser.add_argument("--format", choices=("table", "json"), default="table")
    add_columns(parser)
    add_settings(parser)


def evaluate(arguments: Namespace) -> None:
    from conspectus import evaluation, readers

    with shown_progress() as progress:
        documents = readers.read(arguments.files, progress=progress, **columns_of(arguments))
        options = settings_of(arguments)
        rows = evaluation.evaluate(documents, arguments.label, progress=progress, **options)
    if arguments.format == "json":
        print(json.dumps({"evaluations": list(map(asdict, rows))}))
        return
    print(
        f"{'method':8}{'synonyms':8}",
        *(f"{name:>9}" for name in (*_MEASURES, "concepts", "seconds")),
    )
    for row in rows:
        scores = (f"{getattr(row, name):9.3f}" for name in _MEASURES)
        used = "yes" if row.synonyms else "no"
        print(f"{row.method:8}{used:8}", *scores, f"{row.concepts:9} {row.seconds:9.2f}")
