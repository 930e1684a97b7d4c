"""Plain text from the markup that snippets and exports hold."""

import html
import re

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
_MOST_ESCAPES = 3


def plain(text: str) -> str:
    """The text without HTML tags and entities, even where they were escaped twice."""
    for _ in range(_MOST_ESCAPES):
        if "&" not in text:
            break
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    if "<" in text:
        text = _BLOCK_TAG.sub("\n\n", _INLINE_TAG.sub("", _HIDDEN.sub(" ", text)))
    return text
