"""A tournament as people read it, with names."""

from collections.abc import Iterable
from functools import cached_property
from operator import is_not

from msgspec.structs import asdict
from sqlalchemy import Connection

from events.club import finals
from events.club.finals import Qualifier
from events.club.state import ClubState
from events.commands import club_states, players
from events.commands.leagues import LeagueRecord
from events.commands.state_cache import cache_of
from events.commands.tournaments import plans, rounds, sittings
from events.commands.tournaments.sittings import Sitting
from events.formats.tables import shown, write_edge
from events.match.basis import source_of
from events.match.values import as_number
from events.messages import Json
from events.stamps import as_datetime, steady_now
from events.tournament.day import Entry, Round, Tournament
from events.tournament.decisions import Placed, Reopened
from service.auth import tokens


class TournamentView:
    def __init__(
        self, connection: Connection, record: LeagueRecord, recorders: bool = True
    ) -> None:
        self.record, self._cache = record, cache_of(connection.engine)
        self.book = club_states.read(connection, record.club_id)
        self.tournament = plans.get(self.book, record.id)
        self.league = self.book.leagues[record.id].settings
        self.sittings = sittings.sittings(connection, self.tournament)
        by = (leaf.recorder for table in self.sittings for leaf in table.leaves)
        self.recorders = tokens.names_of(connection, set(by)) if recorders else {}
        self.made = steady_now()
        """The moment at which its clock read as it does."""
        self.names = players.told_apart(connection, self.book, record.club_id)

    @cached_property
    def _ranked(self) -> list[Qualifier]:
        """The desk, the projector and each language's page all want it after one change."""
        key, basis = ("ranked", self.tournament.id), [self.book, *(t.report for t in self.sittings)]
        kept, ranked = self._cache.share(key) or ((), [])
        if len(kept) != len(basis) or any(map(is_not, kept, basis)):
            ranked = sittings.ranked(self.book, self.tournament, self.sittings)
            self._cache.keep(key, (basis, ranked), len(ranked))
        return ranked

    def who(self, entry_id: str) -> Json:
        entry = self.tournament.entries.get(entry_id) or Entry(entry_id)
        person = self.book.person(entry.player)
        replaces = self.names[entry.id] if entry.player != entry.id else None
        return {"player": self.names[person], "player_id": person, "replaces": replaces}

    def as_json(self) -> Json:
        tournament, seal = self.tournament, self.tournament.seal
        return {
            "id": tournament.id,
            "name": str(self.league.name),
            "published": self.record.published,
            "plan": {k: v for k, v in asdict(tournament.plan).items() if k != "league"}
            | {"starts": self.league.starts and str(self.league.starts)},
            "entries": self.entries,
            "rounds": self.rounds,
            "standings": self.standings,
            "late": self.late,
            "final": self.final,
            "sealed": seal and as_datetime(seal.time).isoformat(),
            "reopenings": self.reopenings,
        }

    @cached_property
    def entries(self) -> list[Json]:
        listed = [
            self.who(entry.id)
            | {"status": str(entry.status), "present": entry.present}
            | {"fixed_table": self.tournament.fixed_tables.get(entry.id)}
            | {"changes": [str(one.change) for one in entry.changes]}
            for entry in self.tournament.entries.values()
        ]
        return sorted(listed, key=lambda entry: entry["player"].casefold())

    @cached_property
    def rounds(self) -> list[Json]:
        earlier = list(self.tournament.every_round())[:-1]
        return [*map(self._round, earlier), self.latest] if self.latest else []

    @cached_property
    def latest(self) -> Json | None:
        """The last of `rounds`, without the work of the others."""
        return next(map(self._round, reversed(list(self.tournament.every_round()))), None)

    def round(self, number: int) -> Json | None:
        found = (one for one in self.tournament.every_round() if one.number == number)
        return next(map(self._round, found), None)

    def _round(self, round: Round) -> Json:
        seated = round.seated
        begun = [self._table(table) for table in self.sittings if table.round is round]
        waiting = [
            {"table": number, "state": "seated", "seats": list(map(self.who, table))}
            for number, table in enumerate(() if begun else round.tables, 1)
        ]
        return {
            "round": round.number,
            "final": seated.final,
            "begun": bool(begun),
            "out_of_date": not begun and rounds.is_out_of_date(self.tournament, round),
            "misses_the_cut": not begun
            and rounds.misses_the_cut(self.tournament, round, self._ranked),
            "seconds_left": round.time_left(self.made) // 1000,
            "clock_running": round.running_since is not None,
            "seed": seated.seed,
            "seating": str(seated.seating),
            "override": seated.override and str(seated.override),
            "seated_by": self._placed(seated.standings),
            "tables": begun or waiting,
        }

    def _table(self, table: Sitting) -> Json:
        report = table.report
        decided, (source, why) = report.has_a_result, source_of(report)
        players = report.match.roster.players
        absent = {p.index for p in players if (table.match_id, p.index) in self.book.absent}
        lines = sorted(report.scoreboard, key=lambda line: line.player.index)
        seats = [
            {
                "player": self.names[self.book.person(line.player.link or "")],
                "player_id": self.book.person(line.player.link or ""),
                "place": line.place if decided and line.player.index not in absent else None,
                "no_show": line.player.index in absent,
                "score": None if line.score is None else as_number(line.score),
                "forfeit": any(remedy.forfeit is line.player for remedy in report.remedies),
            }
            for line in lines
        ]
        return {
            "table": table.number,
            "match": table.match_id,
            "state": str(table.state),
            "source": str(source),
            "why": why.as_json(),
            "seats": seats,
            "extra_minutes": self.tournament.extra_minutes.get(table.match_id, 0),
            "calling": table.match_id in self.tournament.calls,
            "answered": table.match_id in self.tournament.answered,
        }

    @cached_property
    def standings(self) -> list[Json]:
        """Of the rounds before the final."""
        through = finals.above_the_cut(self.tournament, self._ranked)
        below = [q.entry.id for q in self._ranked if q.entry.present and q.entry.id not in through]
        alternates = below[:2] if through else []
        return [
            self.who(q.entry.id)
            | {
                "rank": q.row.rank,
                "points": shown(q.points),
                "played": len(q.row.season.results),
                "status": str(q.entry.status),
                "above_next": None if q.by_lot or not q.row.edge else write_edge(q.row.edge),
                "by_lot": q.by_lot,
                "in_cut": q.entry.id in through,
                "alternate": alternates.index(q.entry.id) + 1 if q.entry.id in alternates else None,
            }
            for q in self._ranked
        ]

    @cached_property
    def late(self) -> Json:
        """Corrections that came after the next round was seated, and whom they move."""
        tournament = self.tournament
        late = sittings.late_corrections(tournament, self.sittings)
        through = finals.above_the_cut(tournament, self._ranked)
        before = tournament.final.entries if tournament.final else through
        if not (since_the_cut := set(before) != set(through)) and late:
            earlier = sittings.ranked(self.book, tournament, self.sittings, late)
            before = finals.above_the_cut(tournament, earlier)
        moves = finals.crossing(before, through)
        corrected = [table for table in self.sittings if table.match_id in late]
        return {
            "corrections": [
                {"round": t.round.number, "table": t.number, "match": t.match_id} for t in corrected
            ],
            "since_the_cut": since_the_cut,
            **{way: [self.who(entry)["player"] for entry in moves[way]] for way in moves},
        }

    @cached_property
    def final(self) -> list[Json]:
        """As it was sealed, or else as it would be now."""
        if seal := self.tournament.seal:
            return self._placed(seal.table)
        ranks = sittings.final_table(self.book, self.tournament, self.sittings, self._ranked)
        return self._placed(rounds.placed(ranks))

    @property
    def reopenings(self) -> list[Json]:
        return _reopenings(self.book, self.tournament)

    def _placed(self, table: Iterable[Placed]) -> list[Json]:
        return [
            self.who(one.entry) | {"rank": one.rank, "points": as_number(one.points)}
            for one in table
        ]


def _reopenings(book: ClubState, tournament: Tournament) -> list[Json]:
    every = (event for event in tournament.history if isinstance(event, Reopened))
    return [
        {"at": as_datetime(e.time).astimezone(book.zone).isoformat(), "reason": str(e.reason)}
        for e in every
    ]


def whereabouts(book: ClubState, match_id: str) -> Json | None:
    """The tournament, round and table of a match that has them."""
    if not (tournament := book.tournament_of.get(match_id)):
        return None
    round = next(round for round in tournament.rounds if match_id in round.matches)
    return {
        "id": tournament.id,
        "name": book.leagues[tournament.id].settings.name,
        "round": round.number,
        "final": round.seated.final,
        "table": round.matches.index(match_id) + 1,
        "reopenings": _reopenings(book, tournament),
        "sealed": bool(tournament.seal),
        "calling": match_id in tournament.calls,
        "answered": match_id in tournament.answered,
        "seconds_left": round.time_left(steady_now()) // 1000,
        "clock_running": round.running_since is not None,
        "extra_minutes": tournament.extra_minutes.get(match_id, 0),
        "players": [
            book.person(tournament.entries[e].player) for e in tournament.seated_at(match_id)
        ],
    }
