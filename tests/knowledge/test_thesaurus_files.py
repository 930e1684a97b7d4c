import gzip
import json

import office_files
import pytest
from hypothesis import given
from hypothesis import strategies as st
from knowledge.helpdesk import ENGLISH, FILES

import conspectus
from conspectus import ConspectusError
from conspectus.knowledge import formats

SKOS = """@prefix : <http://example.org/> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix dc: <http://purl.org/dc/terms/> .
"""


@pytest.fixture
def read(tmp_path):
    def read(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return conspectus.read_thesaurus(tmp_path / name)

    return read


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("way", ["plain", "no extension", "gzip", "Windows"])
def test_every_format_gives_the_same_terms_however_it_is_saved(name, way, read):
    text = FILES[name](ENGLISH)
    thesaurus = {
        "plain": lambda: read(name, text),
        "no extension": lambda: read("terms", text),
        "gzip": lambda: read(f"{name}.gz", gzip.compress(text.encode())),
        "Windows": lambda: read(name.upper(), text.replace("\n", "\r\n").encode("utf-8-sig")),
    }[way]()
    assert thesaurus.synonyms("Remote Gateways") == ["Zorbnet", "remote gateway"]
    assert thesaurus.synonyms("zorbnet") == ["remote gateway"]
    assert thesaurus.synonyms("gateway") == []
    if name != "synonyms.txt":
        assert len(thesaurus) == 7
        assert thesaurus.broader("floor copier") == ["Peripheral"]
        assert set(thesaurus.narrower(ENGLISH.top)) == {term.broader for term in ENGLISH.terms}
    assert thesaurus.relation == ("is-a" if name in ("terms.obo", "wordnet.xml") else "broader")


def test_skos_with_several_parents_a_cycle_and_hidden_and_xl_labels(read):
    thesaurus = read(
        "t.ttl",
        SKOS
        + """:all a skos:ConceptScheme ; skos:prefLabel "Everything" .
        :cat skos:prefLabel "cat" ; skos:hiddenLabel "kat" ; skos:broader :pet, :cat, :nowhere ;
            xl:altLabel [ xl:literalForm "moggy" ] ; skos:definition "It purrs." .
        :pet skos:prefLabel "pet" ; skos:broader :cat .
        :feline skos:prefLabel "feline" ; skos:narrower :cat .""",
    )
    assert len(thesaurus) == 3
    assert thesaurus.synonyms("kat") == ["cat", "moggy"]
    assert thesaurus.broader("cat") == ["pet", "feline"]
    assert thesaurus.broader("pet") == ["cat"]
    assert thesaurus.senses(["cat"])[0][0].definition == "It purrs."


def test_skos_labels_keep_to_their_language(read):
    thesaurus = read(
        "t.ttl",
        SKOS
        + """:gift skos:prefLabel "gift"@en-GB, "Geschenk"@de .
        :poison skos:prefLabel "poison"@en, "Gift"@de ; skos:broader :chemical .
        :chemical skos:prefLabel "chemical"@en ; skos:broader :matter .
        :matter skos:prefLabel "matter"@en, "Stoff"@de .""",
    )
    [[english]], [[german]] = thesaurus.senses(["gift"], "en"), thesaurus.senses(["Gifte"], "de")
    assert (english.node, german.node) == ("http://example.org/gift", "http://example.org/poison")
    assert [sense.labels for sense in thesaurus.parents(german, "de")] == [("Stoff",)]
    assert thesaurus.senses(["gift"], "fr") == [()]


def test_owl_classes_are_kinds_and_a_deprecated_one_leads_to_its_successor(read):
    thesaurus = read(
        "t.ttl",
        SKOS
        + """:cat a owl:Class ; rdfs:label "cat" ; rdfs:subClassOf :animal, [ a owl:Restriction ] .
        :animal a owl:Class ; rdfs:label "animal" .
        :old a owl:Class ; rdfs:label "grimalkin" ; owl:deprecated true ; dc:isReplacedBy :cat .""",
    )
    assert (len(thesaurus), thesaurus.relation) == (2, "is-a")
    assert thesaurus.broader("grimalkin") == ["animal"]
    assert thesaurus.synonyms("cat") == []


def test_obo_scopes_escapes_and_obsolete_terms(read):
    thesaurus = read(
        "t.obo",
        r"""[Term]
        id: T:1
        name: fever ! a comment
        def: "A \"high\" temperature." [url:x]
        synonym: "pyrexia" EXACT []
        synonym: "hot flush" RELATED []
        synonym: "illness" BROAD []
        is_a: T:2 {source="x"} ! sign
        relationship: part_of T:3

        [Term]
        id: T:2
        name: sign

        [Term]
        id: T:3
        name: obsolete ague
        is_obsolete: true
        replaced_by: T:1

        [Typedef]
        id: part_of
        name: part of""",
    )
    assert len(thesaurus) == 2
    assert thesaurus.synonyms("fever") == ["pyrexia"]
    assert thesaurus.synonyms("ague") == thesaurus.synonyms("hot flush") == ["fever", "pyrexia"]
    assert thesaurus.synonyms("illness") == []
    assert thesaurus.broader("fever") == ["sign"]
    assert thesaurus.senses(["fever"])[0][0].definition == 'A "high" temperature.'


def test_a_wordnet_without_links_borrows_them_from_another_in_the_file(read):
    def lexicon(language, animal, cat, link):
        words = "".join(
            f'<LexicalEntry id="w{id}"><Lemma writtenForm="{word}" partOfSpeech="n"/>'
            f'<Sense id="s{id}" synset="{id}"/></LexicalEntry>'
            for id, word in ((f"{language}1", animal), (f"{language}2", cat))
        )
        return (
            f'<Lexicon language="{language}">{words}<Synset id="{language}1" ili="i1"/>'
            f'<Synset id="{language}2" ili="i2">{link}</Synset></Lexicon>'
        )

    english = lexicon("en", "animal", "cat", '<SynsetRelation relType="hypernym" target="en1"/>')
    spanish = lexicon("es", "bestia", "gato", "")
    thesaurus = read("t.xml", f"<LexicalResource>{english}{spanish}</LexicalResource>")
    assert (thesaurus.broader("gatos"), thesaurus.broader("cats")) == (["bestia"], ["animal"])


def test_solr_rules(read):
    thesaurus = read(
        "s.txt", "# c, d\ni-pod, i pod => iPod\npet => pet, cat, dog\n1\\,000, k\nC#,CS"
    )
    assert len(thesaurus) == 4
    assert thesaurus.senses(["i pod"])[0][0].labels[0] == "iPod"
    assert (thesaurus.synonyms("pet"), thesaurus.synonyms("cat")) == (["cat", "dog"], [])
    assert (thesaurus.synonyms("k"), thesaurus.synonyms("c#")) == (["1,000"], ["CS"])
    assert thesaurus.synonyms("c") == []


@pytest.mark.parametrize(
    "content",
    [
        "term,synonyms,broader\ncat,moggy; puss,café pet\nCafé pet,,animal\n",
        'Preferred Term;Use for;BT\ncat;"moggy, puss";café pet\nCafé pet;;animal\n',
        "Our terms\n\nTERM\tSynonym 1\tSynonym 2\tParent\ncat\tmoggy\tpuss\tcafé pet\n"
        "Café pet\t\t\tanimal\n",
        "term,synonym,broader\ncat,moggy,\n\ncat,puss\0,cafe\u0301 pet.\nCafé pet,,animal\n",
        "id,label,aliases,parent_id\n1,cat,moggy|puss,2\n2,Café pet,,3\n3,animal,,\n",
        "term,synonyms,narrower\ncat,moggy;puss,\nCafé pet,,cat\nanimal,,ｃａｆé pet\n",
        "term,synonyms,broader\ncat,moggy; puss,café pet\nCafé pet,,animal\n".encode("utf-16"),
        office_files.xlsx(
            Terms=[
                ["Term", "Synonyms", "Broader term"],
                ["cat", "moggy; puss", "Café pet"],
                ["Café pet", "", "animal"],
            ]
        ),
    ],
    ids=range(8),
)
def test_a_table_as_people_type_it(content, read):
    thesaurus = read("t.xlsx" if content[:2] == b"PK" else "t.csv", content)
    assert len(thesaurus) == 3
    assert thesaurus.synonyms("cat") == ["moggy", "puss"]
    assert thesaurus.broader("cat") == ["Café pet"]
    assert thesaurus.broader("cafe pet") == ["animal"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("t.csv", "", "is empty"),
        ("t.csv", "term,synonyms\n", "holds no terms"),
        ("t.csv", "title,year\nA paper,2020\n", "no column of terms"),
        ("t.csv", "term,synonyms\ncat,puss\n,hound\n", "no term in record 2"),
        ("t.csv", "term,synonyms\ncat,puss,moggy\ndog,hound\n", "Quote"),
        ("t.txt", "a, b\nc => d => e\n", "line 2"),
        ("t.txt", "Just some notes.\nNo rules here.\n", "no synonym rules"),
        ("t.ttl", SKOS + ":a skos:prefLabel", "not valid Turtle"),
        ("t.obo", "[Term]\nname: cat\n", "without an id"),
        ("t.xml", "<html><p>cat</p></html>", "neither RDF nor WN-LMF"),
        ("t.xml", "<LexicalResource><Lexicon>", "XML"),
        ("t.pdf", "%PDF-1.7", "PDF"),
    ],
)
@pytest.mark.filterwarnings("ignore::conspectus.ConspectusWarning")
def test_a_bad_file_is_refused_by_name_with_the_cause(name, content, cause, read):
    with pytest.raises(ConspectusError, match=f"{name} .*{cause}") as refusal:
        read(name, content)
    assert refusal.value.code == "bad_input"


def test_an_external_entity_is_never_read(read, tmp_path):
    (tmp_path / "secret").write_text("swordfish")
    text = FILES["skos.rdf"](ENGLISH).partition("?>")[2].replace("Zorbnet", "&secret;")
    doctype = f'<!DOCTYPE x [<!ENTITY secret SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
    with pytest.raises(ConspectusError) as refusal:
        read("t.rdf", doctype + text)
    assert "swordfish" not in str(refusal.value)


@pytest.mark.filterwarnings("ignore::conspectus.ConspectusWarning")
@given(st.sampled_from(list(FILES)), st.integers(0, 2000), st.integers(0, 30), st.text(max_size=3))
def test_a_damaged_file_is_read_or_refused_but_never_crashes(tmp_path_factory, name, at, cut, new):
    text, path = FILES[name](ENGLISH), tmp_path_factory.mktemp("damaged") / name
    at %= len(text)
    path.write_text(text[:at] + new + text[at + cut :])
    try:
        assert len(conspectus.read_thesaurus(path))
    except ConspectusError as error:
        assert name in str(error)


def test_a_large_file_is_parsed_once_until_it_or_the_cache_changes(read, tmp_path, monkeypatch):
    monkeypatch.setenv("CONSPECTUS_CACHE", str(tmp_path / "cache"))
    parsed, parse = [], formats.parse
    monkeypatch.setattr(formats, "parse", lambda source: parsed.append(1) or parse(source))
    rules = "".join(f"term{number}, other{number}\n" for number in range(3000))
    for _ in range(2):
        assert read("s.txt", rules).synonyms("term7") == ["other7"]
    assert len(parsed) == 1
    [kept] = (tmp_path / "cache" / "thesauri").iterdir()
    kept.write_bytes(kept.read_bytes()[:-9])
    assert read("s.txt", rules).synonyms("term7") == ["other7"]
    assert read("s.txt", rules.replace("other", "fresh")).synonyms("term7") == ["fresh7"]


@pytest.mark.parametrize(
    ("label", "term", "matches"),
    [
        ("Neural networks", "neural network", True),
        ("e-mail", "Email", True),
        ("Naïve Bayes", "naive bayes", True),
        ("matrix", "matrices", True),
        ("Degree of freedom", "degrees of freedom", True),
        ("U.S.", "US", True),
        ("Mercury (planet)", "mercury", True),
        ("Magnetic resonance imaging (MRI)", "MRIs", True),
        ("LLM", "llms", True),
        ("universe", "university", False),
        ("new", "news", False),
        ("cas", "cases", False),
        ("WHO", "who", False),
        ("AIDS", "aid", False),
        ("LMS", "LMs", False),
        (".NET", "net", False),
        ("C++", "C", False),
        ("notable", "no table", False),
    ],
)
def test_a_term_matches_in_any_case_or_number_but_not_by_stem(label, term, matches, read):
    assert ("its synonym" in read("s.txt", f"its synonym, {label}").synonyms(term)) == matches


@pytest.mark.shared
def test_published_thesauri(shared):
    for name, expected in json.loads((shared / "thesauri" / "expected.json").read_text()).items():
        for _ in ("parsed", "cached"):
            thesaurus = conspectus.read_thesaurus(shared / "thesauri" / name)
            assert len(thesaurus) == expected["concepts"], name
            for term, synonym in expected["synonyms"]:
                assert synonym in thesaurus.synonyms(term)
            for term, broader in expected["broader"]:
                assert broader in thesaurus.broader(term)
                assert term in thesaurus.narrower(broader)
