"""Markup, boilerplate, spellings and languages, as clustering sees them."""

import pytest
import Stemmer
from pipeline.corpora import TOPICS, about, groups, labels, texts

import conspectus
from conspectus.text.languages import LANGUAGES


def shown(overview):
    return " ".join(f"{one.label} {' '.join(one.terms)}" for one in overview.concepts).lower()


DRESSINGS = {
    "tags": '<p class="lead">{}</p><br/>',
    "escaped twice": "&amp;lt;b&amp;gt;{}&amp;lt;/b&amp;gt;&amp;nbsp;",
    "copyright": "{} © 2021 Examplehouse Ltd. All rights reserved.",
    "headings": "BACKGROUND: {} METHODS: RESULTS:",
    "signature": "{}\n\nBest regards,\nHelpdesk Northwing",
    "disclaimer": "{} This message is confidential, meant solely for its addressee, and must be "
    "deleted at once by anyone else.",
    "holder without a stop": "© 2020 Examplehouse Ltd {}",
    "long headings": "Materials and methods: {} Practical implications: ",
    "flattened signature": "{} Kind regards, Helpdesk Northwing Tel: 0113 496 0000",
    "signature alone": "{}\r\n\r\nHelpdesk Northwing\r\nMillbrook Road\r\nTel: 0113 496 0000",
    "reply": "{}\n\nOn Monday, Helpdesk Northwing wrote:\n> Kindly supply further particulars.",
    "early thanks": "Hi,\nThanks\n{}",
    "address": "{} https://tracker.example/campaign/spring",
}


@pytest.mark.parametrize("name", DRESSINGS)
def test_what_is_no_content_shapes_neither_groups_nor_labels(name):
    clean = texts()
    dressed = [DRESSINGS[name].format(text) if at % 2 else text for at, text in enumerate(clean)]
    overview = conspectus.cluster(dressed)
    assert groups(overview) == [list(range(at, at + 10)) for at in range(0, 40, 10)]
    content = {word for topic in TOPICS.items() for word in " ".join(topic).split()}
    assert set(shown(overview).split()) <= content | {"and"}


def test_a_repeated_sentence_that_is_most_of_its_document_is_its_subject():
    errors = [
        "The server could not complete the payment, because the card issuer declined it just now.",
        "The printer on this floor reports a paper jam in tray two, and has stopped all jobs.",
        "The mailbox has exceeded its storage quota, and so it cannot receive any more mail.",
    ]
    desks = [f"{wing} wing, {floor} desk" for wing in "ABCDE" for floor in ("upper", "lower")]
    documents = [f"Caller at {desk}. {error}" for error in errors for desk in desks]
    assert groups(conspectus.cluster(documents, count=3)) == [
        list(range(at, at + 10)) for at in (0, 10, 20)
    ]


@pytest.mark.parametrize(
    "sentence",
    ["Novels published by lighthouse keepers", "Choose (b) one or (c) 2000 lighthouse keepers"],
)
def test_prose_is_not_taken_for_a_notice(sentence):
    overview = conspectus.cluster([f"{sentence}. Copyright is old.", "A lighthouse", *texts(2)])
    assert "lighthouse" in overview.summary("0")


@pytest.mark.parametrize("field", ["title", "text"])
@pytest.mark.parametrize("subject", ["Protein synthesis", "Drug design", "Payment method"])
def test_a_subject_before_a_colon_is_no_heading(subject, field):
    overview = conspectus.cluster([{field: f"{subject}: a primer"}, *texts(2)])
    assert set(subject.split()) <= set(overview.summary("0"))


def test_a_short_request_with_a_legal_word_is_no_disclaimer():
    desks = [f"{wing} wing, {floor} desk" for wing in "ABCDE" for floor in ("upper", "lower")]
    documents = [f"Please unsubscribe me. Caller at {desk}." for desk in desks]
    assert "unsubscribe" in conspectus.cluster(documents + texts()).summary("0")


@pytest.mark.parametrize(
    ("written", "label"),
    [
        ('Schr\\"odinger equation', "Schrödinger equation"),
        ('Schr\\"{o}dinger equation', "Schrödinger equation"),
        ("Monge-Amp{\\`e}re equation", "Monge-Ampère equation"),
        ("iPhone case", "iPhone case"),
        ("ASP.NET server", "ASP.NET server"),
        ("C++ compiler", "C++ compiler"),
        ("automatic top-up", "Automatic top-up"),
        ("CARDBOARD BOXES", "Cardboard boxes"),
        ("cafe\u0301 menu", "Cafe\u0301 menu"),
    ],
)
def test_a_label_is_spelt_as_a_person_would(written, label):
    documents = about(written, "aspen birch cedar elm fir hazel larch maple", 8) + texts(8)
    assert label in labels(conspectus.cluster(documents))


SENTENCES = {
    "de": ["Der {} ist nicht in der Stadt", "Wir haben den {} und die anderen", "Das ist ein {}"],
    "fr": ["Le {} est dans la ville", "Nous avons un {} et les autres", "C'est pour le {}"],
    "es": ["El {} está en la ciudad", "Tenemos un {} y los otros", "Es para el {} que"],
    "ru": ["Это {} и он не здесь", "У нас был {} для всех", "Как только {} уже там"],
    "uk": ["Це {} і він не тут", "У нас є {} для всіх", "Як тільки {} вже там"],
    "zh": ["这是我们的{}", "他们也有{}了", "那个{}在这里"],
    "ja": ["これは{}です", "その{}があります", "あの{}をください"],
}
NOUNS = {
    "de": ["Hund", "Bahnhof"],
    "fr": ["Chien", "Fromage"],
    "es": ["Trabajo", "País"],
    "ru": ["Война", "Город"],
    "uk": ["Потяг", "Футбол"],
    "zh": ["足球", "股票"],
    "ja": ["サッカー", "電車"],
}


@pytest.mark.parametrize("language", SENTENCES)
def test_a_language_is_detected_and_its_stop_words_are_no_labels(language):
    nouns = NOUNS[language]
    documents = [sentence.format(noun) for noun in nouns for sentence in SENTENCES[language]]
    overview = conspectus.cluster(documents)
    assert (overview.language, labels(overview)) == (language, sorted(nouns))
    assert overview.ontology == []


def test_a_minority_languages_stop_words_are_no_labels():
    german = [sentence.format("Bahnhof") for sentence in SENTENCES["de"]] * 2
    overview = conspectus.cluster(texts() + german)
    assert overview.language == "en"
    assert "Bahnhof" in labels(overview)
    assert not {"der", "die", "das", "ist", "und"} & set(shown(overview).split())


def test_inflections_are_one_term_in_other_languages():
    overview = conspectus.cluster(
        ["Häuser", "Haus", "Hauses", "Katzen", "Katze"], language="German"
    )
    assert groups(overview) == [[0, 1, 2], [3, 4]]


def test_every_snowball_language_can_be_named():
    codes = {name: code for code, name in LANGUAGES.items()}
    for name in Stemmer.algorithms():
        if "porter" not in name and name != "earlymodernenglish":
            assert conspectus.cluster(texts(2), language=name).language == codes[name]
