"""Which documents belong to which concepts."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from conspectus.arrays import Bools, Floats, Ints, Sparse, offsets, owners, run_starts, sizes_of
from conspectus.concepts.groups import Group, Grouping, flattened
from conspectus.matrices import cosines, normalised, tally
from conspectus.result import Memberships

# A second centroid claims a document too if what only it has, beyond the terms that its sibling has
# as well, scores this share of the document's best.
_RIVALRY = 0.55
_CLOSEST_RIVALRY = 0.95
_LIFT = 0.7  # a subtopic is tighter than its parent, so its scores run higher
_MOST_RIVALS = 3  # centroids of one parent that can claim a document
_FAINT = 0.01  # a centroid's weights below this share of its largest are not worth keeping


@dataclass(frozen=True, eq=False)
class Rule:
    """A document's score for a concept is its cosine with the prototype. Subtopics come last."""

    prototypes: Sparse  # concepts × dimensions
    parents: Ints  # concepts: another, or -1; sorted
    floors: Floats  # concepts: a member's score is above this
    rivalries: Floats  # concepts: and reaches this share of its best among the siblings
    priorities: Floats  # concepts

    @cached_property
    def _columns(self) -> tuple[Ints, Floats]:
        """The dimensions that matter, and those × concepts."""
        used, columns = np.unique(self.prototypes.indices, return_inverse=True)
        dense = np.zeros((len(used) + 1, len(self.parents)), np.float32)
        dense[columns, owners(self.prototypes.indptr)] = self.prototypes.data
        rows = np.full(self.prototypes.shape[1], len(used), np.int32)
        rows[used] = np.arange(len(used))
        return rows, dense

    def apply(self, vectors: Sparse, homes: Bools | None = None) -> Memberships:
        """`homes`, documents × concepts, marks where the method itself put the documents."""
        rows, dense = self._columns
        narrowed = type(vectors)(
            (vectors.data, rows[vectors.indices], vectors.indptr), (vectors.shape[0], len(dense))
        )
        scores = narrowed @ dense  # a sparse product, so no row depends on the others
        scores = np.minimum(scores, 1 + scores / 1000)  # a seed's weights are far above a cosine's
        self._lift(scores)
        if homes is None:
            homes = np.zeros(scores.shape, bool)
        documents, concepts = np.nonzero(self._members(scores, homes))
        fits = scores[documents, concepts]
        ranks = np.where(homes[documents, concepts], np.inf, fits * self.priorities[concepts])
        # Subtopics follow in the order of their parents' scores, with the first concept's first.
        tops = np.where(self.parents[concepts] < 0, concepts, self.parents[concepts])
        top_ranks = scores[documents, tops] * self.priorities[tops]
        top_ranks[homes[documents, tops]] = np.inf
        order = np.lexsort((-ranks, tops, -top_ranks, tops != concepts, documents))
        starts = offsets(np.bincount(documents, minlength=len(scores)))
        return Memberships(starts, concepts[order].astype(np.int32), fits[order])

    def _lift(self, scores: Floats) -> None:
        """A rare subtopic barely shows in its parent's centroid, so it speaks for the parent."""
        if len(firsts := run_starts(self.parents)[1:-1]):
            best = np.maximum.reduceat(scores * (self.rivalries > 0), firsts, axis=1)
            parents = self.parents[firsts]
            scores[:, parents] = np.maximum(scores[:, parents], _LIFT * best)

    def _members(self, scores: Floats, homes: Bools) -> Bools:
        if not len(self.parents):
            return homes
        families = run_starts(self.parents)
        best = np.maximum.reduceat(scores, families[:-1], axis=1).repeat(sizes_of(families), axis=1)
        members = (scores > self.floors) & (scores >= best * self.rivalries)
        # A document that is as near to many centroids as to one belongs only to the nearest.
        rivals = members & (self.rivalries > 0)
        crowded = np.add.reduceat(rivals, families[:-1], axis=1, dtype=np.int16) > _MOST_RIVALS
        members &= ~(rivals & crowded.repeat(sizes_of(families), axis=1) & (scores < best))
        members |= homes
        members[:, families[1] :] &= members[:, self.parents[families[1] :]]
        return members


def settle(grouping: Grouping, copies: Floats, least: float) -> tuple[Grouping, Rule, Memberships]:
    """The groups that are large enough, their rule, and the sample's memberships."""
    while True:
        groups, parents = flattened(grouping.groups)
        rule, homes = _rule(groups, parents, grouping.vectors)
        memberships = rule.apply(grouping.vectors, homes)
        sizes = np.bincount(memberships.concepts, copies[owners(memberships.starts)], len(groups))
        failed = {
            group
            for group, parent, size in zip(groups, parents.tolist(), sizes.tolist(), strict=True)
            if size < (1 if group.label else least) or (parent >= 0 and size == sizes[parent])
        }
        if not failed:
            return grouping, rule, memberships
        kept = [
            replace(group, subtopics=tuple(sub for sub in group.subtopics if sub not in failed))
            for group in grouping.groups
            if group not in failed
        ]
        grouping = replace(grouping, groups=kept)


def _rule(groups: list[Group], parents: Ints, vectors: Sparse) -> tuple[Rule, Bools]:
    def stacked(parts: list[Ints]) -> tuple[Ints, Ints]:
        lengths = np.array([len(part) for part in parts], np.int64)
        return owners(offsets(lengths)), np.concatenate([parents[:0], *parts])

    homes = np.zeros((vectors.shape[0], len(groups)), bool)
    concepts, documents = stacked([group.core for group in groups])
    homes[documents, concepts] = True
    prototypes = normalised(tally(concepts, documents, homes.shape[::-1]) @ vectors)
    lone = np.bincount(vectors.indices)[prototypes.indices] < 2  # it ties no document to another
    prototypes.data[lone | (prototypes.data < _FAINT * _row_peaks(prototypes))] = 0
    prototypes.eliminate_zeros()
    rivalries = _rivalries(prototypes, parents)
    concepts, dimensions = stacked([group.dimensions for group in groups])
    if len(concepts):
        weights = np.concatenate([group.weights for group in groups])
        prototypes = prototypes + tally(concepts, dimensions, prototypes.shape, weights)
    rule = Rule(
        prototypes,
        parents,
        np.array([group.floor for group in groups], np.float32),
        rivalries * homes.any(axis=0),
        np.array([group.priority for group in groups], np.float32),
    )
    return rule, homes


def _rivalries(centroids: Sparse, parents: Ints) -> Floats:
    """The more a centroid is like a sibling, the nearer its score must come to the best."""
    alike = cosines(centroids) * (parents[:, None] == parents)
    np.fill_diagonal(alike, 0)
    nearest = np.minimum(alike.max(axis=1, initial=0), 1)
    shares: Floats = np.minimum(nearest + _RIVALRY * np.sqrt(1 - nearest**2), _CLOSEST_RIVALRY)
    return shares


def _row_peaks(matrix: Sparse) -> Floats:
    """For each stored value, the largest of its row."""
    lengths = sizes_of(matrix.indptr)
    peaks = np.maximum.reduceat(matrix.data, matrix.indptr[:-1][lengths > 0])
    return peaks.repeat(lengths[lengths > 0])
