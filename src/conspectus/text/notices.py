"""What surrounds a text without being its subject: notices, headings, signatures and quotes."""

import re

from conspectus.text.words import HEADINGS

# A name runs through capitalised words and the little words between them, or to its "Ltd".
_HOLDER = (
    r"(?:[ ,]*+(?!(?:Ltd|Inc|GmbH|LLC|IEEE|B\.V)\b)(?:[A-Z\d(][\w.()&'’–-]*+|&|"
    r"(?:the|of|by|and|for|on|behalf|under|exclusive|licen[cs]ee?|to|authors?|et al)\b\.?)){0,24}+"
    r"(?:[ ,]*+(?:Ltd|Inc|GmbH|LLC|IEEE|B\.V)\b\.?)?"
)
_NOTICE = re.compile(
    rf"""(?: (?i:(?:crown[ ])?copyright) \W{{0,5}} (?:[cC]\W{{1,2}})? (?=\d{{4}})
           | (?i:copyright\s*)? ©
           | \([cC]\) \s* (?=\d{{4}}[ ,.–-]+(?:[A-Z\d]|by\b|the[ ][Aa]uthor))
           | Published[ ]by\b
         ) (?-x:{_HOLDER})
       | (?i: all[ ]rights[ ]reserved
           | this[ ](?:article[ ])?is[ ]an[ ]open[ -]access[ ]article [^\n]*
           | this[ ]article[ ]is[ ]protected[ ]by[ ]copyright
           | \(?psycinfo[ ]database[ ]record [^\n]*
         )""",
    re.VERBOSE,
)
_NOTICE_SIGNS = ("©", "yright", "YRIGHT", "s reserved", "Reserved", "(c) ", "(C) ")
_MODIFIERS = """
    & and of clinical data key main materials originality patients practical primary recent research
    secondary social study trial
"""
_IN_HEADINGS = HEADINGS.union(_MODIFIERS.split())
_LONGEST_HEADING = 40  # characters

_REPLY = re.compile(
    r"\bOn\b(?:(?!\n\n|\bOn\b).){5,200}?\bwrote:[ \t]*(?:\n|>|$)|-{2,40} ?Original Message ?--",
    re.DOTALL,
)
_QUOTED_LINE = re.compile(r"\n>[^\n]*")
_NAME_NEXT = r"(?=[ \t]*[A-Z][\w.'-]*(?:\s*$|[ \t]*[\n,|]|[ ][A-Z]))"
_SIGN_OFF_LINE = re.compile(
    rf"""\n(?: --[ \t]*\n
      | [ \t]*(?i:(?:many[ ])?thanks|thank[ ]you|regards|cheers|best)[,!.]?[ \t]*\n+{_NAME_NEXT}
      | \n(?:[^\n]{{1,60}}+\n){{1,5}}(?i:tel|phone|mobile|t|m)?[.: ]*\+?[\d() .-]{{9,20}}(?:\n|$)
    )""",
    re.VERBOSE,
)
_SIGN_OFF = re.compile(  # where lines may have been run together
    rf"""\b(?:(?:Best|Kind|Warm|With[ ]\w+)[ ][Rr]egards|Best[ ]wishes|(?:Yours[ ]s|S)incerely)\b
      | \b[Ss]ent[ ]from[ ]my\b
      | (?<=[.!?][ ])(?:Thanks|Thank[ ]you|Regards|Cheers),[ ]{_NAME_NEXT}""",
    re.VERBOSE,
)
_SIGN_OFF_SIGNS = ("egards", "incerely", "Best wishes", "Thank", "Cheers", "ent from my")
_LONGEST_SIGNATURE = 1500  # characters, with a disclaimer
_LONGEST_ON_A_LINE = 500
_OWN_WORDS = 4  # more than a greeting has


def without_notices(text: str) -> str:
    """The text without copyright notices, or headings such as "Materials and methods:"."""
    for sign in _NOTICE_SIGNS:
        if sign[0] in text and sign in text:  # one character is found far sooner
            text = _NOTICE.sub(" . ", text)
            break
    if ":" not in text:
        return text
    *parts, last = text.split(": ")
    return ": ".join([*map(_without_heading, parts), last])


def _without_heading(text: str) -> str:
    """The text came before a colon. "Study design" is a heading, and "Drug design" is not."""
    start = max(text.rfind(".") + 1, text.rfind("\n"), 0)
    if len(text) - start > _LONGEST_HEADING:
        return text
    words = text[start:].lower().replace("/", " ").split()
    heading = words and words[-1] in HEADINGS and _IN_HEADINGS.issuperset(words)
    return text[:start] if heading else text


def without_mail(text: str) -> str:
    """What the writer of a message has to say, without a signature or what it answers."""
    replies = (":" in text and "wrote:" in text) or ("M" in text and "l Message" in text)
    if replies and (reply := _REPLY.search(text)):
        text = _own(text[: reply.start()]) or text
    if ">" in text:
        text = _own(_QUOTED_LINE.sub("", text)) or text
    tail = text[-(_LONGEST_SIGNATURE if "\n" in text else _LONGEST_ON_A_LINE) :]
    for sign in _SIGN_OFF_SIGNS:
        if sign in tail:
            text = _before(_SIGN_OFF, text)
            break
    return _before(_SIGN_OFF_LINE, text) if "\n" in text else text


def _before(sign_off: re.Pattern[str], text: str) -> str:
    found = sign_off.finditer(text, max(0, len(text) - _LONGEST_SIGNATURE))
    return next(filter(None, (_own(text[: each.start()]) for each in found)), text)


def _own(text: str) -> str:
    return text if len(text.split(maxsplit=_OWN_WORDS)) >= _OWN_WORDS else ""
