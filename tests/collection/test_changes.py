"""Adding and removing documents, and editing concepts."""

import pytest
from collection.checks import BREAD, CATS, COFFEE, concept_of, ids, refused

from conspectus import Collection, ConspectusWarning, Document

LYNX = Document(
    "new", "Lynx tracks", "Camera traps show these big cats hunting prey in the forest."
)


def test_a_document_comes_back_with_all_its_fields(make):
    fields = {"n": 1, "more": {"list": [1.5, None, "é"]}, "body": "long " * 20}
    document = Document("7", "Title", "long " * 20, "https://example.org", fields, ("key",))
    with Collection(make([document]).path, create=False) as collection:
        assert collection.get("7") == document
        assert list(collection.get("7").fields) == list(fields)
        assert ("7" in collection, "8" in collection) == (True, False)


def test_adding_twice_changes_nothing(news, articles):
    before = news.info()
    assert news.add(articles[::-1]) == (0, 0, 45, 0)
    assert news.info() == before


def test_identical_rows_without_ids_each_count_but_only_once(make):
    collection = make(["same words", "same words", "other words"])
    assert collection.add(iter(["same words"] * 3)) == (1, 0, 2, 0)
    assert len(collection) == 4


def test_a_second_sheet_numbered_from_one_is_refused_whole(make):
    collection = make({"1": "apples", "2": "pears"})
    sheet = [{"id": "3", "text": "plums"}, {"id": "1", "text": "figs"}]
    with refused("conflict", "--replace"):
        collection.add(sheet)
    assert (len(collection), collection.search("plums figs", mode="keyword")) == (2, [])
    assert collection.add(sheet, replace=True) == (1, 1, 0, 0)
    assert set(ids(collection.search("plums figs", mode="keyword"))) == {"1", "3"}
    assert collection.search("apples", mode="keyword") == []


def test_an_id_that_repeats_far_apart_in_a_stream_is_refused(make):
    collection = make()
    with refused("duplicate_id"):
        collection.add(Document(str(n % 5001), text="word") for n in range(5002))
    assert len(collection) == 0


def test_removing_is_all_or_nothing(news):
    with refused("not_found", "nobody"):
        news.remove(["a1", "nobody"])
    assert len(news) == 45
    assert news.remove(["a1", "a1"]) == 1
    assert "a1" not in ids(news.search("tiger cats", 45) + news.similar("a35", 45))
    assert "a1" not in news.overview().ids


def test_an_emptied_collection_can_be_filled_again(news, articles):
    news.remove(document.id for document in articles)
    assert (len(news), news.search("cats"), news.overview().concepts) == (0, [], [])
    news.add(articles)
    assert set(concept_of(news, "a1").documents) == CATS


def test_bare_strings_are_refused(news):
    with refused("bad_input"):
        news.add("a text")
    with refused("bad_option"):
        news.remove("a1")


def test_a_new_document_is_found_at_once_and_joins_a_concept_without_a_refit(news):
    before = [(concept.id, concept.label) for concept in news.overview().concepts]
    with Collection(news.path) as other:
        other.add([LYNX])
    assert ids(news.search("lynx", 1)) == ["new"]
    assert "new" in ids(news.search("feline"))
    assert set(concept_of(news, "new").documents) == CATS | {"new"}
    assert {(concept.id, concept.label) for concept in news.overview().concepts} == set(before)


def test_concepts_from_a_handful_are_refitted_once_it_is_outgrown(make, articles):
    collection = make(articles[:1])
    collection.add(articles[1:8])
    with pytest.warns(ConspectusWarning, match="refitted on 45"):
        collection.add(articles[8:])
    assert set(concept_of(collection, "a1").documents) == CATS


@pytest.mark.filterwarnings("ignore::conspectus.ConspectusWarning")
def test_a_refit_keeps_the_ids_of_lasting_concepts_and_never_reuses_one(make, articles):
    collection = make([each for each in articles if each.id not in COFFEE])
    cats, bread = concept_of(collection, "a1").id, concept_of(collection, "a37").id
    used = {concept.id for concept in collection.overview().concepts}
    collection.remove(BREAD)
    collection.add([each for each in articles if each.id in COFFEE])
    collection.refit()
    assert concept_of(collection, "a1").id == cats
    assert concept_of(collection, "a13").id not in used
    assert bread not in {concept.id for concept in collection.overview().concepts}


def test_edits_survive_refits_and_reopening(news):
    reef = concept_of(news, "a41")
    news.rename(concept_of(news, "a1").label, "Hunters")
    news.merge([concept_of(news, "a37"), concept_of(news, "a13").id], "Breakfast")
    news.hide(reef)
    news.add([LYNX])
    for _ in range(3):
        with Collection(news.path) as collection:
            assert concept_of(collection, "new").label == "Hunters"
            breakfast = concept_of(collection, "a13")
            assert (breakfast.label, set(breakfast.documents)) == ("Breakfast", BREAD | COFFEE)
            assert reef.label not in [concept.label for concept in collection.overview().concepts]
            assert "a41" in ids(collection.search("coral"))
            collection.refit()
    assert news.info()["hidden"] == [{"id": reef.id, "label": reef.label}]
    news.unhide(reef.label)
    assert concept_of(news, "a41").id == reef.id


def test_a_name_waits_for_its_concept_to_return(news, articles):
    news.rename(concept_of(news, "a37"), "Loaves")
    news.remove(BREAD)
    with pytest.warns(ConspectusWarning, match="Loaves"):
        news.refit()
    news.add(articles)
    news.refit()
    assert concept_of(news, "a37").label == "Loaves"


def test_bad_edits_are_refused(news):
    cats, bread = concept_of(news, "a1"), concept_of(news, "a37")
    with refused("not_found"):
        news.hide("c999")
    with refused("conflict"):
        news.rename(cats, bread.label)
    with refused("bad_option"):
        news.merge([cats, bread], " ")
    assert (concept_of(news, "a1"), concept_of(news, "a37")) == (cats, bread)


def test_a_refit_keeps_its_options_until_they_are_reset(news):
    news.refit(count=3)
    news.refit()
    assert (news.info()["concepts"], news.info()["options"]) == (3, {"count": 3})
    news.refit(count=None)
    assert news.info()["concepts"] > 3


@pytest.mark.parametrize("method", ["lingo", "kmeans", "stc"])
def test_every_method_can_be_stored(news, method):
    news.refit(method=method)
    news.add([LYNX])
    assert news.overview().method == method
    assert set(concept_of(news, "new").documents) & CATS
    assert ids(news.search("lynx", 1)) == ["new"]


def test_an_option_that_conflicts_with_the_stored_one_is_refused(news):
    Collection(news.path, language="en").close()
    with refused("conflict", "language"):
        Collection(news.path, language="de")


PAPER = {"title": "Heat transfer in very thin walls", "year": 2020, "doi": "10.1000/ABC"}


@pytest.mark.parametrize(
    "other", [{"doi": "https://doi.org/10.1000/abc", "title": "Heat"}, {"doi": "", "year": "2020"}]
)
def test_a_paper_that_comes_again_is_merged_and_keeps_each_source(make, other):
    first = [PAPER | {"id": "s1", "abstract": "Short."}]
    second = [PAPER | {"id": "w1", "abstract": "A fuller abstract on copper.", "pages": 9} | other]
    collection = make()
    collection.add(first, merge=True, source="scopus.bib")
    with pytest.warns(ConspectusWarning, match="Merged 1 paper "):
        assert collection.add(second, merge=True, source="wos.bib") == (0, 0, 0, 1)
    [hit] = collection.search("copper")
    assert (hit.id, hit.document.fields["pages"]) == ("s1", 9)
    assert hit.document.fields["source_files"] == ["scopus.bib", "wos.bib"]
    before = collection.info()
    assert collection.add(first, merge=True, source="scopus.bib") == (0, 0, 1, 0)
    assert collection.add(second, merge=True, source="wos.bib") == (0, 0, 1, 0)
    assert collection.info() == before


def test_two_dois_are_two_papers_and_an_edited_record_is_a_conflict(make):
    collection = make([PAPER | {"id": "1", "abstract": "One."}])
    collection.add([PAPER | {"id": "2", "abstract": "Two.", "doi": "10.1000/xyz"}], merge=True)
    assert len(collection) == 2
    with refused("conflict"):
        collection.add([PAPER | {"id": "1", "abstract": "1"}], merge=True)
