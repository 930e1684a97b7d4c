"""Adding and removing documents, and editing concepts."""

import pytest
from collection.checks import TOPICS, about, concept_of, group, ids, refused

from conspectus import Collection, ConspectusWarning, Document
from conspectus.collection import indexing, segments

LYNX = Document("new", "Tiger and lynx", "prey, forest, claws, cubs, jungle")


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


def test_an_emptied_collection_can_be_filled_again(topics):
    topics.remove(group(*TOPICS))
    assert (len(topics), topics.search("tiger"), topics.overview().concepts) == (0, [], [])
    topics.add(about(*TOPICS))
    assert set(concept_of(topics, "tiger1").documents) == group("tiger")


def test_an_edit_of_the_concepts_reads_no_document_again(topics):
    documents = topics.overview().documents
    topics.rename(concept_of(topics, "tiger0"), "Hunters")
    assert topics.overview().documents is documents


def test_a_long_add_reports_progress_and_is_the_same_in_worker_processes(make, monkeypatch):
    alone, stages = make(about(*TOPICS)), set()
    monkeypatch.setattr(indexing, "_CHUNK", 1)
    monkeypatch.setattr(segments, "MOST_ROWS", 15)
    shared = make()
    shared.add(about(*TOPICS), progress=lambda stage, done, total: stages.add(stage))
    assert {"storing", "indexing"} <= stages
    assert shared.search("lava loan", 99) == alone.search("lava loan", 99) != []


def test_bare_strings_are_refused(news):
    with refused("bad_input"):
        news.add("a text")
    with refused("bad_option"):
        news.remove("a1")


def test_a_new_document_is_found_at_once_and_joins_a_concept_without_a_refit(topics):
    before = {(concept.id, concept.label) for concept in topics.overview().concepts}
    assert topics.search("lynx") == []
    with Collection(topics.path) as other:
        other.add([LYNX])
    assert ids(topics.search("lynx", 1)) == ["new"]
    assert "new" in ids(topics.search("wildcat"))
    assert set(concept_of(topics, "new").documents) == group("tiger") | {"new"}
    assert {(concept.id, concept.label) for concept in topics.overview().concepts} == before


def test_concepts_from_a_handful_are_refitted_once_it_is_outgrown(make):
    collection = make(about("tiger", "violin", numbers=range(4)))
    with pytest.warns(ConspectusWarning, match="refitted on 40"):
        collection.add(about(*TOPICS))
    assert set(concept_of(collection, "volcano1").documents) == group("volcano")


@pytest.mark.filterwarnings("ignore:12 of the new documents fit no concept")
def test_a_refit_keeps_the_ids_of_lasting_concepts_and_never_reuses_one(make):
    collection = make(about("tiger", "violin", "volcano", "mortgage"))
    tiger, violin = concept_of(collection, "tiger0").id, concept_of(collection, "violin0").id
    used = {concept.id for concept in collection.overview().concepts}
    collection.remove(group("violin") | {"tiger1", "tiger2"})
    collection.add(about("football", numbers=range(12)))
    collection.refit()
    assert concept_of(collection, "tiger0").id == tiger
    assert concept_of(collection, "football0").id not in used
    assert violin not in {concept.id for concept in collection.overview().concepts}


def test_edits_survive_refits_and_reopening(topics):
    volcano = concept_of(topics, "volcano0")
    topics.rename(concept_of(topics, "tiger0").label, "Hunters")
    topics.merge([concept_of(topics, "violin0"), concept_of(topics, "football0").id], "Play")
    topics.hide(volcano)
    topics.add([LYNX])
    for _ in range(3):
        with Collection(topics.path) as collection:
            assert concept_of(collection, "new").label == "Hunters"
            play = concept_of(collection, "football0")
            assert (play.label, set(play.documents)) == ("Play", group("violin", "football"))
            assert concept_of(collection, "volcano0") is None
            assert set(ids(collection.search("volcano"))) == group("volcano")
            collection.refit()
    assert topics.info()["hidden"] == [{"id": volcano.id, "label": volcano.label}]
    topics.unhide(volcano.label)
    assert concept_of(topics, "volcano0").id == volcano.id


def test_a_name_waits_for_its_concept_to_return(topics):
    topics.rename(concept_of(topics, "violin0"), "Fiddles")
    topics.remove(group("violin"))
    with pytest.warns(ConspectusWarning, match="Fiddles"):
        topics.refit()
    topics.add(about("violin"))
    topics.refit()
    assert concept_of(topics, "violin0").label == "Fiddles"


def test_bad_edits_are_refused(topics):
    tiger, violin = concept_of(topics, "tiger0"), concept_of(topics, "violin0")
    with refused("not_found"):
        topics.hide("c999")
    with refused("conflict"):
        topics.rename(tiger, violin.label)
    with refused("bad_option"):
        topics.merge([tiger, violin], " ")
    assert (concept_of(topics, "tiger0"), concept_of(topics, "violin0")) == (tiger, violin)


def test_a_refit_keeps_its_options_until_they_are_reset(topics):
    topics.refit(count=3)
    topics.refit()
    assert (topics.info()["concepts"], topics.info()["options"]) == (3, {"count": 3})
    topics.refit(count=None)
    assert (topics.info()["concepts"], topics.info()["options"]) == (5, {})


@pytest.mark.parametrize("method", ["lingo", "kmeans", "stc"])
def test_every_method_can_be_stored(topics, method):
    topics.refit(method=method)
    topics.add([LYNX])
    assert topics.overview().method == method
    assert set(concept_of(topics, "new").documents) & group("tiger")
    assert ids(topics.search("lynx", 1)) == ["new"]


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
