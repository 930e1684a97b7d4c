"""Neighbour k-means with synonyms (Bharathi and Venkatesan, after Luo, Li and Chung)."""

from conspectus.concepts.groups import Grouping
from conspectus.concepts.study import Study
from conspectus.methods import auto


def find_groups(study: Study) -> Grouping:
    return auto.find_groups(study)
