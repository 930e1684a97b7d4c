"""Groups among thousands of documents."""

from conspectus.arrays import Ints, Sparse, unit_rows
from conspectus.matrices import indicator, principal_axes


def partition(vectors: Sparse, count: int | None) -> Ints:
    points = unit_rows(vectors @ principal_axes(vectors, 60)[0])
    count = count or round(len(points) ** 0.33)
    centres = points[:count]
    for _ in range(10):
        parts = (points @ centres.T).argmax(axis=1)
        centres = unit_rows(indicator(parts, count) @ points)
    return parts
