"""The collection at one revision. A *position* numbers the rows of all its segments in turn."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from conspectus.arrays import Bools, Floats, Ints, offsets, padded
from conspectus.collection import rows
from conspectus.collection.identities import Identity, as_edited, load_identities
from conspectus.collection.indexing import fitted
from conspectus.collection.latent import Axes, quantised
from conspectus.collection.segments import Segment, list_segments
from conspectus.collection.store import Store
from conspectus.concepts import edits
from conspectus.result import Memberships, Node, Outline
from conspectus.scheme import Scheme

if TYPE_CHECKING:
    from conspectus.knowledge.thesaurus import Thesaurus
    from conspectus.overview import Overview

# Each of these properties stays valid for as long as that setting does.
_LASTING = {"scheme": "fitted_at", "axes": "axes_at", "thesauri": "thesauri_at"}


class Found(NamedTuple):
    """The postings of some terms. Each document's entries come in the order of the terms."""

    terms: Ints  # runs: which of the terms
    sizes: Ints  # runs: how many entries
    positions: Ints  # entries
    counts: Ints  # entries
    headed: Ints | None  # entries


class View:
    """Each part is read when it is first needed, in a transaction that sees this revision."""

    def __init__(self, store: Store, older: View | None = None) -> None:
        self.store = store
        self.settings = store.settings()
        self.revision: int = self.settings["revision"]
        self.language: str = self.settings.get("language", "en")
        self.segments: list[Segment] = list_segments(store, older.segments if older else ())
        self.firsts: list[int] = offsets(np.array([s.size for s in self.segments], int)).tolist()
        self.width = self.firsts[-1]  # positions, with the dead
        self.size = sum(map(len, self.segments))
        for name, setting in _LASTING.items():
            if older and name in vars(older):
                if older.settings.get(setting) == self.settings.get(setting):
                    setattr(self, name, getattr(older, name))

    def joined(self, name: str) -> Any:
        return np.concatenate([segment[name] for segment in self.segments])

    # Documents

    @cached_property
    def numbers(self) -> Ints:
        """Positions: the document's number. They rise."""
        return self.joined("numbers")  # type: ignore[no-any-return]

    @cached_property
    def keys(self) -> Ints:
        return self.joined("keys")  # type: ignore[no-any-return]

    @cached_property
    def ids(self) -> Any:
        return np.concatenate([np.array(segment["ids"], object) for segment in self.segments])

    @cached_property
    def alive(self) -> Bools:
        alive = np.ones(self.width, bool)
        for segment, first in zip(self.segments, self.firsts, strict=False):
            alive[first + segment.dead.astype(int)] = False
        return alive

    @cached_property
    def relative_lengths(self) -> Floats:
        mean = max(sum(segment.length for segment in self.segments), 1) / self.size
        return (self.joined("lengths") / mean).astype(np.float32)  # type: ignore[no-any-return]

    def place(self, position: int) -> tuple[Segment, int]:
        """Its segment, and its row there."""
        number = bisect_right(self.firsts, position) - 1
        return self.segments[number], position - self.firsts[number]

    def codes_in(self, position: int) -> Ints:
        """The document's tokens."""
        segment, row = self.place(position)
        start, end = segment["token_starts"][row : row + 2].tolist()
        return segment["codes"][segment["tokens"][start:end]]  # type: ignore[no-any-return]

    # Terms

    def spans(self, codes: Ints) -> Iterator[tuple[Segment, Ints, Ints]]:
        """Where each term's postings start and end in each segment."""
        for segment in self.segments:
            known, starts = segment["codes"], segment.postings.starts
            yield (
                segment,
                starts[known.searchsorted(codes)],
                starts[known.searchsorted(codes, "right")],
            )

    def holders(self, codes: Ints) -> Ints:
        """How many documents have each term."""
        return sum(
            (ends - starts for _, starts, ends in self.spans(codes)), np.zeros(len(codes), int)
        )

    def find(self, codes: Ints, *, headed: bool = False) -> Found:
        terms, sizes, bases, found, counts, heads = [], [], [], [], [], []
        for (segment, starts, ends), first in zip(self.spans(codes), self.firsts, strict=False):
            postings = segment.postings
            for term, (start, end) in enumerate(zip(starts.tolist(), ends.tolist(), strict=True)):
                terms.append(term)
                sizes.append(end - start)
                bases.append(first)
                found.append(postings.rows[start:end])
                counts.append(postings.counts[start:end])
                if headed:
                    heads.append(postings.headed[start:end])
        lengths = np.array(sizes)
        positions = np.concatenate(found, dtype=np.intp)
        if len(self.segments) > 1:
            positions += np.array(bases).repeat(lengths)
        return Found(
            np.array(terms),
            lengths,
            positions,
            np.concatenate(counts, dtype=np.float32),
            np.concatenate(heads) if headed else None,
        )

    def with_phrase(self, codes: Sequence[int]) -> Ints:
        """The position of each occurrence of these terms in a row, be they stop words or not."""
        found = [np.zeros(0, np.intp)]
        wanted = np.array(codes, np.uint64)
        for segment, first in zip(self.segments, self.firsts, strict=False):
            lows = segment["codes"].searchsorted(wanted)
            spans = segment["codes"].searchsorted(wanted | np.uint64(1), "right") - lows
            if not spans.all():
                continue
            tokens, starts = segment["tokens"], segment.postings.starts
            holders = starts[lows + 1] - starts[lows]
            rarest = int(np.where(holders > 0, holders, segment.size + 1).argmin())
            low, high = int(lows[rarest]), int(lows[rarest] + spans[rarest] - 1)
            equal = tokens == low if low == high else (tokens == low) | (tokens == high)
            places = np.flatnonzero(equal) - rarest
            places = places[(places >= 0) & (places + len(wanted) <= len(tokens))]
            for step, (low, span) in enumerate(zip(lows.tolist(), spans.tolist(), strict=True)):
                seen = tokens[places + step]
                places = places[(seen >= low) & (seen < low + span)]
            found.append(segment["token_starts"].searchsorted(places, "right") - 1 + first)
        positions = np.concatenate(found)
        return positions[self.alive[positions]]

    # Vectors

    @cached_property
    def axes(self) -> Axes:
        return Axes.from_bytes(fitted(self.store, "axes") or b"")

    def vectors(self, name: str, positions: Ints) -> Floats:
        """Those documents' "vectors" or "embeddings", each of length 1 or 0."""
        found = []
        for segment, row in map(self.place, positions.tolist()):
            vectors, shrink = segment.kept((name,), _for_products, segment, name)
            found.append(vectors[row] * shrink[row])
        return np.array(found)

    def cosines(self, name: str, vector: Floats) -> Floats:
        """Positions: the cosine of its "vectors" or "embeddings" with this one."""
        whole = quantised(vector[None])[0].astype(np.float32)
        cosines = np.empty(self.width, np.float32)
        for segment, first in zip(self.segments, self.firsts, strict=False):
            vectors, shrink = segment.kept((name,), _for_products, segment, name)
            np.multiply(vectors @ whole, shrink, out=cosines[first : first + segment.size])
        cosines /= max(float(whole @ whole), 1) ** 0.5
        return cosines

    # Concepts

    @cached_property
    def thesauri(self) -> list[Thesaurus]:
        from conspectus.knowledge.loading import restore_thesaurus

        stored = self.store.run("SELECT data FROM thesauri ORDER BY position").fetchall()
        return [restore_thesaurus(data) for (data,) in stored]

    @cached_property
    def scheme(self) -> Scheme:
        if data := fitted(self.store, "scheme"):
            return Scheme.from_bytes(data)
        from conspectus.pipeline import fit
        from conspectus.sample import Sample
        from conspectus.settings import Settings

        return fit(Sample.merge([]), Settings(language=self.language))

    @cached_property
    def identities(self) -> list[Identity]:
        return load_identities(self.store)

    @cached_property
    def edited(self) -> edits.Edited:
        return as_edited(self.scheme.outlines, self.identities)

    @property
    def outlines(self) -> list[Outline]:
        return self.edited[0]

    @cached_property
    def ontology(self) -> list[Node]:
        return edits.pruned(self.scheme.ontology, self.outlines)

    @cached_property
    def memberships(self) -> Memberships:
        """Of every position, in the edited concepts."""
        return edits.moved(Memberships.join([s.memberships for s in self.segments]), self.edited[1])

    def overview(self) -> Overview:
        from conspectus.overview import Overview

        outlines, targets = self.edited
        shown = Overview.of(
            replace(self.scheme, outlines=outlines, ontology=self.ontology),
            list(rows.every_document(self.store)),
            self.memberships.take(np.flatnonzero(self.alive)),
        )
        return replace(shown, scheme=self.scheme, targets=padded(shown.targets, -1)[targets])


def _for_products(segment: Segment, name: str) -> tuple[Floats, Floats]:
    """The vectors, and what shrinks each to length 1, or to 0 if it is dead."""
    vectors = segment.read(name).astype(np.float32)
    shrink = 1 / np.sqrt(np.maximum(np.einsum("ij,ij->i", vectors, vectors), 1))
    shrink[segment.dead] = 0
    return vectors, shrink
