"""Matches in Gomocup, NBoard and GTP."""

import random
import sys
from dataclasses import replace
from statistics import fmean

import pytest

from bench.peers import RHINO
from bench.support.cli import OUR_ENGINE
from uci_engine import Engine
from uci_engine import Limits as SearchLimits
from uci_engine.client import Clock, Termination
from uci_engine.formats import ggf
from uci_engine.tournament import (
    Director,
    EngineClient,
    EngineSpec,
    GameEnded,
    Limits,
    TimeControl,
    Tournament,
    TournamentError,
)
from uci_engine.tournament.balance import balanced_openings, random_line
from uci_engine.tournament.records import Opening

QUICK = Limits(move_time=0.01, margin=600)
BEFORE_A_PASS = "d3 c3 b3 b2 f5 a3 a1"


def ours(protocol, limits=QUICK):
    return EngineSpec(protocol, OUR_ENGINE, limits, protocol=protocol)


def play_pair(game, first, second, moves=""):
    events = []
    match = Tournament([first, second], [Opening(None, tuple(moves.split()))], pairs=1, game=game)
    Director(match, listener=events.append).run()
    return [event.record for event in events if isinstance(event, GameEnded)]


@pytest.mark.parametrize(
    ("game", "first", "second", "opening"),
    [
        ("gomoku:size=20,exact=true", ours("gomocup", Limits(depth=3)), ours("gtp"), "s19 t20 r19"),
        ("reversi", ours("nboard", Limits(depth=3)), ours("gtp"), f"{BEFORE_A_PASS} c1"),
    ],
    ids=["gomocup", "nboard"],
)
def test_a_pair_is_played_out_by_the_rules(game, first, second, opening):
    records = play_pair(game, first, second, opening)
    assert [record.verdict.culprit for record in records] == [None, None]
    assert any(move.info.depth == 3 for move in records[0].moves if move.info)


def test_a_pair_against_rhino_which_passes_by_itself(program):
    program(RHINO.program)
    rhino = replace(RHINO.spec(Limits(move_time=600)), arguments=("-l", "1"))
    records = play_pair("reversi", ours("ugi", Limits(depth=2)), rhino, f"{BEFORE_A_PASS} c1")
    assert [record.verdict.culprit for record in records] == [None, None]


def test_a_missing_peer_is_named_with_its_package():
    with pytest.raises(TournamentError, match="apt install grhino"):
        replace(RHINO, program="no-such-rhino").require()


def conversation(spec, game):
    sent = []
    return EngineClient(spec, game, on_line=lambda line, out: out and sent.append(line)), sent


def test_a_brain_is_told_only_what_is_new():
    client, sent = conversation(ours("gomocup", Limits(depth=1)), "gomoku")
    with client:
        moves = []
        for reply in ("a1", "o1"):
            client.go(None, moves)
            moves += client.wait_for_move().move, reply
        client.go("15/" * 14 + "x14 o", ["b1", "c1"])
        client.wait_for_move()
    assert [line for line in sent if not line.startswith("INFO")] == [
        *("ABOUT", "START 15", "BEGIN", "TURN 0,0", "RESTART"),
        *("BOARD", "0,0,2", "1,0,1", "2,0,2", "DONE"),
    ]


def test_an_nboard_record_leaves_the_mover_its_clock():
    client, sent = conversation(ours("nboard", Limits(depth=1)), "reversi")
    clock = Clock(TimeControl(61.25, 2))
    with client:
        client.go(None, BEFORE_A_PASS.split(), clocks=[None, clock], mover=1)
        client.wait_for_move()
    record = ggf.read_record(next(line for line in sent if line.startswith("set game")))
    spent = sum(turn.seconds - record.increments[1] for turn in record.turns if turn.player == 1)
    assert record.clocks[1] - spent == 61.25


STRICT_BRAIN = r"""
import os, sys
for line in sys.stdin.buffer:
    assert line.endswith(b"\r\n")
    answer = {b"ABOUT": b'name="Strict"', b"START": b"OK", b"BEGIN": b"MESSAGE eval 5\r1,2"}
    os.write(1, answer.get(line.split()[0], b"") + b"\r")
    if line == b"END\r\n": break
"""


def test_a_brain_is_sent_cr_lf_and_may_answer_with_cr_alone():
    limits = Limits(depth=1, timeout=10)
    spec = EngineSpec(
        "strict", sys.executable, limits, {}, ("-c", STRICT_BRAIN), protocol="gomocup"
    )
    with EngineClient(spec, "gomoku") as client:
        client.go(None, [])
        reply = client.wait_for_move()
    assert (reply.move, reply.info.score) == ("b3", 5)


SLOW_BRAIN = """
for line in iter(lambda: input().strip(), "END"):
    if line.startswith(("ABOUT", "START")): print("OK", flush=True)
"""


def test_an_engine_that_cannot_be_stopped_loses_on_time_and_is_replaced():
    limits = Limits(move_time=0.05, margin=0)
    slow = EngineSpec("slow", sys.executable, limits, {}, ("-c", SLOW_BRAIN), protocol="gomocup")
    records = play_pair("gomoku", slow, ours("ugi"))
    assert [(each.verdict.termination, each.verdict.culprit) for each in records] == [
        (Termination.TIME, side) for side in (0, 1)
    ]


@pytest.mark.parametrize(
    ("game", "spec", "cause"),
    [
        ("reversi", ours("gomocup"), "Gomocup plays only gomoku"),
        ("reversi", ours("nboard", Limits(nodes=9)), "no way to say nodes="),
        ("reversi", ours("gtp", Limits(depth=9)), "no way to say depth="),
    ],
)
def test_what_a_protocol_cannot_say_is_refused(game, spec, cause):
    with pytest.raises(TournamentError, match=cause):
        EngineClient(spec, game).start()


def test_balanced_openings_are_level_different_and_repeatable():
    openings, engine = balanced_openings("reversi", 6, 8, seed=1), Engine("reversi")
    assert openings == balanced_openings("reversi", 6, 8, seed=1) and len(set(openings)) == 6

    def lead(moves):
        engine.set_position(None, moves)
        return abs(engine.search(SearchLimits(depth=8)).score)

    unchosen = [random_line(engine.game, 8, random.Random(seed)) for seed in range(30)]
    assert fmean(lead(each.moves) for each in openings) < fmean(map(lead, unchosen)) / 2
