"""A box of cards as a table, with a row for each face. It is pasted, uploaded or exported."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import zip_longest

import msgspec

from events.formats import loose, wire
from events.games.speedy_pickers.cards import Face, Power
from events.games.speedy_pickers.deal import INVENTED
from events.games.speedy_pickers.invented_cards import COLLECTORS
from events.messages import Json, say
from events.refusals import Malformed
from service.importing.exports import Export
from service.importing.files import limits
from service.importing.files.grids import Grid, Row
from service.importing.files.model import BadFile
from service.importing.files.numbers import number_in, plain
from service.importing.files.reader import grids_in
from service.pages.games.speedy_pickers.card_forms import MOST_COPIES, USUAL_FOR_A_COLLECTOR
from service.pages.games.speedy_pickers.drawing import collector_name, collector_of, marking

_COLUMNS = {
    "kind": "type 종류 카드종류",
    "pays": "price money 수익 금액 가격 지급액",
    "collector": "수집가",
    "needs": "tiles 필요한물건 필요 필요타일 타일",
    "power": "특별행동 능력",
    "bonus": "보너스",
    "amount": "bonusamount 보너스금액",
    "copies": "count quantity 장수 수량",
    "id": "아이디",
}
_HEADERS = _COLUMNS | {"notes": "note remarks comment comments 메모 비고"}
_KINDS = {"collector": "수집가", "online": "onlinedeal 온라인 온라인거래", "auction": "경매 경매장"}
_BONUSES = {
    "all": "allcategories 전체 모든종류",
    "collector": "수집가",
    "online": "onlinedeal 온라인 온라인거래",
    "online-collector": "온라인수집가 온라인수집가거래",
    "pair": "twocategories 두종류",
    "single": "onecategory 한종류",
}
_CATEGORIES = {"family": "가족", "sport": "sports 운동", "hobby": "취미", "history": "역사"}
_POWERS = dict.fromkeys(map(str, Power), "") | {"double": "doubledeal", "stand": "standup"}
_NOT_ON = {
    "collector": ("power", "bonus", "amount"),
    "online": ("bonus", "amount"),
    "auction": ("power",),
}
_MOST_NEEDED, _LONGEST_NEEDS, _MOST_ROWS = 9, 200, 500
_COUNT_FIRST = re.compile(r"(?P<count>\d+)?[ x\u00d7*개]*(?P<name>[^\W\dx]+) *")
_NAME_FIRST = re.compile(r"(?P<name>[^\W\dx개]+)[ x\u00d7*:(]*(?P<count>\d+)?[ )개]*")


def _bare(text: str) -> str:
    return re.sub(r"[\W_]", "", plain(text))


def _called(text: str, names: Mapping[str, str]) -> str | None:
    return next((key for key in names if _bare(text) in (_bare(key), *names[key].split())), None)


def _one_of(text: str, names: Mapping[str, str]) -> str:
    if not (found := _called(text, names)):
        raise Malformed("{value} is not one of: {choices}.", value=text or "-", choices=list(names))
    return found


def cards_in(data: bytes, held: Collection[Json]) -> list[Json]:
    """Gives the copies that the club lacks, so that a list can be sent again. Raises BadFile."""
    grid = next((grid for grid in grids_in(data) if grid.rows), Grid([]))
    columns, rows = _under_the_header(grid.rows)
    if not rows:
        raise BadFile.because(say("There are no cards in this. Give one on each line."))
    if len(rows) > _MOST_ROWS:
        raise limits.past(f"{_MOST_ROWS} rows")
    had, ids, new = Counter(map(_look, held)), {face["id"] for face in held}, []
    for number, cells in rows:
        own = dict.fromkeys(_COLUMNS, "") | dict(zip(columns, cells, strict=False))
        try:
            for stray in (c for c, known in zip_longest(cells, columns) if c and not known):
                raise Malformed("{value} is under no column. Put it in its own.", value=stray)
            face, copies = _face(own), _whole(own["copies"] or "1", MOST_COPIES)
            if copies > 1 and own["id"]:
                raise Malformed("Cards with an id are listed one by one. Leave the id out.")
            look = _look(face)
        except Malformed as error:
            where = grid.where(number)
            raise BadFile.because(say("{where}: {cause}", where=where, cause=error.cause)) from None
        lacking = copies if own["id"] and own["id"] not in ids else max(copies - had[look], 0)
        had[look] -= copies - lacking
        new += [face | ({"id": own["id"]} if own["id"] else {})] * lacking
    return new


def _under_the_header(rows: Sequence[Row]) -> tuple[list[str], Sequence[Row]]:
    for index, (number, cells) in enumerate(rows[:10]):
        if {"kind", "pays"} <= set(columns := [_called(cell, _HEADERS) or "" for cell in cells]):
            for title in (c for c, known in zip(cells, columns, strict=True) if c and not known):
                cause = say("{value} is not one of: {choices}.", value=title, choices=[*_COLUMNS])
                raise BadFile([Grid([]).problem(number, cells.index(title), cause)])
            for title in (c for c in columns if c and columns.count(c) > 1):
                raise BadFile.because(
                    say("Two columns are headed {value}. Join them.", value=title)
                )
            # A title has a cell or two, and a row with more is a card.
            return columns, [*(row for row in rows[:index] if row[1][2:]), *rows[index + 1 :]]
    return list(_COLUMNS), rows


def _whole(text: str, most: int = 1_000_000) -> int:
    if (number := number_in(text)) is None or number % 1 or not 0 <= number <= most:
        raise Malformed("{value} is not a whole number up to {most}.", value=text or "-", most=most)
    return int(number)


def _categories(text: str) -> Iterator[str]:
    """Reads `family family sport`, `2 family + sport` and `family x2, sport` alike."""
    for part in map(str.strip, re.split(r"[,;/+&·]|\band\b", plain(text))):
        need = _COUNT_FIRST if part[:1].isdigit() else _NAME_FIRST
        if len(part) > _LONGEST_NEEDS or need.sub("", part):
            raise Malformed("Say which tiles it needs, such as: family sport.")
        for found in need.finditer(part):
            category = _one_of(found["name"], _CATEGORIES)
            yield from [category] * _whole(found["count"] or "1", _MOST_NEEDED)


def _face(cells: Mapping[str, str]) -> Json:
    if not (kind := _called(cells["kind"], _KINDS)):
        raise Malformed("Write its kind first, as in: collector, 50, Mrs Kim, family sport")
    needs = list(_categories(cells["needs"]))
    face: Json = {"kind": kind, "pays": _whole(cells["pays"])}
    named = {"collector": cells["collector"]} if cells["collector"] else {}
    if _called(cells["power"], _CATEGORIES):
        raise Malformed("Put spaces between the tiles, and no commas, as in: family sport.")
    for column in _NOT_ON[kind]:
        if cells[column]:
            raise Malformed("This kind of card has no {what}. Clear that cell.", what=column)
    if kind != "auction":
        if not needs:
            raise Malformed("Say which tiles it needs, such as: family sport.")
        if kind == "collector" and not named:
            raise Malformed("Name its collector.")
        power = Power.called(cells["power"]) or cells["power"]
        given = {"power": _one_of(power, _POWERS)} if kind == "online" else {}
        return face | named | {"needs": needs} | given
    return face | {"bonus": _bonus(cells, named, needs)}


def _bonus(cells: Mapping[str, str], named: Mapping[str, str], needs: Sequence[str]) -> Json:
    bonus: Json = {"kind": (offer := _one_of(cells["bonus"], _BONUSES)), **named}
    if cells["amount"] or offer == "collector":
        bonus["amount"] = _whole(cells["amount"] or str(USUAL_FOR_A_COLLECTOR))
    if len(needs) != (count := {"pair": 2, "single": 1}.get(offer, 0)):
        raise Malformed("Under Needs, give this bonus's categories: {count}.", count=count)
    if bool(named) != ("collector" in offer):
        raise Malformed("Name a collector for a collector's bonus, and for no other.")
    if needs:
        bonus |= {"categories": needs} if needs[1:] else {"category": needs[0]}
    return bonus


def _look(face: Json) -> bytes:
    """Is equal for two copies of one card. It raises Malformed for a face that is no card."""
    read = wire.convert(loose.parse(msgspec.json.encode(face | {"id": "a"})), Face)
    own = msgspec.to_builtins(read, enc_hook=str)
    amount = getattr(getattr(read, "bonus", None), "amount", None)
    bonus = own.get("bonus", {}) | {"amount": amount}
    bonus |= {"categories": sorted(bonus.get("categories", ()))}
    own |= {"needs": sorted(own.get("needs", ())), "bonus": bonus}
    return msgspec.json.encode(own, order="sorted")


def export(held: Collection[Json]) -> Export:
    """Another club gives its own ids, so only those that are marked on a card are written."""
    copies: Counter[tuple[object, ...]] = Counter()
    for face in held:
        bonus = face.get("bonus", {})
        name = collector_of(face)
        tiles = face.get("needs") or bonus.get("categories") or [bonus.get("category", "")]
        spelt = name and (name if name in COLLECTORS else collector_name(name))
        id = face["id"] if face["id"].startswith(INVENTED) else marking(face) or ""
        what = face.get("power"), bonus.get("kind"), bonus.get("amount")
        copies[face["kind"], face["pays"], spelt, " ".join(tiles), *what, id] += 1
    rows = [(*row, count, id) for (*row, id), count in copies.items()]
    return Export("cards", [column.title() for column in _COLUMNS], rows)
