"""A club's own events. They are in its log beside its matches, and name people only by id."""

from datetime import date

from events.club.evidence import AboutAMatch, EvidenceEvent
from events.club.game_list import GameListed
from events.club.nights import Attended, NightEnded, NightEvent
from events.club.seasons import SeasonEvent
from events.league.scoring import Scoring
from events.match.play import Part
from events.match.values import Score, Text
from events.tournament.decisions import Called, ClockSet, Extended, TournamentEvent


class ZoneSet(Part, tag="time_zone"):
    zone: str


class LeagueSet(Part, tag="league"):
    """Founds a league, or replaces all of its settings."""

    league: str
    name: Text
    starts: date | None = None
    ends: date | None = None
    games: tuple[str, ...] = ()
    scoring: Scoring = Scoring()
    all_imports: bool = False
    """Whether matches that were imported into other leagues count here too, where they fit."""
    follows: str | None = None
    """The season before this one."""
    hands_over: date | None = None
    """The first day of a later season. From then on, only a match that is added by hand counts."""


class Adjusted(Part, tag="adjustment"):
    """A bonus, or a penalty if `points` is negative."""

    id: str
    league: str
    player: str
    points: Score
    reason: Text
    day: date
    public: bool = False
    """Whether others than officials may read the reason."""


class Revoked(Part, tag="revocation"):
    adjustment: str


class Counted(Part, tag="membership"):
    """Adds a match to a league, or removes it, whatever the league's dates and games."""

    league: str
    match: str
    counts: bool


class Merged(Part, tag="merge"):
    player: str
    into: str


class Unmerged(Part, tag="unmerge"):
    player: str


class Relinked(Part, tag="relink"):
    """The wrong namesake was picked for one player of a match."""

    match: str
    index: int
    player: str


class Imported(Part, tag="import"):
    """The matches that begin at positions `first` to `last` came from one file."""

    id: str
    name: Text
    matches: int
    first: int
    last: int
    league: str | None = None
    also: tuple[str, ...] = ()
    """Matches of the file that the club had from another import."""
    amended: int = 0
    dropped: tuple[str, ...] = ()
    """Matches that the file once brought into the league, and no longer has."""
    replaces: tuple[str, ...] | None = None
    """An import of each source of which this is the next version. Without it, the name decides."""
    released: tuple[tuple[str, str], ...] = ()
    """Earlier versions, each with a match that this one lacks, and that another source keeps."""


class Withdrawn(Part, tag="withdrawal"):
    id: str
    spares: bool = False
    """Whether matches that another import brought too stay with it. At first they did not."""


class ChoicesKept(Part, tag="reading"):
    """How a league's file is to be read. It is text, because it can hold players' names."""

    league: str
    choices: Text
    file: str = ""
    """A mark of the file's name."""


class Erased(Part, tag="erasure"):
    """A player's personal text was erased. These matches held some of it."""

    player: str
    matches: tuple[str, ...] = ()


NEW_KEY = "new key"
"""The reason of an epoch before which another key signed."""


class Epoch(Part, tag="epoch"):
    """The club was restored or moved, or got a new key. Its checkpoints have a new origin."""

    origin: str
    reason: str
    continues: str
    """The old head, as the text of a checkpoint."""
    abandons: str | None = None
    """The club's latest checkpoint, if the restore left some of its events behind."""
    kept: int | None = None
    """After a restore, the last position whose event is the same as before it."""
    reached: int = 0
    """The last position that a follower may have read before the restore."""
    shortened: tuple[str, ...] | None = None
    """The matches that remain, and lost events. None if that could not be told."""

    def may_have_shortened(self, match_id: str) -> bool:
        return self.kept is not None and (self.shortened is None or match_id in self.shortened)


class Published(Part, tag="publication"):
    """One match or one league was opened to anyone, or made private again."""

    published: bool
    match: str | None = None
    league: str | None = None


class PlayerAdded(Part, tag="player"):
    """An organiser added a player. A guest is first named by the event that brings them in."""

    player: str


class PlayerEdited(Part, tag="player_edit"):
    """A player's name or aliases were changed. The names themselves stay out of the log."""

    player: str


class Absent(Part, tag="absence"):
    """One player of a match never came, and so takes no place in any league. Or they did come.

    It names no tournament, because a bundle of another league that counts the match needs it.
    """

    match: str
    index: int
    absent: bool = True


class Unwitnessed(Part, tag="unwitnessed"):
    """A member began a match in which no opponent has a phone. It counts once it is approved."""

    match: str
    awaits: tuple[int, ...] = ()
    """Or these players' names were typed at a dealt table. Their own confirmations approve it."""


class Approved(Part, tag="approval"):
    """A scorer took a member's word for such a match."""

    match: str


class Superseded(Part, tag="supersession"):
    """A match was removed, and another with the right game or players stands in its place."""

    match: str
    by: str
    position: int
    """Where the removed match began in the club's log. It tells which import it came from."""


class Archived(Part, tag="archival"):
    """A league or a tournament was put away, or brought back."""

    league: str
    archived: bool


class PhoneLinked(Part, tag="phone"):
    """Makes what a recorder does a player's own doing from here on. None ends that."""

    recorder: str
    player: str | None = None


WITHOUT_EFFECT_ON_STANDINGS = (
    PhoneLinked,
    Attended,
    NightEnded,
    Published,
    PlayerAdded,
    PlayerEdited,
    Archived,
    ChoicesKept,
    AboutAMatch,
    Called,
    ClockSet,
    Extended,
)

ClubEvent = (
    ZoneSet
    | LeagueSet
    | Adjusted
    | Revoked
    | Counted
    | Merged
    | Unmerged
    | Relinked
    | Imported
    | Withdrawn
    | Erased
    | Epoch
    | Published
    | PlayerAdded
    | PlayerEdited
    | Absent
    | Unwitnessed
    | Approved
    | Superseded
    | Archived
    | ChoicesKept
    | PhoneLinked
    | GameListed
    | SeasonEvent
    | NightEvent
    | EvidenceEvent
    | TournamentEvent
)
