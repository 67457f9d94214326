"""Who may use each route and page. A new one fails here until it is listed."""

import re

import pytest

from events.club.roles import Role
from tests.support.clients import Client
from tests.support.forms import Browser
from tests.support.leagues import found, player, standings
from tests.support.logs import DUEL, event
from tests.support.results import CLEAN
from tests.support.tournaments import Day

ANYONE = """static game_file healthz readyz metrics
    api-docs.openapi_json home.home home.choose_language home.reference
    home.reference_file home.service_worker proof.check_form proof.check sign_in.invitation
    sign_in.join sign_in.token_form sign_in.with_token sign_in.sign_out sign_in.at_table
    sign_in.started league_pages.embed tournament_pages.embed table_pages.try_the_demo
    demo_tour.show member_pages.this_is_me member_pages.ask"""
# A seat's link is the secret, and only a seat's token moves.
FOR_A_SEAT = """table_pages.seat table_pages.follow table_pages.sit table_pages.arrange
    table_pages.play_again table_pages.replay table_pages.audit
    tables.make_move tables.answer_ping"""
# A table's link may use those routes of a viewer or a scorer that are about its own match.
LOWEST_ROLE = {
    "viewer": """matches.list_matches matches.get_match events.list_events events.get_log
        reports.replay reports.get_scoreboard reports.get_bonuses reports.get_rulings feed.follow
        confirmations.list_confirmations leagues.list_leagues leagues.get_league
        leagues.list_adjustments standings.get_standings standings.get_ratings
        standings.get_results ledger.match_bundle ledger.league_bundle ledger.get_key
        ledger.get_checkpoint ledger.prove_inclusion ledger.prove_consistency imports.list_imports
        players.list_players players.get_player players.get_record cards.get_catalogue
        club.get_club club.list_club_events club_pages.club club_pages.another_device
        player_pages.everyone player_pages.player replay.every_match replay.match replay.frame
        league_pages.league league_pages.display league_pages.season league_pages.arithmetic
        log.read_club_log log.follow_club evidence.list_files evidence.get_file
        evidence.list_statements tables.get_table tables.follow_table table_pages.watch
        table_asides.referee table_asides.ending
        seasons.get_circuit nights.get_night nights.get_recap nights.list_games night_pages.tonight
        night_pages.recap game_pages.listing match_lists.of_a_league static_site.explain
        static_site.download audit.get_timeline history.whole_timeline history.then
        reviews.review player_pages.record league_pages.record
        proof.of_a_match proof.of_a_league record_file.of_a_match record_file.of_a_league""",
    "scorer": """matches.start_match events.append_events confirmations.confirm
        cards.add_to_catalogue sign_in.link_table catalogue.listing catalogue.change
        catalogue.add_at_the_table scoring.new_match scoring.start scoring.score scoring.transcribe
        scoring.enter scoring.confirm scoring.rematch disputes.dispute_form disputes.dispute
        evidence.get_upload evidence.upload_file evidence.align_video evidence.add_statement
        evidence_pages.state evidence_pages.align tables.open_table table_pages.new_table
        table_pages.open_lobby table_pages.call_time nights.tick_presence nights.draw_tables
        nights.begin_tables nights.end_night night_pages.tick night_pages.draw night_pages.begin
        night_pages.end cards.get_card cards.edit_card catalogue.card_form catalogue.edit
        matches.approve_match scoring.approve scoring.preview catalogue.add_a_list
        catalogue.download table_asides.ask_a_referee table_asides.confirm""",
    "referee": """cards.correct_matches audit.get_fair_play audit.mark_signal history.worth_a_look
        history.mark
        reports.preview leagues.adjust leagues.revoke_adjustment disputes.queue
        disputes.ruling_form disputes.rule disputes.overturn editing.edit_match editing.remove_match
        editing.bring_back_match edit_pages.edit_form edit_pages.edit edit_pages.removal_form
        edit_pages.remove league_settings.adjustments league_settings.decide
        evidence.delete_file evidence_pages.delete stretches.stretch_form stretches.judge
        table_pages.seat_links""",
    "organiser": """matches.publish_match matches.relink_player leagues.found_league
        leagues.change_league leagues.choose_match imports.import_file imports.withdraw_import
        players.add_player players.change_player players.erase players.merge_player
        players.unmerge_player club.change_club tokens.list_tokens tokens.issue_token
        tokens.revoke_token club_pages.change club_pages.invite club_pages.revoke player_pages.add
        player_pages.change player_pages.erase player_pages.confirm_erasure replay.publish
        league_settings.new_league league_settings.found league_settings.settings
        league_settings.change import_pages.import_form
        import_pages.import_file import_pages.withdraw import_pages.withdrawal
        imports.preview_withdrawal
        leagues.archive_league league_settings.archive club_pages.recovery_code
        laptop.connect laptop.choose backup_pages.listing backup_pages.back_up backup_pages.download
        backup_pages.download_everything
        backup_pages.delete backup_pages.choose backup_pages.losses backup_pages.restore
        webhooks.resume_webhook webhook_pages.resume
        webhooks.list_webhooks webhooks.add_webhook webhooks.remove_webhook
        webhooks.try_webhook webhooks.list_deliveries webhook_pages.listing webhook_pages.add
        webhook_pages.send_a_test webhook_pages.remove seasons.end_season seasons.start_next_season
        seasons.found_circuit seasons.change_circuit season_pages.end season_pages.reopen
        season_pages.next_season season_pages.start_the_next circuit_pages.new_circuit
        circuit_pages.found circuit_pages.settings circuit_pages.change nights.put_game
        game_pages.change members.list_phones members.approve_phone members.unlink_phone
        member_pages.everyone member_pages.answer static_site.choose_a_folder""",
}
AT_A_TOURNAMENT = {
    "viewer": """tournaments.list_tournaments tournaments.get_tournament tournament_pages.tournament
        tournament_pages.projector tournament_pages.report tournament_pages.one_round
        tournament_forms.enter_oneself""",
    "scorer": "tournaments.call tournament_forms.call",
    "referee": """tournament_pages.desk tournament_pages.slips clock extra-time answer result
        tournament_pages.print_them_at_the_desk tournament_forms.read_back""",
    "organiser": """tournaments.found_tournament tournaments.change_tournament
        tournaments.import_roster tournament_forms.new_tournament tournament_forms.found
        tournament_forms.plan tournament_forms.change tournament_forms.roster
        tournament_forms.add_to_roster people reversal seating cut swap discard start seal
        reopening move fixed-table sitting-out apart""",
}
# A name with no dot is a command, which the API and the pages both offer.
NEEDS = {
    endpoint: Role(role)
    for role, names in [*LOWEST_ROLE.items(), *AT_A_TOURNAMENT.items()]
    for name in names.split()
    for endpoint in ([name] if "." in name else [f"tournaments.{name}", f"tournament_forms.{name}"])
}


@pytest.fixture
def requests(app, club):
    """One for each method of each route, about this club's own private things."""
    league, match = found(club), club.scorer.record([*DUEL, event("stop")])
    ids = {
        "club_id": club.id,
        "match_id": match.split("/")[-1],
        "league_id": league.split("/")[-1],
        "player_id": player(club, "Ana"),
        "import_id": club.organiser.post("/imports", data=CLEAN).json["id"],
        "token_id": club.organiser.post("/tokens", {"role": "viewer"}).json["id"],
        "adjustment_id": "none",
        "view": "print",
        "part": "cards",
        "day": "2026-03-05",
    }
    standings(club, league)
    day = Day(club)

    def path_of(rule):
        own = ids | {"league_id": day.id} if "/tournaments/" in rule.rule else ids
        own = own | {"view": "projector"} if "/review/" in rule.rule else own
        return re.sub(r"<(?:[^>]*:)?(\w+)>", lambda name: own.get(name[1], "1"), rule.rule)

    return [
        (rule.endpoint, method, path_of(rule), rule.arguments)
        for rule in app.url_map.iter_rules()
        if rule.endpoint in NEEDS and not rule.rule.startswith("/seat/")
        for method in sorted(rule.methods - {"HEAD", "OPTIONS"})
    ]


def status(client, method, path):
    with client.http.open(path, method=method, headers=client.headers) as answer:
        return answer.status_code


def test_every_route_is_listed(app):
    assert {rule.endpoint for rule in app.url_map.iter_rules()} == {
        *ANYONE.split(),
        *FOR_A_SEAT.split(),
        *NEEDS,
    }


def test_a_stranger_and_a_revoked_token_get_nowhere(app, club, requests):
    made = club.organiser.post("/tokens", {"role": "organiser"}).json
    club.organiser.delete(f"/tokens/{made['id']}")

    for client in (club.visitor, Client(app, made["token"])):
        assert [(name, m) for name, m, path, _ in requests if status(client, m, path) != 401] == []


@pytest.mark.parametrize("role", Role)
def test_a_role_is_refused_exactly_where_it_is_too_low(club, requests, role):
    answers = {(name, m): status(getattr(club, role), m, path) for name, m, path, _ in requests}

    refused = {route for route, code in answers.items() if code in (401, 403)}
    assert refused == {route for route in answers if not role.includes(NEEDS[route[0]])}
    assert [route for route, code in answers.items() if code >= 500] == []


def test_another_clubs_organiser_reaches_nothing_of_this_club(club, other_club, requests):
    before = club.viewer.get("/club/events").json, club.organiser.get("/tokens").json

    reached = [
        n
        for n, m, path, ids in requests
        if ids - {"day", "part"} and status(other_club.organiser, m, path) < 300
    ]

    assert reached == []
    assert (club.viewer.get("/club/events").json, club.organiser.get("/tokens").json) == before


def test_a_tables_link_reaches_only_its_own_match(app, club, requests):
    own = next(path for name, _, path, _ in requests if name == "sign_in.link_table")
    phone = Client(app, Browser(app, club.scorer).link_from(own).split("/")[-1])

    reached = {name for name, m, path, _ in requests if status(phone, m, path) not in (403, 404)}

    scoring = {
        n for n, _, _, ids in requests if "match_id" in ids and Role.SCORER.includes(NEEDS[n])
    }
    hashes_only = {name for name, _, _, ids in requests if "club_id" in ids}
    no_such_thing = {
        "evidence.get_file",
        "tables.get_table",
        "tables.follow_table",
        "table_pages.watch",
    }
    assert reached == scoring - {"sign_in.link_table"} - no_such_thing | hashes_only
