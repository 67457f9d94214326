"""A tournament as people read it: its display, with names and the clock put in."""

from functools import cached_property
from itertools import chain
from typing import NamedTuple, Self, cast

from msgspec.structs import asdict

from events.club import finals
from events.club.state import ClubState
from events.commands.dealing import rows
from events.commands.leagues.leagues import LeagueRecord
from events.commands.players import players
from events.commands.tournaments import plans, rounds, sittings
from events.commands.tournaments.sittings import SittingState
from events.dealing.state import DealerState, Stage
from events.match.values import as_number
from events.stamps import as_datetime, steady_now
from events.store.repository import Repository
from events.tournament.day import Entry, Round, Tournament, numbers_of
from events.tournament.decisions import Reopened
from projections.tournaments import displays
from service.application.tournaments.tournament_answers import (
    EntrantJson,
    EntryJson,
    LateCorrectionJson,
    LateJson,
    PlacedJson,
    QualifierJson,
    ReopenedJson,
    RoundJson,
    SeatJson,
    TableJson,
    TournamentJson,
    TournamentPlanJson,
)
from service.auth.access import Caller


class Missing(NamedTuple):
    """Who is not at a dealt table, by index."""

    has_begun: bool = True
    players: tuple[int, ...] = ()


def missing_at(repo: Repository, day: Tournament) -> dict[str, Missing]:
    found = rows.being_dealt(repo.connection, repo.club_id, day.matches) if day.plan.dealt else ()
    return {row.id: _missing(row.state) for row in sorted(found, key=lambda r: r.id) if row.state}


def _missing(state: DealerState) -> Missing:
    has_begun = state.stage is not Stage.GATHERING
    absent = (one.is_away if has_begun else not one.ready for one in state.sitters)
    return Missing(has_begun, tuple(index for index, is_so in enumerate(absent) if is_so))


class TournamentView:
    def __init__(self, repo: Repository, record: LeagueRecord, in_full: bool = False) -> None:
        # `in_full` reads each table's match too, for its running scores and its history.
        self.record, self.club, self.names = record, repo.club, players.told_apart(repo)
        self.tournament = plans.get(self.club, record.id)
        self.league = self.club.leagues[record.id].settings
        self._display = displays.read(repo, self.tournament)
        self.sittings = sittings.sittings(repo, self.tournament) if in_full else []
        running = (table for table in self.sittings if table.decided is None)
        self._tables = self._display["tables"] | {
            t.match_id: displays.shown_table(t, True) for t in running
        }
        self._missing = missing_at(repo, self.tournament)
        self.made = steady_now()
        """The moment at which its clock read as it does."""

    def who(self, entry_id: str) -> EntrantJson:
        entry = self.tournament.entries.get(entry_id) or Entry(entry_id)
        person = self.club.person(entry.player)
        replaces = self.names[entry.id] if entry.player != entry.id else None
        return {"player": self.names[person], "player_id": person, "replaces": replaces}

    def as_json(self) -> TournamentJson:
        plan, seal = asdict(self.tournament.plan), self.tournament.seal
        plan["starts"] = self.league.starts and str(self.league.starts)
        return {
            "id": plan.pop("league"),
            "name": str(self.league.name),
            "published": self.record.published,
            "plan": cast(TournamentPlanJson, plan),
            "entries": self.entries,
            "apart": self.apart,
            "rounds": self.rounds,
            "standings": self.standings,
            "late": self.late,
            "final": self.final,
            "sealed": as_datetime(seal.time).isoformat() if seal else None,
            "reopenings": self.reopenings,
        }

    @cached_property
    def entries(self) -> list[EntryJson]:
        listed: list[EntryJson] = [
            {
                **self.who(entry.id),
                "status": str(entry.status),
                "present": entry.present,
                "fixed_table": self.tournament.fixed_tables.get(entry.id),
                "sits_out": entry.id in self.tournament.sitting_out,
                "changes": [str(one.change) for one in entry.changes],
            }
            for entry in self.tournament.entries.values()
        ]
        return sorted(listed, key=lambda entry: entry["player"].casefold())

    @property
    def apart(self) -> list[list[EntrantJson]]:
        return [list(map(self.who, group)) for group in self.tournament.apart]

    @cached_property
    def stages(self) -> list[RoundJson]:
        """Lists the rounds of a knockout, if it has more than one."""
        final = self.tournament.final
        return (
            list(map(self._round, self.tournament.finals))
            if final and final.stages_left > 1
            else []
        )

    @cached_property
    def rounds(self) -> list[RoundJson]:
        earlier = list(self.tournament.every_round())[:-1]
        return [*map(self._round, earlier), self.latest] if self.latest else []

    @cached_property
    def latest(self) -> RoundJson | None:
        """Gives the last of `rounds`, without the work of the others."""
        return next(map(self._round, reversed(list(self.tournament.every_round()))), None)

    def round(self, number: int) -> RoundJson | None:
        found = (one for one in self.tournament.every_round() if one.number == number)
        return next(map(self._round, found), None)

    def _round(self, round: Round) -> RoundJson:
        seated, begun = (
            round.seated,
            [self._table(round, *one) for one in enumerate(round.matches, 1)],
        )
        waiting: list[TableJson] = [
            {
                "table": number,
                "state": "seated",
                "bye": round.is_a_bye(number),
                "for_third": round.is_for_third(number),
                "seats": cast(list[SeatJson], list(map(self.who, table))),
            }
            for number, table in enumerate(() if begun else round.tables, 1)
        ]
        return {
            "round": round.number,
            "final": seated.final,
            "stages_left": round.stages_left,
            "begun": bool(begun),
            "out_of_date": not begun and rounds.is_out_of_date(self.tournament, round),
            "misses_the_cut": not begun and self._display["misses_the_cut"],
            "seconds_left": round.time_left(self.made) // 1000,
            "clock_running": round.running_since is not None,
            "seed": seated.seed,
            "seating": str(seated.seating),
            "override": seated.override and str(seated.override),
            "seated_by": [
                self._placed(p.entry, p.rank, as_number(p.points)) for p in seated.standings
            ],
            "tables": begun or waiting,
        }

    def _table(self, round: Round, number: int, match_id: str) -> TableJson:
        table, tournament = self._tables[match_id], self.tournament
        lines, missing = numbers_of(round.seats_at(number)), self._missing.get(match_id, Missing())
        seats: list[SeatJson] = [
            {
                "seat": lines[index],
                "player": self.names[person := self.club.person(link)],
                "player_id": person,
                "no_show": (is_absent := (match_id, index) in self.club.absent),
                "place": None if is_absent else place,
                "score": score,
                "forfeit": forfeits,
                "missing": index in missing.players and not forfeits,
            }
            for index, (link, place, score, forfeits) in enumerate(table["seats"])
        ]
        return {
            "table": number,
            "match": match_id,
            "bye": round.is_a_bye(number),
            "for_third": round.is_for_third(number),
            "state": str(displays.state_of(table, tournament)),
            "waiting": not missing.has_begun and table["progress"] == SittingState.PLAYING,
            "source": table["source"],
            "why": table["why"],
            "seats": seats,
            "extra_minutes": tournament.extra_minutes.get(match_id, 0),
            "mended": round.is_mended(number),
            "calling": match_id in tournament.calls,
            "answered": match_id in tournament.answered,
        }

    @cached_property
    def standings(self) -> list[QualifierJson]:
        """Gives the standings of the rounds before the final."""
        ranked, through = self._display["standings"], self._display["through"]
        entries = self.tournament.entries
        below = [id for id in ranked if entries[id].present and id not in through]
        alternates = below[:2] if through else []
        if (final := self.tournament.final) and final.matches:
            # A later ruling can move the ranks, but not who was in the cut.
            through = list(chain(*final.seated.tables))
            alternates = [id for id in alternates if id not in through]
        return [
            {
                **self.who(id),
                **row,
                "status": str(entries[id].status),
                "in_cut": id in through,
                "alternate": alternates.index(id) + 1 if id in alternates else None,
            }
            for id, row in ranked.items()
        ]

    @cached_property
    def late(self) -> LateJson:
        display, at = self._display, self.tournament.table_of
        moves = finals.crossing(
            display["through_before"], display["through"], lambda id: self.who(id)["player"]
        )
        corrections = [
            LateCorrectionJson(round=at(id)[0].number, table=at(id)[1], match=id)
            for id in display["corrected_late"]
        ]
        up, down = ([self.who(id)["player"] for id in own] for own in display["overtaken"])
        return {
            **moves,
            "corrections": corrections,
            "since_the_cut": display["since_the_cut"],
            "knockout": {"in": up, "out": down},
        }

    @cached_property
    def final(self) -> list[PlacedJson]:
        return [self._placed(*one) for one in self._display["final"]]

    @property
    def unseated(self) -> list[str]:
        """Names those who are here, and have no seat in the round under way."""
        day = self.tournament
        if day.waiting or day.seal or not day.rounds:
            return []
        round = day.rounds[-1]
        due = chain(*round.seated.tables) if round.seated.final else day.entries
        missing = (day.entries[id] for id in set(due) - {*round.entries, *round.sitting_out})
        return sorted(self.who(entry.id)["player"] for entry in missing if entry.present)

    @property
    def reopenings(self) -> list[ReopenedJson]:
        return _reopenings(self.club, self.tournament)

    def _placed(self, entry: str, rank: int, points: float) -> PlacedJson:
        return {**self.who(entry), "rank": rank, "points": points}


class Whereabouts(NamedTuple):
    """A match's tournament, round and table."""

    match: str
    id: str
    name: str
    round: int
    stages_left: int
    table: int
    reopenings: list[ReopenedJson]
    sealed: bool
    is_under_way: bool
    """Whether its round is still the one being played."""
    calling: bool
    answered: bool
    seconds_left: int
    clock_running: bool
    extra_minutes: int
    players: list[str]

    @classmethod
    def known_to(cls, caller: Caller, club: ClubState, match_id: str) -> Self | None:
        day = club.tournament_of.get(match_id)
        return cls.of(club, match_id) if day and caller.may_read_league(day.id) else None

    @classmethod
    def of(cls, club: ClubState, match_id: str) -> Self:
        day = club.tournament_of[match_id]
        round, table = day.table_of(match_id)
        return cls(
            match_id,
            day.id,
            club.leagues[day.id].settings.name,
            round.number,
            round.stages_left,
            table,
            _reopenings(club, day),
            sealed=bool(day.seal),
            is_under_way=round is day.rounds[-1] and not (day.seal or day.waiting),
            calling=match_id in day.calls,
            answered=match_id in day.answered,
            seconds_left=round.time_left(steady_now()) // 1000,
            clock_running=round.running_since is not None,
            extra_minutes=day.extra_minutes.get(match_id, 0),
            players=[club.person(day.entries[id].player) for id in round.tables[table - 1]],
        )


def _reopenings(club: ClubState, tournament: Tournament) -> list[ReopenedJson]:
    every = (event for event in tournament.history if isinstance(event, Reopened))
    return [
        {"at": as_datetime(e.time).astimezone(club.zone).isoformat(), "reason": str(e.reason)}
        for e in every
    ]
