"""What an import would do."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from functools import cached_property

from msgspec import structs
from msgspec.structs import replace

from events.club.events import Imported, LeagueSet
from events.club.state import League
from events.commands.matches.imports import Identity, Known
from events.games import game_called
from events.match.values import Text, fold
from events.messages import say
from events.stamps import new_id
from events.store.repository import Repository
from service.importing.choices import UNNAMED, Choices, mark
from service.importing.differences import Action, Difference
from service.importing.earlier import Earlier
from service.importing.files.model import FileMatch, FileResult
from service.importing.identities import is_distinctive
from service.importing.likeness import Comparison, Verdict, about_the_source
from service.importing.pairing import pairs
from service.importing.people import People
from service.importing.request import ImportRequest, league_of
from service.importing.stored import ClubMatch


class Plan:
    def __init__(self, repo: Repository, request: ImportRequest) -> None:
        self.request = request
        self.head, self.club = repo.head(), repo.club
        self.league: League | None = league_of(self.club, request)
        self.problems = [problem for reading in request.readings for problem in reading.problems]
        self.import_id = new_id()
        self.new: list[tuple[FileMatch, Identity]] = []
        self.known: list[tuple[FileMatch, Known]] = []
        self.changed: list[FileMatch] = []
        """Imported before, with another result. Without a sync, the earlier one stands."""
        self.differences: list[Difference] = []
        self.repeated = 0
        self.of_ended_seasons: list[FileMatch] = []
        """The matches that differ from an ended season's, and stay as that has them."""
        self.people = people = People(repo, request.players)
        self.names, self.links = people.names, people.links
        self.newcomers, self.namesakes = people.newcomers, people.namesakes
        self._repo = repo
        self.earlier = Earlier(repo, self.as_league)
        # A file that could not be read whole would seem to have lost matches.
        self._syncs = request.sync and not self.problems
        self._is_partial = any(reading.is_partial for reading in request.readings)
        named = self._sort_matches()
        self.replaced, self.doubted = self._sources_replaced()
        self._versions = {one.id for source in self.replaced for one in source.versions}
        if self._syncs and not all(is_distinctive(m) for r in request.readings for m in r.matches):
            named = self._sort_matches(within=next((s.id for s in self.replaced), self.import_id))
        self._find_the_erased()
        present = {known.match_id for _, known in self.known}
        held = {} if self._is_partial else self.earlier.held_by(self.replaced)
        self.missing = [known for id, known in held.items() if id not in present]
        """What its earlier versions brought, and the file does not have unchanged."""
        if self._syncs and self.doubted:
            self.problems.append(about_the_source(self.replaced, self.doubted))
        elif self._syncs:
            self._compare(named)
        self._leave_ended_seasons()
        self.problems += people.link(self._entries_to_link())
        self._named = self.names | {player.id: player.name for player in self.newcomers}
        linked = {name: people.linked(name) for name in request.players}
        self.meant = {name: id for name, id in linked.items() if id in self._named}
        """The player whom each answer means, as the league is to remember it."""
        for match in (*(match for match, _ in self.new), *self.amended):
            self._check(match)

    @property
    def as_league(self) -> League | None:
        """Gives the league, also where the import is yet to found it."""
        unfounded = League(LeagueSet(league="", name=Text(self.request.league or "")))
        return self.league or (unfounded if self.request.league else None)

    @property
    def league_afterwards(self) -> League | None:
        if not (self.league and self.request.starts):
            return self.league
        return _starting(self.league, self.request.starts)

    @cached_property
    def too_early(self) -> list[date]:
        """Lists the days of the matches that only the league's first day keeps out of it.

        The days before a season that follows another are that one's.
        """
        if not (league := self.league) or not league.settings.starts or league.settings.follows:
            return []
        played = [match.outcome() for match, _ in self.new or self.known]
        any_day, games = _starting(league, None), self.club.games
        early = [o for o in played if any_day.covers(o, games) and not league.covers(o, games)]
        # Once some of a file counts, its older rows are asked about only while they are new.
        return [one.day for one in early] if self.new or len(early) == len(played) else []

    @property
    def also(self) -> list[str]:
        """Lists the matches from another import that this one is to hold too."""
        stays = (one.stored.known for one in self.differences if one.now and not one.drops_it)
        found = (*(known for _, known in self.known), *stays) if self.request.league else ()
        return [
            known.match_id
            for known in found
            if self.earlier.is_imported(known)
            and not any(map(self._is_its_own, self.earlier.imports_holding(known)))
        ]

    def _is_its_own(self, one: Imported) -> bool:
        return bool(one.league) and (one.id in self._versions or not self.request.sync)

    @property
    def released(self) -> list[tuple[str, str]]:
        """Pairs each match that is left to another source with the versions that let go of it."""
        left = (one.stored.known for one in self.differences if one.action is Action.RELEASE)
        holders = ((one, known) for known in left for one in self.earlier.imports_holding(known))
        return [(one.id, known.match_id) for one, known in holders if self._is_its_own(one)]

    @property
    def dropped(self) -> list[str]:
        return [one.stored.known.match_id for one in self.differences if one.drops_it]

    @property
    def is_worth_recording(self) -> bool:
        """Says whether it changes a match, or a source as the next sync must know it."""
        names = [fold(source.name) for source in self.replaced]
        changes_its_source = self.request.sync and names not in ([], [fold(self.request.name)])
        changes = self.new or self.also or self.amended or self.dropped or self.released
        return bool(changes or changes_its_source)

    @property
    def mark(self) -> str:
        changes = sorted((one.stored.id, str(one.action)) for one in self.differences)
        return mark(repr((len(self.new), changes, sorted(self._versions))))

    @property
    def new_choices(self) -> Choices | None:
        """Says what the league is to remember, if it does not already."""
        if not (self.league and (choices := self.request.choices)):
            return None
        choices = replace(
            Choices() if self.request.name == UNNAMED else choices,
            players=self.meant,
            names=sorted({self._named[id] for id in self.meant.values()}),
        )
        kept = Choices.of(self.club, self.league.id, self.request.name)
        return None if choices == kept else choices

    @property
    def amended(self) -> list[FileMatch]:
        return [one.now[0] for one in self.differences if one.now and one.action is Action.AMEND]

    def _sort_matches(self, within: str | None = None) -> dict[str, Known]:
        """Returns, by its key, what each match that a sync must look at was before."""
        self.new, self.known, self.changed, self.repeated = [], [], [], 0
        named: dict[str, Known] = {}
        keys, taken, name = set[str](), set[str](), self.request.name
        for reading in self.request.readings:
            for match, identity in self.earlier.identified(
                reading.matches, name, self.request.sync
            ):
                if within and not is_distinctive(match):
                    identity = self.earlier.within(match, identity, within, self._versions)
                known = self.earlier.find(match, identity, taken, self._syncs)
                if identity.key in keys:
                    self.repeated += 1
                elif known and (known.content == identity.content or not self._syncs):
                    self.known.append((match, known))
                    is_changed = known.content and not identity.has_the_result(known.content)
                    self.changed += [match] if is_changed else []
                    taken.add(known.match_id)
                else:
                    self.new.append((match, identity))
                    named |= {identity.key: known} if known else {}
                keys.add(identity.key)
        return {key: known for key, known in named.items() if known.match_id not in taken}

    def _sources_replaced(self) -> Verdict:
        if (stated := self.request.replaces) is not None:
            return Verdict(
                list({s.id: s for s in map(self.earlier.source_called, stated)}.values())
            )
        new = [match for match, _ in self.new]
        comparison = Comparison(self._repo, self.earlier, self.known, new, self._is_partial)
        return comparison.verdict(self.request.name, self.request.sync)

    def _is_of_an_ended_season(self, match: FileMatch) -> bool:
        league, games = self.league_afterwards, self.club.games
        if not (league and match.played and self.club.ended):
            return False
        ended, outcome = (self.club.leagues[id] for id in self.club.ended), match.outcome()
        return not league.covers(outcome, games) and any(
            one.covers(outcome, games) for one in ended
        )

    def _leave_ended_seasons(self) -> None:
        """Sets aside the rows of an ended season, where a sheet runs on into the next."""
        if self.league and self.league.settings.follows:
            every, self.new = self.new, []
            for match, identity in every:
                if self._is_of_an_ended_season(match):
                    self.of_ended_seasons.append(match)
                else:
                    self.new.append((match, identity))

    def _find_the_erased(self) -> None:
        # Only an unchanged row tells: in a changed one, the name may be somebody else's.
        with_one = self.earlier.with_an_erased_player()
        changed = set(map(id, self.changed))
        rows = [
            (match, ClubMatch(self._repo, known))
            for match, known in (self.known if with_one else ())
            if self.club.standing(known.match_id) in with_one and id(match) not in changed
        ]
        self._learn_the_erased(rows)

    def _learn_the_erased(self, rows: Sequence[tuple[FileMatch, ClubMatch]]) -> None:
        for surely in (True, False):
            for match, stored in rows:
                self.people.erased.update(stored.erased_in(match, self.people, surely))

    def _compare(self, named: Mapping[str, Known]) -> None:
        candidates = {known.match_id: known for known in (*self.missing, *named.values())}
        stored = [ClubMatch(self._repo, k) for k in candidates.values()]
        for was in stored:
            holders = self.earlier.imports_holding(was.known)
            was.is_in_another_source = any(one.id not in self._versions for one in holders)
        ids = {key: known.match_id for key, known in named.items()}
        paired, unsettled = pairs(self.new, ids, stored, self.people), self.new
        self.new = [one for index, one in enumerate(unsettled) if index not in paired]
        now = {was: unsettled[index] for index, was in paired.items()}
        self._learn_the_erased([(m, was) for was, (m, _) in now.items() if was.is_relabelled_as(m)])
        ours = {known.match_id for known in self.missing}
        for was in (was for was in stored if was in now or was.known.match_id in ours):
            # Nothing says what the file last had for a match that is known by the club's own id.
            was.by_hand |= was.known.content is None
            shared, chosen = self.earlier.is_shared(was.known), self.earlier.chosen(was.id)
            one, answers = Difference(was, now.get(was), shared, chosen), self.request.conflicts
            one.decide(self.people, answers.get(was.id, answers.get("")))
            match = one.now[0] if one.now and one.action is not Action.NONE else None
            if match and self.club.ended_with(was.id) and self._is_of_an_ended_season(match):
                self.of_ended_seasons.append(match)
                continue
            self.differences.append(one)
            self.problems += [one.question] if one.action is Action.ASK else []
            self.new += [one.now] if one.now and one.action is Action.REPLACE else []
        self._flag_reversed_score_order()

    def _flag_reversed_score_order(self) -> None:
        # A choice that was not remembered must not reverse every result.
        if self.request.choices and self.request.choices.flags.get("highest_wins"):
            return
        if turned := next(
            (one.now[0] for one in self.differences if one.now and one.reverses_the_order), None
        ):
            cause = say(
                "The lowest score won this match when it was imported, and now the highest would."
            )
            self.problems.append(turned.problem(cause, "lowest_wins"))

    def _entries_to_link(self) -> Iterator[tuple[FileResult, FileMatch]]:
        yield from ((entry, match) for match, _ in self.new for entry in match.everyone)
        for one in self.differences:
            if one.now and one.action is Action.AMEND:
                match, _ = one.now
                others = (e for e in match.entries if not one.stored.seat_of(e, self.people))
                yield from ((entry, match) for entry in others)

    def _check(self, match: FileMatch) -> None:
        game, count = game_called(match.game or ""), len(match.entries)
        if count not in game.players:
            cause = say(
                "{game} takes at most {most} players, and this match has {count}. "
                "Give each table its own match id.",
                game=match.game or game.title,
                most=game.players[-1],
                count=count,
            )
            self.problems.append(match.problem(cause))
        links = {self.links[entry.key] for entry in match.entries if entry.key in self.links}
        keys = {entry.key for entry in match.entries if entry.key in self.links}
        if len({self.club.person(link) for link in links}) < len(keys):
            cause = say("Two names in this match are one player of the club. Check their aliases.")
            self.problems.append(match.problem(cause))


def _starting(league: League, day: date | None) -> League:
    return League(structs.replace(league.settings, starts=day), league.chosen)
