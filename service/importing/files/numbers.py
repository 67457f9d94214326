"""Scores, places and marks, as people type them."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache

from events.messages import Message, say
from events.refusals import Malformed

_BOTH = re.compile(r"(\d{0,4}[.,]5|1/2|\d{1,4}) ?[-:\u2013\u2014대] ?(\d{0,4}[.,]5|1/2|\d{1,4})")
_SETS = re.compile(r"(\d\d?[-:\u2013]\d\d?[,;]? +){1,8}\d\d?[-:\u2013]\d\d?")
_PLACE = re.compile(
    r"(?:t-?|=|#|공동)? ?(\d{1,4})(?:[.,]([05])0*)? ?(?:st|nd|rd|th|위|등|\.)? ?(?:place|=|t)?"
)
_UNIT = re.compile(r" ?(?:점|장|원|pts?\.?|points?|vp)$| ?[$€£₩¥] ?")
_EXPONENT = re.compile(r"-?\d(?:[.,]\d{1,20})?e[+-]?\d\d?", re.ASCII)
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
_NUMBER = {
    ".": re.compile(r"(?:\d+|[1-9]\d{0,2}(?:[, ']\d{3})+)(?:\.\d*)?|\.\d+", re.ASCII),
    ",": re.compile(r"(?:\d+|[1-9]\d{0,2}(?:[. ']\d{3})+)(?:,\d*)?|,\d+", re.ASCII),
}
_LARGEST = 10**12


class Ambiguous(Malformed):
    def __init__(self, cause: Message, option: str | None) -> None:
        super().__init__(cause)
        self.option = option


@lru_cache(maxsize=8192)
def plain(text: str) -> str:
    """Gives lower case, with ordinary digits, spaces and minus signs."""
    text = unicodedata.normalize("NFKC", text.replace("½", ".5"))
    text = re.sub(r"\u2212|^\u2013(?=.)", "-", text).replace("\u2019", "'")
    return " ".join(text.lower().split()).removeprefix("'")


def _is_one_of(words: str) -> Callable[[str], bool]:
    return lru_cache(maxsize=8192)(lambda text: bool(re.fullmatch(words, plain(text))))


_ABSENT = "absent|dnp|did not play|불참|결석|결장|미참[석가]?"
_YES = r"1([.,]0)?|y(es)?|t(rue)?|w(in|on|inner)?|victory|[xov*✓✔○예네]|승리?|우승"
_LOSS = "l(oss|ose|ost|oser)?|defeat|패배?"
is_absent, is_a_loss, _is_a_yes = map(_is_one_of, (f"{_ABSENT}|abs|불|결", _LOSS, _YES))
_is_a_no = _is_one_of(rf"0([.,]0)?|no?|f(alse)?|아니[오요]|{_LOSS}")
is_blank = _is_one_of(f"-*|[\u2013\u2014]|#?n/a|na|null|none|nan|없음|{_ABSENT}")
is_a_draw = _is_one_of(r"d(rawn?|rew)?|tied?|=|0?[.,]5|1/2|무(승부)?|동점|비김")
did_not_finish = _is_one_of("dnf|dq|dsq|dns|dnq|ret|nc|wd|기권|실격|중도포기")


def is_a_mark(text: str) -> bool:
    return read_mark(text) is not None or is_a_draw(text)


def both_scores(text: str) -> list[Decimal]:
    """Reads `11-7`, `1:0` or `½-½`. Of several sets, it gives how many each side won."""
    if _SETS.fullmatch(text):
        leads = [int(own) - int(other) for own, other in re.findall(r"(\d+)\D(\d+)", text)]
        return [Decimal(sum(sign * lead > 0 for lead in leads)) for sign in (1, -1)]
    parts = found.groups() if (found := _BOTH.fullmatch(plain(text))) else ()
    return [Decimal(part.replace("1/2", ".5").replace(",", ".")) for part in parts]


@lru_cache(maxsize=1024)
def id_in(text: str) -> str:
    # `1.0` is how a spreadsheet can save the id 1.
    return re.sub(r"^(\d+)[.,]0+$", r"\1", plain(text))


@lru_cache(maxsize=1024)
def read_place(text: str) -> Decimal | None:
    if is_blank(text) or did_not_finish(text):
        return None
    if not (found := _PLACE.fullmatch(plain(text))):
        raise Malformed("{value} is not a place. Write 1, 2nd, T2, DNF or nothing.", value=text)
    return Decimal(f"{found[1]}.{found[2] or 0}")


def read_mark(text: str) -> bool | None:
    """Reads a yes or a no, and gives None for anything else."""
    return False if _is_a_no(text) or is_blank(text) else _is_a_yes(text) or None


class Scores:
    """Reads one file's scores. Whether `1,234` has a decimal comma is decided by the others."""

    def __init__(self, texts: Iterable[str], mark: str | None, usual: str | None) -> None:
        # `usual` is the mark to assume where nothing in the file decides.
        if not mark:
            terms = {term.strip("- ") for text in set(texts) for term in _bare(text).split("+")}
            marks = {fits[0] for term in terms if len(fits := _marks_that_fit(term)) == 1}
            mark = marks.pop() if len(marks) == 1 else None if marks else usual
        self._mark = mark
        self.read = lru_cache(maxsize=None)(self.read_once)

    def read_once(self, text: str) -> Decimal | None:
        """Reads a number, or a sum such as `10+5+`. It is never evaluated as code."""
        if is_blank(text) or did_not_finish(text):
            return None
        terms = [self._term(term.strip(), text) for term in _bare(text).split("+") if term.strip()]
        if not terms or abs(total := sum(terms, Decimal(0))) >= _LARGEST:
            raise _not_a_score(text)
        return round(total, 3) if total != int(total) else Decimal(int(total))

    def _term(self, term: str, whole: str) -> Decimal:
        digits = term.removeprefix("-").strip()
        fits = _marks_that_fit(digits)
        if not fits or len(digits) > 40:
            raise _not_a_score(whole)
        if _GROUPED.fullmatch(digits) and not self._mark:
            cause = say("{value} may have a decimal mark or a thousands mark.", value=whole)
            raise Ambiguous(cause, "decimal")
        mark = self._mark if self._mark in fits else fits[0]
        value = Decimal(re.sub(rf"[^\d{mark}]", "", digits).replace(",", "."))
        return -value if term.startswith("-") else value


@lru_cache(maxsize=8192)
def number_in(text: str) -> Decimal | None:
    """Reads a number that is only compared with others, and gives None for anything else."""
    with suppress(Malformed):
        return Scores((), ".", None).read_once(text)
    return None


def looks_like_a_score(text: str) -> bool:
    terms = [term.strip("- ") for term in _bare(text).split("+") if term.strip()]
    return did_not_finish(text) or (bool(terms) and all(map(_marks_that_fit, terms)))


def looks_like_a_result(text: str) -> bool:
    return looks_like_a_score(text) or bool(_PLACE.fullmatch(plain(text)))


def _bare(text: str) -> str:
    text = _UNIT.sub("", plain(text))
    if _EXPONENT.fullmatch(text):
        return f"{Decimal(text.replace(',', '.')):.4f}".removesuffix(".0000")
    return f"-{text[1:-1]}" if text[:1] + text[-1:] == "()" else text


def _marks_that_fit(digits: str) -> list[str]:
    return [mark for mark, number in _NUMBER.items() if number.fullmatch(digits)]


def _not_a_score(text: str) -> Malformed:
    if text.startswith("="):
        return Malformed("{value} is not calculated yet. Open the file, and save it.", value=text)
    return Malformed("{value} is not a score. Write a number, or leave it blank.", value=text)
