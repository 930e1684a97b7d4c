"""The two hundred or so of WordNet's nouns under which a person would file things.

WordNet's own upper levels are for linguists: a robot is an instrumentality, an album a memory
device, and a model a hypothesis. An entry here is a lemma, with its sense number if not the first.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from conspectus.knowledge.wordnet import NOUN, wordnet

# Nothing above these is shown.
_TOPS = """
    person organization deity imaginary_being
    animal plant:2 fungus microorganism body_part cell:2 gene organic_process
    food food:2 edible_fruit recipe cooking
    drug vaccine chemical chemical_element dye mineral fuel elementary_particle
    vehicle train device equipment tool weapon home_appliance furniture toy
    clothing footwear:2 jewelry fabric building facility housing establishment:4 road
    geographical_area administrative_district geological_formation body_of_water continent island
    celestial_body galaxy:3 natural_phenomenon
    publication print_media literary_composition essay lyric legal_document commercial_document
    broadcasting ad email website electronic_database software computer_code computer_network
    data_structure file natural_language programming_language
    music music_genre show:3 cinema recording:3 album picture map work_of_art dancing festival:2
    sport game game:3 contest championship:2 election war battle crime legal_action calamity
    discipline theory mathematical_statement algorithm mythology religion law education
    illness infection tumor symptom injury disorder medical_care medical_procedure emotion
    industry commerce transaction medium_of_exchange credit_card payment fee tax loan
"""
_KINDS = """
    athlete musician actor writer artist scientist politician head_of_state
    company school university:3 team political_party government_agency military_unit
    military_service financial_institution musical_organization country
    mammal bird fish reptile snake amphibian:3 insect arthropod mollusk big_cat dog primate:2 rodent
    tree flower bacteria virus organ blood_vessel tissue protein nucleic_acid metal
    beverage vegetable meat dish:2 baked_goods dairy_product medicine:2
    motor_vehicle aircraft ship boat spacecraft gun
    computer storage_device musical_instrument electronic_equipment electronic_device engine
    restaurant hotel
    city country:2 american_state river mountain planet star weather
    book magazine newspaper fiction poem operating_system
    musical_composition song movie television_program athletic_game computer_game
    science mathematics
    disease cancer therapy money
"""
# Alone, or as the head of a label, these say nothing about what kind of thing is meant.
_VAGUE = """
    2d 3d account activity analysis application approach area aspect audio basis case category
    center centre change class collection concept condition configuration connection content data
    definition description design development effect element entry episode example experience fact
    factor feature field figure form framework function group home idea info information
    introduction issue item kind level life line link list location matter meaning measure member
    method model name need number object option outcome overview page paper part people performance
    person piece place point problem process product project property quality question report
    research resource result review rule section selection series service set site solution source
    state statement structure study stuff subject summary support system technique term thing time
    title tool topic type unit use user value version view way word work world
"""


class Categories(NamedTuple):
    places: dict[int, int]  # for each category's synset, which of its lemmas names it
    tops: frozenset[int]
    vague: frozenset[str]  # singular and plural

    def parents(self, synset: int) -> list[int]:
        """Its hypernyms, unless it is a top."""
        return [] if synset in self.tops else wordnet().hypernyms(synset)

    def covers(self, synset: int) -> bool:
        """Whether it is a category, or lies below one."""
        return synset in self.places or any(map(self.covers, wordnet().hypernyms(synset)))


@cache
def categories() -> Categories:
    net, tops = wordnet(), _TOPS.split()
    entries = [entry.replace("_", " ").partition(":") for entry in tops + _KINDS.split()]
    found = net.meanings(net.find([lemma for lemma, _, _ in entries]), NOUN)
    chosen = found.starts[:-1] + np.array([int(number or 1) - 1 for _, _, number in entries])
    synsets = found.synsets[chosen].tolist()
    return Categories(
        dict(zip(synsets, found.places[chosen].tolist(), strict=True)),
        frozenset(synsets[: len(tops)]),
        frozenset(form for word in _VAGUE.split() for form in (word, _plural(word))),
    )


def _plural(noun: str) -> str:
    if noun.endswith("is"):
        return noun[:-2] + "es"
    if noun.endswith("y") and noun[-2] not in "aeiou":
        return noun[:-1] + "ies"
    return noun + ("es" if noun.endswith(("s", "ch")) else "s")
