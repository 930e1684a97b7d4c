"""The phrases that say what kind of thing a label names: "Used Jaguar cars" are cars."""

import re

from conspectus.text.folding import fold
from conspectus.text.stop_words import stop_words
from conspectus.text.words import is_unspaced

# These put a noun before its modifiers: "carte bancaire".
_HEAD_FIRST = frozenset(
    {"fr", "es", "it", "pt", "ca", "ro", "gl", "ar", "fa", "he", "id", "vi", "ga"}
)
_ASIDE = re.compile(r"\s*[(\[].*|[,:;] .*")
_CONJUNCTIONS = frozenset({"and", "or", "&", "vs", "vs.", "versus"})
_FIRM = re.compile(  # General Motors is no motor
    r" (?:Associates|Bros|Brothers|Communications|Designs|Industries|Instruments|Motors|Pictures|"
    r"Pharmaceuticals|Press|Productions|Records|Sons|Studios|Technologies|Works)$"
)
_LONGEST = 5  # words of a shortened phrase


def head_phrases(label: str, language: str) -> list[str]:
    """The label, and then ever shorter phrases with the same head, down to the head alone."""
    label = " ".join(label.split())
    words = _ASIDE.sub("", label).split()
    if len(words) == 1 and is_unspaced(words[0]):
        return [words[0][start:] for start in range(max(len(words[0]) - 1, 1))]
    if _FIRM.search(label):
        return [label]
    if len(words) == 1:
        return list(dict.fromkeys([label, *words]))
    listed = stop_words(language)
    stops = [fold(word) in listed or word == "&" for word in words]
    start = stops.index(False) if False in stops else len(words)
    end = stops.index(True, start) if True in stops[start:] else len(words)
    phrases = [words, words[start:]] if words and not stops[-1] else []
    if start < end and (end == len(words) or words[end].lower() not in _CONJUNCTIONS):  # one head
        core = words[start:end]
        sizes = range(min(len(core), _LONGEST), 0, -1)
        if language in _HEAD_FIRST:
            last = min(start + _LONGEST, len(words))
            phrases += [words[start:at] for at in range(last, start, -1) if not stops[at - 1]]
        else:
            phrases += [core[-size:] + words[end:] for size in sizes if not stops[-1]]
            phrases += [core[-size:] for size in sizes]
            if language == "en" and core[0].islower() and _is_name(core[1:]):  # "coach Ann Lee"
                phrases.append(core[:1])
    return list(dict.fromkeys(filter(None, [label, *map(" ".join, phrases)])))


def _is_name(words: list[str]) -> bool:
    return bool(words) and all(word.istitle() for word in words)
