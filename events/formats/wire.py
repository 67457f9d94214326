"""Events as people send and read them, with players by label."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

import msgspec

from events.formats import loose
from events.formats.amendments import Lineup, require_a_table, require_present
from events.formats.explain import explain
from events.formats.types import Maker, Values, any_event
from events.games import GAMES, game_called, read_game_name
from events.games.other import OTHER
from events.match import limits
from events.match.game import Game
from events.match.play import Event, GameName, Part
from events.match.review import Amendment
from events.match.roster import Entrant, Labels, Named, Newcomer, Player, Roster, Seat
from events.match.values import Name, Score, as_number
from events.refusals import Malformed

_VALUES = Values(lambda kind: kind.read)
_KEYS = msgspec.json.Decoder(dict[str, msgspec.Raw])


class _Listed(Part):
    name: Name
    id: Name | None = None
    anonymous: bool = False


class _Opening(msgspec.Struct):
    """The part of `start` that is needed to read the rest."""

    game: Name
    players: list[_Listed]
    options: dict[str, Any] = {}


def convert(raw: Any, kind: Any, own: Mapping[type, Maker] | None = None) -> Any:
    def hook(kind: Any, raw: Any) -> Any:
        return own[kind](raw) if own and kind in own else kind.read(raw)

    try:
        return msgspec.convert(raw, kind, dec_hook=hook)
    except msgspec.ValidationError as error:
        raise explain(error, kind, raw) from None


@cache
def _fewest_keys(kind: type[Event]) -> int:
    # A line with no more colons than this cannot repeat a key.
    return 1 + sum(field.required for field in msgspec.structs.fields(kind))


def _spelt_out(entrant: object) -> object:
    return entrant if isinstance(entrant, dict) else {"name": entrant}


class Reader:
    """Reads the events of one match."""

    def __init__(self, game: Game, roster: Roster) -> None:
        self.game = game
        self.roster = roster
        self._own: dict[type, Maker] = {
            Player: self._present_or_gone if roster.gone else roster.player.read,
            Seat: roster.seat.read,
            Entrant: self._entrant,
            Newcomer: _newcomer,
            GameName: read_game_name,
        }
        exact: dict[type, Maker] = {Player: roster.player.exact, Seat: roster.seat.exact}
        hook = _VALUES.hook(self._own | exact)
        self._decode = msgspec.json.Decoder(any_event(game), dec_hook=hook).decode

    @classmethod
    def for_start(cls, line: bytes) -> "Reader":
        start = loose.parse(line)
        if start.get("type") != "start":
            raise Malformed("A match begins with a start event. Put one first.", "type")
        if isinstance(start.get("players"), list):
            start["players"] = list(map(_spelt_out, start["players"]))
        opening: _Opening = convert(start, _Opening)
        game = game_called(opening.game)
        players = [_player(listed, index) for index, listed in enumerate(opening.players)]
        require_a_table(game, opening.game, players)
        return cls(game, Roster(players, game.hands(opening.options)))

    def read(self, line: bytes) -> Event:
        if len(line) > limits.EVENT_BYTES:
            raise loose.too_long()
        try:
            event: Event = self._decode(line)
        except (msgspec.DecodeError, KeyError, RecursionError):
            # A clean line takes the quick way. This one is untidy, or needs explaining.
            event = self._read_loosely(line)
        else:
            colons = line.count(b":")
            if colons > _fewest_keys(type(event)) and colons > len(_KEYS.decode(line)):
                loose.require_no_repeated_key(line)
        event.fit(self.roster)
        if self.roster.gone:
            require_present(event, self.roster)
        return event

    def after(self, amendment: Amendment) -> "Reader":
        """Gives the reader for the events that follow an amendment."""
        game, roster = Lineup(self.game, self.roster).after(amendment)
        require_a_table(game, amendment.game or game.name, roster.players)
        return Reader(game, roster)

    def _read_loosely(self, line: bytes) -> Event:
        try:
            event: Event = convert(loose.parse(line), any_event(self.game), self._own)
        except Malformed as error:
            if error.field != "type" or self.game is not OTHER:
                raise
            raise Malformed(
                "{error} Only {games} have moves: is the game in start misspelt?",
                "type",
                error=error.cause,
                games=[game.name for game in GAMES],
            ) from None
        return event

    def _present_or_gone(self, raw: object) -> Player:
        present, gone = self.roster.player, Labels(self.roster.gone)
        return present.find(str(raw)) or gone.find(str(raw)) or present.read(raw)

    def _entrant(self, raw: object) -> Entrant:
        listed = convert(_spelt_out(raw), _Listed) if not isinstance(raw, str) else None
        name = listed.name if listed else raw
        player = self.roster.player.find(str(name))
        if player and listed and _is_someone_else(player, listed):
            player = None
        # A stranger can only be in a ruling's start, which the review rules then refuse.
        return Entrant(player or Player(-1, Name.read(name)))


def _is_someone_else(player: Player, listed: _Listed) -> bool:
    other_id = listed.id and player.link and listed.id != player.link
    return bool(other_id) or listed.anonymous > player.anonymous


def _player(listed: _Listed, index: int) -> Player:
    if listed.id and listed.anonymous:
        raise Malformed("An anonymous player has no id. Remove one of the two.", "players")
    return Player(index, str(listed.name), listed.id and str(listed.id), listed.anonymous)


def _newcomer(raw: object) -> Newcomer:
    return Newcomer(_player(convert(_spelt_out(raw), _Listed), -1))


def write(part: Part) -> dict[str, Any]:
    written: dict[str, Any] = msgspec.to_builtins(part, enc_hook=_write_value, str_keys=True)
    return written


def write_lines(events: Iterable[Event]) -> bytes:
    return b"".join(
        msgspec.json.format(msgspec.json.encode(write(event)), indent=0) + b"\n" for event in events
    )


def _write_value(value: object) -> object:
    if isinstance(value, Named | str):
        return str(value)
    if isinstance(value, Entrant):
        player = value.player
        if player.anonymous:
            return {"name": player.label, "anonymous": True}
        return {"name": player.label, "id": player.link} if player.picked else player.label
    if isinstance(value, Score):
        return as_number(value)
    if isinstance(value, dict):
        return dict(value)
    raise NotImplementedError(type(value))
