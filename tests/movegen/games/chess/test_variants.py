"""The variants' rules, against python-chess and Fairy-Stockfish's perft."""

import itertools
import random
from functools import cache
from pkgutil import resolve_name

import chess
import chess.variant
import numpy as np
import pytest

from movegen.contract import MAX_MOVES
from movegen.errors import MoveError, PositionError
from movegen.games.chess.geometry import KNIGHT_ATTACKS
from movegen.perft import perft
from movegen.position import Position

CLASSES = (
    "Crazyhouse",
    "Atomic",
    "Antichess",
    "Horde",
    "KingOfTheHill",
    "ThreeCheck",
    "RacingKings",
)
NAMES = [name.lower() for name in CLASSES]
CASTLING = [name for name in NAMES if name not in ("antichess", "racingkings")]


@cache
def rules_of(name, chess960=False):
    kind = resolve_name(f"movegen.games.chess.variants.{name}:{CLASSES[NAMES.index(name)]}")
    return kind({"chess960": "true"} if chess960 else {})


def position(name, fen=None, chess960=False):
    rules = rules_of(name, chess960)
    return Position.parse(rules, fen) if fen else Position.start(rules)


def compare(ours, board):
    rules, legal = ours.rules, {move.uci(): move for move in board.legal_moves}
    assert str(ours) == board.fen(shredder=board.chess960)
    assert sorted(ours.moves) == sorted(legal), board.fen()
    assert rules.count_moves(ours.state) == len(legal), board.fen()
    assert Position.parse(rules, str(ours)).state.key == ours.state.key, board.fen()
    outcome = board.outcome()
    if outcome:
        winner = {chess.WHITE: 0, chess.BLACK: 1, None: None}[outcome.winner]
        assert ours.result.winner == winner, board.fen()
    else:
        assert bool(ours.result) == (board.is_fifty_moves() or board.is_repetition()), board.fen()
    return legal


def play_beside_python_chess(ours, chance, plies):
    rules = ours.rules
    board = chess.variant.find_variant(rules.title)(str(ours), chess960=rules.chess960)
    for _ in range(plies):
        legal = compare(ours, board)
        if ours.result:
            return
        moves = sorted(legal)
        # Castling and en passant would seldom come up by chance.
        rare = [m for m in moves if board.is_castling(legal[m]) or board.is_en_passant(legal[m])]
        text = chance.choice(rare if rare and chance.random() < 0.5 else moves)
        code = ours.parse_move(text)
        after = ours.after(code)
        san = rules.san(ours.state, code, after.state)
        assert san == board.san_and_push(legal[text]), str(ours)
        assert rules.match(ours.state, san) == code
        ours = after


@pytest.mark.parametrize("name", NAMES)
def test_random_games_agree_with_python_chess(name, games=5):
    chance = random.Random(name)
    for _ in range(games):
        play_beside_python_chess(position(name), chance, 160)


@pytest.mark.parametrize("name", CASTLING)
def test_shuffled_starts_agree_with_python_chess(name, games=5):
    chance = random.Random(name)
    for _ in range(games):
        board, rest = rules_of(name).shuffled_start(chance.randrange(960)).split(" ", 1)
        # Without the minor pieces, castling comes early.
        bare = chess.BaseBoard(board)
        for square in chess.SquareSet(bare.knights | bare.bishops):
            bare.remove_piece_at(square)
        play_beside_python_chess(position(name, f"{bare.board_fen()} {rest}", True), chance, 30)


@pytest.mark.parametrize("name", NAMES)
def test_random_endings_agree_with_python_chess(name, tries=150):
    """Few pieces, placed at random, reach the rules of dead material and of touching kings."""
    chance = random.Random(name)
    kings = {"horde": "k", "antichess": ""}.get(name, "Kk")
    for _ in range(tries):
        letters = kings + "".join(chance.choices("BbBbNnRrQqPp", k=chance.randint(1, 4)))
        board = chess.BaseBoard(None)
        for letter, square in zip(letters, chance.sample(range(64), len(letters)), strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(letter))
        try:
            start = position(name, f"{board.board_fen()} {chance.choice('wb')} - - 94 60")
        except PositionError:
            continue
        if not start.state.over:
            play_beside_python_chess(start, chance, 5)


@pytest.mark.parametrize(
    ("name", "fen", "depth", "leaves"),
    [
        ("crazyhouse", None, 5, 4888832),
        ("crazyhouse", "2k5/8/8/8/8/8/8/4K3[QRBNPqrbnp] w - - 0 1", 2, 75353),
        ("atomic", None, 5, 4864979),
        ("antichess", None, 5, 2732672),
        ("horde", None, 5, 265223),
        ("kingofthehill", None, 5, 4865609),
        ("threecheck", None, 5, 4865609),
        ("racingkings", None, 4, 296242),
    ],
)
def test_perft_is_fairy_stockfishs(name, fen, depth, leaves):
    assert perft(position(name, fen), depth) == leaves


@pytest.mark.parametrize(
    ("name", "fen", "moves", "winner", "reason"),
    [
        ("racingkings", "8/k6K/8/8/8/8/8/8 w", "h7h8 a7a8", None, "both kings at the finish"),
        ("racingkings", "8/k6K/8/8/8/8/8/8 w", "h7h8 a7a6", 0, "king at the finish"),
        ("racingkings", "8/7K/k7/8/8/8/8/8 w", "h7h8", 0, "king at the finish"),
        ("racingkings", "8/k6K/8/8/8/8/8/8 b", "a7a8", 1, "king at the finish"),
        ("antichess", "8/8/8/p7/8/P7/8/8 b", "a5a4", 0, "stalemate"),
        ("antichess", "8/8/8/8/8/8/r7/R7 w", "a1a2", 1, "no pieces left"),
        ("antichess", "8/8/8/8/8/8/8/Bb6 w", "", None, "insufficient material"),
        ("atomic", "3qk3/8/8/8/8/8/4r3/3RK3 w", "d1d8", 0, "king blown up"),
        ("atomic", "4k3/8/8/8/8/8/8/3RK3 w", "", None, "insufficient material"),
        ("horde", "4k3/4P3/8/8/8/8/8/8 b", "e8e7", 1, "horde destroyed"),
        ("horde", "4k3/8/p7/8/P7/8/8/8 b", "a6a5", None, "stalemate"),
        ("kingofthehill", "4k3/8/8/8/8/4K3/8/8 w", "e3e4", 0, "king on the hill"),
        ("threecheck", "4k3/8/8/8/8/8/8/R3K3 w - - 0 1 +2+0", "a1a8", 0, "three checks"),
        ("crazyhouse", "6rk/6pp/8/8/8/8/8/4K3[N] w", "n@f7", 0, "checkmate"),
    ],
)
def test_a_game_ends_for_its_own_reason(name, fen, moves, winner, reason):
    result = position(name, fen).play(*moves.split()).result
    assert (result.winner, result.reason) == (winner, reason)


def test_a_promoted_piece_goes_back_to_the_pocket_as_a_pawn():
    promoted = position("crazyhouse", "r3k3/1P6/8/8/8/8/8/4K3[] w").play("b7b8q")
    assert str(promoted).startswith("rQ~2k3/")
    assert str(promoted.play("a8b8")).split()[0].endswith("[p]")


def test_crazyhouse_repeats_a_position_through_captures():
    start, circle = "4k3/8/8/8/8/8/8/4K3[Pp] w", ["P@e7", "P@e2", "e1e2", "e8e7", "e2e1", "e7e8"]
    assert not position("crazyhouse", start).play(*circle).result
    assert position("crazyhouse", start).play(*circle * 2).result.reason == "threefold repetition"


def test_the_hordes_first_rank_cannot_be_taken_in_passing():
    after = position("horde", "4k3/8/8/8/8/1p6/8/P7 w").play("a1a3")
    with pytest.raises(MoveError):
        after.play("b3a2")


@pytest.mark.parametrize(
    ("name", "spelling", "written"),
    [
        ("crazyhouse", "k7/8/8/8/8/8/8/K7/pNQ w - - 0 1", "k7/8/8/8/8/8/8/K7[QNp] w - - 0 1"),
        ("crazyhouse", "k7/8/8/8/8/8/8/K7/ w - - 0 1", "k7/8/8/8/8/8/8/K7[] w - - 0 1"),
        ("crazyhouse", "k7/8/8/8/8/8/8/KR~6[-] b", "k7/8/8/8/8/8/8/KR~6[] b - - 0 1"),
        ("threecheck", "k7/8/8/8/8/8/P7/K7 w - - 4 9 +2+0", "k7/8/8/8/8/8/P7/K7 w - - 1+3 4 9"),
        ("threecheck", "k7/8/8/8/8/8/P7/K7 w - - 4 9", "k7/8/8/8/8/8/P7/K7 w - - 3+3 4 9"),
        ("antichess", "r3k3/8/8/8/8/8/8/R3K3 w Qq - 0 1", "r3k3/8/8/8/8/8/8/R3K3 w - - 0 1"),
    ],
)
def test_other_programs_spellings_are_read(name, spelling, written):
    assert str(position(name, spelling)) == written


@pytest.mark.parametrize(
    ("name", "fen", "cause"),
    [
        ("crazyhouse", "k7/8/8/8/8/8/8/K7[K] w", "a pocket holds only"),
        ("crazyhouse", f"k7/8/8/8/8/8/8/K7[{'Q' * 200}] w", "more than 64 pieces"),
        ("crazyhouse", "k7/8/8/8/8/8/8/K7~[] w", "neither a piece"),
        ("threecheck", "k7/8/8/8/8/8/8/K7 w - - 4+3 0 1", "a count of checks"),
        ("threecheck", "k7/8/8/8/8/8/8/K7 w - - 0+0 0 1", "only one side"),
        ("racingkings", "8/8/8/8/8/8/P7/K1k5 w", "no pawns"),
        ("racingkings", "8/8/8/r7/8/8/8/K1k5 w", "in check"),
        ("horde", "k7/8/8/8/8/8/8/K7 w", "only Black has a king"),
        ("atomic", "8/8/8/8/8/8/8/K7 w", "no king"),
    ],
)
def test_an_impossible_position_is_refused(name, fen, cause):
    with pytest.raises(PositionError, match=cause):
        position(name, fen)


@pytest.mark.parametrize(
    ("name", "fen", "origin", "target", "reason"),
    [
        ("antichess", "8/8/8/8/8/8/r6P/R7 w", "h2", "h3", "you must"),
        ("antichess", "r7/8/8/8/8/8/8/4K2R w", "e1", "g1", "one square"),
        ("atomic", "4k3/8/8/8/8/8/R2n4/4K3 w", "a2", "d2", "your own king"),
        ("racingkings", "8/8/8/8/8/k7/7R/7K w", "h2", "h3", "not give check"),
        ("crazyhouse", "k7/8/8/8/8/8/8/K7[P] w", "P@", "e8", "last row"),
    ],
)
def test_a_refusal_gives_the_variants_rule(name, fen, origin, target, reason):
    assert reason in rules_of(name).refusal(position(name, fen).state, origin, target)


EMPTY, QUEEN, KNIGHT = range(3)


def _moves_along(line):
    """Those of the queens on one line, to its empty squares."""
    moves = 0
    for way in (line, line[::-1]):
        last = KNIGHT
        for content in way:
            moves += content == EMPTY and last == QUEEN
            last = content or last
    return moves


def most_moves(rounds=150):
    """No position of any variant, whatever its material, has more moves than this.

    A queen has the moves of any piece but a knight, and an empty square admits all that an enemy
    does, so each square is taken to be empty, a queen or a knight. An empty one takes five drops,
    or four on a back rank. On the last, promotions add three moves, or six in place of the drops.

    Each square's own moves are shared out among its four lines, and each line is then filled in the
    best way for itself alone. Any sharing gives a bound, and subgradient descent finds a low one.
    """
    own = np.zeros((64, 3))
    own[:, EMPTY] = [4] * 8 + [5] * 48 + [7] * 8
    own[:, KNIGHT] = [int(attacks).bit_count() for attacks in KNIGHT_ATTACKS]
    rank, file = np.divmod(np.arange(64), 8)
    lines = [
        (direction, np.flatnonzero(numbers == number))
        for direction, numbers in enumerate((rank, file, rank + file, rank - file))
        for number in set(numbers)
    ]
    fillings = {n: list(itertools.product(range(3), repeat=n)) for n in range(1, 9)}
    moves = {n: np.array(list(map(_moves_along, ways))) for n, ways in fillings.items()}
    contents = {n: np.eye(3)[np.array(ways)].reshape(-1, 3 * n) for n, ways in fillings.items()}
    shares, bound = np.tile(own / 4, (4, 1, 1)), np.inf
    for step in range(rounds):
        total, chosen = 0.0, np.zeros_like(shares)
        for direction, squares in lines:
            n = len(squares)
            values = moves[n] + contents[n] @ shares[direction, squares].ravel()
            total += values.max()
            chosen[direction, squares] = contents[n][values.argmax()].reshape(n, 3)
        bound = min(bound, total)
        shares -= (chosen - chosen.mean(axis=0)) * 0.97**step
    castlings, drops_on_the_other_king = 2, 4
    return bound + castlings - drops_on_the_other_king


def test_no_list_of_moves_can_overflow():
    crowded = "Q1QQQ1bk/Q4Qpp/Q6Q/7Q/Q6Q/Q6Q/7Q/KQQQQQ2[QRBNP] w - - 0 1"
    count = len(position("crazyhouse", crowded).codes)
    assert count == chess.variant.CrazyhouseBoard(crowded).legal_moves.count()
    assert 400 < count < most_moves() <= MAX_MOVES
