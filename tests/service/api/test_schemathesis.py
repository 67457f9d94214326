"""Generated requests, valid and not. Set EXAMPLES to send more than CI does."""

import os
import re
from random import Random

import pytest
import schemathesis
from hypothesis import Phase, given, settings
from hypothesis.strategies import one_of
from schemathesis import GenerationMode
from schemathesis.specs.openapi import checks

from tests.support.clients import Club
from tests.support.leagues import circuit, found, player, standings
from tests.support.logs import DUEL, dispute, event
from tests.support.results import CLEAN
from tests.support.tables import Dealt
from tests.support.tournaments import Day

CHECKS = [
    schemathesis.checks.not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
]


@pytest.fixture(scope="module")
def club(app, running):
    club = Club(app, running)
    league, match = found(club), club.scorer.record([*DUEL, event("stop"), dispute(4)])
    club.ids = {
        "club_id": club.id,
        "match_id": match.split("/")[-1],
        "league_id": league.split("/")[-1],
        "player_id": player(club, "Ana"),
        "import_id": club.organiser.post("/imports", data=CLEAN).json["id"],
    }
    club.day = Day(club)
    club.day.play()
    standings(club, league)
    return club


def test_no_request_gets_a_5xx_or_an_answer_outside_the_schema(app, club, subtests):
    document = schemathesis.openapi.from_wsgi("/api/v1/openapi.json", app)
    # A feed never ends, and a made-up webhook would be looked up and sent to.
    tried = document.exclude(path_regex="feed$").exclude(operation_id="add_webhook")
    for operation in (one.ok() for one in tried.get_all_operations()):
        with subtests.test(operation.label):
            try_out(operation, club)


def test_whole_answers_have_their_documented_shapes(app, club):
    document = schemathesis.openapi.from_wsgi("/api/v1/openapi.json", app)
    (day := Day(club, name="Whole")).play()
    club.referee.post(
        f"{day.league}/adjustments", {"player": "Ana", "points": -1, "reason": "Late"}
    )
    day.do("cut")
    ids = club.ids | {"league_id": day.id}
    elsewhere = {
        "tables": {"match_id": Dealt(app, club.scorer).id},
        "circuits": {"league_id": circuit(club, day.league).split("/")[-1]},
    }
    for operation in (one.ok() for one in document.include(method="GET").get_all_operations()):
        names = re.findall(r"{(\w+)}", operation.path)
        if ids.keys() >= set(names) and not re.search("feed|inclusion|consistency", operation.path):
            own = ids | elsewhere.get(operation.path.split("/")[3], {})
            query = {"date": "2026-03-05"} if operation.path.endswith("recap") else {}
            case = operation.Case(path_parameters={name: own[name] for name in names}, query=query)
            answer = case.call_and_validate(headers=club.organiser.headers, checks=CHECKS)
            assert answer.status_code == 200, operation.path


def try_out(operation, club):
    ids = club.ids | {"league_id": club.day.id} if "tournaments" in operation.path else club.ids

    @settings(max_examples=int(os.environ.get("EXAMPLES", 3)), phases=[Phase.generate])
    @given(one_of(operation.as_strategy(generation_mode=mode) for mode in GenerationMode))
    def send(case):
        # A made-up id only ever gets a 404, so most requests are given real ones.
        if Random(repr([case.path_parameters, case.query, case.body])).random() < 0.8:
            given_ids = case.path_parameters or {}
            case.path_parameters = {name: ids.get(name, id) for name, id in given_ids.items()}
        case.call_and_validate(headers=club.organiser.headers, checks=CHECKS)

    send()
