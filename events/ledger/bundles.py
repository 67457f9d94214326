"""An audit bundle: events with their proofs, and what they are claimed to come to."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from hashlib import sha256
from typing import Any, Literal

import msgspec
import rfc8785

from events.club import finals
from events.club.circuits import stages_played
from events.club.deals import DealVerdict, verdict_on
from events.club.membership import Membership
from events.club.reports import outcome_of
from events.club.state import ClubState
from events.effort import paced
from events.formats import wire
from events.formats.leaf import Leaf, LeafReader, canonical, club_leaf_reader
from events.formats.reports import write_report
from events.formats.tables import shown
from events.history.league import LeagueHistory
from events.history.matches import MatchHistory
from events.league.outcomes import Outcome
from events.league.standings import standings
from events.ledger.notes import Signer, encode
from events.match.play import Event
from events.match.report import Report
from events.match.rules import RULES_VERSION
from events.messages import Json

Format = Literal["tablelog-bundle/1", "tablelog-bundle/2"]

FORMAT: Format = "tablelog-bundle/1"
FORMATS: dict[str, Format] = {"match": FORMAT, "league": "tablelog-bundle/2"}
"""In the first format, a league's bundle held all of the club's own events."""


class Proved(msgspec.Struct, forbid_unknown_fields=True):
    leaf: Json
    proof: list[str]


class Revealed(msgspec.Struct, forbid_unknown_fields=True):
    text: str
    salt: str


class Earlier(msgspec.Struct, forbid_unknown_fields=True):
    size: int
    root: str
    proof: list[str]


class Bundle(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    format: Format
    kind: Literal["match", "league"]
    id: str
    club: str
    statement: str
    rules_version: int
    result: Json
    events: dict[str, list[Json]]
    """Each match's events as people read them, by the match's id."""
    names: dict[str, str]
    checkpoint: str
    key: str
    leaves: list[Proved]
    texts: list[Revealed]
    earlier: list[Earlier]
    signature: str = ""

    @property
    def signed_text(self) -> str:
        """Gives two lines, so that the text can never pass for a checkpoint."""
        body = msgspec.to_builtins(self)
        del body["signature"]
        members = (b'"%s":%s' % (key.encode(), _canonical(body[key])) for key in sorted(body))
        return f"{self.format}\n{encode(sha256(b'{%s}' % b','.join(members)).digest())}\n"

    def signed(self, signer: Signer) -> "Bundle":
        return msgspec.structs.replace(self, signature=signer.sign(self.signed_text))

    def write(self) -> bytes:
        """Writes the bundle with an event or a leaf on each line."""

        def lines(value: Any, depth: int) -> bytes:
            if depth and value and isinstance(value, dict):
                items = (
                    msgspec.json.encode(k) + b": " + lines(v, depth - 1) for k, v in value.items()
                )
                return b"{\n" + b",\n".join(items) + b"\n}"
            if value and isinstance(value, list):
                return b"[\n" + b",\n".join(map(msgspec.json.encode, value)) + b"\n]"
            return msgspec.json.encode(value)

        return lines(msgspec.to_builtins(self), 2) + b"\n"


def _canonical(value: Any) -> bytes:
    """Writes RFC 8785. A list goes item by item, because the leaves of a league take a second."""
    if isinstance(value, list):
        return b"[%s]" % b",".join(map(rfc8785.dumps, paced(value)))
    return rfc8785.dumps(value)


def statement(kind: str, size: int, format: Format = FORMAT) -> str:
    own = "the club's own events" + " that bear on this league" * (format != FORMAT)
    what = {
        "match": "all of this match's events",
        "league": f"all of {own}, and every whole match that counts in this league,",
    }
    return f"These are {what[kind]} among the first {size} entries of the club's log."


class Replayed:
    """What a bundle's leaves come to. The server claims it, and `verify` checks it."""

    def __init__(
        self, leaves: Iterable[Json], texts: Mapping[str, str], rules: int = RULES_VERSION
    ) -> None:
        self._rules = rules
        self.streams: dict[str | None, list[Json]] = {}
        for leaf in leaves:
            self.streams.setdefault(leaf.get("match"), []).append(leaf)
        self._readers: dict[str, LeafReader] = {}
        read_own = club_leaf_reader(texts)
        self.own = [read_own(canonical(leaf)) for leaf in self.streams.pop(None, [])]
        self.club_events = [leaf.event for leaf in self.own]
        self.recorded: dict[str, list[Leaf[Event]]] = {}
        self.reports: dict[str, Report] = {}
        for id, stream in self.streams.items():
            reader = LeafReader.of((written := list(map(canonical, stream)))[0], texts)
            self._readers[str(id)] = reader
            self.recorded[str(id)] = read = reader.read(written)
            self.reports[str(id)] = Report(reader.replay(read), rules=rules)

    @cached_property
    def club(self) -> ClubState:
        return ClubState(self.club_events)

    @property
    def events(self) -> dict[str, list[Json]]:
        """Gives each match's readable events, without the fields that an id of format 1 gives."""
        return {
            id: [
                {key: value for key, value in wire.write(one.event).items() if key in leaf["event"]}
                for one, leaf in zip(recorded, self.streams[id], strict=True)
            ]
            for id, recorded in self.recorded.items()
        }

    def history(self, id: str) -> LeagueHistory:
        """Takes the id of the bundle's league, or of its match."""
        recorded = self.recorded.items()
        matches = [MatchHistory.stored(one, self._readers[one], own) for one, own in recorded]
        return LeagueHistory(id, self.own, matches)

    def report_after(self, id: str, events: int) -> Report:
        return Report(self._readers[id].replay(self.recorded[id][:events]), rules=self._rules)

    def verdict_on_the_deal(self, id: str) -> DealVerdict | None:
        return verdict_on(self.reports[id].match, [leaf["recorder"] for leaf in self.streams[id]])

    def matches_fixed_in(self, league_id: str) -> Sequence[str]:
        """Lists the matches of a tournament, or of an ended season."""
        tournament, ended = self.club.tournaments.get(league_id), self.club.ended.get(league_id)
        return tournament.matches if tournament else ended.matches if ended else ()

    def stages(self, league_id: str) -> dict[str, bool]:
        """Says of each ended stage of a circuit whether its matches are here too."""
        played = stages_played(self.club, league_id) if league_id in self.club.circuits else ()
        own = {stage.match: set(self.matches_fixed_in(stage.match)) for stage in played}
        return {id: bool(ids) and ids <= self.reports.keys() for id, ids in own.items()}

    def result(self, kind: str, id: str) -> Json:
        return _match_result(self.reports[id]) if kind == "match" else self._league_result(id)

    @cached_property
    def finished(self) -> dict[str, Outcome]:
        outcomes = (
            outcome_of(self.club, id, self.streams[id][0]["time"], report)
            for id, report in self.reports.items()
        )
        return {outcome.match: outcome for outcome in outcomes if outcome}

    def _league_result(self, league_id: str) -> Json:
        club, finished = self.club, self.finished
        league = club.leagues[league_id]
        played = Membership(club, league, self._rules).counted(
            (outcome, self.streams[id][0]["position"]) for id, outcome in finished.items()
        )
        if league_id in club.circuits:
            played = stages_played(club, league_id)

        def table(outcomes: Sequence[Outcome]) -> list[Json]:
            rows = standings(outcomes, league.settings.scoring, club.adjustments_of(league))
            return [
                {"rank": row.place, "player": row.season.player, "points": shown(row.season.points)}
                | {"played": len(row.season.results), "wins": row.season.wins}
                for row in sorted(rows, key=lambda row: (row.rank, row.season.player))
            ]

        result: Json = {
            "name": str(league.settings.name),
            "provisional": table(played),
            "official": table([outcome for outcome in played if outcome.official]),
        }
        if tournament := club.tournaments.get(league_id):
            ranked = finals.qualifiers(club, tournament, played)
            result["sealed"] = tournament.seal is not None
            result["final"] = [
                {
                    "rank": rank,
                    "entry": q.entry.id,
                    "player": q.entry.player,
                    "points": shown(q.points),
                }
                for rank, q in finals.final_table(club, tournament, ranked, finished)
            ]
        return result


def _match_result(report: Report) -> Json:
    """Gives a result without its wording, which a later release may improve."""
    whole = msgspec.to_builtins(write_report(report, trials=0), enc_hook=str)
    kept = {
        "scoreboard": ("place", "player", "score"),
        "findings": ("event", "rule", "kind", "settled"),
        "disputes": ("dispute", "event", "status"),
    }
    parts = {
        part: [{key: row[key] for key in keys} for row in whole[part]]
        for part, keys in kept.items()
    }
    return {"game": whole["game"], "status": whole["status"], **parts}
