"""Words that belong to a kind of text, not to its topic."""

from functools import cache

from conspectus.text.words import stems

_ANYWHERE = """
    homepage page site website welcome official click faq info wikipedia wiki com www org net edu
    inc ltd llc co corp bn et al rt largest biggest greatest
"""
# These may be the very subject of papers or tickets.
_RESULTS = """
    home web online free link index search find browse view visit contact information resource
    directory list listing guide article encyclopedia html read offer provide feature include latest
    top best great compare buy shop shopping price product review rating download share watch video
    photo picture pic news blog forum post comment tag profile archive description detail amazon
    youtube myspace facebook ebay yahoo related available login summary name friend create january
    february april june july august september october november december
"""
_PAPERS = """
    paper study result method approach propose present show demonstrate introduce novel based
    existing work finding aim objective conclusion significant significantly achieve investigate
    obtain consider recent recently previous various different extensive outperform
"""
_TALK = """
    new use get got go going went make made take took give see say said tell told know think want
    need like try trying help look come came put keep way thing lot good well ok okay thanks thank
    hi hello dear mr mrs ms people time day year today yesterday week month first last next two
    three four five back able possible sure question problem issue write wrote anybody thought taken
    gone seem saw seen happen bunch
"""
_GERMAN = """
    Jahr Monat Woche Tag Zeit Uhr Ende Anfang Teil Mal Fall Frage Beispiel Mensch Leute Prozent
    Million Montag Dienstag Mittwoch Donnerstag Freitag Samstag Sonntag Januar Februar März April
    Mai Juni Juli August September Oktober November Dezember Herr Frau Hallo Dank Grüße
"""


@cache
def generic_terms(language: str, snippets: bool = False) -> frozenset[str]:
    """They count for little in grouping, and make no label by themselves."""
    words = {"en": _ANYWHERE + _PAPERS + _TALK + _RESULTS * snippets, "de": _GERMAN}
    return frozenset(stems(words.get(language, "").split(), language))
