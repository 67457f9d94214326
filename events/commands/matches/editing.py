"""Editing a match's places, scores, day, game or players in one step.

Each is mended by a ruling in the same match. Only where its moves cannot be those of the other game
or players does a new match take its place, with the result alone.
"""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import zip_longest
from typing import Any, NamedTuple

from msgspec.structs import replace

from events.club.events import Relinked
from events.club.reports import Summary, when_played
from events.club.sources import Sources
from events.commands.club import publishing
from events.commands.matches import results
from events.commands.players import players
from events.formats import wire
from events.formats.amendments import Lineup, amended, require_a_table
from events.formats.logs import Log, start_of
from events.games import game_called, game_key, read_game_name, require_sides_allowed
from events.games.other import OTHER, sides_from
from events.match.corrections.mending import Mending
from events.match.match import Match
from events.match.play import Play, Result
from events.match.ranking import annulled, share_places
from events.match.report import Report, Status
from events.match.review import Amendment, PlayerChange, Ruling
from events.match.roster import Newcomer, Player, distinct_labels
from events.match.rules import MISMATCH, Impossible
from events.match.values import Played, Score, Text, fold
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
    instead_of: str | None = None
    """The label of the player whose seat and moves a newcomer takes."""
    joins: bool = False
    """Whether a newcomer had a seat of their own."""
    side: int | None = None
    """Partners have the same number. If nobody has one, the sides stay as they are."""


@dataclass(frozen=True, slots=True)
class Edit:
    """What is None stays as it is."""

    reason: Text
    results: Sequence[Finisher] | None = None
    """Everyone who played."""
    played: date | None = None
    """A day, or a day with its time."""
    game: str | None = None
    lowest_wins: bool | None = None
    lost: bool | None = None

    @property
    def gives_a_result(self) -> bool:
        return bool(self.lost) or any(
            one.place or one.score is not None for one in self.results or ()
        )


def edit(transaction: ClubTransaction, stored: StoredMatch, wanted: Edit) -> str:
    """Returns the id of the match that now stands."""
    club, match = transaction.club, stored.match
    began = transaction.match_events(stored.id, limit=1)[0]
    as_recorded = as_datetime(began.time).astimezone(club.zone).isoformat(timespec="seconds")
    played = match.replay.start.played or as_recorded
    if club.withdrawn and Sources(club).is_withdrawn(stored.id, began.position):
        raise Conflict("This match's import was withdrawn. Import the mended file instead.")
    if annulled(Report(match).remedies) and not wanted.gives_a_result:
        raise Conflict("This match is removed. Bring it back first, or give its result.")
    seated = _who_played(transaction, stored, wanted.results)
    if amendment := _amendment(match, seated, wanted):
        _require_amendable(transaction, stored, amendment)
        if not (
            after := _if_its_moves_allow(match, Ruling(reason=wanted.reason, amends=amendment))
        ):
            return _supersede(transaction, stored, seated, wanted, played)
        stored.match, wanted = after, _as_it_can_be_ranked(Report(match), Report(after), wanted)
    with results.mending(transaction, stored, wanted.reason) as work:
        _mend(transaction, stored.id, work, wanted, seated, played)
        if not stored.new:
            raise Conflict("The match already reads like this. Change something first.")
        if Ruling not in map(type, stored.new):
            work.rule()  # A result that is simply entered would not show the reason.
    for player in amendment.newcomers if amendment else ():
        if player.link and (stored.id, player.index) in club.relinked:
            transaction.record(Relinked(match=stored.id, index=player.index, player=player.link))
    return stored.id


def _who_played(
    transaction: ClubTransaction, stored: StoredMatch, finishers: Sequence[Finisher] | None
) -> list[Player]:
    """Gives each finisher the match's own player, or a new one."""
    club, own = transaction.club, stored.match.roster.players
    by_label = {fold(player.label): player for player in own}
    by_person = {club.who_sat(stored.id, player.index, player.link): player for player in own}

    def find(name: str) -> Player:
        if labelled := by_label.get(fold(name)):
            return labelled
        known = players.known_or_new(transaction, name)
        if (person := club.person(known.id)) not in by_person:
            players.require_not_erased(club, person)
            # The link is the record that was named, so that undoing a merge takes it along.
            by_person[person] = Player(-1, known.name, known.id)
        return by_person[person]

    found = own if finishers is None else [find(finisher.player) for finisher in finishers]
    if twice := next((p for n, p in enumerate(found) if p in found[:n]), None):
        raise Malformed("{name} is listed twice. List each person once.", name=twice)
    taken = [player.label for player in found if player in own]
    for player in (player for player in found if player not in own):
        # The label of one who was taken out gives their seat back, so it is theirs alone.
        person = club.person(player.link or "")
        gone = stored.match.roster.gone
        others = [p.label for p in gone if club.who_sat(stored.id, p.index, p.link) != person]
        player.label = distinct_labels([*taken, *others, player.label])[-1]
        taken.append(player.label)
    return found


def _amendment(match: Match, seated: Sequence[Player], wanted: Edit) -> Amendment | None:
    own = match.roster.players
    going, coming = [p for p in own if p not in seated], [p for p in seated if p not in own]
    pairs: list[tuple[Player | None, Player | None]] = []
    for player, line in zip(seated, wanted.results or (), strict=False):
        out = match.roster.player.read(line.instead_of) if line.instead_of else None
        if out in going and player in coming:
            pairs.append((going.pop(going.index(out)), coming.pop(coming.index(player))))
        elif line.joins and player in coming:
            pairs.append((None, coming.pop(coming.index(player))))
    # With more going than coming, or fewer, nothing says whose seat a newcomer had.
    unpaired = [] if len(going) == len(coming) else [None] * len(going)
    pairs += zip_longest(going, [*unpaired, *coming])
    changes = [PlayerChange(out=out, in_=Newcomer(new) if new else None) for out, new in pairs]
    if wanted.game and game_key(wanted.game) != game_key(was := match.first_start.game):
        return Amendment(game=read_game_name(wanted.game), was=was, players=changes)
    return Amendment(players=changes) if changes else None


def _require_amendable(
    transaction: ClubTransaction, stored: StoredMatch, amendment: Amendment
) -> None:
    match = stored.match
    if stored.id in transaction.club.tournament_of:
        raise Conflict("A tournament decides its game and who sits where. Mend that at its desk.")
    if transaction.is_being_dealt(stored.id):
        raise Conflict("This match is being dealt. Wait for its end, or call time first.")
    game, roster = Lineup(match.game, match.roster).after(amendment)
    require_a_table(game, amendment.game or match.game_name, roster.players)


def _as_it_can_be_ranked(before: Report, after: Report, wanted: Edit) -> Edit:
    """Keeps a change of players or game from making up places that nobody gave."""
    if not before.has_a_result or after.match.replay.table.standings() is not None:
        return wanted
    if after.status is Status.PLAYING:  # It waits for a newcomer's score sheet.
        is_whole = all(one.place or one.score is not None for one in wanted.results or ())
        return wanted if is_whole else dataclasses.replace(wanted, results=None)
    was, now = (Summary.of(report).places for report in (before, after))
    keeps_its_order = share_places(now) == share_places({s: was[s] for s in now if s in was})
    has_a_winner = 1 in map(was.get, now) or len(set(now.values())) > 1
    if before.lost and after.match.game is OTHER:
        return wanted
    if not (keeps_its_order and has_a_winner):
        _require_a_result(wanted)
    return wanted


def _require_a_result(wanted: Edit) -> None:
    if not wanted.gives_a_result:
        raise Malformed("With another game or other players, give the places or the scores.")


def _if_its_moves_allow(match: Match, ruling: Ruling[Play]) -> Match | None:
    def broken(match: Match) -> set[tuple[int, str]]:
        # A reported result that no longer fits is mended next.
        return {(one.event, one.rule.id) for one in match.findings() if one.rule is not MISMATCH}

    try:
        after = amended(match, ruling)
    except Impossible:
        return None
    return after if broken(after) <= broken(match) else None


def _mend(
    transaction: ClubTransaction,
    match_id: str,
    work: Mending,
    wanted: Edit,
    seated: Sequence[Player],
    played: str,
) -> None:
    start: dict[str, Any] = {}
    was = when_played(transaction.club, played, 0)
    if wanted.played and wanted.played not in (was, was.date()):
        start["played"] = Played(wanted.played.isoformat())
    if wanted.lowest_wins is not None and work.match.game is OTHER:
        options = work.match.replay.start.options  # type: ignore[attr-defined]
        start["options"] = replace(options, lowest_wins=wanted.lowest_wins)
    lines = list(zip(seated, wanted.results or (), strict=False))
    work.set_start(**start, **_new_sides(work, wanted, {p: line.side for p, line in lines}))
    places = {player: line.place for player, line in lines if line.place}
    scores = {player: line.score for player, line in lines if line.score is not None}
    if wanted.lost is False and work.report.lost and not (places or scores):
        if not work.match.replay.start.is_cooperative:
            raise Malformed("If someone won, give the places or the scores.")
        places = dict.fromkeys(work.match.roster.players, 1)
    if wanted.lost or (scores and not places and work.report.lost and wanted.lost is None):
        result = Result(places=places, scores=scores, lost=True)
        results.set_result(transaction, match_id, work, result)
    elif places or scores:
        earlier = work.match.replay.result
        were = earlier.unplaced if earlier else ()
        unplaced = [
            player
            for player, line in lines
            if not line.finished or (player in were and player not in (places or scores))
        ]
        result = Result(places=places, scores=scores, unplaced=unplaced)
        results.set_result(transaction, match_id, work, result)


def _new_sides(work: Mending, wanted: Edit, numbers: Mapping[Player, int | None]) -> dict[str, Any]:
    start, sides = work.match.replay.start, sides_from(numbers)
    is_the_same = set(map(frozenset, sides)) == set(map(frozenset, start.given_sides))
    if is_the_same or not any(numbers.values()):
        return {}
    require_sides_allowed(start.game, "side")
    if work.report.has_a_result and not wanted.gives_a_result:
        raise Malformed("With other sides, give the places or the scores.")
    return {"sides": sides}


def _supersede(
    transaction: ClubTransaction,
    stored: StoredMatch,
    seated: Sequence[Player],
    wanted: Edit,
    played: str,
) -> str:
    _require_a_result(wanted)
    if undecided := [case.number for case in Report(stored.match).disputes if not case.decision]:
        raise Conflict(
            "The moves do not fit this change, so a new match would take this one's place. "
            "Rule on dispute {number} first.",
            number=undecided[0],
        )
    log = _summary(transaction, stored, seated, wanted)
    start = replace(log.start, played=Played(played), bots=stored.match.first_start.bots)
    [new_id] = transaction.begin(NewMatch(log.with_start(start)))
    with results.mending(transaction, new := transaction.open(new_id), wanted.reason) as work:
        _mend(transaction, new_id, work, wanted, new.match.roster.players, played)
        if Ruling not in map(type, work.events):
            work.rule()  # The new match must show who made it, and why.
    results.supersede(transaction, stored, new_id, wanted.reason)
    if transaction.require_match(stored.id).published:
        publishing.publish_match(transaction, new_id, True)
    return new_id


def _summary(
    transaction: ClubTransaction, stored: StoredMatch, seated: Sequence[Player], wanted: Edit
) -> Log:
    """Makes the start of a match of which only the result is kept."""
    match, relinked = stored.match, transaction.club.relinked
    moved = {p: relinked.get((stored.id, p.index)) for p in match.roster.players}
    # A seat that was moved to someone else must not take the first person's name along.
    names = [players.get(transaction, to).name if (to := moved.get(p)) else p.label for p in seated]
    links = [moved.get(player) or player.link for player in seated]
    game = game_called(name := wanted.game or match.game_name)
    options = wire.write(match.replay.start).get("options", {}) if game is match.game else {}
    unfit = {*game.seating_options, *game.full_table_options}
    return start_of(
        [
            {"name": label, "id": link, "anonymous": not link}
            for label, link in zip(distinct_labels(names), links, strict=True)
        ],
        game=str(name),
        detail="summary",
        options={key: value for key, value in options.items() if key not in unfit},
    )
