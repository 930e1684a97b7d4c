"""How well WordNet's senses fit a context, and each other."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from conspectus.arrays import Floats, Ints, locate, ranges, run_starts, unit_rows
from conspectus.knowledge.wordnet import DIMENSIONS, Link, Runs, wordnet

_MOST_NEIGHBOURS = 16  # of a signature; "person" has hundreds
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
        order = cells.argsort()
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

    def take(self, which: Ints) -> Bags:
        firsts = self.owners.searchsorted(which)
        sizes = self.owners.searchsorted(which, side="right") - firsts
        entries, owners = ranges(firsts, sizes), np.arange(len(which)).repeat(sizes)
        return Bags(len(which), owners, self.stems[entries], self.weights[entries])

    def without(self, others: Bags, which: Ints) -> Bags:
        """Each bag less the stems of another: `which` gives that one for each."""
        kept = self._places_in(others, which) < 0
        return Bags(self.size, self.owners[kept], self.stems[kept], self.weights[kept])._scaled()

    def overlaps(self, others: Bags, which: Ints) -> Floats:
        """Bags: the cosine with another, which is 0 unless they share a stem."""
        places = self._places_in(others, which)
        shared = np.flatnonzero(places >= 0)
        products = self.weights[shared] * others.weights[places[shared]]
        return np.bincount(self.owners[shared], products, self.size).astype(float)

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


def extended_glosses(synsets: Ints) -> Bags:
    """The stems of each synset's lemmas and gloss, and more faintly those of its neighbours."""
    return _described(synsets, wordnet().links(synsets, Link.ANY), None)


def signatures(synsets: Ints) -> Bags:
    """A fraction of the size of extended glosses: of the neighbours they have only the lemmas."""
    links = wordnet().links(synsets, Link.ANY)
    ranks = np.arange(len(links.values)) - links.starts[links.owners]
    return _described(synsets, links.where(ranks < _MOST_NEIGHBOURS), len(synsets))


def _described(synsets: Ints, links: Runs, glossed: int | None) -> Bags:
    net, linked = wordnet(), links.owners
    sources = np.concatenate([synsets, links.values])
    owners = np.concatenate([np.arange(len(synsets)), linked])
    shares = np.concatenate([np.ones(len(synsets)), np.diff(links.starts)[linked] ** -0.5])
    glosses, lemmas = net.gloss_stems(sources[:glossed]), net.lemma_stems(sources)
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


def wei_similarities(ones: Ints, others: Ints) -> Floats:
    """Ones × others: Wei et al.'s similarity of noun synsets, from 0 to 1. Keep `others` few.

    It is (2d + S) / (Lp + Lq + 2d + S): d is the depth of their lowest common hypernym, Lp and Lq
    are their distances to it, and S is log(1 + the stems that their extended glosses share).
    """
    depths = wordnet().depths
    lineages = [ancestors(synset) for synset in others.tolist()]
    lowest_first = sorted(set().union(*lineages), key=lambda synset: (-int(depths[synset]), synset))
    columns = {synset: column for column, synset in enumerate(lowest_first)}
    distances = np.full((len(ones), len(columns)), -1)
    for row, synset in enumerate(ones.tolist()):
        for above, distance in ancestors(synset).items():
            if above in columns:
                distances[row, columns[above]] = distance

    glosses, other_glosses = extended_glosses(ones), extended_glosses(others)
    similarities = np.empty((len(ones), len(others)))
    for other, lineage in enumerate(lineages):
        path = sorted(lineage, key=columns.__getitem__)
        steps = distances[:, [columns[synset] for synset in path]]
        lowest = (steps >= 0).argmax(axis=1)
        apart = steps[np.arange(len(ones)), lowest] + np.array([lineage[up] for up in path])[lowest]
        shared = np.isin(glosses.stems, other_glosses.stems[other_glosses.owners == other])
        overlaps = np.bincount(glosses.owners[shared], minlength=len(ones))
        alike = 2.0 * depths[path][lowest] + np.log1p(overlaps)
        similarities[:, other] = alike / (apart + alike)
    return similarities
