"""Make tests/collection/version1.db, the collection that every later release must open.

python tools/make_version_1.py

Once format 1 has been released, never run this again: the file's worth is in its age.
"""

import sys
import tempfile
import warnings
from pathlib import Path

import conspectus
from conspectus.collection.store import FORMAT

TESTS = Path(__file__).parents[1] / "tests"
sys.path.insert(0, str(TESTS))
from collection.checks import TOPICS, about, concept_of  # noqa: E402


def paper(id: str, abstract: str) -> conspectus.Document:
    fields = {"abstract": abstract, "doi": "10.1000/example", "more": {"pages": [1, 2.5, None]}}
    title, url = "Interest on a mortgage in arrears", "https://example.org/p1"
    return conspectus.Document(id, title, abstract, url, fields, ("debt",))


def fill(collection: conspectus.Collection) -> None:
    """Leave options, a merged paper, a removal and each kind of edit."""
    collection.add(about(*TOPICS))
    collection.refit(stop_words=["seldom"])
    fuller = "The lender’s loan, the deposit and the repayment of credit: a fuller abstract."
    collection.add([paper("p1", fuller)], merge=True, source="first.bib")
    collection.add([paper("q1", "Loans.")], merge=True, source="second.bib")
    collection.remove(["mortgage7"])
    home = {topic: concept_of(collection, f"{topic}0") for topic in TOPICS}
    collection.rename(home["tiger"], "Hunters")
    collection.merge([home["violin"], home["football"]], "Play")
    collection.hide(home["volcano"])


def main() -> None:
    if FORMAT != 1:
        raise SystemExit("This release writes a later format. Keep the file as it is.")
    warnings.simplefilter("ignore", conspectus.ConspectusWarning)
    with tempfile.TemporaryDirectory() as folder:
        path, thesaurus = Path(folder, "version1.db"), Path(folder, "terms.csv")
        thesaurus.write_text("term,synonyms,broader\nviolin,zorb,instrument\n")
        with conspectus.Collection(path, thesauri=[thesaurus]) as made:
            fill(made)
        path.copy(TESTS / "collection" / path.name)


if __name__ == "__main__":
    main()
