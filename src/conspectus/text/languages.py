"""The languages that can be analysed, and telling them apart by script and function words."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache

from conspectus.errors import ConspectusError
from conspectus.text.folding import fold
from conspectus.text.stop_words import stop_words

# Where the evidence is even, the earlier language wins.
_NAMES = """
    en:english de:german fr:french es:spanish it:italian pt:portuguese nl:dutch ru:russian
    zh:chinese ja:japanese pl:polish sv:swedish da:danish no:norwegian fi:finnish tr:turkish
    cs:czech hu:hungarian ro:romanian ca:catalan id:indonesian ar:arabic fa:persian hi:hindi
    ne:nepali el:greek sr:serbian et:estonian lt:lithuanian eu:basque ga:irish eo:esperanto
    hy:armenian ta:tamil yi:yiddish st:sesotho ko:korean th:thai uk:ukrainian bg:bulgarian
    hr:croatian lv:latvian gl:galician he:hebrew sk:slovak sl:slovene vi:vietnamese
"""
LANGUAGES = {entry[:2]: entry[3:] for entry in _NAMES.split()}  # ISO 639-1 code: English name
_ALIASES = {"nb": "no", "nn": "no"} | {name: code for code, name in LANGUAGES.items()}

# The likeliest language of each script, for texts without function words.
_SCRIPTS = {
    "ja": "\u3040-\u30ff",
    "zh": "\u4e00-\u9fff",
    "ko": "\uac00-\ud7af",
    "ru": "\u0400-\u04ff",
    "el": "\u0370-\u03ff",
    "ar": "\u0600-\u06ff",
    "hi": "\u0900-\u097f",
    "ta": "\u0b80-\u0bff",
    "th": "\u0e00-\u0e7f",
    "hy": "\u0530-\u058f",
    "he": "\u0590-\u05ff",
}
_ENOUGH = 150  # characters of each text
_GLANCE = 25  # texts, which are enough where the case is clear
_SURELY_ENGLISH = 0.15  # share of function words; other languages reach about 0.05 by accident
_LATER = 0.995  # the odds of each language against the one before
_LEAST_SHARE = 0.08  # of function words, to believe them
_KANA_SHARE = 0.1  # of the ideographs; Chinese has none


def language_code(name: str) -> str:
    """The code for "de", "DE", "de-AT" or "German"."""
    code = re.split("[-_]", name.strip().lower())[0]
    code = _ALIASES.get(code, code)
    if code not in LANGUAGES:
        known = ", ".join(sorted(LANGUAGES))
        raise ConspectusError("bad_option", f"language cannot be {name!r}. Give one of {known}.")
    return code


@cache
def stop_word_languages() -> dict[str, int]:
    """For each stop word, a bit for each of `LANGUAGES` that has it."""
    bits: dict[str, int] = {}
    for position, language in enumerate(LANGUAGES):
        for word in stop_words(language):
            bits[word] = bits.get(word, 0) | 1 << position
    return bits


def detect_language(texts: Iterable[str]) -> str:
    """The main language of the texts; English if nothing speaks against it."""
    openings = [text[:_ENOUGH] for text in texts]
    for some in (openings[:_GLANCE], openings):
        words = (text := " ".join(some)).lower().split()
        share = _SURELY_ENGLISH if some is openings else 1.5 * _SURELY_ENGLISH
        if sum(map(stop_words("en").__contains__, words)) >= share * len(words) > 0:
            return "en"
    script = _main_script(text)
    if script == "ru" and sum(map(text.count, "іїє")) > sum(map(text.count, "ыэъјщ")):
        return "uk"
    if script in ("zh", "ja"):
        return script
    counts = Counter(word for word in fold(text).split() if len(word) > 1)
    # A long list matches more by accident, so each hit in it says less.
    votes = {
        language: sum(counts[word] ** 0.75 for word in counts.keys() & listed)
        * _LATER**rank
        / len(listed) ** 0.1
        for rank, language in enumerate(LANGUAGES)
        if (listed := stop_words(language))
    }
    best = max(votes, key=votes.__getitem__)
    hits = [counts[word] for word in counts.keys() & stop_words(best)]
    return best if len(hits) > 2 and sum(hits) >= _LEAST_SHARE * len(words) else script


def _main_script(text: str) -> str:
    if len(text.encode("ascii", "ignore")) > 0.9 * len(text):
        return "en"
    letters = {code: len(re.findall(f"[{span}]", text)) for code, span in _SCRIPTS.items()}
    if letters["ja"] > _KANA_SHARE * letters["zh"]:
        letters["ja"] += letters["zh"]
    letters = {"en": len(re.findall("[A-Za-z]", text)) // 2} | letters  # Latin creeps in anywhere
    return max(letters, key=letters.__getitem__)
