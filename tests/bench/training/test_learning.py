"""The trainer for any game."""

import copy
import itertools
import lzma
import re
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from bench.training.examples import field_of
from bench.training.heads import SCORE_SPREAD, float_heads
from bench.training.model import Model, network_at
from bench.training.selfplay.command import main
from bench.training.selfplay.endings import EndSolver
from bench.training.selfplay.games import NO_TARGET, play_pairs, self_play
from bench.training.selfplay.play import Board, Opening, Player
from bench.training.selfplay.sampling import Sampler
from bench.training.trainer import Trainer
from eval.games.reversi.patterns import twins
from eval.nnue.heads import Heads
from eval.nnue.learned import LearnedKnowledge, plain_of
from search.scores import WON
from search.solver import Solver
from tests.eval.sights import sight_of
from tests.playouts import game
from uci_engine import Engine
from uci_engine.catalogue.networks import features_of

EXAMPLE = Path(__file__).parents[3] / "docs" / "examples" / "breakthrough.py"
BREAKTHROUGH = f"{EXAMPLE}:rows=5,columns=4"
SMALL = ["--plies=3000", "--nodes=20", "--pairs=20", "--threads=1", "--sums=128"]


def positions_of(spec, games):
    moves, targets = iter(games.moves.tolist()), iter(games.targets.tolist())
    for length in games.lengths.tolist():
        position = game(spec).position()
        for _ in range(length):
            move = next(moves)
            assert move in position.codes and not position.result
            yield position, next(targets)
            position = position.after(move)


@pytest.mark.parametrize("spec", ["checkers", "gomoku", "mancala", "dots:rows=2,cols=2", "nim"])
def test_games_are_legal_and_only_quiet_positions_are_learned(spec):
    games = self_play(game(spec).knowledge.casual(), 400, 30, 6, seed=1)
    learned = [p for p, target in positions_of(spec, games) if target != NO_TARGET]
    assert len(learned) == games.positions > 0
    assert not any(position.state.threatened for position in learned)


@pytest.mark.parametrize("spec", ["reversi", "mancala", "domineering:size=6"])
def test_the_last_positions_have_the_solvers_values(spec):
    player, solver = Player(game(spec).knowledge.casual()), Solver(16)
    board = Board(player.start)
    board.play((player, player), 1, Opening(4, 5))
    first = EndSolver(player.start).solve(board.game, 3000)
    assert first < board.game.length - 4
    position = player.start
    for ply in range(board.game.length):
        if ply >= first:
            exact, score = solver.solve(position), int(board.game.scores[ply])
            assert np.sign(score) == {"win": 1, "draw": 0, "loss": -1}[exact.value]
            assert not (position.rules.scored and score) or abs(score) - WON == abs(exact.margin)
        position = position.after(int(board.game.moves[ply]))


def test_targets_belong_to_the_mover_even_after_an_extra_turn():
    spec = "mancala:pits=3,stones=2"
    games, solver = self_play(game(spec).knowledge, 200, 500, 3, seed=2), Solver(16)
    learned = [(p, target) for p, target in positions_of(spec, games) if target != NO_TARGET]
    assert {position.mover for position, _ in learned} == {0, 1}
    for position, target in learned:
        exact = solver.solve(position)
        assert target == 32 * abs(exact.margin or 0) * (-1 if exact.value == "loss" else 1)


def test_both_games_of_a_pair_open_alike():
    knowledge = game("domineering").knowledge.casual()
    fresh, seasoned = Player(knowledge), Player(knowledge)
    board, openings = Board(fresh.start), []
    board.play((seasoned, seasoned), 500, Opening(2, 1))
    for player in (fresh, seasoned):
        board.play((player, player), 10, Opening(8, 7))
        openings.append(board.game.moves[:8].tolist())
    assert openings[0] == openings[1]


@pytest.mark.parametrize("sums", [128, 256, 384])
def test_the_gradient_is_the_slope_of_the_loss(sums):
    features = features_of(game(BREAKTHROUGH))
    model = Model(features, sums, seed=1)
    drawn = float_heads(model.heads.weights)
    drawn.last_weights[:] *= 10
    # Rounding decides whether a value at the edge of its range has a slope, so none is put there.
    for biases in (model.biases.weights, drawn.first_biases, drawn.second_biases):
        biases[:] = np.resize([0.5, 0.5, -1, 0.5, 1.9], biases.shape)
    model = Model.of_network(features, model.quantised())
    games = self_play(game(BREAKTHROUGH).knowledge, 150, 20, 4, seed=1)
    games.targets[games.targets != NO_TARGET] = 250
    positions = [p for p, target in positions_of(BREAKTHROUGH, games) if target != NO_TARGET]
    trainer, examples = Trainer(model, 1), Sampler(model, games, model.rounded_terms()).every()
    trainer.run(lambda _: examples, learn=True)
    rows, biases, heads = (optimiser.gradients[0] for optimiser in trainer.optimisers)
    gradients = rows, biases, *vars(float_heads(heads)).values()
    heads = vars(float_heads(model.heads.weights)).values()
    parts = [part.astype(float) for part in (model.rows.weights, model.biases.weights, *heads)]

    def smooth_loss(*parts):
        return sum(loss_of(position, *parts) for position in positions)

    def loss_of(position, rows, biases, *rest):
        slots = sight_of(features, position).slots
        head = Heads(*(array[position.mover] for array in rest))
        products = (rows[0, slots[slots > 0]].sum(0) + biases[0]).clip(0, 1).reshape(2, -1).prod(0)
        first = products @ head.first_weights + head.first_biases
        second = np.append(first.clip(0, 1), first.clip(0, 1) ** 2) @ head.second_weights
        output = (second + head.second_biases).clip(0, 1) @ head.last_weights + first[0]
        score = (200 - 400 * position.mover) * (output + head.last_biases)
        return np.subtract(*(1 / (1 + np.exp(-x / SCORE_SPREAD)) for x in (score, 250))) ** 2

    assert {position.mover for position in positions} == {0, 1}
    for index, gradient in enumerate(gradients):
        direction = 1e-4 * gradient / abs(gradient).max()
        up, down = (
            smooth_loss(*parts[:index], parts[index] + sign * direction, *parts[index + 1 :])
            for sign in (1, -1)
        )
        assert (up - down) / 2 == pytest.approx((gradient * direction).sum(), rel=0.06), index


@pytest.mark.parametrize("spec", ["chess", "reversi", "checkers", "gomoku", "mancala"])
def test_the_trainer_scores_examples_as_the_engine_scores_their_positions(spec):
    knowledge = game(spec).knowledge
    features, games = knowledge.features, self_play(plain_of(knowledge), 300, 5, 6, seed=1)
    features = copy.copy(features)
    features.symmetries = list
    model = Model.of_network(features, knowledge.network)
    examples = Sampler(model, games, knowledge.network.terms).every()
    taken = [p for p, target in positions_of(spec, games) if target != NO_TARGET]
    field_of(examples, "score")[:] = [knowledge.score(p) for p in taken if sight_of(features, p)]
    assert len(examples) > 30 and Trainer(model, 1).loss(examples) < 0.002**2


def test_chess_learns_by_self_play_from_its_own_network(tmp_path, capsys):
    features = features_of(game("chess"))
    words = f"--out={tmp_path} --start={features.network} --generations=1 --plies=300 --nodes=5"
    assert not main(["chess", *words.split(), "--pairs=1", "--threads=1", "--rate=0.001"])
    before, after = game("chess").knowledge.network, network_at(tmp_path, features)
    assert 0 < abs(after.heads.first_biases - before.heads.first_biases).max() < 50


def test_fewer_buckets_have_the_mean_of_the_rows_that_they_replace():
    features = features_of(game("chess"))
    model = Model(features, 128, 4)
    model.rows.weights[:] = np.reshape([0.125, 0.375, 0.75, 0.25], (4, 1, 1))
    first_two_ranks, rest = Model.of_network(features, model.quantised(), 2).rows.weights
    assert (first_two_ranks == 0.5).all() and (rest == 0.25).all()


@pytest.mark.slow
def test_a_variant_learns_from_chesss_network_in_fewer_buckets(tmp_path, capsys):
    start = features_of(game("chess")).network
    words = f"threecheck --out={tmp_path} --start={start} --generations=1 --plies=300 --nodes=5"
    words += " --pairs=1 --simulations=0 --threads=1"
    assert not main([*words.split(), "--buckets=1"])
    features = features_of(game("threecheck"))
    assert len(network_at(tmp_path, features).rows) == features.inputs
    assert main([*words.split(), "--buckets=2"])
    assert "has 1 buckets, not 2" in capsys.readouterr().err


def test_a_game_from_outside_learns_to_beat_its_own_evaluation(tmp_path, capsys):
    words = "--generations=5 --plies=40000 --nodes=10 --random-plies=4 --pairs=100 --threads=1"
    assert main([BREAKTHROUGH, f"--out={tmp_path}", "--reuse=25", *words.split()]) == 0
    assert "best.nnue" in capsys.readouterr().out and (tmp_path / "progress.png").exists()
    engine = Engine(BREAKTHROUGH)
    plain = engine.game.knowledge
    engine.set_option("EvalFile", str(tmp_path / "best.nnue"))
    assert isinstance(engine.game.knowledge, LearnedKnowledge)
    counts = play_pairs(engine.game.knowledge, plain, 200, 10, 4, seed=99)
    assert np.average(range(5), weights=counts) / 4 > 0.6


def test_a_resumed_run_ends_as_a_whole_one_does(tmp_path):
    for name, stops in (("whole", [2]), ("parts", [1, 2])):
        for stop in stops:
            assert not main(
                [BREAKTHROUGH, f"--out={tmp_path / name}", f"--generations={stop}", *SMALL]
            )
    whole, parts = (np.load(tmp_path / name / "checkpoint.npz") for name in ("whole", "parts"))
    for name in ("rows_weights", "heads_weights", "steps"):
        assert np.array_equal(whole[name], parts[name])


def test_a_resumed_run_has_its_own_minutes(tmp_path, monkeypatch, capsys):
    clock = SimpleNamespace(perf_counter=itertools.count(step=69).__next__)
    monkeypatch.setattr("bench.training.selfplay.generations.time", clock)
    monkeypatch.setattr("bench.training.selfplay.command._plot", lambda reports, path: None)
    for number in (1, 2):
        assert not main(["connect4", f"--out={tmp_path}", "--minutes=2", *SMALL])
        assert re.findall(r"(?m)^generation (\d)", capsys.readouterr().out) == [str(number)]
    assert not main(["connect4", f"--out={tmp_path}", "--generations=2", *SMALL])
    assert "already has generation 2" in capsys.readouterr().out


def test_a_run_keeps_its_width_without_being_told_again(tmp_path, capsys):
    words = ["connect4", f"--out={tmp_path}", *SMALL[:-1]]
    assert not main([*words, "--generations=1", "--sums=128"])
    assert not main([*words, "--generations=2"])
    assert len(network_at(tmp_path, features_of(game("connect4"))).biases) == 128
    assert main([*words, "--generations=3", "--sums=256"])
    assert "was begun with sums 128" in capsys.readouterr().err


def test_a_generation_that_loses_is_not_kept(tmp_path, capsys):
    assert not main(["connect4", f"--out={tmp_path}", "--generations=1", *SMALL, "--reuse=0.1"])
    assert "not kept" in capsys.readouterr().out
    assert not list(tmp_path.glob("*.nnue"))


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("halma:players=1", "one player"),
        ("domineering", "was begun with game"),
        ("tictactoe:size=15", "give its manifest some Features"),
    ],
)
def test_what_cannot_be_learned_is_refused(tmp_path, capsys, spec, cause):
    (tmp_path / "settings.json").write_text('{"version": 1, "job": "learn", "game": "mancala"}')
    assert main([spec, f"--out={tmp_path}", "--generations=1", *SMALL])
    assert cause in capsys.readouterr().err


def test_reversis_first_checkpoints_are_carried_on_from(tmp_path):
    released = Path(__file__).with_name("released") / "reversi-checkpoint.xz"
    (checkpoint := tmp_path / "old").write_bytes(data := lzma.decompress(released.read_bytes()))
    features, discs = features_of(game("reversi")), np.load(checkpoint)["weights"]
    start = network_at(checkpoint, features)
    assert discs.any() and abs(start.terms[0] - 8 * discs[0]).max() <= 0.51
    words = f"--out={tmp_path / 'run'} --start={checkpoint} --generations=1 --plies=600 --pairs=1"
    assert not main(["reversi", *words.split(), "--threads=1"])
    terms = network_at(tmp_path / "run", features).terms
    assert np.array_equal(terms, terms[:, twins()]) and checkpoint.read_bytes() == data


def test_a_start_that_is_no_checkpoint_of_the_game_is_refused(tmp_path, capsys):
    np.savez(other := tmp_path / "other.npz", weights=np.zeros(5))
    for spec in ("reversi", "mancala", "chess"):
        assert main([spec, f"--out={tmp_path / 'run'}", f"--start={other}"])
        assert "not a usable checkpoint" in capsys.readouterr().err
