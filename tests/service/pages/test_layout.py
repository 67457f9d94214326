"""What stands out on a page, and what is folded away."""

import re

from service.pages.leagues.charts import MOST_LINES
from tests.support.forms import Browser
from tests.support.leagues import found, played, standings


def test_a_league_has_one_main_action_and_the_rest_in_menus(club):
    league = found(club)
    club.scorer.record(played("Ana Ben"))
    standings(club, league)

    page = Browser(club.app, club.organiser).get(league).text

    menus = re.compile(r'<details class="menu".*?</details>', re.DOTALL)
    assert re.findall(r'<a class="(button[^"]*)"', menus.sub("", page)) == ["button primary"]
    assert "Penalties and bonuses" in "".join(menus.findall(page))


def test_webhooks_are_folded_away_for_programmers(club):
    above, _, below = Browser(club.app, club.organiser).reads("/club").partition("For programmers")

    assert ("Webhooks" in above, "Webhooks" in below) == (False, True)


def test_each_line_of_the_rank_chart_has_a_style_of_its_own(club):
    league, page = found(club), Browser(club.app, club.viewer)
    for day in ("2026-03-05", "2026-03-12"):
        club.scorer.record(played(" ".join(f"P{n}" for n in range(MOST_LINES)), day))
    standings(club, league)

    drawn = re.findall(r'class="series (s\d+)"', page.get(league).text)
    with page.get("/static/table.css") as sheet:
        styles = dict(re.findall(r"\.(s\d+) \{([^}]*)", sheet.text))

    assert len({styles[name] for name in drawn}) == MOST_LINES
