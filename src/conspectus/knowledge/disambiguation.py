"""Which sense a word has in its context."""

import operator
from collections import defaultdict
from collections.abc import Iterable, Sequence

from conspectus.errors import ConspectusError
from conspectus.knowledge.support import Mention, choose_synsets
from conspectus.knowledge.thesaurus import Sense, Thesaurus
from conspectus.knowledge.wordnet import WordNet
from conspectus.settings import Model
from conspectus.text.words import terms_in

__all__ = ["Mention", "choose_senses", "senses"]

_SECTION = 20_000  # characters of a long text that are taken to be about one subject
_LONGEST_NOUN = 200  # characters


def senses(
    text: str, spans: Iterable[tuple[int, int]], model: Model | None = None
) -> list[Sense | None]:
    """The WordNet sense of the English noun at each (start, end); None where WordNet lacks it.

    `model` is a sentence model, as for `cluster`.
    """
    from conspectus.knowledge.model import load_model
    from conspectus.knowledge.tagging import candidates

    checked = _checked(text, spans)
    loaded = None if model is None else load_model(model)
    sections = defaultdict(list)
    for start, end in dict.fromkeys(checked):
        if end - start <= _LONGEST_NOUN:
            sections[start // _SECTION].append((start, end))
    found: dict[tuple[int, int], Sense | None] = {}
    for number, section in sections.items():
        first = max(number * _SECTION - _SECTION // 4, 0)
        passage = text[first : (number + 1) * _SECTION + _SECTION // 4]
        shifted = [(start - first, end - first) for start, end in section]
        chosen = candidates(passage, shifted, loaded).choose(len(shifted))
        found.update(zip(section, chosen, strict=True))
    return list(map(found.get, checked))


def _checked(text: object, spans: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    if not isinstance(text, str):
        raise ConspectusError("bad_input", f"text cannot be {text!r:.60}. Give a string.")
    checked = []
    for span in spans if isinstance(spans, Iterable) else [spans]:
        try:
            start, end = map(operator.index, span)
        except TypeError, ValueError:
            start = end = 0
        if not 0 <= start < end <= len(text):
            raise ConspectusError(
                "bad_input",
                f"{span!r:.60} is no span of the text. Give a list of (start, end) pairs "
                f"with 0 <= start < end <= {len(text):,}.",
            )
        checked.append((start, end))
    return checked


def choose_senses(
    thesaurus: Thesaurus, mentions: Sequence[Mention], language: str, query: str | None = None
) -> list[Sense | None]:
    """For each mention, the sense that fits its weighted terms; None if none clearly does."""
    if isinstance(thesaurus, WordNet):
        chosen = choose_synsets(mentions, query) if language == "en" else [None] * len(mentions)
        return [each and thesaurus.sense(*each) for each in chosen]
    found = thesaurus.senses([mention.text for mention in mentions], language)
    return [
        _by_definition(candidates, mention, language)
        for candidates, mention in zip(found, mentions, strict=True)
    ]


def _by_definition(candidates: Sequence[Sense], mention: Mention, language: str) -> Sense | None:
    """The user chose the thesaurus for these documents, so only doubt calls for evidence."""
    if not candidates:
        return None
    # "Games" may be listed for "Computer games", but is as often some other kind.
    ending = f" {mention.text.lower()}"
    doubtful = mention.doubt > 0 or all(
        " " not in mention.text and sense.labels[0].lower().endswith(ending) for sense in candidates
    )
    if len(candidates) == 1 and not doubtful:
        return candidates[0]
    described = [
        set(terms_in(" . ".join([*sense.labels, sense.definition]), language))
        for sense in candidates
    ]
    common = set.intersection(*described) if len(described) > 1 else set()
    telling = mention.context.keys() - common - set(terms_in(mention.text, language))
    support = [
        sum(mention.context[term] for term in sorted(terms & telling)) for terms in described
    ]
    if doubtful and not any(support):
        return None
    return candidates[support.index(max(support))]
