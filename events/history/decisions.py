"""A club's own events in words, as far as they bear on one league."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from events.club import events
from events.club.events import ClubEvent
from events.club.seasons import SeasonEnded, SeasonReopened
from events.club.state import ClubState
from events.messages import Message, say
from events.tournament import decisions
from events.tournament.day import Round, Tournament
from events.tournament.decisions import Change

CHANGES = {
    Change.ENTRY: say("Entered"),
    Change.CHECK_IN: say("Checked in"),
    Change.LATE_ENTRY: say("Late entry"),
    Change.NO_SHOW: say("No-show"),
    Change.WITHDRAWAL: say("Withdrawal"),
    Change.SUBSTITUTION: say("Substitution"),
    Change.DISQUALIFICATION: say("Disqualification"),
}


class Told(NamedTuple):
    what: Message
    people: Collection[str] = ()
    alters: bool = False
    """Whether it changes points, seats or a result by an official's word."""
    match: str | None = None
    round: int | None = None
    tables: Sequence[int] = ()


class Teller(NamedTuple):
    """`club` is as it was just before the event. A routine one, such as a check-in, is not told."""

    club: ClubState
    league_id: str
    names: Mapping[str, str]
    matches: Collection[str]
    players: Collection[str]
    imports: Collection[str]

    def tell(self, event: ClubEvent) -> Told | None:
        if self.club.league_of(event) != self.league_id:
            return self._of_the_club(event)
        if isinstance(event, decisions.Decision):
            day = self.club.tournaments.get(self.league_id)
            return (
                None
                if not day
                else (
                    self._of_people(event) or self._of_wishes(event) or self._of_the_day(event, day)
                )
            )
        return self._of_the_league(event)

    def _of_the_club(self, event: ClubEvent) -> Told | None:
        names = self.names
        match event:
            case events.Imported() if event.league == self.league_id or event.id in self.imports:
                return Told(say("A file was imported. New matches: {count}", count=event.matches))
            case events.Withdrawn() if event.id in self.imports:
                return Told(say("An import was withdrawn"), alters=True)
            case events.Merged() if event.player in self.players or event.into in self.players:
                what = say("Two records of {name} were merged", name=names[event.into])
                return Told(what, [event.player, event.into], True)
            case events.Unmerged() if event.player in self.players:
                what = say("A merge of {name} was undone", name=names[event.player])
                return Told(what, [event.player], True)
            case events.Relinked() if event.match in self.matches:
                what = say("A result was moved to {name}", name=names[event.player])
                return Told(what, [event.player], True, event.match)
            case events.Approved() if event.match in self.matches:
                return Told(say("A scorer approved a member's match"), match=event.match)
        return None

    def _of_the_league(self, event: ClubEvent) -> Told | None:
        match event:
            case events.LeagueSet() if before := self.club.leagues.get(self.league_id):
                if before.settings.scoring != event.scoring:
                    return Told(say("The scoring was changed"), alters=True)
                return Told(say("The settings were changed"))
            case events.Adjusted():
                name, points = self.names[event.player], f"{event.points:+}"
                what = say("{points} points to {name}", points=points, name=name)
                return Told(what, [event.player], True)
            case events.Revoked():
                player = self.club.adjustments[event.adjustment].player
                what = say("A penalty or bonus of {name} was revoked", name=self.names[player])
                return Told(what, [player], True)
            case events.Counted() if event.match in self.matches:
                added, left_out = say("A match was added by hand"), say("A match was left out")
                return Told(added if event.counts else left_out, (), True, event.match)
            case SeasonEnded():
                first = [self.names[row.player] for row in event.table if row.rank == 1]
                return Told(say("The season was ended, with {players} first", players=first))
            case SeasonReopened():
                return Told(say("The season was reopened"), alters=True)
        return None

    def _of_people(self, event: ClubEvent) -> Told | None:
        names = self.names
        match event:
            case decisions.Changed() if event.substitute:
                one, other = names[event.substitute], names[event.entry]
                what = say("{one} replaced {other}", one=one, other=other)
                return Told(what, [event.entry, event.substitute], True)
            case decisions.Changed() if event.change not in (Change.ENTRY, Change.CHECK_IN):
                what = say(
                    "{change}, {name}", change=CHANGES[event.change], name=names[event.entry]
                )
                return Told(what, [event.entry], event.change is Change.DISQUALIFICATION)
            case decisions.Reversed():
                change, name = CHANGES[event.change], names[event.entry]
                return Told(
                    say("Reversed: {change}, {name}", change=change, name=name), [event.entry]
                )
        return None

    def _of_wishes(self, event: ClubEvent) -> Told | None:
        names = self.names
        match event:
            case decisions.SatOut():
                out = say("{name} sits out the next round", name=names[event.entry])
                back = say("{name} plays after all", name=names[event.entry])
                return Told(out if event.sits_out else back, [event.entry])
            case decisions.KeptApart():
                group = [names[entry] for entry in event.entries]
                apart = say("Kept apart: {players}", players=group)
                again = say("No longer kept apart: {players}", players=group)
                return Told(apart if event.apart else again, event.entries)
            case decisions.TableFixed() if event.table:
                what = say(
                    "{name} stays at table {table}", name=names[event.entry], table=event.table
                )
                return Told(what, [event.entry])
            case decisions.TableFixed():
                what = say("{name} no longer stays at one table", name=names[event.entry])
                return Told(what, [event.entry])
        return None

    def _of_the_day(self, event: ClubEvent, day: Tournament) -> Told | None:
        next_round = len(day.rounds) + 1
        match event:
            case decisions.Seated():
                seated = say("Round {number} was seated", number=next_round)
                what = (
                    say("The cut was made")
                    if event.final and not any(r.seated.final for r in day.rounds)
                    else seated
                )
                if event.override:
                    what = say("{what}, with results not confirmed", what=what)
                return Told(what, round=next_round)
            case decisions.Begun() if day.waiting and (alone := _with_a_bye(day.waiting)):
                what = say("A bye for {players}", players=[self._name(day, id) for id in alone])
                return Told(what, alone, round=next_round)
            case decisions.Discarded():
                return Told(say("That seating was discarded"), round=next_round)
            case decisions.Swapped() if day.waiting:
                pair, tables = {event.one, event.other}, enumerate(day.waiting.tables, 1)
                one, other = self._name(day, event.one), self._name(day, event.other)
                what = say("{one} and {other} swapped seats", one=one, other=other)
                return Told(
                    what, pair, True, None, next_round, [n for n, t in tables if pair & {*t}]
                )
            case decisions.Reseated():
                return self._mended(event, day)
            case decisions.Sealed():
                first = [self._name(day, one.entry) for one in event.table if one.rank == 1]
                return Told(say("Sealed, with {players} first", players=first))
            case decisions.Reopened():
                return Told(say("Reopened after a seal"), alters=True)
        return None

    def _mended(self, event: decisions.Reseated, day: Tournament) -> Told:
        before, after = (dict(_seats(tables)) for tables in (day.rounds[-1].tables, event.tables))
        moved = [entry for entry in after | before if before.get(entry) != after.get(entry)]
        moves = [
            say("{name} to table {table}", name=self._name(day, entry), table=after[entry])
            if entry in after
            else say("{name} out", name=self._name(day, entry))
            for entry in moved
        ]
        pairs = enumerate(zip(day.rounds[-1].matches, event.matches, strict=True), 1)
        what = say("The seats were mended: {moves}", moves=moves)
        tables = [number for number, (old, new) in pairs if old != new]
        what = what if moves else say("The seats were mended")
        return Told(what, moved, True, None, len(day.rounds), tables)

    def _name(self, day: Tournament, entry: str) -> str:
        return self.names[day.entries[entry].player]


def _seats(tables: Sequence[Sequence[str]]) -> Iterator[tuple[str, int]]:
    return ((entry, number) for number, table in enumerate(tables, 1) for entry in table)


def _with_a_bye(round: Round) -> list[str]:
    return [table[0] for number, table in enumerate(round.tables, 1) if round.is_a_bye(number)]
