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
    return {
        "vector_rows": (kept.cumsum() * kept).astype("<u2"),
        "vectors": packed(np.vstack([np.zeros(DIMENSIONS), vectors[kept] @ rotation])),
    }


def noun_vectors(net: WordNet) -> Arrays:
    """The direction of each noun's extended gloss, less its own lemmas, which are no evidence."""
    synsets = np.arange(len(net.files))
    own = matrix(net.lemma_stems(synsets), len(net.idf))
    counts = own + matrix(net.gloss_stems(synsets), len(net.idf))
    links = matrix(net.links(synsets[: len(net)], Link.ANY), len(synsets))
    shares = sparse.diags_array(np.maximum(links.sum(axis=1), 1) ** -0.5)
    extended = counts[: len(net)] + shares @ links @ counts
    extended -= extended * own[: len(net)]
    weights = extended.sqrt() @ sparse.diags_array(net.idf)
    return {"noun_vectors": packed(weights @ net.vectors(np.arange(len(net.idf))))}


def matrix(runs: Runs, width: int) -> sparse.csr_array:
    cells = (np.ones(len(runs.values)), (runs.owners, runs.values))
    return sparse.csr_array(cells, (len(runs.starts) - 1, width))


def packed(vectors: np.ndarray) -> np.ndarray:
    """Unit rows, at four bits a component."""
    levels = np.clip(np.round(unit_rows(vectors) / STEP) + 8, 0, 15).astype("u1")
    return (levels[:, : DIMENSIONS // 2] << 4 | levels[:, DIMENSIONS // 2 :]).ravel()
