"""Self-play for other learners, and the match against MCTS."""

import re
import runpy

import numpy as np
import pytest

from bench.training.selfplay import read_self_play
from bench.training.selfplay.__main__ import main as play
from bench.training.selfplay.command import main as train
from search.solver import Solver
from tests.conftest import ROOT
from uci_engine import InputError


def played(path, game, games, *more):
    assert play([game, "--out", str(path), "--games", str(games), *more]) == 0
    return read_self_play(path)


@pytest.mark.parametrize("game", ["mancala:pits=3", "checkers", "gomoku:size=6"])
def test_examples_agree_with_the_games(game, tmp_path):
    data = played(tmp_path / "games.npz", game, 3, "--simulations", "30")
    encoder, examples, ply = data.encoder, data[:], 0
    assert np.allclose(examples.policies.sum(1), 1) and not examples.policies[~examples.masks].any()
    assert ((examples.policies > 0).sum(1) > 1).any() and np.isnan(examples.scores).all()
    for length in data.lengths:
        position, plies = encoder.game.position(), range(ply, ply := ply + length)
        for index in plies:
            assert data.position(index) == position and examples.movers[index] == position.mover
            assert np.array_equal(examples.observations[index], encoder.observe(position))
            assert examples.policies[index, examples.actions[index]] > 0
            position = position.play(encoder.move(position, examples.actions[index]))
        first = {0: 1, 1: -1, None: 0}[position.result.winner]
        assert np.array_equal(examples.values[plies], first * (1 - 2 * examples.movers[plies]))
    assert np.array_equal(data[[5, -1]].policies, examples.policies[[5, -1]])
    assert sum(len(batch.values) for batch in data.batches(7)) == len(data) == ply


def test_the_most_visited_move_is_a_perfect_one(tmp_path):
    data, solver = played(tmp_path / "games.npz", "tictactoe", 5, "--simulations", "5000"), Solver()
    for index, policy in enumerate(data[:].policies):
        position = data.position(index)
        move = data.encoder.move(position, policy.argmax())
        assert solver.solve(position, moves=[move]).value == solver.solve(position).value


def test_threads_change_nothing_and_a_bad_file_is_refused(tmp_path):
    one, two = (played(tmp_path / f"{n}.npz", "connect4", 12, "--threads", n)[:] for n in "12")
    assert np.array_equal(one.policies, two.policies)
    with pytest.raises(InputError, match="its games are of connect4, not reversi"):
        read_self_play(tmp_path / "1.npz", "reversi")
    sound = dict(np.load(tmp_path / "1.npz"))
    for name, damage, message in [
        ("moves", sound["moves"][::-1], "not one of connect4"),
        ("tried", sound["tried"] + 1, "not one of connect4"),
        ("lengths", sound["lengths"] + 1, "do not fit"),
        ("widths", sound["widths"][:-1], "do not fit"),
    ]:
        np.savez(tmp_path / "bad.npz", **sound | {name: damage})
        with pytest.raises(InputError, match=message):
            read_self_play(tmp_path / "bad.npz")


def test_the_example_learns_to_beat_a_level(tmp_path, capsys):
    pytest.importorskip("pettingzoo")
    played(path := tmp_path / "games.npz", "tictactoe", 300)
    runpy.run_path(ROOT / "docs/examples/learn_policy.py")["main"]([str(path), "--games", "40"])
    before, after = map(int, re.findall(r"(\d+)% against Pawn", capsys.readouterr().out))
    assert after > max(60, before + 20)


@pytest.mark.slow
def test_hex_is_trained_and_measured_against_mcts(example_game, tmp_path, capsys):
    game = f"{example_game.with_name('hex.py')}:size=5"
    small = "--generations 1 --plies 3000 --pairs 30 --simulations 20 --sums 128 --threads 1"
    assert train([game, "--out", str(tmp_path), *small.split()]) == 0
    assert re.search(r"\d+% against MCTS in 4;", capsys.readouterr().out)
    examples = read_self_play(tmp_path / "games-001.npz")[:]
    assert np.array_equal(examples.policies.argmax(1), examples.actions)
    assert np.nanmean(examples.scores * examples.values) > 0
