"""The search for mates, against an exhaustive one."""

import random

import chess
import numpy as np
import pytest

from search.alphabeta.mates import NO_MATE, OPEN, hunt
from search.alphabeta.state import FRAMES_BEFORE_ROOT
from search.alphabeta.table import TranspositionTable
from search.alphabeta.thread import SearchThread
from uci_engine import Engine, Limits, load_game

SEVEN_QUIET_MOVES = "8/7K/Bp5p/b1p5/k1P5/8/PP6/8 w - - 0 1"


def hunted(game, position, plies, is_for_mover=True):
    thread, table, stop_flag = SearchThread(), TranspositionTable(1), np.zeros(1, np.int64)
    thread.set_up(game.knowledge, position, table, stop_flag, 1 << 62, ())
    length = hunt(thread.worker, is_for_mover, plies, 10**7)
    root = thread.worker.frames[FRAMES_BEFORE_ROOT]
    return length, position.line(root["line"][: root["line_length"]].tolist() if length > 0 else [])


def wins_within(position, player, plies):
    if position.result or not plies:
        return bool(position.result) and position.result.winner == player
    wins = (wins_within(position.play(move), player, plies - 1) for move in position.moves)
    return any(wins) if position.mover == player else all(wins)


@pytest.mark.parametrize(
    ("name", "plies"), [("tictactoe", 5), ("domineering:size=4", 5), ("connect4", 3)]
)
@pytest.mark.parametrize("is_for_mover", [True, False])
def test_it_agrees_with_trying_every_move(name, plies, is_for_mover):
    game, chance, verdicts = load_game(name), random.Random(1), set()
    for _ in range(12):
        line = [game.position()]
        while not line[-1].result:
            line.append(line[-1].play(chance.choice(line[-1].moves)))
        for position in line[-5:-1]:
            length, _ = hunted(game, position, plies, is_for_mover)
            attacker = position.mover if is_for_mover else 1 - position.mover
            assert length != OPEN
            assert (length > 0) == wins_within(position, attacker, plies)
            assert length == NO_MATE or wins_within(position, attacker, length)
            verdicts.add(length > 0)
    assert verdicts == {True, False}


def test_go_mate_finds_a_mate_where_the_evaluation_sees_a_draw():
    engine = Engine()
    engine.set_position(SEVEN_QUIET_MOVES)
    best, board = engine.search(Limits(mate=7)), chess.Board(SEVEN_QUIET_MOVES)
    for move in best.pv:
        board.push_uci(move)
    assert best.mate == 7
    assert board.is_checkmate()


def test_go_mate_ends_once_it_has_shown_that_there_is_none():
    best = Engine().search(Limits(mate=2))
    assert best.mate is None
    assert best.nodes < 100_000


def test_no_mate_is_claimed_that_a_draw_comes_before():
    game, fen = load_game("chess"), "7k/8/5K2/8/8/8/8/R7 w - - {} 80"
    assert hunted(game, game.position(fen.format(90)), 3)[0] == 3
    assert hunted(game, game.position(fen.format(98)), 3)[0] == NO_MATE


def test_no_mate_is_claimed_through_a_position_that_has_stood_twice():
    game, around = load_game("chess"), ["h8g8", "g6f6", "g8h8", "f6g6"]
    start = game.position("7k/8/6K1/8/8/8/8/R7 b - - 0 1")
    once, twice = start.play(*around[:3]), start.play(*around, *around[:3])
    assert hunted(game, once, 3)[1][0] in ("f6g6", "f6f7")
    assert hunted(game, twice, 3)[1][0] == "f6f7"


def test_it_keeps_to_the_limit_on_nodes():
    engine = Engine()
    engine.set_position(SEVEN_QUIET_MOVES)
    for nodes in (1, 77, 1000):
        assert engine.search(Limits(mate=7, nodes=nodes)).nodes <= nodes


@pytest.mark.parametrize(
    ("fen", "mate"), [("k7/8/1K6/8/8/8/8/7R b - - 0 1", -1), ("7k/8/5K2/8/8/8/8/R7 b - - 0 1", -2)]
)
def test_go_mate_says_when_it_is_the_mover_who_is_mated(fen, mate):
    engine = Engine()
    engine.set_position(fen)
    assert engine.search(Limits(mate=2)).mate == mate


def test_the_side_that_is_getting_mated_sees_it_too():
    engine = Engine()
    engine.set_position("4k3/pp6/8/8/8/8/Q7/1R4K1 b - - 0 1")
    best, board = engine.search(Limits(nodes=150_000)), chess.Board(str(engine.position))
    assert best.mate < 0
    line = best.pv
    # Alpha-beta's line may stop short at a table entry, so the rest is searched for.
    while True:
        for move in line:
            board.push_uci(move)
        if board.is_game_over():
            break
        engine.set_position(board)
        line = engine.search(Limits(nodes=150_000)).pv
    assert board.is_checkmate() and board.turn == chess.BLACK
    assert len(board.move_stack) <= -2 * best.mate
