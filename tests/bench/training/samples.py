import chess

from bench.training.chess.samples import Habits, new_samples, starting_points
from bench.training.chess.selfplay import play_games
from bench.training.chess.walks import WALK_LENGTH, Walker, adopt, walk
from eval.games.chess.knowledge import ClassicalKnowledge
from movegen.games.chess.rules import Chess
from movegen.jit import address_of


def board_of(sample):
    board = chess.Board(None)
    board.turn = not sample["mover"]
    for square, piece in enumerate(sample["squares"].tolist()):
        if piece < 12:
            board.set_piece_at(square, chess.Piece(piece // 2 + 1, not piece % 2))
    return board


def walked(games, seed=1):
    """From the hand-written evaluation's games, so that a new network changes no test's data."""
    habits, walker = Habits.new(), Walker.new()
    starts = starting_points(play_games(ClassicalKnowledge(Chess()), games, 1, 1), 3, 1, habits)
    adopt(walker, habits)
    samples = new_samples(WALK_LENGTH * len(starts))
    return samples[: walk(walker, address_of(starts), len(starts), seed, address_of(samples))]
