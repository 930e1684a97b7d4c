"""Time each reader at its usual size and at ten times that.

python benchmarks/reading.py DOCUMENTS.jsonl.gz [--size 2000]

The documents need a title and a text. They are written out in each format and read back.
"""

import argparse
import csv
import gzip
import io
import json
import sys
import tempfile
import textwrap
import time
from html import escape
from itertools import cycle, islice
from pathlib import Path

import pyarrow
import pyarrow.parquet

import conspectus
from conspectus.readers import as_documents

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
import office_files

type Rows = list[dict[str, str]]

FILES_PER_ROW = 0.1  # a folder of files is usually smaller than a table


def grid(rows: Rows) -> list[list[str]]:
    return [list(rows[0]), *(list(row.values()) for row in rows)]


def as_csv(rows: Rows) -> str:
    stream = io.StringIO()
    csv.writer(stream).writerows(grid(rows))
    return stream.getvalue()


def as_lines(rows: Rows) -> str:
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def as_parquet(rows: Rows) -> bytes:
    stream = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), stream)
    return stream.getvalue()


def filled(template: str, rows: Rows) -> str:
    """The template once for each row, without what BibTeX and XML would take for markup."""
    marks = str.maketrans("", "", "{}\\")
    cells = ({name: escape(cell.translate(marks)) for name, cell in row.items()} for row in rows)
    return "".join(template.format(**row) for row in cells)


PUBMED = (
    "<PubmedArticle><MedlineCitation><PMID>{id}</PMID><Article><ArticleTitle>{title}</ArticleTitle>"
    "<Abstract><AbstractText>{text}</AbstractText></Abstract></Article></MedlineCitation>"
    "</PubmedArticle>"
)
CARROT2 = "<document><title>{title}</title><snippet>{text}</snippet></document>"
TABLES = {
    "csv": as_csv,
    "jsonl": as_lines,
    "jsonl.gz": lambda rows: gzip.compress(as_lines(rows).encode(), 1),
    "json": json.dumps,
    "parquet": as_parquet,
    "xlsx": lambda rows: office_files.xlsx(One=grid(rows)),
    "ods": lambda rows: office_files.ods(grid(rows)),
    "ris": lambda rows: filled("TY  - JOUR\nTI  - {title}\nAB  - {text}\nER  - \n", rows),
    "nbib": lambda rows: filled("PMID- {id}\nTI  - {title}\nAB  - {text}\n\n", rows),
    "wos.txt": lambda rows: filled("PT J\nTI {title}\nAB {text}\nER\n\n", rows),
    "bib": lambda rows: filled("@misc{{k{id},\ntitle={{{title}}},\nabstract={{{text}}}}}\n", rows),
    "pubmed.xml": lambda rows: f"<PubmedArticleSet>{filled(PUBMED, rows)}</PubmedArticleSet>",
    "carrot2.xml": lambda rows: f"<searchresult>{filled(CARROT2, rows)}</searchresult>",
}
PAGES = {
    "txt": lambda row: row["text"],
    "md": lambda row: filled("# {title}\n\n{text}", [row]),
    "html": lambda row: filled("<html><title>{title}</title><p>{text}", [row]),
    "docx": lambda row: office_files.docx(row["title"], [row["text"]]),
    "pdf": lambda row: office_files.pdf(textwrap.wrap(row["text"], 90)),
}


def save(path: Path, content: str | bytes) -> Path:
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def milliseconds(function, argument, count: int, repeats: int = 3) -> float:
    """The least processor time, which leaves imports out."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        documents = function(argument)
        times.append(time.process_time() - start)
        assert len(documents) == count
    return min(times) * 1000


def time_format(format: str, rows: Rows) -> tuple[int, float]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder)
        if format in TABLES:
            path = save(path / f"rows.{format}", TABLES[format](rows))
        else:
            rows = rows[: int(len(rows) * FILES_PER_ROW)]
            for row in rows:
                save(path / f"{row['id']}.{format}", PAGES[format](row))
        return len(rows), milliseconds(conspectus.read, path, len(rows))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents")
    parser.add_argument("--size", type=int, default=2000, help="the usual number of records")
    arguments = parser.parse_args()
    start = time.process_time()
    documents = conspectus.read(arguments.documents)
    print(f"{len(documents):,} documents read in {time.process_time() - start:.2f} s")
    rows = [
        {"id": str(n), "title": " ".join(d.title.split()), "text": " ".join(d.text.split())}
        for n, d in enumerate(islice(cycle(documents), arguments.size * 10))
    ]
    del documents
    print(f"100 mappings in {milliseconds(as_documents, rows[:100], 100, 200):.3f} ms\n")
    print("| Format | Documents | ms | ms for ten times as many |\n| --- | --- | --- | --- |")
    for format in TABLES | PAGES:
        count, usual = time_format(format, rows[: arguments.size])
        _, tenfold = time_format(format, rows)
        print(f"| {format} | {count:,} | {usual:.0f} | {tenfold:.0f} |", flush=True)


if __name__ == "__main__":
    main()
