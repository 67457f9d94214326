"""English and Korean, for pages and for the messages of the rules."""

import io
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import date, datetime
from functools import cache
from pathlib import Path
from typing import Any

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.support import NullTranslations, Translations
from flask import Flask, g, request
from flask_babel import Babel, Domain, gettext

from events.games import GAMES
from events.messages import Message
from service.web import dates
from service.web.vocabulary import WORDS

LANGUAGES = {"en": "English", "ko": "한국어"}
COOKIE = "language"
CATALOGUES = Path(__file__).parents[1] / "translations"

# The parameters that hold the games' own words. All others hold users' text, which stays as it is.
_WORD_PARAMETERS = {"type", "detail", "role", "needed"}.union(*(g.word_parameters for g in GAMES))


_SPOKEN: ContextVar[str | None] = ContextVar("language", default=None)


@contextmanager
def speaking(code: str) -> Iterator[None]:
    before = _SPOKEN.set(code)
    try:
        yield
    finally:
        _SPOKEN.reset(before)


def language() -> str:
    if (spoken := _SPOKEN.get()) in LANGUAGES:
        return str(spoken)
    # It is worked out once, because a page asks for it with each of its hundreds of phrases.
    if "language" not in g:
        g.language = _asked_for()
    return str(g.language)


def _asked_for() -> str:
    if (chosen := request.cookies.get(COOKIE)) in LANGUAGES:
        return str(chosen)
    return request.accept_languages.best_match(LANGUAGES) or "en"


@cache
def _translations(code: str) -> NullTranslations:
    """Compiles the catalogue, so that there is no build step and no binary file to go stale."""
    if code == "en":
        return NullTranslations()
    compiled = io.BytesIO()
    with (CATALOGUES / f"{code}.po").open("rb") as source:
        write_mo(compiled, read_po(source))
    return Translations(io.BytesIO(compiled.getvalue()))


class _Domain(Domain):  # type: ignore[misc]
    def get_translations(self) -> NullTranslations:
        return _translations(language())


def register(app: Flask) -> None:
    Babel(app, locale_selector=language).domain_instance = _Domain()


def in_language(code: str, message: Message) -> str:
    """Translates a message without parameters, where no request says what the language is."""
    return _translations(code).gettext(message.template)


def word(name: object) -> str:
    """Gives one of the games' own words, as the reader's language has it."""
    return translate(WORDS[name]) if isinstance(name, str) and name in WORDS else str(name)


def is_for_a_program() -> bool:
    """Says whether the answer goes to a program, which keeps ids, field names and ISO dates."""
    return request.path.startswith(("/api/", "/healthz", "/readyz"))


def region() -> str:
    return dates.region(language())


def day(value: date | str | None) -> str:
    """Writes a day for the reader. It also takes one in ISO form, as stored tables have it."""
    value = date.fromisoformat(value[:10]) if isinstance(value, str) and value else value
    return dates.written(value, region()) if value else ""


def day_and_time(value: datetime | str, seconds: bool = False) -> str:
    moment = datetime.fromisoformat(value) if isinstance(value, str) else value
    return dates.written_with_time(moment, region(), seconds)


def translate(message: Message | Mapping[str, Any]) -> str:
    """Takes a Message, or the JSON of one."""
    if not isinstance(message, Message):
        message = Message(message["template"], message["params"])
    worded = message if is_for_a_program() else message.on_a_page or message
    spelt = {name: _spell(v, name in _WORD_PARAMETERS) for name, v in message.params.items()}
    return str(gettext(worded.template)).format_map(spelt)


def _spell(value: object, is_a_word: bool) -> str:
    if isinstance(value, Message | Mapping):
        return translate(value)
    if isinstance(value, list | tuple):
        return ", ".join(_spell(item, is_a_word) for item in value)
    if type(value) is date and not is_for_a_program():
        return day(value)
    return word(value) if is_a_word and language() != "en" else str(value)
