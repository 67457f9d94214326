"""Our own figures for the cards. Each has its name beside it, so colour is never alone."""

import re
from typing import Any

from events.games.jungle_speed.cards import SPECIALS, Card
from events.games.jungle_speed.simulator import SHAPES
from events.messages import say
from service.pages.games.jungle_speed.figures import FIGURES
from service.web.language import language, translate, word

# Paths in a square of 24.
GLYPHS = {
    "cross": "M12 3v18M3 12h18",
    "ring": "M12 4a8 8 0 1 0 .01 0z",
    "star": "M12 3l2.7 6.2 6.6.6-5 4.4 1.5 6.6L12 17.3l-5.8 3.5 1.5-6.6-5-4.4 6.6-.6z",
    "square": "M5 5h14v14H5z",
    "wave": "M2 12q5-12 10 0t10 0",
    "knot": "M4 5l16 14V5L4 19z",
    "triangle": "M12 4l9 16H3z",
    "diamond": "M12 3l8 9-8 9-8-9z",
    "heart": "M12 20C1 12 5 2 12 8c7-6 11 4 0 12z",
    "moon": "M15 4a8.2 8.2 0 1 0 5 12A8 8 0 0 1 15 4z",
    "spiral": "M12 12a1.5 1.5 0 0 1 3 0 4 4 0 0 1-8 0 6.5 6.5 0 0 1 13 0 8 8 0 0 1-8 8",
    "x": "M5 5l14 14M19 5L5 19",
    "inward": "M3 3l6 6m0-4v4H5M21 3l-6 6m0-4v4h4M3 21l6-6m0 4v-4H5M21 21l-6-6m0 4v-4h4",
    "outward": "M10 10L3 3m0 4V3h4M14 10l7-7m0 4V3h-4M10 14l-7 7m0-4v4h4M14 14l7 7m0-4v4h-4",
    "colour": "M12 3a4 4 0 1 0 .01 0zM7 12a4 4 0 1 0 .01 0zM17 12a4 4 0 1 0 .01 0z",
    "?": "M8 9a4 4 0 1 1 6 3.5q-2 1-2 3M12 20v.1",
}
_CALLED = {
    "cross": "cross plus 십자 십자가 더하기",
    "ring": "ring circle 고리 원 원형 동그라미",
    "star": "star 별",
    "square": "square box 네모 사각 사각형 정사각형",
    "wave": "wave 물결 파도",
    "knot": "knot bowtie 매듭 리본 나비넥타이",
    "triangle": "triangle 세모 삼각 삼각형",
    "diamond": "diamond 마름모 다이아몬드",
    "heart": "heart 하트",
    "moon": "moon crescent 달 초승달",
    "spiral": "spiral 나선 소용돌이 회오리",
    "x": "엑스 가위표",
}
_FIGURES = {name: figure for figure, names in _CALLED.items() for name in names.split()}
_THIN, _DOUBLE = {"thin", "가는", "얇은"}, {"double", "이중", "겹", "쌍"}
STROKES = _THIN | _DOUBLE
# Korean often joins these words to the figure's.
_WORDS = re.compile(
    rf"{'|'.join(filter(lambda one: not one.isascii(), sorted(STROKES)))}|[^\W\d_]+"
)

INKS = {
    "green": ("green", "초록", "녹색"),
    "orange": ("orange", "주황"),
    "purple": ("purple", "보라", "violet"),
    "yellow": ("yellow", "노랑", "노란"),
    "red": ("red", "빨강", "빨간"),
    "blue": ("blue", "파랑", "파란"),
    "pink": ("pink", "분홍"),
    "black": ("black", "검정", "검은"),
}
_DEALT_INKS = ("blue", "orange", "pink", "black")
_FAMILIES = {
    "orbit": say("Orbit"),
    "compass": say("Compass"),
    "whirl": say("Whirl"),
    "burst": say("Burst"),
    "bubbles": say("Bubbles"),
    "frame": say("Frame"),
}
_IN_KOREAN = {
    "thin": "가는",
    "double": "이중",
    "cross": "십자",
    "ring": "고리",
    "star": "별",
    "square": "네모",
    "wave": "물결",
    "knot": "매듭",
}
"""The words of the simulator's shapes. A Korean scorer could type them so, too."""


def figure_of(word: str) -> str | None:
    return _FIGURES.get(word)


def ink_of(colour: str) -> str | None:
    return next(
        (
            ink
            for ink, names in INKS.items()
            if colour.removesuffix("색") in names or colour in names
        ),
        None,
    )


def card_look(card: Card) -> dict[str, Any]:
    if not card.shape:
        return {"path": GLYPHS[card], "ink": "plain", "twice": False}
    look = shape_look(card.shape)
    return look | {"ink": f"{ink_of(card.colour) or 'plain'} {look['ink']}".strip()}


def shape_look(shape: str) -> dict[str, Any]:
    # A name that says no one figure is drawn as its initials, which cannot contradict it.
    if shape in FIGURES:
        return {"path": FIGURES[shape], "ink": "thin", "twice": False}
    words = _WORDS.findall(shape)
    figures = set(filter(None, map(figure_of, words)))
    if len(figures) != 1 or len(words) > 1 + len(STROKES.intersection(words)):
        return {"path": "", "initials": _initials(shape), "ink": "", "twice": False}
    twice = not _DOUBLE.isdisjoint(words)
    thin = twice or not _THIN.isdisjoint(words)
    [figure] = figures
    # A second line of an open figure goes beside the first, because it has no inside.
    is_open = figure in ("cross", "wave", "x")
    return {"path": GLYPHS[figure], "ink": "thin" * thin, "twice": twice, "open": is_open}


def _initials(shape: str) -> str:
    if number := re.search(r"\d{1,3}", shape):
        return number[0]
    parts = re.findall(r"\w+", shape)
    return ("".join(part[0] for part in parts) if len(parts) > 1 else shape)[:2].upper()


def shape_name(shape: str) -> str:
    """Names the dealer's own shapes in the reader's language. A club's keep the names it typed."""
    family, _, number = shape.partition("-")
    if shape in FIGURES:
        return f"{translate(_FAMILIES[family])} {number}"
    return " ".join(map(_in_words, shape.split("-"))) if shape in SHAPES else shape


def _in_words(part: str) -> str:
    return _IN_KOREAN[part] if language() == "ko" else part


def colour_name(colour: str) -> str:
    return INKS[colour][language() == "ko"] if colour in INKS else colour


def card_name(name: str) -> str:
    card = Card(name)
    if card.colour in INKS and (card.shape in FIGURES or card.shape in SHAPES):
        return f"{colour_name(card.colour)} {shape_name(card.shape)}"
    return word(card) if card in SPECIALS else str(card)


def dealt_card_names() -> dict[str, str]:
    cards = (f"{shape}-{colour}" for shape in FIGURES for colour in _DEALT_INKS)
    return {card: card_name(card) for card in (*cards, *SPECIALS)}
