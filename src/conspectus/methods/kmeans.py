"""Neighbour k-means with synonyms (Bharathi and Venkatesan, after Luo, Li and Chung).

Its last step, a summary of each cluster, is shared: it is a concept's `terms`.
"""

import numpy as np

from conspectus.arrays import Floats, Ints
from conspectus.concepts.groups import Grouping, partitioned
from conspectus.concepts.study import Study
from conspectus.matrices import leading
from conspectus.methods import auto
from conspectus.methods.centroids import fits, mergers, renumbered
from conspectus.methods.linkage import members_of
from conspectus.methods.similarity import pairwise
from conspectus.text.space import SUMMARY_TERMS

_MOST_DOCUMENTS = 3000  # links are quadratic, so the others join the nearest centroid
_NEIGHBOURS = 0.3  # of an average cluster's size; on abstracts, θ then comes to about 0.1
_LINK_SHARE = 0.9  # of the similarity; the rest is the cosine
_SEEDS = 3  # for each cluster; the spare ones are merged away
_MOST_ROUNDS = 20
_MOST_SUBTOPICS = 6


def find_groups(study: Study) -> Grouping:
    space, vectors = study.weigh()
    summaries = study.terms_of(space)[leading(vectors, SUMMARY_TERMS).indices]
    space, vectors = study.weigh(looked_up=summaries)
    count = study.settings.count or len(auto.find_groups(study).groups)
    rows = np.flatnonzero(study.speaking)[:_MOST_DOCUMENTS]
    embeddings = study.embeddings
    if embeddings is not None:
        rows = rows[rows < len(embeddings)]
        embeddings = embeddings[rows]
    if not (count and len(rows)):
        return Grouping(space, vectors, [])
    similarities = pairwise(vectors[rows], study.term_vectors(space), embeddings)
    parts = np.full(len(study), -1)
    parts[rows] = _clusters(similarities, study.feasible(count))
    cosines = fits(vectors, parts)
    if embeddings is None:  # WordNet alone is no reason to be in a cluster
        parts[cosines < 1e-4] = -1

    def split(documents: Ints) -> Ints:
        own = np.searchsorted(rows, documents)
        count = min(_MOST_SUBTOPICS, round((len(own) / 6) ** 0.5))
        return _clusters(similarities[own][:, own], count)

    return Grouping(space, vectors, partitioned(parts, cosines), split)


def _clusters(similarities: Floats, count: int) -> Ints:
    neighbours = _neighbours(similarities, count)
    seeds = _seeds(neighbours, min(_SEEDS * count, len(neighbours)))
    parts = _nearest(similarities, neighbours, neighbours[:, seeds])
    if parts.max() + 1 < count:  # the seeds had the same neighbours
        parts = renumbered(similarities[:, seeds].argmax(axis=1))
    while parts.max() + 1 > count:
        members = members_of(parts)
        parts = mergers(members.T @ (similarities @ members), count)[parts]
        parts = _moved(similarities, neighbours, parts, count)
    for _ in range(_MOST_ROUNDS):
        parts, before = _moved(similarities, neighbours, parts, count), parts
        if np.array_equal(parts, before):
            break
    return parts


def _neighbours(similarities: Floats, count: int) -> Floats:
    """Documents × documents: 1 where their cosine reaches θ."""
    first = similarities[:300]
    theta = np.quantile(first, max(0, 1 - _NEIGHBOURS / count - 1 / len(similarities)))
    neighbours = ((similarities >= theta) & (similarities > 0)).astype(np.float32)
    np.fill_diagonal(neighbours, 1)
    return neighbours


def _seeds(neighbours: Floats, count: int) -> list[int]:
    """Each has the most neighbours that are no neighbours of the seeds before it."""
    free, gains = np.ones(len(neighbours), bool), neighbours.sum(axis=1)
    seeds = []
    for _ in range(count):
        seeds.append(seed := int((gains * free if free.any() else gains).argmax()))
        taken = free & (neighbours[seed] > 0)
        gains -= neighbours[taken].sum(axis=0)
        gains[seed] = -1
        free &= ~taken
    return seeds


def _moved(similarities: Floats, neighbours: Floats, parts: Ints, fewest: int) -> Ints:
    moved = _nearest(similarities, neighbours, members_of(parts))
    return moved if np.count_nonzero(np.bincount(moved) > 1) >= fewest else parts


def _nearest(similarities: Floats, neighbours: Floats, members: Floats) -> Ints:
    """Each document's best cluster, by the neighbours that it has in common with the centroid."""
    products = similarities @ members
    lengths = np.sqrt(np.maximum(np.einsum("ij,ij->j", members, products), 1e-9))
    cosines = (products - members * similarities.diagonal()[:, None]) / lengths
    near = (cosines >= np.quantile(cosines, 1 - 1 / members.shape[1])) & (cosines > 0)
    links = neighbours @ near.astype(np.float32) / np.sqrt(np.maximum(near.sum(axis=0), 1))
    scores = _LINK_SHARE * links / max(links.max(), 1e-9) + (1 - _LINK_SHARE) * cosines
    return renumbered(scores.argmax(axis=1))
