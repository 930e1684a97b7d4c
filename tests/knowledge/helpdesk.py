"""One small thesaurus, in two languages and every format, and documents that need it.

The two halves of each topic share no word, so only the thesaurus can bring them together.
"""

from typing import NamedTuple
from xml.sax.saxutils import quoteattr


class Term(NamedTuple):
    label: str
    synonym: str
    broader: str


class Helpdesk(NamedTuple):
    language: str
    top: str
    terms: list[Term]
    fillers: list[str]

    def texts(self):
        """For each term, three texts with its label and three with its synonym."""
        words = [word for term in self.terms for word in term[:2] for _ in range(3)]
        return [f"{word}, {filler}" for word, filler in zip(words, self.fillers, strict=True)]

    def entries(self):
        """Each entry's labels, and the number of its parent."""
        middles = list(dict.fromkeys(term.broader for term in self.terms))
        return [
            ([self.top], None),
            *(([middle], 0) for middle in middles),
            *((list(term[:2]), 1 + middles.index(term.broader)) for term in self.terms),
        ]


def _words(*lines):
    return " ".join(lines).split()


ENGLISH = Helpdesk(
    "en",
    "Helpdesk topic",
    [
        Term("Zorbnet", "remote gateway", "Connectivity"),
        Term("Inkmaster", "floor copier", "Peripheral"),
        Term("Payflow", "wage portal", "Backoffice"),
    ],
    _words(
        "apple river candle violin marble tiger cloud pepper ladder",
        "mirror saddle walnut anchor button meadow helmet carpet lantern",
    ),
)
GERMAN = Helpdesk(
    "de",
    "Störungsthema",
    [
        Term("Fernzugang", "virtuelles Netz", "Verbindung"),
        Term("Drucker", "Kopiergerät", "Zubehör"),
        Term("Gehaltsportal", "Lohnabrechnung", "Verwaltung"),
    ],
    _words(
        "Apfel Fluss Kerze Geige Marmor Tiger Wolke Pfeffer Leiter",
        "Spiegel Sattel Walnuss Anker Knopf Wiese Helm Teppich Laterne",
    ),
)


def as_turtle(desk):
    lines = ["@prefix skos: <http://www.w3.org/2004/02/skos/core#> ."]
    for number, (labels, parent) in enumerate(desk.entries()):
        lines.append(f'<t{number}> skos:prefLabel "{labels[0]}"@{desk.language}, "t{number}"@fi .')
        lines += [f'<t{number}> skos:altLabel "{other}"@{desk.language} .' for other in labels[1:]]
        lines += [f"<t{number}> skos:broader <t{parent}> ."] * (parent is not None)
    return "\n".join(lines)


def as_rdf_xml(desk):
    import rdflib

    graph = rdflib.Graph().parse(data=as_turtle(desk), publicID="http://example.org/")
    return graph.serialize(format="xml")


def as_obo(desk):
    lines = ["format-version: 1.2"]
    for number, (labels, parent) in enumerate(desk.entries()):
        lines += ["", "[Term]", f"id: T:{number}", f"name: {labels[0]}"]
        lines += [f'synonym: "{other}" EXACT []' for other in labels[1:]]
        lines += [f"is_a: T:{parent}"] * (parent is not None)
    return "\n".join(lines)


def as_lmf(desk):
    words, synsets = [], []
    for number, (labels, parent) in enumerate(desk.entries()):
        words += [
            f'<LexicalEntry id="w{number}-{at}"><Lemma writtenForm={quoteattr(label)} '
            f'partOfSpeech="n"/><Sense id="s{number}-{at}" synset="t{number}"/></LexicalEntry>'
            for at, label in enumerate(labels)
        ]
        link = f'<SynsetRelation relType="hypernym" target="t{parent}"/>' * (parent is not None)
        synsets.append(f'<Synset id="t{number}" ili="">{link}</Synset>')
    lexicon = f'<Lexicon id="t" language="{desk.language}">{"".join(words + synsets)}</Lexicon>'
    return f"<LexicalResource>{lexicon}</LexicalResource>"


def as_csv(desk):
    entries = desk.entries()
    return "term,synonyms,broader\n" + "".join(
        f"{labels[0]},{';'.join(labels[1:])},{'' if parent is None else entries[parent][0][0]}\n"
        for labels, parent in entries
    )


def as_solr(desk):
    return "".join(f"{term.label}, {term.synonym}\n" for term in desk.terms)


def as_wiki_pages(desk):
    pages = {}
    for term in desk.terms:
        pages[term.label] = f"[[Category:{term.broader}]]"
        pages[term.synonym] = f"#REDIRECT [[{term.label}]]"
        pages[f"Category:{term.broader}"] = f"[[Category:{desk.top}]]"
    return pages


FILES = {
    "skos.ttl": as_turtle,
    "skos.rdf": as_rdf_xml,
    "terms.obo": as_obo,
    "wordnet.xml": as_lmf,
    "terms.csv": as_csv,
    "synonyms.txt": as_solr,
}
