"""The methods. Each is a module whose `find_groups` takes a study and gives a grouping."""

from importlib import import_module

from conspectus.concepts.groups import Grouping
from conspectus.concepts.study import Study


def find_groups(study: Study) -> Grouping:
    if not study.vocabulary.counts.any():
        return Grouping(*study.weigh(), [])
    grouping: Grouping = import_module(f"{__name__}.{study.settings.method}").find_groups(study)
    return grouping
