"""Who is calling, and what they may do and read. No projection has a say in it."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from typing import Self

from sqlalchemy import Connection

from events.club.roles import Recorder, Role, console_of
from events.club.state import ClubState
from events.commands.club import clubs, publishing
from events.commands.leagues import leagues
from events.commands.leagues.leagues import LeagueRecord
from events.commands.players import identities
from events.messages import say
from events.refusals import Declined, NotAllowed, NotFound
from events.store import matches
from events.store.matches import MatchRecord
from events.store.repository import Repository
from events.store.transaction import ClubTransaction
from service.auth import seats, tokens
from service.auth.tokens import Holder, TokenKind
from service.wiring import Tablelog

SLIP_TAKEN_BACK = say("A backup from before this match was restored. Ask the desk for a new slip.")
_LEAD_TO_A_SIGN_IN = (*tokens.INVITATIONS, TokenKind.RECOVERY, TokenKind.REQUEST)


class NeedsToken(Declined):
    def __init__(self) -> None:
        super().__init__(
            say(
                "This needs a valid token, sent as Authorization: Bearer TOKEN. "
                "`tablelog token --role ROLE` makes one.",
                on_a_page=say("You are not signed in. Sign in, and try again."),
            )
        )


class Caller:
    """Whoever makes one request or runs one command. It remembers its answers for that long."""

    def __init__(self, tablelog: Tablelog, visitor: Holder | None = None) -> None:
        self.tablelog = tablelog
        self.visitor = visitor
        """None for a stranger."""
        self.token_id = visitor.id if visitor else None
        """The token that they came with. Those that they make are revoked with it."""
        self._matches: dict[str, MatchRecord] = {}
        self._leagues: dict[str, LeagueRecord] = {}
        self._played: dict[str, bool] = {}
        self.seated: dict[str, list[int]] = {}
        """The players whom they move at a dealt table, once that has been looked up."""

    @classmethod
    def with_token(cls, tablelog: Tablelog, token: str) -> Self:
        """Gives a stranger unless the token is live. An invitation must first be accepted."""
        with tablelog.database.reading() as connection:
            found = tokens.holder_of(connection, token.strip())
        return cls(tablelog, None if found and found.kind in _LEAD_TO_A_SIGN_IN else found)

    @classmethod
    def at_the_console(cls, tablelog: Tablelog) -> Self:
        console = console_of(tablelog.first_club.id)
        caller = cls(tablelog, Holder(console.id, console.club_id, console.role, ""))
        caller.token_id = None
        return caller

    @property
    def is_at_the_console(self) -> bool:
        return self.visitor is not None and self.token_id is None

    @property
    def holder(self) -> Holder:
        if self.visitor is None:
            raise NeedsToken
        return self.visitor

    @property
    def club_id(self) -> str:
        return self.holder.club_id

    @cached_property
    def player_id(self) -> str | None:
        """Gives the person whose own phone this is."""
        if self.visitor is None or self.visitor.kind is not TokenKind.BROWSER:
            return None
        with self.reading() as repo:
            return repo.club.player_of(self.visitor.id)

    @property
    def recorder(self) -> Recorder:
        has_a_slip = self.holder.kind is TokenKind.TABLE
        own = replace(self.holder.recorder, player=self.player_id, has_only_a_slip=has_a_slip)
        if own.is_only_a_player:
            return replace(own, with_phones=self._with_phones)
        return replace(own, seats=self._seats) if self.holder.kind is TokenKind.SEAT else own

    @cached_property
    def _with_phones(self) -> frozenset[str]:
        with self.reading() as repo:
            return people_with_phones(repo)

    @cached_property
    def _seats(self) -> frozenset[tuple[str, int]]:
        # What a stranger typed at the demo's table would be shown to every other visitor.
        with self.reading() as repo:
            is_a_visitor = clubs.get(repo.connection, self.club_id).demo
            return frozenset() if is_a_visitor else seats.taken_by(repo.connection, self.holder.id)

    def has_a_seat_at(self, match_id: str | None) -> bool:
        """Says whether they may speak for a player of a dealt table, though they have no role."""
        is_a_seat = self.visitor is not None and self.visitor.kind is TokenKind.SEAT
        return is_a_seat and any(table == match_id for table, _ in self._seats)

    @contextmanager
    def reading(self, club_id: str | None = None) -> Iterator[Repository]:
        """Reads a club, by default the caller's own. It checks no access."""
        with self.tablelog.database.reading() as connection:
            yield Repository(connection, club_id or (self.visitor.club_id if self.visitor else ""))

    def reading_match(self, match_id: str) -> AbstractContextManager[Repository]:
        return self.reading(self.readable_match(match_id).club_id)

    def reading_league(self, league_id: str) -> AbstractContextManager[Repository]:
        return self.reading(self.readable_league(league_id).club_id)

    def club(self, club_id: str | None = None) -> ClubState:
        with self.reading(club_id or self.club_id) as repo:
            return repo.club

    def writing(self) -> AbstractContextManager[Connection]:
        return self.tablelog.database.writing(self.club_id)

    def deciding(self) -> AbstractContextManager[ClubTransaction]:
        """Opens a transaction in which the caller records their club's own events."""
        return self.tablelog.deciding(self.recorder)

    @cached_property
    def linked_matches(self) -> set[str]:
        """Gives the matches that a table's link may score, or a seat's token read."""
        if self.visitor is None or not self.visitor.is_tied_to_a_table:
            return set()
        with self.reading() as repo:
            return _linked(repo.connection, self.visitor)

    def may(self, role: Role, match_id: str | None = None) -> bool:
        """Says whether they have the role. A table's link or a phone may score its own."""
        if self.visitor is None:
            return False
        if not self.visitor.role.includes(role):
            return role is Role.SCORER and match_id is not None and self._played_in(match_id)
        return not self.visitor.is_tied_to_a_table or match_id in self.linked_matches

    @property
    def may_start_a_match(self) -> bool:
        return self.may(Role.SCORER) or self.player_id is not None

    def _played_in(self, match_id: str) -> bool:
        if self.player_id and match_id not in self._played:
            with self.reading() as repo:
                sat = identities.played_in(repo, self.player_id, match_id)
            self._played[match_id] = sat
        return self._played.get(match_id, False)

    def require(self, role: Role, match_id: str | None = None) -> None:
        if self.may(role, match_id):
            return
        if self.holder.kind is TokenKind.SEAT:
            raise NotAllowed("A seat's link plays only at its table. Sign in for more.")
        if self.holder.kind is TokenKind.TABLE and not self.linked_matches:
            raise NotAllowed(SLIP_TAKEN_BACK)
        if self.holder.kind is TokenKind.TABLE:
            raise NotAllowed("A table's link scores only that table. Ask the organiser for more.")
        if role is Role.SCORER and match_id and self.player_id:
            raise NotAllowed("You did not play in this match. Ask a scorer.")
        raise NotAllowed(
            "This needs the role {needed}, and yours is {role}.", needed=role, role=self.holder.role
        )

    def has_role_in(
        self, club_id: str, role: Role = Role.VIEWER, match_id: str | None = None
    ) -> bool:
        return self.visitor is not None and self.club_id == club_id and self.may(role, match_id)

    def is_an_official(self, club_id: str) -> bool:
        return self.has_role_in(club_id, Role.REFEREE)

    def as_its_audience(self, league_id: str) -> "Caller":
        """Gives the reader of a file that is passed on: a stranger if published, or a member."""
        if self.readable_league(league_id).published:
            return Caller(self.tablelog)
        return Caller(self.tablelog, replace(self.holder, role=Role.VIEWER))

    def own_match(self, match_id: str) -> MatchRecord:
        if self.readable_match(match_id).club_id != self.club_id:
            raise matches.no_such_match()
        return self.readable_match(match_id)

    def readable_match(self, match_id: str) -> MatchRecord:
        if match_id not in self._matches:
            with self.reading() as repo:
                match = matches.find(repo.connection, match_id)
                if not (match and may_read(repo.connection, self.visitor, match)):
                    raise self._refusal(matches.no_such_match())
            self._matches[match_id] = match
        return self._matches[match_id]

    def readable_league(self, league_id: str) -> LeagueRecord:
        if league_id not in self._leagues:
            with self.reading() as repo:
                league = leagues.find(repo.connection, league_id)
            if not (league and (league.published or self._follows(league))):
                raise self._refusal(leagues.no_such_league())
            self._leagues[league_id] = league
        return self._leagues[league_id]

    def _follows(self, league: LeagueRecord) -> bool:
        # A table's slip, or a seat at one, also opens the tournament that it is from.
        if self.has_role_in(league.club_id) or not self.linked_matches:
            return self.has_role_in(league.club_id)
        with self.reading() as repo:
            day = repo.club.tournaments.get(league.id)
        return day is not None and not self.linked_matches.isdisjoint(day.matches)

    def reads_the_matches_of(self, league: LeagueRecord) -> bool:
        """Says whether they may follow its links to matches. A slip opens only its own table."""
        return league.published or self.has_role_in(league.club_id)

    def may_read_league(self, league_id: str) -> bool:
        with suppress(Declined):
            return bool(self.readable_league(league_id))
        return False

    def readable_club(self, club_id: str) -> None:
        # A club's key and proofs hold only hashes, and are open once it has published anything.
        if self.visitor and self.club_id == club_id:
            return
        with self.reading() as repo:
            if not clubs.has_published(repo.connection, club_id):
                why = say("There is no such club. Look its id up in one of its matches.")
                raise self._refusal(NotFound(why))

    def club_or_own(self, club_id: str | None) -> str:
        # Anyone may list what a club has published. Only its members may leave its id out.
        if club_id is None:
            self.require(Role.VIEWER)
        return club_id or self.club_id

    def _refusal(self, missing: NotFound) -> Declined:
        # What is private and what is missing get the same answer, so that ids cannot be probed.
        return missing if self.visitor else NeedsToken()


def may_read(connection: Connection, who: Holder | None, match: MatchRecord) -> bool:
    if who and who.is_tied_to_a_table:
        theirs = match.id in _linked(connection, who)
    else:
        theirs = who is not None and who.club_id == match.club_id
    repo = Repository(connection, match.club_id)
    return theirs or match.published or bool(publishing.public_through(repo, match.id))


def _linked(connection: Connection, who: Holder) -> set[str]:
    if who.kind is TokenKind.SEAT:
        return set(seats.tables_of(connection, who.id))
    return tokens.matches_linked(connection, who.id)


def people_with_phones(repo: Repository) -> frozenset[str]:
    """Leaves out a phone that was signed out or revoked, though the log still links it."""
    live = tokens.live_among(repo.connection, repo.club.phones.keys())
    return frozenset(filter(None, map(repo.club.player_of, live)))
