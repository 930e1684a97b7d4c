"""Words and their terms. Clustering and search both read text through these functions."""

import re
import threading
import unicodedata
from collections.abc import Container, Sequence
from functools import partial

import Stemmer

from conspectus.text.folding import fold
from conspectus.text.languages import LANGUAGES
from conspectus.text.stop_words import ACRONYMS, stop_words

LINE = "\n"
SENTENCE_ENDS = frozenset(".!?。！？।")
BREAKS = SENTENCE_ENDS | {LINE, ""}
JOINERS = "-._"  # a word keeps the one that ties it to the word before: "ASP", ".NET"

_MARKS = "\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0e7f\u200c"
_LETTERS = rf"(?:[^\W_]++|[{_MARKS}]++)++"
_HEADINGS = """
    abstract aim aims approach background conclusion conclusions context design discussion findings
    funding implications importance interpretation intervention interventions introduction keywords
    limitations measures methodology method methods objective objectives outcome outcomes
    participants purpose registration relevance result results review selection setting
    significance sources summary synthesis value words
"""
HEADINGS = frozenset(_HEADINGS.split())  # their last words, in structured abstracts
_ANY_HEADING = "|".join(sorted(HEADINGS))
# What the group misses is a break between phrases, and is found as "".
_WORD = re.compile(
    rf"""(?=[\w.+-]*+[/@:\\$]|www\.)(?:
        (?:https?://|www\.)\S+ | [\w.+-]{{1,64}}+@\S+      # addresses
      | [\w.]{{1,64}}+/(?<=\.com/|\.org/|\.net/)\S+ | bit\.ly/\S+
      | (?=\w++:) (?: (?i:subject|re|fwd?|date|from|to|cc|sent) | {_ANY_HEADING.upper()}
                    | (?i:{_ANY_HEADING})(?=:\S) ):
      | \\(?:begin|end|cite|ref|label)\{{\S* | \\[a-zA-Z]+ # LaTeX
      | \$[^\s$]{{1,80}}\$
    ) | (
        \n | (?:-(?<=\w-))?[a-zA-Z]++(?=[-,)\s]|\.\s)
      | (?:[a-zA-Z]\.){{2,}}                               # U.S.
      | (?:(?<=\w)[-._])? (?:
            \d++(?:[.,]\d++)++                             # 10.2
          | {_LETTERS} (?:['’]{_LETTERS})*+ (?:(?:\+\+|(?<=\b\w)\#)(?!\w))?  # don't, C++, C#
        )
      | [.!?。！？।]
    ) | \S""",
    re.VERBOSE,
)
_HAN = "\u3400-\u9fff\u3005"
_UNSPACED = re.compile(f"([{_HAN}]+)|[\u3041-\u309f]+|[\u30a1-\u30fa\u30fc]+")
_UNSPACED_LEADS = range(0xE3, 0xEA)  # their first bytes in UTF-8, which are far quicker to find
_HIRAGANA = re.compile("[\u3041-\u309f]+")
_DOT = re.compile(r"\.(?!\d)")
_ELIDING = frozenset({"fr", "it", "ca"})
_ELISION = re.compile(r"\n(?:[cdjlmnst]|qu|un|[adns][aeu]?ll)'")  # l'eau, dell'arte
# These stemmers cope without accents, so "cafe" and "café" are sure to be one term.
_FOLD_FIRST = frozenset({"en", "de", "fr", "es", "it", "nl", "ca", "el"})
_LONGEST_WORD = 60

_local = threading.local()  # a stemmer must not be shared by threads


def split_words(text: str, language: str = "en") -> list[str]:
    """The words as written, with `LINE`s, `SENTENCE_ENDS`, and "" for other breaks."""
    if not text.isascii():
        text = text.replace("\xad", "")
        if any(map(text.encode(errors="ignore").__contains__, _UNSPACED_LEADS)):
            text = _UNSPACED.sub(partial(_segment, language), text)
    return _WORD.findall(text)


def _segment(language: str, run: re.Match[str]) -> str:
    if not run[1]:  # in Japanese, a change of script is a word boundary
        return f" {run[0]} "
    if language != "zh":  # and compounds are made of pairs, with an odd character last
        return f" {' '.join(re.findall('..?', run[0]))} "
    import rjieba

    return f" {' '.join(rjieba.cut(run[0]))} "


def is_unspaced(word: str) -> bool:
    """Whether its script puts no spaces between words."""
    return _UNSPACED.match(word) is not None


def bare(words: Sequence[str], language: str = "en") -> list[str]:
    """Each word folded, without its joiner, dots or elided article."""
    return _trimmed(fold(_lines(words)), language)


def stems(words: Sequence[str], language: str = "en", forms: list[str] | None = None) -> list[str]:
    """Each word's term. Their `bare` forms, where those are at hand, save work."""
    if language in _FOLD_FIRST:
        return _stemmed(forms or bare(words, language), language)
    lowered = unicodedata.normalize("NFC", _lines(words).replace("İ", "i").lower())
    return bare(_stemmed(_trimmed(lowered, language), language))


def are_stop_words(words: Sequence[str], forms: Sequence[str], language: str) -> list[bool]:
    """For each word, given with its `bare` form, whether it says nothing about the topic."""
    stop = list(map(stop_words(language).__contains__, forms))
    if not ACRONYMS.isdisjoint(words) or max(map(len, forms), default=0) > _LONGEST_WORD:
        stop = [
            (listed and word not in ACRONYMS) or len(form) > _LONGEST_WORD
            for listed, word, form in zip(stop, words, forms, strict=True)
        ]
    if language == "ja":  # particles and endings
        return [old or bool(_HIRAGANA.match(word)) for old, word in zip(stop, words, strict=True)]
    return stop


def words_in(text: str, language: str = "en") -> list[str]:
    """The words as written, without breaks."""
    return [word for word in split_words(text, language) if word not in BREAKS]


def terms_in(text: str, language: str = "en", *, stop: bool = False) -> list[str]:
    """The text's terms in order; with `stop`, those of its stop words too."""
    words = words_in(text, language)
    if not stop:
        flags = are_stop_words(words, bare(words, language), language)
        words = [word for word, flag in zip(words, flags, strict=True) if not flag]
    return stems(words, language)


def find_terms(text: str, terms: Container[str], language: str = "en") -> list[tuple[int, int]]:
    """Where the words that have these terms start and end."""
    words = words_in(text, language)
    spans = []
    end = 0
    for word, term in zip(words, stems(words, language), strict=True):
        written = word.lstrip(JOINERS)
        if (start := text.find(written, end)) >= 0:
            end = start + len(written)
            if term in terms:
                spans.append((start, end))
    return spans


def join_words(words: Sequence[str]) -> str:
    """The phrase as it was written."""
    phrase = words[0].lstrip(JOINERS)
    for word in words[1:]:
        tight = word[0] in JOINERS or is_unspaced(word) or is_unspaced(phrase[-1])
        phrase += word if tight else f" {word}"
    return phrase


def _lines(words: Sequence[str]) -> str:
    """All the words in one string, which one call can change far faster than many."""
    return LINE.join(["", *words])


def _trimmed(lines: str, language: str) -> list[str]:
    for joiner in JOINERS:
        lines = lines.replace(LINE + joiner, LINE)
    lines = _DOT.sub("", lines)
    if language in _ELIDING:
        lines = _ELISION.sub(LINE, lines.replace("’", "'"))
    return lines.split(LINE)[1:]


def _stemmed(forms: list[str], language: str) -> list[str]:
    stemmers = vars(_local)
    if language not in stemmers:
        name = LANGUAGES[language]
        stemmers[language] = name in Stemmer.algorithms() and Stemmer.Stemmer(name, 0)
    if not stemmers[language]:
        return forms
    terms: list[str] = stemmers[language].stemWords(forms)
    return terms
