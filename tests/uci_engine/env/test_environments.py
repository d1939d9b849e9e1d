import doctest
import pickle
import random

import chess
import numpy as np
import pytest

from tests.conftest import ROOT
from tests.playouts import NAMES, game
from uci_engine import GameError, InputError, Limits, MoveError, PositionError
from uci_engine.env import Batch, Encoder, Opponent, aec

SPECS = [*NAMES, "chess:chess960=true", "halma:players=1", "dots:rows=2,cols=3", "gomoku:size=6"]


def follow(batch, steps, start=None):
    """Hold a batch to positions that are played one at a time. Returns how the games ended."""
    encoder, endings = batch.encoder, []
    positions = list(map(batch.position, range(len(batch))))
    for step in range(steps):
        actions = batch.sample()
        if step % 10 == 0:
            assert batch.mover.tolist() == [position.mover for position in positions]
            assert batch.mask.sum(1).tolist() == [len(position.codes) for position in positions]
            assert np.array_equal(batch.mask, list(map(encoder.mask, positions)))
            assert np.array_equal(batch.observe(), list(map(encoder.observe, positions)))
        rewards, ended = batch.step(actions)
        for index, action in enumerate(actions):
            after = positions[index].play(encoder.move(positions[index], action))
            winner = after.result.winner if after.result else None
            assert rewards[index].tolist() == {0: [1, -1], 1: [-1, 1], None: [0, 0]}[winner]
            assert ended[index] == bool(after.result)
            now = batch.position(index)
            if after.result:
                endings.append(after.result.reason)
                assert str(now) == start if start else now in encoder.starts()
            else:
                assert (now.state.key, now.earlier_keys) == (after.state.key, after.earlier_keys)
            positions[index] = now
    return endings


@pytest.mark.parametrize("spec", SPECS)
def test_a_batch_plays_by_the_rules(spec):
    assert game(spec).manifest.encoding
    follow(Batch(game(spec), 2, seed=1), 100)


@pytest.mark.parametrize(
    ("name", "start", "reason"),
    [
        ("mutorere", None, "threefold repetition"),
        ("chess", "7k/8/8/8/8/8/8/KR6 w - - 95 80", "fifty-move rule"),
        ("chess", "7k/5K2/8/6Q1/8/8/8/8 w - - 90 80", "checkmate"),
    ],
)
def test_each_kind_of_ending_is_seen(name, start, reason):
    assert reason in follow(Batch(name, 4, starts=[start] if start else [], seed=1), 100, start)


@pytest.mark.parametrize("name", NAMES)
def test_an_observation_tells_positions_apart(name):
    batch, seen = Batch(game(name), 8, seed=2), {}
    for _ in range(40):
        for index, view in enumerate(batch.observe(0)):
            position = batch.position(index)
            cells = [
                (cell.piece, cell.count) for cell in position.rules.scene(position.state).cells
            ]
            if name == "domineering":  # Who laid a domino does not matter.
                cells = [piece is None for piece, _ in cells]
            assert seen.setdefault(view.tobytes(), cells) == cells
        for _ in range(3):
            batch.step(batch.sample())


@pytest.mark.parametrize(("name", "theirs"), [("connect4", "connect_four"), ("reversi", "othello")])
def test_actions_and_planes_are_openspiels(name, theirs):
    state = pytest.importorskip("pyspiel").load_game(theirs).new_initial_state()
    batch = Batch(name, 1, seed=3)
    while not state.is_terminal():
        planes = np.reshape(state.observation_tensor(0), (3, *batch.encoder.shape[1:]))
        # OpenSpiel's plane of empty cells comes first in othello, and last in the other.
        assert np.array_equal(batch.observe(0)[0], planes[1:] if name == "reversi" else planes[:2])
        assert np.flatnonzero(batch.mask).tolist() == state.legal_actions()
        state.apply_action((actions := batch.sample())[0])
        rewards, ended = batch.step(actions)
    assert ended[0] and rewards[0].tolist() == state.returns()


def test_chess_looks_the_same_from_both_sides():
    encoder, chance, board, meanings = Encoder("chess"), random.Random(1), chess.Board(), {}
    board.set_fen("r3k2r/1P3pP1/8/3pP3/8/2n5/1p3Pp1/R3K2R w KQkq d6 0 1")
    for _ in range(12):
        mirror, white = board.mirror(), board if board.turn else board.mirror()
        assert np.array_equal(encoder.mask(board), encoder.mask(mirror))
        planes = encoder.observe(board)
        assert np.array_equal(planes[:14], encoder.observe(mirror)[:14])
        for plane in range(12):
            squares = white.pieces(plane % 6 + 1, plane < 6)
            assert np.flatnonzero(planes[plane]).tolist() == list(squares)
        for move in white.legal_moves:
            text = move.uci().removesuffix("q") + "castles" * white.is_castling(move)
            action = encoder.action(white, move)
            assert meanings.setdefault(action, text) == text and action // 73 == move.from_square
        board.push(chance.choice(sorted(board.legal_moves, key=str)))


def test_jumps_with_the_same_ends_have_different_actions():
    position = game("checkers").position("B:W6,7,14,15:B2")
    assert len(position.moves) == Encoder("checkers").mask(position).sum() == 2


def test_a_bad_step_changes_nothing():
    batch = Batch("tictactoe", 3)
    batch.step([0, 1, 2])
    before = batch.observe()
    for actions, error, message in [
        ([4, 4, 2], MoveError, "index 2: action 2 is not legal"),
        ([4, -1, 4], MoveError, "index 1"),
        ([4, 4, 4 + 2**32], MoveError, "index 2"),
        ([4, 4], InputError, "3 actions are needed"),
        ([4.0, 4.0, 4.0], TypeError, "whole numbers"),
    ]:
        with pytest.raises(error, match=message):
            batch.step(actions)
    with pytest.raises(PositionError, match="index 0: the game is already over"):
        batch.reset(["3/oo1/xxx o"] * 3)
    assert np.array_equal(batch.observe(), before)
    mask = batch.mask
    batch.step(np.array([4, 4, 4], np.uint8))
    assert mask[:, 4].all() and not batch.mask[:, 4].any()


def test_a_batch_survives_pickling_with_its_past_and_its_luck():
    batch = Batch("mutorere", 16, seed=1)
    for _ in range(7):
        batch.step(batch.sample())
    twin = pickle.loads(pickle.dumps(batch))
    for _ in range(50):
        assert np.array_equal(batch.step(batch.sample())[1], twin.step(twin.sample())[1])


def test_a_game_from_outside_needs_nothing(example_game):
    batch = Batch(f"{example_game}:rows=4,columns=3", 2, seed=1)
    assert follow(batch, 40)
    start = batch.encoder.game.position()
    views = {batch.encoder.observe(start.play(move)).tobytes() for move in start.moves}
    assert len(views) == len(start.moves)


def test_a_game_whose_moves_are_too_wide_is_told_what_to_add(example_game, tmp_path):
    source = example_game.read_text("utf-8").replace(
        "= origin << 6 | target", "= 1 << 20 | origin << 6 | target"
    )
    (wide := tmp_path / "wide.py").write_text(source.replace("move >> 6", "(move >> 6 & 63)"))
    with pytest.raises(GameError, match="an encoding= that has an action kernel"):
        Batch(wide, 1)
    with pytest.raises(GameError, match="none for the move"):
        Batch("nim", 1, starts=["9 1"])


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("spec", [*NAMES, "halma:players=1"])
def test_pettingzoo_accepts_it(spec):
    pytest.importorskip("pettingzoo.test").api_test(aec(game(spec)), num_cycles=30)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("level", ["Pawn", "Knight", "Bishop", "Rook", "Queen", "Max", 1200])
def test_any_level_can_be_the_opponent(level):
    env = aec("mancala:pits=3", opponent=level, side=1, limits=Limits(nodes=300))
    pytest.importorskip("pettingzoo.test").api_test(env, num_cycles=30)
    assert env.possible_agents == ["player_1"]


def test_a_level_beats_random_play_and_a_seed_repeats_a_game():
    pytest.importorskip("pettingzoo")
    env = aec("connect4", opponent="Bishop")

    def played(seed):
        env.reset(seed=seed)
        env.action_space("player_0").seed(seed)
        while not env.last()[2]:
            env.step(env.action_space("player_0").sample(env.last()[0]["action_mask"]))
        return env.last()[1], env.position

    games = list(map(played, (1, 2, 3, 1)))
    assert [reward for reward, _ in games] == [-1] * 4 and games[0] == games[3] != games[1]
    assert Opponent("connect4", "Max", Limits(depth=2)).action("7/7/7/7/ooo4/xxx4") == 3


def test_the_manuals_sessions_run():
    pytest.importorskip("pettingzoo")
    outcome = doctest.testfile(str(ROOT / "docs/environments.md"), module_relative=False)
    assert outcome.attempted and not outcome.failed


@pytest.mark.parametrize(
    ("text", "moves", "reason"),
    [
        ("7k/5Q2/6K1/8/8/8/8/8 b - - 0 1", [], "stalemate"),
        ("7k/8/6K1/8/8/8/8/R7 w - - 100 90", [], "fifty-move rule"),
        (None, ["Nf3", "Nf6", "Ng1", "Ng8"] * 2, "threefold repetition"),
    ],
)
def test_a_game_that_is_over_cannot_be_set_up(text, moves, reason):
    start, batch = game("chess").position(), Batch("chess", 2)
    given = [start.play("Nf3"), game("chess").position(text).play(*moves) if moves else text]
    for set_up in (batch.reset, lambda starts: Batch("chess", 1, starts=starts)):
        with pytest.raises(PositionError, match=f"index 1: the game is already over: {reason}"):
            set_up(given)
    assert batch.position(0) == start
