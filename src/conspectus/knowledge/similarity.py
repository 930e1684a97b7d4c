"""How well WordNet's senses fit a context, and each other."""

from collections.abc import Mapping, Sequence
from itertools import chain
from math import log1p
from typing import NamedTuple

import numpy as np

from conspectus.arrays import Floats, Ints, locate, run_starts, unit_rows
from conspectus.knowledge.wordnet import DIMENSIONS, Link, wordnet

_STEM_BITS = 16
_DENSE_ROWS = 32  # bags that share one dense product


class Bags(NamedTuple):
    """Weighted sets of stems, each of length 1 or empty. Entries are sorted by bag and stem."""

    size: int
    owners: Ints  # entries: a bag
    stems: Ints  # entries
    weights: Floats  # entries

    @classmethod
    def of(cls, size: int, owners: Ints, stems: Ints, counts: Floats | None = None) -> Bags:
        """A stem weighs the root of its count, times its idf. Unknown stems are left out."""
        known = stems >= 0
        cells = owners[known].astype(np.int64) << _STEM_BITS | stems[known]
        order = cells.argsort(kind="stable")
        starts = run_starts(cells[order])
        totals = (
            np.diff(starts)
            if counts is None
            else np.add.reduceat(counts[known][order], starts[:-1])
        )
        owners, stems = np.divmod(cells[order[starts[:-1]]], 1 << _STEM_BITS)
        return cls(size, owners, stems, np.sqrt(totals) * wordnet().idf[stems])._scaled()

    @classmethod
    def of_terms(cls, contexts: Sequence[Mapping[str, float]]) -> Bags:
        stems = wordnet().find_stems(list(chain.from_iterable(contexts)))
        weights = np.fromiter(chain.from_iterable(each.values() for each in contexts), float)
        owners = np.arange(len(contexts)).repeat([len(each) for each in contexts])
        return cls.of(len(contexts), owners, stems, np.maximum(weights, 0))

    def without(self, others: Bags, which: Ints) -> Bags:
        """Each bag less the stems of another: `which` gives that one for each."""
        kept = self._places_in(others, which) < 0
        return Bags(self.size, self.owners[kept], self.stems[kept], self.weights[kept])._scaled()

    def overlaps(self, others: Bags, which: Ints) -> Floats:
        """Bags: the cosine with another, which is 0 unless they share a stem."""
        shared = np.append(others.weights, 0)[self._places_in(others, which)]
        return np.bincount(self.owners, self.weights * shared, self.size)

    def directions(self) -> Floats:
        """Bags × DIMENSIONS: unit vectors, close for related bags even if they share no stem."""
        sums = np.zeros((self.size, DIMENSIONS), np.float32)
        for first in range(0, self.size, _DENSE_ROWS):
            block = sums[first : first + _DENSE_ROWS]
            part = slice(*self.owners.searchsorted([first, first + _DENSE_ROWS]))
            weights = np.zeros((len(block), part.stop - part.start), np.float32)
            # Whole numbers add up exactly, in whatever order the threads take them.
            whole = np.rint(self.weights[part] * 1024)
            weights[self.owners[part] - first, np.arange(weights.shape[1])] = whole
            np.matmul(weights, wordnet().vectors(self.stems[part]), out=block)
        return unit_rows(sums)

    def _places_in(self, others: Bags, which: Ints) -> Ints:
        wanted = which.astype(np.int64)[self.owners] << _STEM_BITS | self.stems
        return locate(wanted, others.owners << _STEM_BITS | others.stems)

    def _scaled(self) -> Bags:
        lengths = np.sqrt(np.bincount(self.owners, self.weights**2)) + 1e-12
        return self._replace(weights=self.weights / lengths[self.owners])


def extended_glosses(synsets: Ints, kinds: Link = Link.ANY, most: int = 1000) -> Bags:
    """The stems of each synset's lemmas and gloss, and more faintly those of its neighbours."""
    net = wordnet()
    links = net.links(synsets, kinds)
    links = links.where(np.arange(len(links.values)) - links.starts[links.owners] < most)
    sources = np.concatenate([synsets, links.values])
    owners = np.concatenate([np.arange(len(synsets)), links.owners])
    shares = np.concatenate([np.ones(len(synsets)), np.diff(links.starts)[links.owners] ** -0.5])
    glosses, lemmas = net.gloss_stems(sources), net.lemma_stems(sources)
    entries = np.concatenate([glosses.owners, lemmas.owners])
    stems = np.concatenate([glosses.values, lemmas.values])
    return Bags.of(len(synsets), owners[entries], stems, shares[entries])


def ancestors(synset: int) -> dict[int, int]:
    """The synset and all above it, each with its distance."""
    distances, waiting = {synset: 0}, [synset]
    for below in waiting:
        for above in wordnet().hypernyms(below):
            if above not in distances:
                distances[above] = distances[below] + 1
                waiting.append(above)
    return distances


def wei_similarity(first: int, second: int) -> float:
    """Wei et al.'s similarity of two noun synsets, from 0 to 1.

    It is (2d + S) / (Lp + Lq + 2d + S): d is the depth of their lowest common hypernym, Lp and Lq
    are their distances to it, and S is log(1 + the stems that their extended glosses share).
    """
    depths, ones, others = wordnet().depths, ancestors(first), ancestors(second)
    lowest = max(ones.keys() & others.keys(), key=lambda synset: (depths[synset], synset))
    stems = extended_glosses(np.array([first, second])).stems
    alike = 2 * int(depths[lowest]) + log1p(len(stems) - len(np.unique(stems)))
    return alike / (ones[lowest] + others[lowest] + alike)
