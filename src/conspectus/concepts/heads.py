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
_LONGEST = 5  # words of a shortened phrase


def head_phrases(label: str, language: str) -> list[str]:
    """The label, and then ever shorter phrases with the same head, down to the head alone."""
    label = " ".join(label.split())
    words = _ASIDE.sub("", label).split()
    if len(words) == 1 and is_unspaced(words[0]):
        return [words[0][start:] for start in range(max(len(words[0]) - 1, 1))]
    listed = stop_words(language)
    stops = [fold(word) in listed or word == "&" for word in words]
    start = stops.index(False) if False in stops else len(words)
    end = stops.index(True, start) if True in stops[start:] else len(words)
    phrases = [words, words[start:]]
    if end == len(words) or words[end].lower() not in _CONJUNCTIONS:  # or it has two heads
        core, sizes = words[start:end], range(_LONGEST, 0, -1)
        if language in _HEAD_FIRST:
            phrases += [words[start : start + size] for size in sizes]
        else:
            phrases += [core[-size:] + words[end:] for size in sizes]
            phrases += [core[-size:] for size in sizes]
    whole = (phrase for phrase in phrases if phrase and fold(phrase[-1]) not in listed)
    return list(dict.fromkeys(filter(None, [label, *map(" ".join, whole)])))
