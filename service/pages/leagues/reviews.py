"""A season's review: on a phone, on the projector, and as pictures."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from flask import render_template

from events.formats.tables import as_people_read_it
from events.league.review import Award, MembersYear
from events.messages import Json, say
from service.application.leagues import seasons, standings
from service.auth.visitors import caller
from service.pages.forms import Pages
from service.pages.leagues.figures import Cell, rank_of, table_columns
from service.pages.leagues.leagues import revision_of
from service.pages.watched import watched
from service.web.language import translate, word

routes = Pages("reviews", __name__)


class Block(NamedTuple):
    """One fact, in the reader's language. A page and a picture both show it."""

    label: str
    headline: str
    figure: str = ""
    note: str = ""


class Prize(NamedTuple):
    block: Block
    players: Sequence[str]
    game: str | None


@routes.get("/leagues/<league_id>/review")
@routes.get("/leagues/<league_id>/review/<any(projector):view>")
@watched(revision_of)
def review(league_id: str, view: str | None = None) -> str:
    rows = as_people_read_it(standings.table(caller(), league_id, brief=True)["standings"])
    summed_up, heading = seasons.review(caller(), league_id), standings.heading(caller(), league_id)
    names = {row["player_id"]: row["player"] for row in rows}
    columns = table_columns(rows, heading["league"].scoring) if rows else {}
    awards = [*_champion(rows, columns), *summed_up.awards]
    ranked = sum(1 for row in rows if row["rank"])

    def card(row: Json) -> list[Block]:
        key, write = next(iter(columns.items()))
        rank = Block(
            translate(say("Rank")), f"{rank_of(row)} / {ranked}", f"{word(key)} {write(row)}"
        )
        won = (award for award in awards if row["player_id"] in award.players)
        return [
            rank,
            *_year(row, summed_up.of(row["player_id"]), summed_up.days, names),
            *(Block(f"★ {_title(award)}", translate(award.figure)) for award in won),
        ]

    return render_template(
        "leagues/review.html",
        review=summed_up,
        prizes=prizes_of(awards, rows),
        players=len(rows),
        cards=[] if view else [(r, card(r)) for r in rows if r["player_id"] in summed_up.members],
        display=view,
        **heading,
    )


def _champion(rows: Sequence[Json], columns: Mapping[str, Cell]) -> Iterator[Award]:
    if first := [row for row in rows if row["rank"] == 1]:
        key, write = next(iter(columns.items()))
        figure = say("{what}: {figure}", what=word(key), figure=write(first[0]))
        behind = [row for row in rows[:3] if (row["rank"] or 0) > 1]
        then = [f"{row['player']} ({write(row)})" for row in behind]
        how = say("First in the final table.")
        how = say("First in the final table. Next came {others}.", others=then) if then else how
        yield Award(say("Champion"), [row["player_id"] for row in first], figure, how)


def _title(award: Award) -> str:
    return " · ".join(filter(None, [award.game and word(award.game), translate(award.title)]))


def prizes_of(awards: Sequence[Award], rows: Sequence[Json]) -> list[Prize]:
    names = {row["player_id"]: row["player"] for row in rows}

    def prize(award: Award) -> Prize:
        players = sorted(names[id] for id in award.players)
        said = map(translate, (award.figure, award.how))
        return Prize(Block(_title(award), ", ".join(players), *said), players, award.game)

    return list(map(prize, awards))


def _year(row: Json, year: MembersYear, days: int, names: Mapping[str, str]) -> Iterator[Block]:
    run = say("{count} wins in a row", count=year.longest_run)
    wins = f"{row['wins']} / {row['played']}"
    yield Block(translate(say("Wins")), wins, translate(run) if year.longest_run > 1 else "")
    yield Block(translate(say("Days of play")), f"{year.days} / {days}")
    if year.best_game:
        by = say("By points a match")
        yield Block(translate(say("Best game")), word(year.best_game), translate(by))
    if rivalry := year.rivalry:
        met = say(
            "Finished ahead of them in {ahead} of {met}", ahead=rivalry.ahead, met=rivalry.met
        )
        yield Block(translate(say("Met most often")), names[rivalry.rival], translate(met))
