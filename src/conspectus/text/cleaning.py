"""Plain text from the markup that snippets and exports hold."""

import html
import re
import unicodedata

from conspectus.text.notices import without_mail, without_notices

# Only real tag names, so that "a < b > c" and "List<String>" survive.
_INLINE = "a|abbr|b|code|em|font|i|inf|italic|bold|mark|s|sc|small|span|strong|sub|sup|tt|u|wbr"
_BLOCK = (
    "article|blockquote|body|br|center|dd|div|dl|dt|figure|footer|h[1-6]|head|header|hr|html|img|"
    "li|link|meta|nav|ol|p|pre|script|section|style|table|tbody|td|th|thead|title|tr|ul"
)
_REST_OF_TAG = r"(?:\s[^<>=]{0,40}=[^<>]{0,2000}|\s*/?)>"
_INLINE_TAG = re.compile(rf"</?(?:{_INLINE}|mml:\w+){_REST_OF_TAG}", re.IGNORECASE)
_BLOCK_TAG = re.compile(rf"</?(?:{_BLOCK}|(?:jats|o):[\w-]+){_REST_OF_TAG}", re.IGNORECASE)
_HIDDEN = re.compile(r"<(script|style)\b[^<>]*>[^<]*</\1>|<!--[^<>]*-->", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w{1,32};")
_COMMON_ENTITIES = {each: html.unescape(each) for each in ("&amp;", "&lt;", "&gt;", "&quot;")}
_MOST_ESCAPES = 3
_TEX_MARKS = dict(zip("`'^~\"cv", "\u0300\u0301\u0302\u0303\u0308\u0327\u030c", strict=True))
# Only inside a word, where the backslash escapes no quotation mark: Schr\"odinger, Amp{\`e}re.
_TEX_ACCENT = re.compile(
    r"""\\(?<=[a-zA-Z]\\)([`'^~"]|[cv](?=\{))(\{)?([aeiouncyz]|(?<=\{)[a-z])(?(2)\})"""
)
_TEX_GROUP = re.compile(r"""\{(\\[`'^~"][a-z])\}""")


def plain(text: str) -> str:
    """The text without HTML tags, entities (even those escaped twice) and TeX accents."""
    for _ in range(_MOST_ESCAPES):
        if "&" not in text:
            break
        text, found = _ENTITY.subn(_unescaped, text)
        if not found:
            break
    if "\r" in text:
        text = text.replace("\r\n", "\n")
    if "\\" in text:
        text = _TEX_ACCENT.sub(_accented, _TEX_GROUP.sub(r"\1", text))
    if "<" in text:
        text = _BLOCK_TAG.sub("\n\n", _INLINE_TAG.sub("", _HIDDEN.sub(" ", text)))
    return text


def _unescaped(entity: re.Match[str]) -> str:
    return _COMMON_ENTITIES.get(entity[0]) or html.unescape(entity[0])


def _accented(command: re.Match[str]) -> str:
    return unicodedata.normalize("NFC", command[3] + _TEX_MARKS[command[1]])


LONGEST_TEXT = 20_000  # characters that stand for a text in clustering
_WINDOWS = 10


def excerpt(text: str) -> str:
    """The text or, if it is very long, its start and even samples of the rest."""
    if len(text) <= LONGEST_TEXT:
        return text
    head = LONGEST_TEXT // 2
    starts = range(head, len(text), (len(text) - head) // _WINDOWS)
    return " . ".join([text[:head], *(text[at : at + head // _WINDOWS] for at in starts)])


def prose(title: str, text: str) -> str:
    """A document as one clean text, for a sentence model."""
    parts = plain(title[:LONGEST_TEXT]), without_notices(without_mail(plain(text[:LONGEST_TEXT])))
    return ". ".join(filter(None, parts))
