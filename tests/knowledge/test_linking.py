"""Each kind of thesaurus, from the file to the groups, labels, ontology and search."""

import pytest
from knowledge.helpdesk import ENGLISH, FILES, GERMAN

import conspectus

TOPICS = {frozenset(map(str, range(start, start + 6))) for start in (0, 6, 12)}
HIERARCHIES = [name for name in FILES if name != "synonyms.txt"]

each_language = pytest.mark.parametrize("desk", [ENGLISH, GERMAN], ids=["en", "de"])


@pytest.fixture
def saved(tmp_path):
    def save(name, content):
        (tmp_path / name).write_text(content if isinstance(content, str) else FILES[name](content))
        return [tmp_path / name]

    return save


def tops(overview):
    return [concept for concept in overview.concepts if concept.parent is None]


def groups(overview):
    return {frozenset(concept.documents) for concept in tops(overview)}


@each_language
@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("method", ["auto", "lingo", "kmeans"])
def test_synonyms_bring_documents_together_unless_that_is_turned_off(desk, name, method, saved):
    options = {"language": desk.language, "method": method, "thesauri": saved(name, desk)}
    assert groups(conspectus.cluster(desk.texts(), **options)) == TOPICS
    assert not groups(conspectus.cluster(desk.texts(), synonyms=False, **options)) & TOPICS


@each_language
@pytest.mark.parametrize("name", FILES)
def test_a_concept_is_named_once_and_placed_in_the_thesaurus(desk, name, saved):
    overview = conspectus.cluster(desk.texts(), language=desk.language, thesauri=saved(name, desk))
    nodes = {node.id: node for node in overview.ontology}
    concepts = sorted(tops(overview), key=lambda concept: int(concept.documents[0]))
    for concept, term in zip(concepts, desk.terms, strict=True):
        names = [concept.label, *concept.synonyms]
        assert sorted(map(str.lower, names)) == sorted(map(str.lower, term[:2]))
        node = nodes[concept.node]
        assert (node.label, node.source) == (term.label, name)
        if name in HIERARCHIES:
            assert [nodes[parent].label for parent in node.parents] in ([desk.top], [term.broader])
            assert node.relation == ("is-a" if name in ("terms.obo", "wordnet.xml") else "broader")


def test_a_known_term_is_preferred_as_a_label(saved):
    texts = [f"sprocket, widget, {word}" for word in ENGLISH.fillers[:4]]
    texts += [f"volcano, {word}" for word in ENGLISH.fillers[4:8]]
    for term in ("Sprocket", "Widget"):
        overview = conspectus.cluster(texts, thesauri=saved("t.csv", f"term,broader\n{term},Part"))
        assert {concept.label for concept in tops(overview)} == {term, "Volcano"}


def test_terms_with_the_same_broader_term_come_together(saved):
    table = "term,broader\nzorb,Network\nquix,Network\nblap,Payroll\nfrum,Payroll"
    words = [word for word in ("zorb", "quix", "blap", "frum") for _ in range(3)]
    texts = [f"{word}, {filler}" for word, filler in zip(words, ENGLISH.fillers, strict=False)]
    overview = conspectus.cluster(texts, count=2, thesauri=saved("t.csv", table))
    assert groups(overview) == {frozenset(map(str, range(at, at + 6))) for at in (0, 6)}


def test_everyday_words_come_together_as_synonyms(saved):
    words = [word for word in ("ticket", "case", "outage", "storm") for _ in range(3)]
    texts = [f"{word}, {filler}" for word, filler in zip(words, GERMAN.fillers, strict=False)]
    thesauri = saved("s.txt", "ticket, case\noutage, storm")
    overview = conspectus.cluster(texts, language="en", thesauri=thesauri)
    assert groups(overview) == {frozenset(map(str, range(at, at + 6))) for at in (0, 6)}


def test_an_acronym_is_not_the_word_that_it_spells(saved):
    texts = [f"aid, {filler}" for filler in ENGLISH.fillers[:4]]
    texts += [f"zorbitis, {filler}" for filler in ENGLISH.fillers[4:8]]
    texts += [f"volcano, {filler}" for filler in ENGLISH.fillers[8:12]]
    overview = conspectus.cluster(texts, thesauri=saved("s.txt", "AIDS, zorbitis"))
    assert frozenset("0123") in groups(overview)


def test_the_first_thesaurus_outranks_the_second_and_wordnet(saved):
    texts = [f"{word}, {filler}" for word in ("tiger", "volcano") for filler in "abcd"]
    thesauri = saved("a.csv", "term,broader\ntiger,Mascot") + saved("b.txt", "tiger, stripes")
    overview = conspectus.cluster(texts, thesauri=thesauri)
    sources = {node.label: node.source for node in overview.ontology}
    assert (sources["tiger"], sources["Mascot"]) == ("a.csv", "a.csv")


def test_a_cycle_in_the_thesaurus_leaves_none_in_the_ontology(saved):
    table = "term,broader\nZorbnet,Inkmaster\nInkmaster,Payflow\nPayflow,Zorbnet"
    seen = set()
    overview = conspectus.cluster(ENGLISH.texts(), thesauri=saved("t.csv", table), synonyms=False)
    for node in overview.ontology:
        assert seen.issuperset(node.parents)
        seen.add(node.id)
    assert sum(id.startswith("t.csv") for id in seen) == 3


def test_labels_in_another_language_are_not_applied(saved):
    overview = conspectus.cluster(GERMAN.texts(), language="nl", thesauri=saved("skos.ttl", GERMAN))
    assert not groups(overview) & TOPICS
    assert not overview.ontology


@each_language
@pytest.mark.parametrize("name", FILES)
def test_a_collection_keeps_its_thesaurus_and_searches_through_it(desk, name, saved, tmp_path):
    [path] = saved(name, desk)
    first, second, _ = desk.terms
    # No document is left with the first term's label, or with the second's synonym.
    documents = [{"id": str(at), "text": text} for at, text in enumerate(desk.texts())]
    with conspectus.Collection(tmp_path / "c.db", language=desk.language, thesauri=[path]) as new:
        new.add(documents[3:9] + documents[12:])
    path.unlink()
    with conspectus.Collection(tmp_path / "c.db") as collection:

        def found(query, **options):
            return {int(hit.id) for hit in collection.search(query, limit=3, **options)}

        assert found(first.label) == {3, 4, 5}
        assert found(second.synonym) == {6, 7, 8}
        assert found(first.label, synonyms=False) == set()
        if name in HIERARCHIES:
            assert found(second.broader) == {6, 7, 8}
        collection.refit(count=3)  # of four wordings, two are synonyms
        assert frozenset(map(str, range(12, 18))) in groups(collection.overview())
