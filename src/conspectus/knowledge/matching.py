"""Whether a term is a thesaurus's label, apart from case, accents, hyphens and inflection.

A coarse key finds the candidates, and `closeness` then rejects what only shares a stem.
"""

import re
from collections.abc import Sequence

from conspectus.text.folding import fold
from conspectus.text.languages import LANGUAGES
from conspectus.text.stop_words import stop_words
from conspectus.text.words import stems

EXACT, INFLECTED = 0, 1

_PUNCTUATION = str.maketrans(
    dict.fromkeys('_/,;:()[]"“”«»!?\t\xa0\u3000', " ")
    | dict.fromkeys("‐‑‒–—−", "-")
    | dict.fromkeys("'ʼ‘\xad")
)
_DOT = re.compile(r"\.(?!\d)(?<=\w\.)")  # "U.S." is "US", but ".NET" is not "net"

_IRREGULAR = """child:children man:men mouse:mice louse:lice foot:feet tooth:teeth goose:geese
    person:people leaf:leaves life:lives knife:knives wife:wives half:halves calf:calves
    wolf:wolves shelf:shelves thief:thieves loaf:loaves index:indices matrix:matrices
    vertex:vertices vortex:vortices cortex:cortices appendix:appendices helix:helices
    criterion:criteria phenomenon:phenomena automaton:automata mitochondrion:mitochondria
    ganglion:ganglia polyhedron:polyhedra taxon:taxa corpus:corpora genus:genera datum:data
    medium:media bacterium:bacteria spectrum:spectra curriculum:curricula stratum:strata
    equilibrium:equilibria quantum:quanta maximum:maxima minimum:minima ovum:ova"""
_SINGULARS = {pair.partition(":")[2]: pair.partition(":")[0] for pair in _IRREGULAR.split()}
_ENDINGS = (("ies", "y"), ("yses", "ysis"), ("ses", "sis"), ("ae", "a"), ("i", "us"))
_ENDING_LETTERS = "aeisuy"  # all that the regular plurals and `_ENDINGS` change
_TAKES_ES = ("s", "x", "z", "ch", "sh", "o")
_ONLY_S = ("cases", "bases", "doses", "roses", "noses", "uses", "loses", "poses", "rises")
_NO_PLURALS = ("news", "means", "lens", "physics", "economics", "mechanics", "politics", "ethics")
_SHORTEST_BASE = 3  # "as" is no plural of "a"

# In these languages a longer ending makes another word, as "universidad" from "universo".
_SHORT_ENDINGS = frozenset({"de", "fr", "es", "it", "pt", "nl", "ca"})
_ACRONYM = re.compile(r"[A-Z][A-Z\d]{1,4}s?")


def forms_of(texts: Sequence[str]) -> list[str]:
    """Each text folded, with nothing between its words but single spaces and hyphens."""
    lines = "\n".join([fold(text).replace("\n", " ") for text in texts])
    lines = _DOT.sub("", lines).translate(_PUNCTUATION)
    return [" ".join(line.split()) for line in lines.split("\n")] if texts else []


def keys_of(forms: Sequence[str], language: str) -> list[str]:
    """For each form, what all its inflections share."""
    if language == "en":
        return list(map(_english_key, forms))
    phrases = [form.replace("-", " ").split() for form in forms]
    words = list({word for phrase in phrases for word in phrase})
    stem = dict(zip(words, stems(words, language) if language in LANGUAGES else words, strict=True))
    return ["".join(map(stem.__getitem__, phrase)) for phrase in phrases]


def _english_key(form: str) -> str:
    """Only number counts: a stemmer would take "university" for "universe"."""
    form = form.replace("-", " ").replace("s of ", " of ")
    start, _, last = form.rpartition(" ")
    last = _SINGULARS.get(last) or (f"{last[:-3]}man" if last.endswith("men") else last)
    return (start.replace(" ", "") + last).rstrip(_ENDING_LETTERS)


def singulars(form: str) -> list[str]:
    """What an English form may be the plural of."""
    head, of, rest = form.partition(" of ")
    last = head.replace("-", " ").rpartition(" ")[2]
    bases = [last.removesuffix(many) + one for many, one in _ENDINGS if last.endswith(many)]
    if last in _SINGULARS:
        bases = [_SINGULARS[last]]
    elif last.endswith("men"):
        bases = [f"{last[:-3]}man"]
    elif last.endswith("s") and not last.endswith("ss") and last not in _NO_PLURALS:
        bases.append(last[:-1])
        if last.endswith("es") and last[:-2].endswith(_TAKES_ES) and last not in _ONLY_S:
            bases.append(last[:-2])
    start = head.removesuffix(last)
    return [start + base + of + rest for base in bases if len(start + base) >= _SHORTEST_BASE]


def closeness(
    term: tuple[str, str], label: tuple[str, str], language: str, *, acronyms: bool
) -> int | None:
    """`EXACT`, `INFLECTED` or None, for two texts that share a key, each given with its form.

    With `acronyms`, a short label in capitals is taken for one.
    """
    (written, form), (text, other) = term, label
    short = acronyms and _ACRONYM.fullmatch(text.replace(".", ""))
    capitals = _ACRONYM.fullmatch(written.replace(".", ""))
    if short and not capitals and _is_common_word(form, language):  # "WHO" is not "who"
        return None
    if short and capitals and capitals[0] != short[0]:  # "LMs" are no "LMS"
        return INFLECTED if capitals[0].removesuffix("s") == short[0].removesuffix("s") else None
    if _same(form, other):
        return EXACT
    if short:  # "AIDS" is no plural
        return INFLECTED if form.removesuffix("s") == short[0].removesuffix("s").lower() else None
    if capitals and written.isupper() and _is_acronym(written, language):
        return None
    return INFLECTED if _inflected(form, other, language) else None


def _same(one: str, other: str) -> bool:
    """A hyphen may stand for a space or for nothing, but "no table" is not "notable"."""
    return any(one.replace("-", gap) == other.replace("-", gap) for gap in (" ", ""))


def _inflected(one: str, other: str, language: str) -> bool:
    if language == "en":
        pairs = ((one, other), (other, one))
        return any(_same(base, single) for many, single in pairs for base in singulars(many))
    longest = 2 if language in _SHORT_ENDINGS else 5
    left, right = (form.replace("-", " ").split() for form in (one, other))
    return len(left) == len(right) and all(
        _differ_at_end(*pair, longest) for pair in zip(left, right, strict=True)
    )


def _differ_at_end(one: str, other: str, letters: int) -> bool:
    shared = max(len(one), len(other), letters) - letters
    return one[:shared] == other[:shared]


def _is_common_word(form: str, language: str) -> bool:
    if language in LANGUAGES and form in stop_words(language):
        return True
    if language != "en":
        return False
    from conspectus.knowledge.wordnet import wordnet

    rows = wordnet().find([form])
    return bool(rows[0] >= 0 and not wordnet().are_names(rows)[0])


def _is_acronym(written: str, language: str) -> bool:
    """Whether a short word in capitals is more than a common one shouted, as "CATS" is."""
    if language != "en" or not _is_common_word(written.lower(), language):
        return True
    from conspectus.knowledge.wordnet import wordnet

    return any(written in sense.labels for sense in wordnet().senses([written])[0])
