"""What a verified bundle says, and what that does and does not prove."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from events.club.deals import DealVerdict
from events.club.events import NEW_KEY
from events.ledger.departures import departure, events_since
from events.ledger.notes import Checkpoint, Mark
from events.ledger.verify import Verified
from events.messages import Message, say
from events.tournament.day import Tournament
from events.tournament.decisions import Reopened
from events.tournament.seating import METHOD

_NEW_EPOCH = {"restore": say("a restore"), "move": say("a move"), NEW_KEY: say("a new key")}


@dataclass(frozen=True)
class Account:
    """A verified bundle, with the key, kept seal, receipts and files that it was held to."""

    verified: Verified
    pinned: bool = False
    kept: Mark | None = None
    receipts: int = 0
    files: Sequence[str] = ()
    in_a_page: bool = False

    @cached_property
    def tournament(self) -> Tournament | None:
        return self.verified.replayed.club.tournaments.get(self.verified.bundle.id)

    @property
    def rows(self) -> list[tuple[int | None, str, float | None]]:
        """Gives each player's place, name, and score or points."""
        bundle, result = self.verified.bundle, self.verified.bundle.result
        if bundle.kind == "match":
            return [(row["place"], row["player"], row["score"]) for row in result["scoreboard"]]
        return [
            (row["rank"], bundle.names.get(row["player"], row["player"]), row["points"])
            for row in result["final" if "final" in result else "provisional"]
        ]

    @cached_property
    def _deals(self) -> dict[DealVerdict | None, list[str]]:
        replayed, found = self.verified.replayed, defaultdict(list)
        for id in replayed.reports:
            found[replayed.verdict_on_the_deal(id)].append(id)
        return found

    @cached_property
    def departure(self) -> Message | None:
        """Says how the result differs from the one that was sealed. That must be said first."""
        return departure(self.verified, self.kept)

    def caveats(self) -> Iterator[Message]:
        reports = self.verified.replayed.reports.values()
        if self.tournament and self.tournament.final:
            yield say("Finalists rank by the final. The points are from the rounds before it.")
        if later := events_since(self.verified.bundle, self.kept):
            yield say("Events here that came after the seal that you kept: {count}.", count=later)
        counts = [report.unsettled_findings + report.open_disputes for report in reports]
        if waiting := sum(counts if self.verified.bundle.kind == "match" else map(bool, counts)):
            yield say("This is provisional. Waiting for a referee: {count}.", count=waiting)

    def proved(self) -> Iterator[Message]:
        verified, now = self.verified, self.verified.checkpoint
        yield say(
            "Each of the {count} events is in the log sealed as {seal}.",
            count=f"{len(verified.bundle.leaves):,}",
            seal=str(Mark(now.size, now.root)),
        )
        yield say("The rules give this result from those events.")
        if fair := self._deals[DealVerdict.FAIR]:
            yield say(
                "The deal matches the seed that was fixed before play ({count}).", count=len(fair)
            )
        if self.tournament and all(one.seated.method <= METHOD for one in self.tournament.rounds):
            yield say("Each round's seating follows from its recorded seed and standings.")
        if verified.bundle.id in verified.replayed.club.ended:
            yield say("This is the table with which the season was ended.")
        for name in self._stages(whole=True):
            yield say("The final places of {name} follow from its matches.", name=name)
        if self.pinned:
            key = verified.verifier.fingerprint
            yield say("The signer's key is the one that you pinned, {key}.", key=key)
        if self.kept:
            yield say(
                "The log only grew since it had {count} entries.", count=f"{self.kept.number:,}"
            )
        if self.receipts:
            yield say("The event of each receipt is here ({count}).", count=self.receipts)
        for name in self.files:
            yield say("{name} is, byte for byte, a file that the log names.", name=name)

    def not_proved(self) -> Iterator[Message]:
        if not self.pinned:
            yield say(
                "Who signed it: the key was not pinned. Give the club's own with --key.",
                on_a_page=say(
                    "Who signed it. Give the club's key, from beside the seal, to prove that too."
                ),
            )
            yield say("This one's fingerprint is {key}.", key=self.verified.verifier.fingerprint)
        for name in self._stages(whole=False):
            yield say("That the final places of {name} follow from its private matches.", name=name)
        for id in self._deals[DealVerdict.SECRET]:
            yield say(
                "That the deal of match {match} was fair: its seed was never revealed.", match=id
            )
        for id in self._deals[DealVerdict.UNVOUCHED]:
            yield say(
                "That the deal of match {match} was fair: the dealer did not record it.", match=id
            )
        if self.in_a_page:
            yield say("That the page around the bundle shows it truly. Go by the result above.")
        yield say("That it was entered rightly. An intact log can still be a wrong record.")
        yield say(
            "That no last events were left out. Only a kept receipt, or the whole log, shows that."
        )

    def _stages(self, whole: bool) -> Iterator[str]:
        replayed = self.verified.replayed
        for id, has_its_matches in replayed.stages(self.verified.bundle.id).items():
            if has_its_matches == whole:
                yield replayed.club.leagues[id].settings.name

    def notes(self) -> Iterator[Message]:
        for attached in self.verified.files:
            yield say("the log names a video or photo whose SHA-256 is {file}.", file=attached.file)
        for decision in self.tournament.history if self.tournament else ():
            if isinstance(decision, Reopened):
                yield say(
                    "it was reopened after a seal. The reason: {reason}", reason=decision.reason
                )
        for epoch in self.verified.epochs:
            began = say(
                "after entry {count}, {cause} began a new epoch.",
                count=f"{Checkpoint.parse(epoch.continues).size:,}",
                cause=_NEW_EPOCH.get(epoch.reason, epoch.reason),
            )
            if epoch.abandons:
                lost = f"{Checkpoint.parse(epoch.abandons).size:,}"
                began = say(
                    "{first} It left behind a log of {count} entries.", first=began, count=lost
                )
            yield began
