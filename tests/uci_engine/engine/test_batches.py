"""`evaluate_many`, `search_many` and `zermelo evaluate`."""

import gzip
import json
import os
import random
import signal
import threading
from dataclasses import replace

import chess
import numpy as np
import pytest

from tests.playouts import NAMES, game, sample
from uci_engine import Engine, InputError, Limits, MoveError, PositionError
from uci_engine.commands.evaluate import main
from uci_engine.engine.benchmark import POSITIONS

MATE_IN_THREE = "r5rk/5p1p/5R2/4B3/8/8/7P/7K w - - 0 1"
MATED = "rnb1kbnr/pppp1ppp/8/4p3/6Pq/5P2/PPPPP2P/RNBQKBNR w KQkq - 1 3"


def engine_for(name="chess", **options):
    engine = Engine(game(name))
    for option, value in {"Hash": 1, **options}.items():
        engine.set_option(option, value)
    return engine


def searched_afresh(engine, position, limits):
    engine.new_game()
    engine.position = position
    return engine.search(limits)


def timeless(infos):
    return [replace(info, seconds=0, hashfull=0) for info in infos]


@pytest.mark.parametrize("name", NAMES)
def test_many_evaluations_are_the_single_ones(name):
    positions = sample(name, 40)
    mixed = [str(each) if number % 3 else each for number, each in enumerate(positions)]
    expected = [game(name).knowledge.score(game(name).position(each)) for each in mixed]
    engine = engine_for(name)
    scores = engine.evaluate_many(iter(mixed), threads=2)
    assert (scores.dtype, scores.tolist()) == (np.int32, expected)
    for position, score in zip(mixed, expected, strict=True):
        engine.set_position(position)
        assert engine.evaluate() == score


def test_an_evaluation_follows_the_options():
    engine = engine_for()
    engine.set_position(POSITIONS[1])
    learned = engine.evaluate()
    engine.set_option("Use NNUE", False)
    assert learned != engine.evaluate() == engine.evaluate_many([chess.Board(POSITIONS[1])])[0]


@pytest.mark.parametrize("name", NAMES)
def test_the_compiled_loop_answers_as_a_new_search_does(name, monkeypatch):
    """With a table of the same size, to the node."""
    monkeypatch.setattr("uci_engine.engine.batches._SMALLEST_TABLE", 1 << 20)
    monkeypatch.delattr("uci_engine.engine.batches.search_singly")
    engine, positions = engine_for(name, UCI_ShowWDL=True), sample(name, 8)
    positions += [*POSITIONS, MATE_IN_THREE, MATED] if name == "chess" else []
    for limits in (Limits(nodes=1500), Limits(depth=2), Limits(nodes=1)):
        expected = [searched_afresh(engine, position, limits) for position in positions]
        assert timeless(engine.search_many(positions, limits)) == timeless(expected)


@pytest.mark.parametrize(
    ("options", "nodes"),
    [({}, 1000), ({}, 60_000), ({"MultiPV": 2}, 300), ({"Search": "MCTS"}, 30)],
    ids=str,
)
def test_no_answer_depends_on_the_others_or_on_the_threads(options, nodes):
    engine, limits = engine_for(**options), Limits(nodes=nodes)
    positions = POSITIONS[: 3 if nodes > 1000 else None]
    order = random.Random(1).sample(range(len(positions)), len(positions))
    alone = timeless(engine.search_many(positions, limits, threads=1))
    shuffled = engine.search_many([positions[index] for index in order], limits, threads=3)
    assert timeless(shuffled) == [alone[index] for index in order]
    assert {len(best.lines) for best in shuffled} == {options.get("MultiPV", 1)}


def test_a_boards_past_counts_towards_repetition():
    board = chess.Board("7k/7q/8/8/8/8/8/K5R1 w - - 0 1")
    for move in ["Rg2", "Qh6", "Rg1", "Qh7", "Rg2", "Qh6", "Rg1", "Qh7"]:
        board.push_san(move)
    bare, remembered = engine_for().search_many([board.fen(), board], Limits(depth=5))
    assert bare.score < -100 and (remembered.move, remembered.score) == ("g1g2", 0)


def test_other_limits_are_obeyed():
    engine = engine_for()
    assert engine.search_many([MATE_IN_THREE], Limits(mate=3))[0].mate == 3
    assert engine.search_many([POSITIONS[0]], Limits(depth=2, moves=("Na3",)))[0].move == "b1a3"
    with pytest.raises(MoveError, match="index 1"):
        engine.search_many(POSITIONS[:2], Limits(depth=2, moves=("Na3",)))
    with pytest.raises(InputError, match="needs a limit"):
        engine.search_many(POSITIONS, Limits())
    assert engine.search_many([], Limits(depth=1)) == engine.evaluate_many([]).tolist() == []


@pytest.mark.parametrize(
    ("bad", "error"),
    [
        ("8/8/8/8/8/8/8/8 w", PositionError),
        (f"{POSITIONS[0]}\n{POSITIONS[0]}", PositionError),
        ("♚", PositionError),
        (None, TypeError),
        (float("nan"), TypeError),
    ],
)
def test_a_bad_position_is_named_by_its_index(bad, error):
    engine, positions = engine_for(), [*POSITIONS * 300, bad, "another"]
    with pytest.raises(error, match="the position at index 4800: ") as raised:
        engine.evaluate_many(positions)
    assert raised.value.index == 4800
    with pytest.raises(error, match="index 4800"):
        engine.search_many(positions, Limits(depth=30))


def test_progress_is_told_and_stop_gives_what_is_done():
    engine, told = engine_for(), []
    engine.evaluate_many(POSITIONS, threads=1, on_progress=lambda *counts: told.append(counts))
    assert told == [(4, 16), (8, 16), (12, 16), (16, 16)]
    found = engine.search_many(
        POSITIONS, Limits(depth=1), threads=1, on_progress=lambda done, total: engine.stop()
    )
    assert len(found) == 4


@pytest.mark.skipif(os.name == "nt", reason="a signal would end the process")
@pytest.mark.parametrize("limits", [Limits(depth=100), Limits(movetime=600)], ids=["depth", "time"])
def test_ctrl_c_ends_the_searches(limits, ctrl_c):
    engine = engine_for()
    engine.search_many(POSITIONS[:1], Limits(depth=1))
    threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        engine.search_many(POSITIONS, limits, threads=2)
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("batch")]


def run(capfd, *arguments):
    status = main(list(map(str, arguments)))
    out, err = capfd.readouterr()
    return status, list(map(json.loads, out.splitlines())), err


def test_the_command_reads_a_messy_file_and_goes_past_a_bad_line(tmp_path, capfd):
    epd = MATE_IN_THREE.removesuffix("0 1") + 'bm Ra6+; id "x";'
    lines = ["# three", POSITIONS[1], "", epd, "nonsense", "startpos moves e4 e7e5"]
    file = tmp_path / "positions.epd.gz"
    file.write_bytes(gzip.compress("\r\n".join(lines).encode("utf-16")))
    status, answers, err = run(capfd, file)
    opened = game("chess").position().play("e4", "e5")
    scores = engine_for().evaluate_many([POSITIONS[1], MATE_IN_THREE, opened]).tolist()
    assert (status, [answer["line"] for answer in answers]) == (1, [2, 4, 5, 6])
    assert [answer["score"] for answer in answers if "error" not in answer] == scores
    assert "'nonsense'" in answers[2]["error"] and "positions.epd.gz:5: " in err

    mate = run(capfd, file, "--depth", 10, "--nodes", 20000, "--option", "MultiPV=2")[1][1]
    assert (mate["move"], mate["mate"], len(mate["lines"])) == ("f6a6", 3, 2)


def test_the_command_takes_any_game(tmp_path, capfd):
    (file := tmp_path / "positions.txt").write_text("3/oo1/xx1 x\nmoves b2\n")
    status, answers, _ = run(capfd, file, "--game", "tictactoe", "--depth", 9)
    assert (status, answers[0]["move"], answers[1]["score"]) == (0, "c1", 0)
