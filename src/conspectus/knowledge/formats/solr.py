"""The synonym files of Solr, Elasticsearch and OpenSearch: one rule a line."""

import re

from conspectus.knowledge.entries import Content, Entry, Label, tidied
from conspectus.readers.streams import Source

_PIECE = re.compile(r"=>|(?:\\.?|(?!=>)[^,\\])++")
_ESCAPE = re.compile(r"\\(.?)")
_MOST_WORDS = 12  # in a term; a file whose terms are longer is prose


def parse(source: Source) -> Content:
    entries = []
    for number, line in enumerate(source.whole_text().split("\n"), 1):
        if not (line := line.strip()) or line.startswith("#"):
            continue
        sides: list[list[str]] = [[]]
        for piece in _PIECE.findall(line):
            if piece == "=>":
                sides.append([])
            elif text := _ESCAPE.sub(r"\1", piece).strip():
                sides[-1].append(text)
        if len(sides) > 2 or (len(sides) == 2 and not all(sides)):
            raise source.malformed(
                f"has a broken rule at line {number:,}", 'Write it as "a, b" or "a, b => c"'
            )
        entries.append(Entry(str(number), _labels(*sides)))
    rules = [entry.labels for entry in entries if len(entry.labels) > 1]
    long = sum(any(label.text.count(" ") >= _MOST_WORDS for label in rule) for rule in rules)
    if long * 2 >= len(rules):
        raise source.malformed(
            "has no synonym rules, and is in no other thesaurus format",
            'Write lines such as "car, automobile", or a table headed term, synonyms, broader',
        )
    return tidied("broader", entries)


def _labels(left: list[str], right: list[str] | None = None) -> list[Label]:
    if right is None:
        return list(map(Label, left))
    if len(right) == 1:  # a replacement is the preferred term
        return list(map(Label, right + left))
    # "pet => pet, cat, dog" does not make a cat a dog.
    return [*map(Label, left), *(Label(text, use="show") for text in right)]
