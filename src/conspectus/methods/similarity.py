"""How alike every two of some documents are."""

import numpy as np

from conspectus.arrays import Floats, Sparse, unit_rows
from conspectus.knowledge.associations import gists
from conspectus.matrices import cosines

# What each adds, as a multiple of the average cosine of the documents' own terms.
_WORDNET = 2.0
_MODEL = 5.0


def pairwise(vectors: Sparse, terms: Floats | None, embeddings: Floats | None) -> Floats:
    """Documents × documents: the cosine, raised where WordNet or the model sees a likeness."""
    similarities, size = cosines(vectors), vectors.shape[0]
    mean = max(float(similarities.sum() - similarities.trace()) / size**2, 1e-3)
    if embeddings is not None:
        meanings, weight = unit_rows(embeddings - embeddings.mean(axis=0)), _MODEL
    elif terms is not None:
        meanings, weight = gists(vectors, terms), _WORDNET
    else:
        return similarities
    similarities += weight * mean * np.maximum(meanings @ meanings.T, 0)
    return similarities
