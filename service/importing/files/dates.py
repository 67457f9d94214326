"""Dates, as people and spreadsheets write them."""

import re
from calendar import isleap
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from functools import cached_property, lru_cache

from events.match.values import Played
from events.messages import say
from events.refusals import Malformed
from service.importing.files.numbers import Ambiguous, is_blank, looks_like_a_score, plain

ORDERS = ("dmy", "mdy", "ymd")

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_TIME = re.compile(r"(오전|오후)? ?(\d{1,2}):(\d\d)(?::(\d\d)(?:\.\d+)?)? ?([ap]m)?")
_NOISE = re.compile(
    r"\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|\([월화수목금토일]\)|[월화수목금토일]요일"
    r"|(?<=\d)(?:st|nd|rd|th)\b|\bof\b|[년월일]"
)
_SERIAL = re.compile(r"[1-7]\d{4}(?:[.,]\d+)?", re.ASCII)
_STAMP = re.compile(
    r"(\d{4})[-_.]?(\d\d)[-_.]?(\d\d)[_ t-]+(\d\d)[-_.h]?(\d\d)(?:[-_.m]?(\d\d)s?)?"
)
_ZONE = re.compile(r"(?<=[\dm]) ?(?:gmt|utc|[a-z]{1,3}[sde]t)(?: ?[+-]\d{1,2}(?::?\d\d)?)?$")
_A_LEAP_YEAR, _MONTHS_APART, _DAYS_TO_1904 = 2000, 6, 1462
_EXCEL_EPOCH = datetime.combine(date(1899, 12, 30), time())


class Dates:
    """Reads one file's dates. Whether `03/04/2026` is in March is decided by the others."""

    def __init__(
        self, texts: Iterable[str], order: str | None, year: int | None = None, mac: bool = False
    ) -> None:
        self._year, self._from_1904 = year, mac
        self._texts = list(dict.fromkeys(texts))
        self._orders = {order} if order else set(ORDERS)
        if not order:
            for readings in filter(None, map(self._readings, self._texts)):
                self._orders &= readings.keys()
        self.read = lru_cache(maxsize=None)(self._read)

    def _readings(self, text: str) -> dict[str, str]:
        # Which year a day is in shows only later, and 29 February must last until then.
        return _readings(text, self._from_1904) or _in_the_year(text, self._year and _A_LEAP_YEAR)

    def _read(self, text: str) -> str | None:
        if is_blank(text) or is_not_known(text):
            return None
        if self._year is None and not _readings(text) and _in_the_year(text, _A_LEAP_YEAR):
            raise Ambiguous(say("{value} has no year.", value=text), "year")
        day = self._only_reading(text)
        if not self._year or _readings(text, self._from_1904):
            return day
        year = self._year + self._years_on.get(text, 0)
        if day[5:10] == "02-29" and not isleap(year):
            raise Ambiguous(
                say("{value} would be in {year}, which has no such day.", value=text, year=year),
                "year",
            )
        return f"{year:04}{day[4:]}"

    @cached_property
    def _years_on(self) -> dict[str, int]:
        # Among dates with no year, a new one begins where January follows December.
        found, years = {}, 0
        month: int | None = None
        for text in self._texts if self._year else ():
            with suppress(Malformed):
                if not _readings(text):
                    before, month = month, int(self._only_reading(text)[5:7])
                    step = month - (before or month)
                    years += (step <= -_MONTHS_APART) - (step >= _MONTHS_APART + 3)
                    found[text] = years
        return found

    def _only_reading(self, text: str) -> str:
        readings = self._readings(text)
        possible = {readings[order] for order in self._orders if order in readings}
        if len(possible) == 1:
            return possible.pop()
        if not readings or (self._orders and not possible):
            raise Malformed("{value} is not a date. Write it as 2026-03-05.", value=text)
        if len(readings) == len(ORDERS) and len(days := set(readings.values())) == 1:
            return days.pop()
        dates = sorted(possible or set(readings.values()))
        if not _readings(text, self._from_1904):
            dates = [f"{self._year}{day[4:]}" for day in dates]
        cause = say("{value} can be {dates}, and no other date decides.", value=text, dates=dates)
        raise Ambiguous(cause, "date_order")


def is_not_known(text: str) -> bool:
    """Says whether words such as `not sure` stand in place of a date."""
    return not re.search(r"\d|^=", text)


def looks_like_a_date(text: str) -> bool:
    return bool(_readings(text)) and not _SERIAL.fullmatch(text)


def is_a_day(title: str) -> bool:
    """Says whether a header is a date, with or without its year."""
    has_no_year = _in_the_year(title, _A_LEAP_YEAR) and not looks_like_a_score(title)
    return bool(has_no_year) or looks_like_a_date(title)


def _in_the_year(text: str, year: int | None) -> dict[str, str]:
    word = plain(text)
    parts = re.findall(r"[0-9]+|[^\W\d_]+", _NOISE.sub(" ", _TIME.sub(" ", word)))
    if year is None or len(parts) != 2:
        return {}
    clock, own = _TIME.search(word), str(year)
    day_first, month_first = (_read_as(order, [*parts, own], clock) for order in ("dmy", "mdy"))
    if "월" in word or not "".join(parts).isdigit():
        day_first = month_first = month_first or day_first
    readings = {"dmy": day_first, "mdy": month_first, "ymd": month_first}
    return {order: day for order, day in readings.items() if day}


def _readings(text: str, from_1904: bool = False) -> dict[str, str]:
    """Reads a text in each order of day, month and year that makes a date of it."""
    word = plain(text)
    if _SERIAL.fullmatch(word):
        seconds = round(float(word.replace(",", ".")) * 86_400)
        since = timedelta(_DAYS_TO_1904 * from_1904, seconds)
        return dict.fromkeys(ORDERS, _iso(_EXCEL_EPOCH + since))
    if stamp := _STAMP.fullmatch(word):
        word = "{}-{}-{} {}:{}:{}".format(*stamp.groups("00"))
    word = _ZONE.sub("", word) if ":" in word else word  # A form stamps the club's own clock.
    with suppress(Malformed):
        return dict.fromkeys(ORDERS, _iso(datetime.fromisoformat(Played.read(word))))
    clock = _TIME.search(word)
    parts = re.findall(r"[0-9]+|[^\W\d_]+", _NOISE.sub(" ", _TIME.sub(" ", word)))
    if len(parts) != 3:
        return {}
    readings = {order: found for order in ORDERS if (found := _read_as(order, parts, clock))}
    if len(parts[0]) == 4 or "년" in word:
        return dict.fromkeys(ORDERS, readings["ymd"]) if "ymd" in readings else {}
    if readings and not "".join(parts).isdigit():
        return dict.fromkeys(ORDERS, next(iter(readings.values())))
    return readings


def _read_as(order: str, parts: list[str], clock: re.Match[str] | None) -> str | None:
    day, month, year = (parts[order.index(letter)] for letter in "dmy")
    if len(year) not in (2, 4) or len(day) > 2 or len(month) > 9:
        return None
    try:
        number = int(month) if month.isdigit() else _MONTHS.index(month[:3]) + 1
        century = 0 if len(year) == 4 else 2000 if int(year) < 70 else 1900
        return _iso(datetime.combine(date(century + int(year), number, int(day)), _time(clock)))
    except ValueError:
        return None


def _time(clock: re.Match[str] | None) -> time:
    if not clock:
        return time()
    hour, half = int(clock[2]), clock[1] or clock[5]
    if half:
        hour = hour % 12 + 12 * (half in ("오후", "pm"))
    return time(hour, int(clock[3]), int(clock[4] or 0))


def _iso(moment: datetime) -> str:
    # A spreadsheet turns a day into its midnight, so midnight is read as the day.
    return Played.read(moment.isoformat().removesuffix("T00:00:00"))
