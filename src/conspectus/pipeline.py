"""read → analyse → fit → assign. Fitting sees a bounded sample, and assigning a chunk."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Unpack

from conspectus.arrays import locate
from conspectus.assigning import assigner
from conspectus.concepts.assignment import settle
from conspectus.concepts.description import describe
from conspectus.concepts.seeds import with_seeds
from conspectus.concepts.study import study_sample
from conspectus.concepts.subtopics import with_subtopics
from conspectus.matrices import repeatable
from conspectus.methods import find_groups
from conspectus.overview import Overview
from conspectus.readers import as_documents
from conspectus.sample import Sample, digests_of
from conspectus.scheme import Scheme
from conspectus.settings import Options, Progress, Settings, no_progress


def cluster(
    documents: Iterable[Any], *, progress: Progress = no_progress, **options: Unpack[Options]
) -> Overview:
    """Find what the documents are about.

    `documents` holds Documents, strings or mappings, or is a pandas or Polars frame or a `scan`.
    `progress(stage, done, total)` is called as the work goes on, and may raise to cancel it.
    `Settings` describes the options.
    """
    settings = Settings.of(**options)
    documents = as_documents(documents)
    digests = digests_of(documents)
    sample = Sample.draw(documents, digests)
    language = sample.language(settings.language)
    with assigner(documents, locate(digests, sample.digests), language) as assign:
        scheme = fit(sample, replace(settings, language=language), progress)
        return Overview.of(scheme, documents, assign(scheme, progress))


def fit(sample: Sample, settings: Settings, progress: Progress = no_progress) -> Scheme:
    with repeatable:
        study = study_sample(sample, settings, progress)
        progress("grouping", 0, 0)
        grouping = with_seeds(find_groups(study), study)
        progress("finding subtopics", 0, 0)
        grouping = with_subtopics(grouping, study.least)
        grouping, rule, memberships = settle(grouping, study.copies, study.least)
        progress("labelling", 0, 0)
        outlines, ontology = describe(grouping, memberships, study)
    return Scheme(
        query=settings.query,
        language=study.corpus.language,
        method=settings.method,
        model=study.model.name if study.model else None,
        boilerplate=study.boilerplate,
        space=grouping.space,
        rule=rule,
        outlines=outlines,
        ontology=ontology,
        digests=sample.digests,
        memberships=memberships.take(study.firsts),
    )
