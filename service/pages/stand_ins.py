"""What stands in for an erased name or text, in the reader's language.

They are stored in English, and forms send them back as they are, so only what is shown changes.
"""

import re
from typing import Any

from jinja2 import Template

from events.messages import say
from service.web.language import language, translate

_STAND_IN = re.compile(r"\b(Erased player|Player) (\d+)\b|\[erased\]")
_TAG_OR_TEXT = re.compile(
    r"""<(script|textarea)\b.*?</\1>|<(\w+)[^>]* translate="no".*?</\2>|<[^>]*>|([^<]+)""",
    re.DOTALL,
)
"""What a form sends back stays as it is, and so does what is quoted from a file."""


def in_a_text(text: str) -> str:
    return text if language() == "en" else _STAND_IN.sub(_translated, text)


def in_a_page(html: str) -> str:
    if language() == "en" or not _STAND_IN.search(html):
        return html
    return _TAG_OR_TEXT.sub(lambda part: in_a_text(part[3]) if part[3] else part[0], html)


def _translated(found: re.Match[str]) -> str:
    if found[1] == "Player":
        return translate(say("Player {number}", number=found[2]))
    return translate(
        say("Erased player {number}", number=found[2]) if found[1] else say("[erased]")
    )


class Page(Template):
    def render(self, *args: Any, **kwargs: Any) -> str:
        return in_a_page(super().render(*args, **kwargs))
