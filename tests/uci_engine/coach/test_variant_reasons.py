"""Reasons in chess's variants, replayed by python-chess."""

import random
import re
from collections import Counter

import chess
import chess.variant
import pytest

from tests.playouts import game
from tests.uci_engine.coach.test_reasons import check_phrases
from uci_engine.coach import Reviewer
from uci_engine.coach.coaching import coaching_of

BOARDS = {
    "crazyhouse": chess.variant.CrazyhouseBoard,
    "atomic": chess.variant.AtomicBoard,
    "antichess": chess.variant.AntichessBoard,
    "horde": chess.variant.HordeBoard,
    "kingofthehill": chess.variant.KingOfTheHillBoard,
    "threecheck": chess.variant.ThreeCheckBoard,
    "racingkings": chess.variant.RacingKingsBoard,
}
VALUES = {chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9}
FORK = "r2k4/7p/8/3N4/8/8/P6P/4K3"
SHUFFLE = " a1b1 a8b8 b1a1 b8a8" * 2


def reason_of(name, fen, played, best):
    coaching, lines = (
        coaching_of(game(name)),
        (game(name).position(fen), played.split(), best.split()),
    )
    reason = coaching.explain(*lines) or coaching.observe(*lines, 0.3)
    return reason and reason.text


@pytest.mark.parametrize(
    ("name", "fen", "played", "best", "text"),
    [
        *(
            (name, f"{FORK} b - - 0 1", "d8e8 d5c7 e8d7 c7a8 d7c6 a2a3", "a8a5 a2a3",
             "loses a rook to Nc7+, a fork of the king and rook")
            for name in ("kingofthehill", "threecheck", "crazyhouse")
        ),
        ("crazyhouse", "r2k4/7p/8/8/8/8/P6P/4K3[N] b - - 0 1", "d8e8 N@c7 e8d7 c7a8 d7c6 a2a3",
         "a8a5 a2a3", "loses a rook to N@c7+, a fork of the king and rook"),
        # A drop is no gain of material.
        ("crazyhouse", "r2k4/7p/8/8/8/8/P6P/4K3[N] b - - 0 1", "h7h6 N@b1 d8e8 a2a3",
         "h7h5 a2a3", None),
        ("atomic", "4k3/8/8/3p4/8/8/7P/3QK3 w - - 0 1", "d1d5 e8e7 h2h3", "h2h3 e8e7",
         "loses a queen for a pawn, as the piece that captures is blown up too"),
        ("atomic", "7k/2q5/8/3p4/8/2N5/7P/4K3 b - - 0 1", "c7d6 c3d5 h8h7 h2h3", "c7a7 h2h3",
         "loses a queen and a pawn for a knight to Nxd5, as the blast on d5 takes the queen on d6"),
        ("atomic", None, "a2a3 g8f6 b2b3 f6g4", "g1f3 f7f6 b2b3 a7a6",
         "allows Nf6 b3 Ng4, a threat to blow up the king"),
        ("kingofthehill", "r7/8/8/7p/7P/8/2K5/R5k1 b - - 0 1", "g1g2 c2c3", "g1h2 a1b1",
         "allows Kc3, a threat to step on to the hill"),
        ("threecheck", "r3k3/8/8/8/8/8/7P/R3K2R w - - 3+3 0 1", "h2h3 e8e7" + SHUFFLE,
         "h1f1 e8e7 f1f7 e7e6" + SHUFFLE,
         "misses Rf1, which gives White one of the three checks after Ke7 Rf7+"),
        ("racingkings", "r7/8/8/8/8/2k5/7K/R7 w - - 0 1", "h2h1 c3c4" + SHUFFLE,
         "h2h1 c3d3" + SHUFFLE, "lets Black's king run on to c4 after Kc4"),
        # To give a queen away is no loss.
        ("antichess", "8/8/7p/3p4/8/8/P7/2Q5 b - - 0 1", "h6h5 c1c4 d5c4 a2a3", "h6h5 a2a3", None),
        ("antichess", "8/8/8/p7/8/8/1PP4P/8 b - - 0 1", "a5a4 b2b3 a4b3 c2b3", "a5a4 h2h3", None),
        ("antichess", "8/7p/p7/8/8/1P6/2P4P/8 b - - 0 1", "a6a5 b3b4 a5b4 c2c3 b4c3 h2h3",
         "h7h6 h2h3", "walks into 2 forced captures in a row after b4 axb4 c3 bxc3"),
    ],
)  # fmt: skip
def test_each_variant_has_the_ideas_that_hold_in_it(name, fen, played, best, text):
    assert reason_of(name, fen, played, best) == text


@pytest.mark.parametrize(
    ("name", "fen", "move", "text"),
    [
        ("kingofthehill", "7k/8/8/2p5/8/1K6/8/7r b - - 0 1", "h8h7", "takes the king to the hill"),
        ("threecheck", "4k3/3n4/8/8/8/8/8/3QK3 b - - 1+3 0 1", "d7f6", "gives the third check"),
        ("atomic", "rnbqkbnr/1ppppppp/p7/4N3/8/8/PPPPPPPP/RNBQKB1R w - - 0 1", "a2a3", "blows up"),
    ],
)
def test_a_win_by_the_variants_aim_is_no_mate(name, fen, move, text):
    coaching, position = coaching_of(game(name)), game(name).position(fen)
    lines = {"kingofthehill": "b3c4 h1h2 c4d5", "threecheck": "d1d8", "atomic": "a6a5 e5f7"}
    line = coaching.follow(position, [move, *lines[name].split()])
    idea = coaching.winning_idea(line, line.positions[-1].result.winner)
    assert text in idea.name and "mate" not in coaching.forced_win(2)


def gains_along(board, line, colour):
    """By captures and promotions, after each move."""

    def lead():
        men = board.piece_map().values()
        return sum(VALUES.get(it.piece_type, 0) * (1 if it.color == colour else -1) for it in men)

    board, gain = board.copy(), 0
    for move in map(chess.Move.from_uci, line):
        before = lead()
        board.push(move)
        gain += 0 if move.drop else lead() - before
        yield gain


@pytest.mark.slow
@pytest.mark.parametrize("name", BOARDS)
def test_what_is_said_of_random_play_is_true_in_the_variant(name):
    reviewer, chance, claims = Reviewer(game(name), 400, megabytes=1), random.Random(1), Counter()
    board = BOARDS[name]()
    while claims.total() < 40:
        board = BOARDS[name]() if board.is_game_over() else board
        position = game(name).position(board.fen())
        move = chance.choice(sorted(board.legal_moves, key=str))
        review = reviewer.review_move(position, move.uci())
        check_phrases(position, review)
        line = review.line if review.missed else (review.move, *review.refutation)
        colour = board.turn == review.missed
        if review.material:
            assert name != "antichess"
            assert max(gains_along(board, line, colour)) > 0, review.text
        if (said := re.match(r"\w+ (mate|a win) in (\d+)", review.reason)) and int(said[2]) < 5:
            end, winners_moves = board.copy(), 0
            for played in line:
                winners_moves += end.turn == colour
                end.push_uci(played)
            assert end.outcome().winner == colour and winners_moves <= int(said[2]), review.text
            assert said[1] != "mate" or end.is_checkmate()
        if name in ("atomic", "antichess", "racingkings"):
            assert not re.search("hangs|fork|pin|skewer|trapped|defend|shelter", review.reason)
        claims.update([review.kind] * review.is_error)
        board.push(move)
    assert len(claims) > 2
