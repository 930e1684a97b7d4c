"""English words that belong to a kind of text, not to its topic."""

from functools import cache

from conspectus.text.words import stems

_WEB = """
    home homepage page site website web welcome official online free click link index search find
    browse view visit contact faq info information resource directory list listing guide article
    wikipedia wiki encyclopedia com www org net html edu read offer provide feature include latest
    top best great compare buy shop shopping price product review rating download share watch video
    photo picture pic news blog forum post comment tag profile archive description detail amazon
    youtube myspace facebook ebay yahoo related available
"""
_PAPERS = """
    paper study result method approach propose present show demonstrate introduce novel based
    existing work finding aim objective conclusion significant significantly achieve investigate
    obtain consider recent recently previous various different
"""
_TALK = """
    new use get got go going went make made take took give see say said tell told know think want
    need like try trying help look come came put keep way thing lot good well ok okay thanks thank
    hi hello dear mr mrs ms people time day year today yesterday week month first last next two
    three four five back able possible sure question problem issue write wrote anybody
"""


@cache
def generic_terms(language: str) -> frozenset[str]:
    """They count for little in grouping, and make no label by themselves."""
    return frozenset(stems((_WEB + _PAPERS + _TALK).split())) if language == "en" else frozenset()
