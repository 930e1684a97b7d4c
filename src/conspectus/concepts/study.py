"""Everything that is known about the sample, for the methods and for labelling."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np

from conspectus.arrays import Bools, Floats, Ints, Sparse, locate, offsets, sizes_of
from conspectus.documents import Document
from conspectus.errors import warn
from conspectus.knowledge.associations import specificities, synonym_links, term_vectors
from conspectus.knowledge.lexicon import Lexicon, consult_lexicon
from conspectus.knowledge.loading import open_thesauri
from conspectus.knowledge.relations import look_up, thesaurus_links
from conspectus.knowledge.thesaurus import Sense, Thesaurus
from conspectus.knowledge.wordnet import wordnet
from conspectus.sample import Sample
from conspectus.settings import Progress, Settings
from conspectus.text.boilerplate import find_boilerplate, without_boilerplate
from conspectus.text.cleaning import prose
from conspectus.text.corpus import CONTENT, Corpus, analyse
from conspectus.text.ideographs import ideograph_links
from conspectus.text.phrases import Phrases, find_phrases, lone_terms, sequences_of
from conspectus.text.space import Space, build_space
from conspectus.text.vocabulary import Vocabulary, controlled, survey
from conspectus.text.words import terms_in

if TYPE_CHECKING:
    from conspectus.knowledge.model import SentenceModel

_GENERIC_WEIGHT = 0.3
_NON_NOUN_WEIGHT = 0.2  # in German, whose capitals tell the nouns
_DETAIL_STEP = 1.6
_TINY = 300  # tokens; so few that a label may have to be a phrase that occurs once
_SMALL = 100_000  # tokens; so few that a thesaurus can be asked about phrases that occur once
_FEW = 500  # documents; among so few, a word that only one has says that it stands apart
_MOST_COPIES = 3  # of one document: enough to be a concept, too few to outweigh the others
_EMBEDDED_TOKENS = 88  # of each text; the time grows with them, and the topic is clear by then
_EMBEDDED_LENGTH = 400  # characters, or about as many
_EMBEDDING_BUDGET = 1_400_000  # characters; the other documents' vectors are inferred from terms
_LONG = 80  # tokens


@dataclass(frozen=True)
class Seed:
    """A concept that the user asked for."""

    label: str
    terms: list[str]


@dataclass(frozen=True, eq=False)
class Study:
    """Each part is worked out when it is first needed."""

    documents: Sequence[Document]  # with a few copies of each that recurs
    firsts: Ints  # the sample's distinct documents: a position in `documents`
    copies: Floats  # documents: how many of the input each stands for
    corpus: Corpus
    boilerplate: Ints
    settings: Settings
    own_thesauri: Sequence[Thesaurus]
    model: SentenceModel | None
    least: int  # the fewest documents of the sample that make a concept
    progress: Progress

    def __len__(self) -> int:
        return len(self.corpus)

    @cached_property
    def thesauri(self) -> Sequence[Thesaurus]:
        """In order of rank."""
        return (*self.own_thesauri, wordnet())

    @cached_property
    def vocabulary(self) -> Vocabulary:
        linked = 2 * sum(bool(each.url) for each in self.documents) > len(self)
        snippets = not self.long and bool(self.settings.query or linked)
        return survey(self.corpus, self.settings.query, snippets)

    @property
    def long(self) -> bool:
        """Whether the texts are so long that a title, or a second mention, says much more."""
        return len(self.corpus.tokens) > _LONG * len(self)

    @cached_property
    def lexicon(self) -> Lexicon:
        return consult_lexicon(self.corpus, 1 if self.settings.method == "kmeans" else self._recurs)

    @cached_property
    def phrases(self) -> Phrases:
        return find_phrases(self.corpus, self._recurs)

    @property
    def _recurs(self) -> int:
        """How often a phrase must occur."""
        return 1 if len(self.corpus.tokens) < (_SMALL if self.own_thesauri else _TINY) else 2

    @cached_property
    def topical(self) -> Bools:
        """Terms: a content word that is neither in the query nor generic."""
        vocabulary = self.vocabulary
        return (vocabulary.counts > 0) & ~vocabulary.queried & ~vocabulary.generic

    @cached_property
    def speaking(self) -> Bools:
        """Documents: whether it has a topical term. "Jaguar Home Page" may have none."""
        corpus = self.corpus
        said = self.topical[corpus.token_terms] & (corpus.roles == CONTENT)
        return sizes_of(said.nonzero()[0].searchsorted(corpus.starts)) > 0

    @cached_property
    def senses(self) -> dict[int, tuple[Thesaurus, Sense]]:
        """The phrases that the user's thesauri know."""
        if not self.own_thesauri:
            return {}
        topical = np.flatnonzero(self.topical[self.phrases.terms].any(axis=1))
        return look_up(self.phrases, topical, self.own_thesauri)

    @cached_property
    def embeddings(self) -> Floats | None:
        """The first documents, as many as there is time for, × the model's dimensions."""
        if self.model is None:
            return None
        texts = [prose(each.title, each.text) for each in self.documents]
        costs = np.cumsum([min(len(text), _EMBEDDED_LENGTH) for text in texts])
        return self.model.embed(texts[: np.searchsorted(costs, _EMBEDDING_BUDGET)], self.progress)

    @cached_property
    def seeds(self) -> list[Seed]:
        """Those with one label are one."""
        seeds: dict[str, Seed] = {}
        for text in self.settings.seeds:
            label, _, terms = map(str.strip, text.partition(":"))
            seed = seeds.setdefault(label.casefold(), Seed(label, [label]))
            seed.terms.extend(map(str.strip, terms.split(",")))
        return list(seeds.values())

    @cached_property
    def bans(self) -> Callable[[str], bool]:
        """A test for the labels that the user has banned, in any case or inflection."""
        banned = self.settings.banned_labels
        if callable(banned):
            return banned
        stemmed = partial(terms_in, language=self.corpus.language, stop=True)
        listed = list(map(stemmed, banned))
        return lambda label: bool(listed) and stemmed(label) in listed

    def at_detail(self, count: int) -> int:
        """A number of concepts, made smaller or larger as the user asks."""
        scaled = count * _DETAIL_STEP**self.settings.detail
        return max(min(count, 2), math.ceil(scaled) if scaled > count else math.floor(scaled))

    def feasible(self, count: int) -> int:
        """No more concepts than the documents can fill."""
        return min(count, len(self.firsts), max(len(self) // self.least, 1))

    def weigh(
        self, phrases: Ints | None = None, *, related: bool = True, looked_up: Ints | None = None
    ) -> tuple[Space, Sparse]:
        """The space of the terms and these phrases, and the documents' vectors in it.

        With `related`, and unless the user wants no synonyms, related terms share dimensions: all
        that the user's thesauri relate, and WordNet's synonyms among the `looked_up` terms.
        """
        corpus, vocabulary = self.corpus, self.vocabulary
        terms = np.flatnonzero((vocabulary.counts > 0) & ~vocabulary.queried)
        singles = lone_terms(corpus, terms)
        weights = np.where(vocabulary.generic[terms], _GENERIC_WEIGHT, 1.0)
        if related and self._heeds_wordnet and not self.settings.query:
            weights *= specificities([corpus.terms[term] for term in terms.tolist()])
        if corpus.language == "de":
            weights *= np.maximum(self.lexicon.nouns[corpus.usual_words[terms]], _NON_NOUN_WEIGHT)
        links = [ideograph_links(corpus, terms)] if corpus.language in ("zh", "ja") else []
        if related and self.settings.synonyms and self.senses:
            links.append(thesaurus_links(self.phrases, self.senses))
        if looked_up is not None and self._heeds_wordnet:
            links.append(synonym_links(corpus, self.lexicon, np.intersect1d(looked_up, terms)))
        sequences: list[Ints] = (
            [singles] if phrases is None else [singles, self.phrases.sequences[phrases]]
        )
        if self.seeds:
            seeded = [term for seed in self.seeds for term in seed.terms]
            sequences.append(sequences_of(seeded, corpus.language))
        features = np.concatenate(sequences)
        return build_space(
            corpus,
            features,
            np.append(weights, np.ones(len(features) - len(terms))),
            links,
            weighting=self.settings.weighting,
            title_weight=2 if self.long else 1,
            least=1 if len(corpus) <= _FEW or self.seeds else 2,
            whole=not self.settings.vocabulary,
        )

    def terms_of(self, space: Space) -> Ints:
        """Dimensions: the single term that each is for, or 0."""
        features = locate(self.corpus.codes, space.codes)
        terms = np.zeros(space.mapping.shape[1], np.int64)
        terms[features[features >= 0]] = np.flatnonzero(features >= 0)
        return terms

    def term_vectors(self, space: Space) -> Floats | None:
        """Dimensions × WordNet's dimensions, where WordNet may affect the grouping."""
        if not self._heeds_wordnet:
            return None
        return term_vectors([self.corpus.terms[term] for term in self.terms_of(space).tolist()])

    @property
    def _heeds_wordnet(self) -> bool:
        return self.settings.synonyms and self.corpus.language == "en"


def study_sample(sample: Sample, settings: Settings, progress: Progress) -> Study:
    progress("analysing", 0, 0)
    thesauri, model = open_thesauri(settings.thesauri), _model(settings)
    repeats = np.minimum(sample.copies, _MOST_COPIES)
    firsts = offsets(repeats)[:-1]
    documents = [
        sample.documents[each] for each in np.arange(len(repeats)).repeat(repeats).tolist()
    ]
    corpus = analyse(documents, sample.language(settings.language))
    boilerplate = find_boilerplate(corpus, np.bincount(firsts, minlength=len(documents)) > 0)
    corpus = controlled(without_boilerplate(corpus, boilerplate), settings)
    share = sample.copies.sum() / max(sample.total, 1)
    least = max(min(settings.min_size, 2), round(settings.min_size * share))
    copies = (sample.copies / repeats).repeat(repeats)
    return Study(
        documents, firsts, copies, corpus, boilerplate, settings, thesauri, model, least, progress
    )


def _model(settings: Settings) -> SentenceModel | None:
    if settings.model is None:
        return None
    if settings.method in ("lingo", "stc"):
        warn(f"The method {settings.method} groups by phrases, so the model is not used.")
        return None
    from conspectus.knowledge.model import load_model

    return load_model(settings.model, _EMBEDDED_TOKENS)
