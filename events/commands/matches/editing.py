"""Editing a match's places, scores, day, game or players in one step.

A match keeps the game and the players of its start for good. To change those, a new match takes its
place, and the old one is removed.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

from msgspec.structs import replace

from events.club.reports import when_played
from events.club.sources import Sources
from events.commands.club import publishing
from events.commands.matches import results
from events.commands.players import players
from events.formats import wire
from events.formats.logs import Log, start_of
from events.games import game_called, game_key
from events.games.other import OTHER
from events.match.corrections.mending import Mending
from events.match.match import Match
from events.match.play import Result
from events.match.ranking import annulled
from events.match.report import Report
from events.match.review import Ruling
from events.match.roster import Player, distinct_labels
from events.match.values import Played, Score, Text
from events.refusals import Conflict, Malformed
from events.stamps import as_datetime
from events.store.stored_match import StoredMatch
from events.store.transaction import ClubTransaction, NewMatch


class Finisher(NamedTuple):
    player: str
    """A label in the match, or the id or name of a player. A new name becomes a guest."""
    place: int | None = None
    score: Score | None = None
    finished: bool = True
    """False gives them no place. Otherwise one with none comes behind those who have one."""


@dataclass(frozen=True, slots=True)
class Edit:
    """What is None stays as it is."""

    reason: Text
    results: Sequence[Finisher] | None = None
    """Everyone who played."""
    played: date | None = None
    game: str | None = None
    lowest_wins: bool | None = None


def edit(transaction: ClubTransaction, stored: StoredMatch, wanted: Edit) -> str:
    """Returns the id of the match that now stands."""
    club, match_id, match = transaction.club, stored.id, stored.match
    began = transaction.match_events(match_id, limit=1)[0]
    as_recorded = as_datetime(began.time).astimezone(club.zone).isoformat(timespec="seconds")
    played = match.replay.start.played or as_recorded
    if club.withdrawn and Sources(club).is_withdrawn(match_id, began.position):
        raise Conflict("This match's import was withdrawn. Import the mended file instead.")
    placed = any(line.place or line.score is not None for line in wanted.results or ())
    if annulled(Report(match).remedies) and not placed:
        raise Conflict("This match is removed. Bring it back first, or give its result.")
    seated = _who_played(transaction, match_id, match, wanted.results)
    same_game = game_key(wanted.game or match.game_name) == game_key(match.game_name)
    if same_game and set(seated) == set(match.roster.players):
        with results.mending(transaction, stored, wanted.reason) as work:
            _mend(transaction, match_id, work, wanted, seated, played)
            if not work.events:
                raise Conflict("The match already reads like this. Change something first.")
        return match_id
    _require_replaceable(transaction, match_id)
    players.require_different_people(club, seated)
    copies = same_game and len(seated) == len(match.roster.players)
    if not (copies or placed):
        raise Malformed("With another game or other players, give the places or the scores.")
    labels = _labels(transaction, match_id, seated)
    if copies:
        log = _copy(transaction, match_id, seated, labels)
    else:
        log = _summary(match, dict(zip(labels, seated, strict=True)), wanted, same_game)
    # A copy holds the rulings that mended the date, which can be overturned.
    first_day = (match.first_start.played or as_recorded) if copies else played
    start = replace(log.start, id=None, played=Played(first_day), bots=match.first_start.bots)
    [new_id] = transaction.begin(NewMatch(log.with_start(start)))
    new = transaction.open(new_id)
    seats = [new.match.roster.players[p.index if copies else n] for n, p in enumerate(seated)]
    with results.mending(transaction, new, wanted.reason) as work:
        _mend(transaction, new_id, work, wanted, seats, played)
        if not work.events:
            work.rule()  # The new match must show who made it, and why.
    results.supersede(transaction, stored, new_id, wanted.reason)
    if transaction.require_match(match_id).published:
        publishing.publish_match(transaction, new_id, True)
    return new_id


def _require_replaceable(transaction: ClubTransaction, match_id: str) -> None:
    if match_id in transaction.club.tournament_of:
        raise Conflict("A tournament decides its game and who sits where. Mend that at its desk.")
    if transaction.is_being_dealt(match_id):
        raise Conflict("This match is being dealt. Wait for its end, or call time first.")


def _who_played(
    transaction: ClubTransaction, match_id: str, match: Match, finishers: Sequence[Finisher] | None
) -> list[Player]:
    """Gives each finisher the match's own player or a new one, linked as of today."""
    own = match.roster.players
    for player in own:
        player.link = transaction.club.who_sat(match_id, player.index, player.link)

    def find(name: str) -> Player:
        if labelled := match.roster.player.find(name):
            return labelled
        known = players.known_or_new(transaction, name)
        person = transaction.club.person(known.id)
        return next((p for p in own if p.link == person), None) or Player(-1, known.name, person)

    found = own if finishers is None else [find(finisher.player) for finisher in finishers]
    if twice := next((p for n, p in enumerate(found) if p in found[:n]), None):
        raise Malformed("{name} is listed twice. List each person once.", name=twice)
    return found


def _mend(
    transaction: ClubTransaction,
    match_id: str,
    work: Mending,
    wanted: Edit,
    seated: Sequence[Player],
    played: str,
) -> None:
    start: dict[str, Any] = {}
    if wanted.played and wanted.played != when_played(transaction.club, played, 0).date():
        start["played"] = Played(wanted.played.isoformat())
    if wanted.lowest_wins is not None and work.match.game is OTHER:
        options = work.match.replay.start.options  # type: ignore[attr-defined]
        start["options"] = replace(options, lowest_wins=wanted.lowest_wins)
    work.set_start(**start)
    lines = list(zip(seated, wanted.results or (), strict=False))
    places = {player: line.place for player, line in lines if line.place}
    scores = {player: line.score for player, line in lines if line.score is not None}
    if places or scores:
        earlier = work.match.replay.result
        were = earlier.unplaced if earlier else ()
        unplaced = [
            player
            for player, line in lines
            if not line.finished or (player in were and player not in (places or scores))
        ]
        result = Result(places=places, scores=scores, unplaced=unplaced)
        results.set_result(transaction, match_id, work, result)
    if work.events and Ruling not in map(type, work.events):
        work.rule()  # A result that is simply entered would not show the reason.


def _labels(transaction: ClubTransaction, match_id: str, seated: Sequence[Player]) -> list[str]:
    # A seat that was moved to someone else must not take the first person's name along.

    def label(player: Player) -> str:
        if player.link and (match_id, player.index) in transaction.club.relinked:
            return players.get(transaction, player.link).name
        return player.label

    return distinct_labels(list(map(label, seated)))


def _copy(
    transaction: ClubTransaction, match_id: str, seated: Sequence[Player], labels: Sequence[str]
) -> Log:
    """Copies the match, with each newcomer in the seat of someone who did not play."""
    match = transaction.match(match_id)
    free = iter(sorted({p.index for p in match.roster.players} - {p.index for p in seated}))
    for player, label in zip(seated, labels, strict=True):
        player.index = next(free) if player.index < 0 else player.index
        seat = match.roster.players[player.index]
        seat.label, seat.link, seat.picked = label, player.link, bool(player.link)
    return Log(match.game, match.roster, match.events, [1] * len(match.events))


def _summary(match: Match, seated: Mapping[str, Player], wanted: Edit, same_game: bool) -> Log:
    """Makes the start of a match of which only the result is kept, as its moves no longer fit."""
    game = game_called(name := wanted.game or match.game_name)
    options = wire.write(match.replay.start).get("options", {}) if same_game else {}
    unfit = {*game.seating_options, *game.full_table_options}
    return start_of(
        [{"name": label, "id": p.link, "anonymous": not p.link} for label, p in seated.items()],
        game=str(name),
        detail="summary",
        options={key: value for key, value in options.items() if key not in unfit},
    )
