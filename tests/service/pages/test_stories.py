import re

import pytest

from events.formats.logs import read_log
from events.games.simulation import simulate
from events.match.timeline import study
from service.pages.matches.story import story_of
from tests.support.forms import Browser
from tests.support.leagues import found, played, player, standings
from tests.support.logs import as_file, claim, event, flip, hasty_ben, ruling, start

COLLECTOR = {"kind": "collector", "collector": "kim", "needs": ["sport", "sport"]}
AUCTION = {"id": "a1", "kind": "auction", "pays": 30}
AUCTION |= {"bonus": {"kind": "single", "category": "family"}}


@pytest.fixture
def page(app, club):
    return Browser(app, club.organiser)


def moments(page, match):
    listed = page.get(match).text.partition('class="moments"')[2].partition("</ol>")[0]
    return list(map(int, re.findall(r'data-at="(\d+)"', listed)))


def sheets(mode, **hauls):
    opening = start("speedy-pickers", list(hauls), detail="summary", options={"mode": mode})
    filled = (event("sheet", player=p, tiles=t, cards=c) for p, (t, c) in hauls.items())
    return [opening, *filled]


def test_a_match_opens_with_its_winner_its_moments_and_why_the_other_lost(club, page):
    match = club.scorer.record(hasty_ben())

    story = page.reads(match)

    assert "Won by Ana Ana ran out of cards first, while Ben still had 8 cards." in story
    assert moments(page, match) == [8, 12, 15]
    assert "Ana beat Ben in a duel, by 45 ms.Cards: Ana 3 → 2, Ben 5 → 6" in story
    assert "Lost duels cost the most, and added 3 cards. Duels won: 0 of 3. Fouls: 1." in story


def test_the_replay_of_a_wrong_grab_names_the_cards_that_are_gone_by_then(club, page):
    frame = page.reads(f"{club.scorer.record(hasty_ben())}/frame?at=4")

    assert "Ben grabbed wrongly: red thin cross only looks like green cross." in frame
    assert "Just before: Ana green cross, Ben red thin cross." in frame


def test_a_ruling_that_changed_the_winner_is_the_story(club, page):
    match = club.referee.record([*hasty_ben(), ruling(remedies=[{"forfeit": "Ana"}])])

    story = page.reads(match)

    assert moments(page, match) == [16]
    assert "A ruling decided the match: Seen on videoAs first recorded, Ana had won." in story
    assert "ran out of cards" not in story
    assert "Ana forfeits by a ruling" in story


def test_duels_that_were_scored_live_give_tallies_and_no_card_counts(club, page):
    opening = start(players=["Ana", "Ben"], detail="summary")
    result = event("result", places={"Ben": 1})
    match = club.scorer.record([opening, claim("Ana", against=["Ben"]), result])

    assert "Duels won: 1 of 1. Fouls: 0." in page.reads(match)
    assert moments(page, match) == []


@pytest.mark.parametrize(
    ("tiles", "cards", "why"),
    [
        ({"sport": 2}, [50], "Found fewer tiles: 2, to the winner's 5."),
        ({"sport": 5}, [70], "Earned less from auction bonuses: $0, to the winner's $30."),
        ({"sport": 5}, [10], "Got less for each tile: $2.00, to the winner's $22.00."),
    ],
)
def test_a_loss_at_speedy_pickers_is_put_down_to_its_largest_cause(club, page, tiles, cards, why):
    ana = {"family": 3, "sport": 2}, [AUCTION, COLLECTOR | {"id": "c1", "pays": 50}]
    ben = tiles, [COLLECTOR | {"id": "c2", "pays": pays} for pays in cards]

    story = page.reads(club.scorer.record(sheets("manager", Ana=ana, Ben=ben)))

    assert f"Ana earned $110, ${110 - sum(cards)} more than Ben." in story
    assert "Ana made $60 from one card." in story
    assert why in story


@pytest.mark.parametrize("game", ["jungle-speed", "speedy-pickers"])
def test_the_story_of_any_simulated_match_agrees_with_its_scoreboard(app, game):
    for seed in range(40):
        report = read_log(as_file(simulate(game, seed))).audit()
        with app.test_request_context():
            story, studied = story_of(report), study(report.match)

        losers = {line.player.index for line in report.scoreboard if line.place != 1}
        assert story.reasons.keys() == losers
        assert len(story.moments) <= 3
        assert bool(story.margin) == bool(losers)
        for line in report.scoreboard:
            own, tallies = line.player.index, report.match.replay.table.counted(line.player)
            if game == "jungle-speed":
                fouls = [one for one in studied.swings if one.is_a_foul and one.player == own]
                assert len(fouls) == tallies["fouls"]
                assert studied.swings[-1].after[own] == line.score
            else:
                assert studied.takings[own].money == tallies["income"] + tallies["bonus"]


def test_controls_views_and_columns_are_shown_only_where_they_mean_something(club, page):
    def offers(log, query=""):
        html = page.get(club.referee.record(log) + query).text
        return "data-plain" not in html, "data-two-views" in html, ">Income<" in html

    nothing = {"sport": 1}, []

    assert offers(played("Ana Ben")) == (False, False, False)
    assert offers(played("Ana Ben"), "?who=yes") == (True, False, False)
    assert offers(hasty_ben()) == (True, False, False)
    assert offers([*hasty_ben(), ruling(remedies=[{"forfeit": "Ben"}])]) == (True, True, False)
    assert offers(sheets("employee", Ana=nothing, Ben=nothing), "?who=yes")[2] is False
    assert offers(sheets("manager", Ana=nothing, Ben=nothing), "?who=yes")[2] is True


def test_a_broken_rule_is_told_without_its_id_or_a_cards(club, page):
    log = [start(), flip("Ana", "orbit-3-black"), flip("Ben", "orbit-3-black")]

    told = page.reads(club.scorer.record([*log, event("dispute", event=3, by="Ana", reason="?")]))

    assert "Against the rules Event 3: Ben turned black Orbit 3" in told
    assert not re.search(r"js\.\w|orbit-3", told)


def test_a_name_leads_to_a_page_that_this_reader_may_open(app, club, page):
    match, stranger = club.scorer.record(hasty_ben()), Browser(app)
    club.organiser.patch(match, {"published": True})
    assert f"/players/{player(club, 'Ben')}" in page.links(match)
    assert not [link for link in stranger.links(match) if "/players/" in link]

    standings(club, league := found(club, published=True))

    assert f"{league}/players/{player(club, 'Ben')}" in stranger.links(match)


def test_the_story_names_the_ruling_that_changed_the_winner_and_not_a_later_one(club, page):
    result = event("result", scores={"Ana": 9, "Ben": 5, "Cho": 1})
    rulings = [
        ruling(reason="Ben miscounted", remedies=[{"adjust": "Ben", "amount": 1}]),
        ruling(reason="Ana cheated", remedies=[{"forfeit": "Ana"}]),
        ruling(reason="Cho miscounted", remedies=[{"adjust": "Cho", "amount": 1}]),
    ]
    match = club.referee.record([start("Hive", ["Ana", "Ben", "Cho"]), result, *rulings])

    assert "A ruling decided the match: Ana cheated" in page.reads(match)


def test_after_a_gap_the_story_has_only_the_tallies(club, page):
    ending = [event("gap"), event("result", places={"Ben": 1, "Ana": 2})]
    match = club.scorer.record([*hasty_ben()[:8], *ending])

    assert "Ana Duels won: 1 of 1. Fouls: 0." in page.reads(match)
    assert moments(page, match) == []


def test_a_moment_that_a_ruling_inserted_opens_where_the_replay_shows_it(club, page):
    changes = [{"void": 8}, {"insert_after": 7, "event": hasty_ben()[7]}]
    match = club.referee.record([*hasty_ben(), ruling(changes=changes)])

    assert moments(page, match) == [7, 12, 15]
    assert "Cards: Ana 3 → 2, Ben 5 → 6" in page.reads(f"{match}/frame?at=7")
