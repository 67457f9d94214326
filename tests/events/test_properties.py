import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from events.formats import wire
from events.formats.lines import MalformedLog
from events.formats.logs import read_log
from events.formats.reports import write_malformed, write_report
from events.games.simulation import SIMULATORS, simulate
from events.games.speedy_pickers.invented_cards import AUCTIONS, DEALS
from events.match.match import Match
from events.match.report import Report
from events.match.rules import Impossible
from service.cli.matches import audit_text
from tests.support.logs import CONFORMANCE, as_file, audit, audit_file, events_in
from tests.support.strategies import damaged, json_values

seeds = st.integers(0, 10**6)
games = st.sampled_from(list(SIMULATORS))
logs = st.sampled_from(CONFORMANCE).map(events_in)


def steps(events):
    """The match after each event that it accepts."""
    log = read_log(as_file(events))
    match = Match(log.game, log.roster, log.events[:1])
    for event in log.events[1:]:
        with suppress(Impossible):
            match.accept(event)
            yield match


@given(games, seeds)
@settings(max_examples=200)
def test_legal_play_gets_no_finding(game, seed):
    report = audit(*simulate(game, seed))

    assert (report["status"], report["findings"], report["unchecked"]) == ("finished", [], [])


def test_a_seed_gives_the_same_match_and_says_that_it_is_simulated():
    log = simulate("speedy-pickers", 7)

    assert log == simulate("speedy-pickers", 7) != simulate("speedy-pickers", 8)
    assert log[0]["note"] == "Simulated match with invented cards"
    assert (len(DEALS), len(AUCTIONS)) == (76, 24)


@given(seeds, st.randoms())
def test_cards_are_conserved_whatever_is_logged(seed, random):
    start, *moves = simulate("jungle-speed", seed)
    for match in steps([start, *(move for move in moves if random.random() < 0.9)]):
        table = match.replay.table.view()
        piles = [n for pile in table["piles"].values() for n in (pile["draw"], pile["face_up"])]
        assert min(piles) >= 0
        assert sum(piles) + table["pot"] == match.replay.start.options.deck_size


@given(seeds, st.randoms())
def test_each_tile_lies_in_one_place_whatever_is_logged(seed, random):
    start, *moves = simulate("speedy-pickers", seed)
    for match in steps([start, *(move for move in moves if random.random() < 0.97)]):
        layout = match.replay.table.layout
        pickers = layout.pickers.values()
        places = [layout.tiles, *(s for p in pickers for s in (p.held, p.sold, p.reserved))]
        assert sorted(tile for place in places for tile in place) == sorted(layout.out_of_the_bag)


@given(logs, st.randoms())
@settings(max_examples=30)
def test_an_impossible_event_changes_nothing(events, random):
    log = read_log(as_file(events))
    match = Match(log.game, log.roster, log.events[:1])
    for event in log.events[1:]:
        for attempt in (random.choice(log.events[1:]), event):
            before = write_report(Report(match))
            try:
                match.accept(attempt)
            except Impossible:
                assert write_report(Report(match)) == before

    at_once = Match(log.game, log.roster, match.events)
    assert write_report(Report(at_once)) == write_report(Report(match))


@given(logs, st.integers(1, 200))
def test_reading_the_first_n_events_is_auditing_those_alone(events, n):
    assert audit_file(as_file(events), first=n) == audit(*events[:n])


@given(logs)
def test_a_log_reads_back_as_it_was_written(events):
    log = read_log(as_file(events))

    assert audit_file(wire.write_lines(log.events)) == audit(*events)


def answers_without_a_traceback(data):
    try:
        log = read_log(data)
    except MalformedLog as refusal:
        audit_text.malformed("log", refusal).encode()
        return json.dumps(write_malformed(refusal), ensure_ascii=False).encode()
    audit_text.readable("log", log, log.audit()).encode()
    return json.dumps(write_report(log.audit()), ensure_ascii=False).encode()


@given(st.one_of(st.binary(), json_values.map(lambda value: json.dumps(value).encode())))
@settings(max_examples=500)
def test_no_bytes_give_a_traceback(data):
    assert b'"status": "malformed"' in answers_without_a_traceback(data)


@given(logs.flatmap(damaged))
@settings(max_examples=600)
def test_no_damaged_log_gives_a_traceback(events):
    assert b'"status"' in answers_without_a_traceback("\n".join(map(json.dumps, events)).encode())


@pytest.mark.parametrize("cut", range(0, 400, 7))
def test_no_cut_file_gives_a_traceback(cut):
    data = as_file(simulate("speedy-pickers", 1, ["민준", "서연"]))

    assert b'"status"' in answers_without_a_traceback(data[:cut])
