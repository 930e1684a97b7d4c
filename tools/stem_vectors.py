"""Latent semantic analysis of WordNet's own glosses, for build_wordnet.py."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import svds

from conspectus.arrays import unit_rows
from conspectus.knowledge.wordnet import DIMENSIONS, Link, Runs, WordNet
from conspectus.knowledge.wordnet_file import Arrays

LEAST_SYNSETS = 4  # that must have a stem; the vectors of rarer ones add nothing but size
STEP = 0.4 / DIMENSIONS**0.5  # between the sixteen levels of a unit vector's component


def stem_vectors(net: WordNet) -> Arrays:
    """Stems are close when they occur in the glosses of the same or of linked synsets."""
    synsets = np.arange(len(net.files))

    def matrix(runs: Runs, width: int) -> sparse.csr_array:
        cells = (np.ones(len(runs.values)), (runs.owners, runs.values))
        return sparse.csr_array(cells, (len(synsets), width))

    def unit(rows: sparse.csr_array) -> sparse.csr_array:
        return sparse.diags_array(np.maximum(rows.power(2).sum(axis=1), 1e-9) ** -0.5) @ rows

    counts = matrix(net.gloss_stems(synsets), len(net.idf))
    counts += 2 * matrix(net.lemma_stems(synsets), len(net.idf))
    own = unit(counts.sqrt() @ sparse.diags_array(net.idf))
    links = matrix(net.links(synsets, Link.ANY), len(synsets))
    extended = unit(
        own + sparse.diags_array(np.maximum(links.sum(axis=1), 1) ** -0.75) @ links @ own
    )
    # Damping frequent stems keeps the leading dimensions for topics.
    extended = extended @ sparse.diags_array(
        (np.sqrt(extended.power(2).sum(axis=0)) + 0.3) ** -0.75
    )
    vectors = svds(extended, DIMENSIONS, rng=0, return_singular_vectors="vh")[2].T
    vectors *= np.sign(vectors[np.abs(vectors).argmax(axis=0), np.arange(DIMENSIONS)])

    kept = np.diff(counts.tocsc().indptr) >= LEAST_SYNSETS
    # A fixed rotation spreads each vector evenly over its components, so that none is clipped.
    rotation = np.linalg.qr(np.random.default_rng(0).standard_normal((DIMENSIONS, DIMENSIONS))).Q
    levels = np.clip(np.round(unit_rows(vectors[kept] @ rotation) / STEP) + 8, 0, 15).astype("u1")
    levels = np.vstack([np.full(DIMENSIONS, 8, "u1"), levels])  # zeros, for the other stems
    return {
        "vector_rows": (kept.cumsum() * kept).astype("<u2"),
        "vectors": (levels[:, ::2] << 4 | levels[:, 1::2]).ravel(),
    }
