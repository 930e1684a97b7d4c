import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from conspectus import ConspectusError, ConspectusWarning, read
from conspectus.readers import query_of, read_bytes, read_uploads

PAPER = {
    "ris": "1.\nTY  - JOUR\nT1  - Big cats\nN2  - They hunt\nat night.\nKW  - prey\nFelidae\n"
    "Y1  - 2020//\nDO  - 10.1000/x\nER  -\n",
    "wos": "FN Clarivate\nVR 1.0\nPT J\nAU A\n   B\nTI Big\n   cats\nDE prey;\n   Felidae\n"
    "ID PLUS\nAB They hunt at night.\nPY 2020\nDI 10.1000/x\nER\n\nEF",
    "wos-tab": "PT\tTI\tDE\tID\tAB\tPY\tDI\nJ\tBig cats\tprey; Felidae\tPLUS\tThey hunt at night.\t"
    "2020\t10.1000/x\t\n",
    "medline": "PMID- 1\nDP  - 2020 Mar\nTI  - Big cats\nAB  - They hunt \n      at night.\n"
    "LID - S1 [pii]\nLID - 10.1000/x [doi]\nMH  - *Felidae/physiology\nOT  - prey\n",
    "endnote": "%0 Journal Article\n%T Big cats\n%X They hunt at night.\n%K prey\nFelidae\n"
    "%D 2020\n%R 10.1000/x\n",
    "bibtex": "Exported today\n@Article{k,\n Title={{Big} cats}, Year=2020, doi={10.1000/x},\n"
    'abstract="They hunt\n   at night.", keywords={prey, Felidae}}',
    "pubmed": '<?xml version="1.0"?><!DOCTYPE PubmedArticleSet SYSTEM "absent.dtd">'
    "<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>1</PMID><Article><Journal>"
    "<JournalIssue><PubDate><MedlineDate>Fall 2020</MedlineDate></PubDate></JournalIssue></Journal>"
    '<ArticleTitle>Big <i>cats</i></ArticleTitle><ELocationID EIdType="doi">10.1000/x</ELocationID>'
    '<Abstract><AbstractText Label="AIM">They hunt at night.</AbstractText></Abstract></Article>'
    "<MeshHeadingList><MeshHeading><DescriptorName>Felidae</DescriptorName></MeshHeading>"
    "</MeshHeadingList><KeywordList><Keyword>prey</Keyword></KeywordList></MedlineCitation>"
    "</PubmedArticle></PubmedArticleSet>",
    "endnote-xml": "<xml><records><record><titles><title><style>Big cats</style></title></titles>"
    "<abstract><style>They hunt at night.</style></abstract><keywords><keyword>prey</keyword>"
    "<keyword>Felidae</keyword></keywords><dates><year>2020</year></dates>"
    "<electronic-resource-num>10.1000/x</electronic-resource-num></record></records></xml>",
}


def documents(text, name="export.txt"):
    return read_bytes(text.encode(), name)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("format", PAPER)
def test_each_format_is_known_by_its_content(format, encoding):
    [paper] = read_bytes(PAPER[format].replace("\n", "\r\n").encode(encoding), "export.txt")
    assert (paper.title, paper.text) == ("Big cats", "They hunt at night.")
    assert paper.keywords == ("prey", "Felidae")
    assert (paper.fields["year"], paper.fields["doi"]) == ("2020", "10.1000/x")


def test_records_without_an_end_tag_are_kept():
    with pytest.warns(ConspectusWarning, match="lacks the ER tag after 2"):
        found = documents("TY  - JOUR\nTI  - a\n\ufeffTY  - JOUR\nTI\xa0 – b\n")
    assert [d.title for d in found] == ["a", "b"]


def test_bibtex_keeps_repeated_keys_and_fields_and_decodes_latex():
    found = documents(
        r"""@misc{k, title={Caf\'e M{\"u}ller Fran\c{c}ois Stra{\ss}e \& \emph{co}},
        note={a}, note="b"}
        @misc{k, title={5% of $\alpha$ rays, 6\% of \textit{E. coli}}}"""
    )
    assert found[0].title == "Café Müller François Straße & co"
    assert found[0].fields["note"] == "a; b"
    assert found[1].title == "5% of $α$ rays, 6% of E. coli"


def test_a_broken_bibtex_entry_is_named():
    with pytest.raises(ConspectusError, match="broken entry at line 2"):
        documents("@misc{a, title={A}}\n@misc{b, title={B\n@misc{c, title={C}}", "x.bib")


@pytest.mark.parametrize(
    "xml",
    [
        "<searchresult><query>q</query><document id='1'><title>T</title><snippet>a <b>b</b>"
        "</snippet><url>u</url></document></searchresult>",
        "<feed xmlns='http://www.w3.org/2005/Atom'><title>F</title><entry><title>T</title>"
        "<summary>a b</summary><link rel='related' href='p'/><link href='u'/></entry></feed>",
        "<rss><channel><title>F</title><item><title>T</title><description>a b</description>"
        "<link>u</link></item></channel></rss>",
        "<response><result><doc><str name='title'>T</str><arr name='body_t'><str>a b</str></arr>"
        "<str name='url'>u</str></doc></result></response>",
        "<all><rows><row url='u'><title>T</title><body>a b</body></row></rows></all>",
    ],
)
def test_xml_dialects(xml):
    assert [(d.title, d.text, d.url) for d in documents(xml, "x.xml")] == [("T", "a b", "u")]


def test_a_file_may_state_its_query(tmp_path):
    path = tmp_path / "r"
    path.write_text("<searchresult><query>jaguar</query><document/></searchresult>")
    assert query_of([path]) == "jaguar"
    path.write_text('{"query": "puma", "results": [{"title": "a"}]}')
    assert query_of(path) == "puma"
    path.write_text('[{"query": "puma", "title": "a"}]')
    assert query_of(path) is None


@pytest.mark.parametrize("root", ["feed", "PubmedArticleSet"])
def test_xml_never_reads_an_external_entity(tmp_path, root):
    secret = tmp_path / "secret"
    secret.write_text("hidden")
    xml = f'<!DOCTYPE {root} [<!ENTITY e SYSTEM "{secret.as_uri()}">]><{root}>&e;</{root}>'
    with pytest.raises(ConspectusError, match="not valid XML") as refusal:
        documents(xml)
    assert "hidden" not in str(refusal.value)


def test_xml_that_grows_or_nests_without_end_is_refused():
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    for xml in (f'<!DOCTYPE a [<!ENTITY e0 "ha">{entities}]><a>&e9;</a>', "<a>" * 999):
        with pytest.raises(ConspectusError) as refusal:
            documents(xml, "x.xml")
        assert refusal.value.code == "too_large"


@pytest.mark.filterwarnings("ignore")
@given(st.sampled_from(list(PAPER.values())), st.data())
def test_a_damaged_export_is_read_or_refused_but_never_crashes(text, data):
    start = data.draw(st.integers(0, len(text)))
    end = data.draw(st.integers(start, len(text)))
    try:
        found = documents(text[:start] + data.draw(st.text(max_size=3)) + text[end:])
    except ConspectusError as error:
        assert "export.txt" in str(error)
    else:
        assert json.dumps([d.fields for d in found])


def merged(*tables):
    files = [(f"{n}.csv", f"Title,Year,DOI,Abstract\n{t}".encode()) for n, t in enumerate(tables)]
    return read_uploads(files, merge=True)


TITLE = "The hunting habits of big cats"


@pytest.mark.parametrize(
    "again",
    [
        "Other,1999,https://doi.org/10.1000/X.,longer",
        "THE HUNTING-HABITS OF <i>BIG</i> CÁTS.,2020,,longer",
    ],
)
def test_a_paper_in_two_files_is_merged_whichever_comes_first(again):
    for tables in [(f"{TITLE},2020,10.1000/x,a", again), (again, f"{TITLE},2020,10.1000/x,a")]:
        with pytest.warns(ConspectusWarning, match="Merged 1 paper "):
            [paper] = merged(*tables)
        assert (paper.text, paper.fields["source_files"]) == ("longer", ["0.csv", "1.csv"])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("first", "second", "count"),
    [
        (f"{TITLE},2020,10.1000/x,a", f"{TITLE},2020,10.1000/y,a", 2),
        (f"{TITLE},2020,,a", f"{TITLE},2021,,a", 2),
        (f"{TITLE},,,a", f"{TITLE},,,b", 2),
        ("Editorial,2020,,", "Editorial,2020,,", 2),
        ("A,2020,n/a,a", "B,2020,n/a,b", 2),
        ("A,2020,10.1000/x,a\nA,2020,10.1000/x,a", "B,2020,,b", 3),
    ],
)
def test_different_papers_and_rows_of_one_file_stay_apart(first, second, count):
    assert len(merged(first, second)) == count


def test_tickets_are_not_papers():
    table = b"title,year,text\nI cannot sign in on my phone,2020,help\n"
    assert len(read_uploads([("a.csv", table), ("b.csv", table)], merge=True)) == 2


@pytest.mark.shared
@pytest.mark.filterwarnings("ignore:.* has 56 ragged")
def test_real_exports(shared):
    for name, expected in json.loads((shared / "exports/expected.json").read_text()).items():
        path = shared / "exports" / name
        found = read(path)
        titles = [" ".join(d.title.split()) for d in found if d.title.strip()]
        assert {"without_text": 0} | expected == {
            "records": len(found),
            "with_abstract": sum(bool(d.text.strip()) for d in found),
            "first_title": titles[0] if titles else None,
            "without_text": sum(not (d.title + d.text).strip() for d in found),
        }, name
        assert read_bytes(path.read_bytes(), "unnamed") == found, name


@pytest.mark.shared
def test_real_exports_share_papers(shared):
    paths = [shared / "exports/scopus.bib", shared / "exports/wos.bib"]
    assert len(read(paths)) == 53
    with pytest.warns(ConspectusWarning, match="Merged"):
        found = read(paths, merge=True)
    twice = [d for d in found if len(d.fields["source_files"]) == 2]
    assert (len(twice), len(found)) == (18, 35)  # 17 DOIs match as written, and one with \_ for _
