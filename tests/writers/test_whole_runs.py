"""From an input file to each output, through the library and the command."""

import csv
import json
import shutil
from collections import Counter
from pathlib import Path

import openpyxl
import pytest
import rdflib
from rdflib.namespace import DCTERMS, FOAF, RDF, RDFS, SKOS

import conspectus
from conspectus.cli import main
from conspectus.writers import FORMATS

ARTICLES = Path(__file__).parents[2] / "examples" / "articles.csv"
FORMULA = '=HYPERLINK("x") big cats'


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    path = tmp_path_factory.mktemp("input") / "articles.csv"
    with Path(shutil.copy(ARTICLES, path)).open("a", newline="") as file:
        csv.writer(file).writerow(["x1", FORMULA, "Leopards hunt their prey.", "", "@wildlife"])
    return path


@pytest.fixture(scope="module")
def overview(source):
    return conspectus.cluster(conspectus.read(source))


@pytest.fixture
def run(source, tmp_path):
    def run(name, *options):
        assert main(["cluster", str(source), "--output", str(tmp_path / name), *options]) == 0
        return tmp_path / name

    return run


def rows_of(path):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("format", [name for name, kind in FORMATS.items() if not kind.binary])
def test_the_library_the_command_and_a_pipe_write_the_same(
    format, source, overview, run, tmp_path, capfdbinary
):
    overview.save(tmp_path / "library", format)
    assert main(["cluster", str(source), "--format", format]) == 0
    piped = capfdbinary.readouterr().out
    assert piped == run("command" + FORMATS[format].extensions[0]).read_bytes()
    assert piped == (tmp_path / "library").read_bytes()


def test_csv_has_each_input_row_with_its_best_concept(source, overview, run):
    rows, given = rows_of(run("out.csv")), rows_of(source)
    given[-1] |= {"title": f"'{FORMULA}", "section": "'@wildlife"}
    assert [{name: row[name] for name in given[0]} for row in rows] == given
    labels = {concept.id: concept.label for concept in overview.concepts}
    best = [entry["concepts"][:1] for entry in overview.to_dict()["documents"]]
    expected = [labels[ids[0]] if ids else "Other" for ids in best]
    assert [row["concept"] for row in rows] == expected
    assert overview.to_pandas()["concept"].tolist() == expected
    assert overview.to_polars()["concept"].to_list() == expected


def test_a_workbook_adds_up_and_holds_no_formula(run):
    book = openpyxl.load_workbook(run("out.xlsx", "--by", "year"))
    header, *rows = book["Documents"].values
    _, *summary, total = book["Summary"].values
    assert total[:2] == ("Total", len(rows)) == ("Total", 46)
    counts = Counter(row[header.index("concept")] for row in rows)
    assert Counter({label: count for label, count, *_ in summary}) == counts
    assert rows[-1][1] == FORMULA
    assert all(cell.data_type != "f" for sheet in book for row in sheet.rows for cell in row)
    assert list(book["Counts"].values)[-1][2:] == (8, 8, 8, 9, 12, 1)


def test_counts_by_a_field_agree_with_the_input(source, run):
    result = json.loads(run("out.json", "--by", "Section").read_text())
    sections = {row["id"]: row["section"] for row in rows_of(source)}
    for concept in result["concepts"]:
        counts = zip(result["by"]["values"], result["by"]["concepts"][concept["id"]], strict=True)
        assert Counter(dict(counts)) == Counter(map(sections.get, concept["documents"]))


@pytest.mark.parametrize(
    ("name", "syntax", "link"),
    [("o.ttl", "turtle", SKOS.broader), ("o.owl", "xml", RDFS.subClassOf)],
)
def test_rdf_loads_with_every_link_and_document(name, syntax, link, overview, run):
    graph = rdflib.Graph().parse(run(name), format=syntax)
    named = {str(id): subject for subject, id in graph.subject_objects(DCTERMS.identifier)}
    links = [(node.id, parent) for node in overview.ontology for parent in node.parents]
    assert links
    assert all((named[below], link, named[above]) in graph for below, above in links)
    for entry in overview.to_dict()["documents"]:
        assert (named[entry["id"]], RDF.type, FOAF.Document) in graph
        assert len([*graph.objects(named[entry["id"]], DCTERMS.subject)]) == len(entry["concepts"])


def test_neither_the_library_nor_the_command_overwrites_an_input(source, overview, tmp_path, capfd):
    terms = tmp_path / "terms.csv"
    terms.write_text("term,broader\ncoffee,drink\n")
    before = source.read_bytes(), terms.read_bytes()
    for path in (source, terms):
        assert main(["cluster", str(source), "--thesaurus", str(terms), "-o", str(path)]) == 1
        assert "input" in capfd.readouterr().err
    conspectus.read_thesaurus(terms)
    for path in (source, terms):
        with pytest.raises(conspectus.ConspectusError, match="input"):
            overview.save(path)
    assert (source.read_bytes(), terms.read_bytes()) == before


def test_an_unknown_field_leaves_the_old_output(source, run, capfd):
    path = run("out.md")
    before = path.read_bytes()
    assert main(["cluster", str(source), "-o", str(path), "--by", "colour"]) == 1
    assert "Choose from id, title, text, year, section" in capfd.readouterr().err
    assert path.read_bytes() == before
