"""The review's reasons for errors in weak chess: how many say nothing, and how many are true."""

import argparse
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

import chess
import chess.engine
import msgspec

from bench.peers.stockfish import add_stockfish_option, open_stockfish
from bench.review import weak_game
from bench.support.cli import at_least, new_parser, run_command
from bench.support.players import Player
from bench.support.shares import Share
from movegen.errors import InputError
from movegen.files import write_file
from uci_engine import Position, load_game
from uci_engine.coach import MoveReview, Reviewer
from uci_engine.coach.analyst import Worth
from uci_engine.coach.coaching import Reason
from uci_engine.coach.results import LINE

_METHOD = """\
Stockfish and Zermelo take turns to play a game against themselves at a low UCI_Elo, and every move
is reviewed. Stockfish then searches the position after each move that is said to lose or to win
material. Its line bears the claim out if it mates, or if that much material, to within a pawn and
at least one, has gone in a quiet position of its first 14 plies and stays gone for 4 more.
"""
_STOCKFISH_RATINGS, _OWN_RATINGS = (1350, 1500, 1650), ("900", "1100", "1300", "1500")
_LONGEST_GAME = 100
_JUDGING_NODES = 1_000_000
_LATEST_PLY, _LASTING_PLIES, _STRICT_PLY = 14, 4, 10
_MOST_LINES, _LEAST_BORNE_OUT, _MOST_SLOWING = 0.15, 0.97, 0.25
_VALUES = {chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9}


class _Verdict(msgspec.Struct):
    """Stockfish's, on the position after a move."""

    line: list[str]
    mate: int | None


class _Kept(msgspec.Struct):
    games: list[list[str]] = []
    verdicts: dict[str, _Verdict] = {}
    """By a position and a move."""


class _TimedReviewer(Reviewer):
    explaining = 0.0
    """Seconds of processor time."""

    def explain(
        self, position: Position, best: Worth, played: Worth
    ) -> tuple[Reason, Worth, Worth]:
        started = time.process_time()
        found = super().explain(position, best, played)
        self.explaining += time.process_time() - started
        return found


def main(argv: Sequence[str] | None = None) -> int:
    parser = new_parser("bench.reasons", __doc__, _METHOD)
    add = parser.add_argument
    add("--mistakes", type=at_least(1), default=300, metavar="N", help="with blunders (300)")
    add(
        "--nodes",
        type=at_least(1),
        default=_JUDGING_NODES,
        metavar="N",
        help="Stockfish's (1,000,000)",
    )
    add(
        "--seed", type=at_least(0), default=1000, metavar="N", help="of Zermelo's first game (1000)"
    )
    add("--keep", type=Path, metavar="FILE", help="keep the games and Stockfish's lines for reuse")
    add("--list", action="store_true", help="print each error")
    add_stockfish_option(parser)
    arguments = parser.parse_args(argv)
    return run_command(parser.prog, lambda: _measure(arguments))


def _measure(arguments: argparse.Namespace) -> int:
    kept, reviewer = _read(arguments.keep), _TimedReviewer(load_game("chess"))
    reviewer.review_move(reviewer.game.position(), "e2e4")  # Compiles.
    errors, plies, seconds = list[tuple[str, MoveReview]](), 0, 0.0
    claims, grave_claims = Counter[str](), Counter[str]()
    with open_stockfish(arguments) as stockfish:
        for games, moves in enumerate(_games(arguments, kept), 1):  # noqa: B007
            position = reviewer.game.position()
            for move in moves:
                started = time.process_time()
                review = reviewer.review_move(position, move)
                seconds += time.process_time() - started
                if review.is_error:
                    errors.append((str(position), review))
                    judged = review.material and _judge(stockfish, arguments, kept, *errors[-1])
                    if judged:
                        claims[judged] += 1
                        grave_claims[judged] += review.grade != "inaccuracy"
                    if arguments.list:
                        print(position, review.text, f"[{judged}]" if judged else "", flush=True)
                position = position.play(move)
            plies += len(moves)
            if arguments.keep:
                write_file(arguments.keep, msgspec.json.encode(kept))
            if sum(it.grade != "inaccuracy" for _, it in errors) >= arguments.mistakes:
                break

    reviews = [review for _, review in errors]
    mistakes = [review for review in reviews if review.grade != "inaccuracy"]
    lines, all_lines = (
        Share(sum(it.kind == LINE for it in some), len(some)) for some in (mistakes, reviews)
    )
    grave, borne_out = (
        Share(it.total() - it["refuted"], it.total()) for it in (grave_claims, claims)
    )
    slowing = reviewer.explaining / (seconds - reviewer.explaining)
    themes = Counter(theme for review in reviews for theme in review.themes)
    print(f"{games} games, {plies} moves")
    print(f"Only a line (at most {_MOST_LINES:.0%})")
    print(f"  mistakes and blunders: {lines}\n  with inaccuracies: {all_lines}")
    print(f"Claims about material that are borne out (at least {_LEAST_BORNE_OUT:.0%})")
    print(f"  mistakes and blunders: {grave}\n  with inaccuracies: {borne_out}")
    print(f"  and still so at ply {_STRICT_PLY}: {Share(claims['lasts'], claims.total())}")
    print(
        f"Reasons add {slowing:.1%} to the processor time of grading (at most {_MOST_SLOWING:.0%})"
    )
    print("Themes:", ", ".join(f"{theme} {number}" for theme, number in themes.most_common()))
    is_met = lines.value <= _MOST_LINES and min(grave.value, borne_out.value) >= _LEAST_BORNE_OUT
    return 0 if is_met and slowing <= _MOST_SLOWING else 1


def _read(path: Path | None) -> _Kept:
    try:
        with suppress(FileNotFoundError):
            return msgspec.json.decode(path.read_bytes(), type=_Kept) if path else _Kept()
    except msgspec.DecodeError as error:
        raise InputError(f"{path} is not a file of games and lines: {error}") from None
    return _Kept()


def _games(arguments: argparse.Namespace, kept: _Kept) -> Iterator[list[str]]:
    """Those that were kept, and then new ones."""
    for number in count():
        if number == len(kept.games):
            turn, is_own = divmod(number, 2)
            rating = _STOCKFISH_RATINGS[turn % len(_STOCKFISH_RATINGS)]
            moves = _own_game(turn, arguments.seed) if is_own else weak_game(arguments, rating)
            kept.games.append(moves)
        yield kept.games[number]


def _own_game(number: int, first_seed: int) -> list[str]:
    player, moves = Player("chess", _OWN_RATINGS[number % len(_OWN_RATINGS)]), list[str]()
    player.new_game(first_seed + number)
    position = load_game("chess").position()
    while not position.result and len(moves) < _LONGEST_GAME:
        moves.append(player.move(position))
        position = position.play(moves[-1])
    return moves


def _judge(
    stockfish: chess.engine.SimpleEngine,
    arguments: argparse.Namespace,
    kept: _Kept,
    fen: str,
    review: MoveReview,
) -> str:
    move, board = review.best if review.missed else review.move, chess.Board(fen)
    if (key := f"{fen} {move}") not in kept.verdicts:
        after = board.copy()
        after.push_uci(move)
        kept.verdicts[key] = _search(stockfish, after, arguments.nodes)
    verdict = kept.verdicts[key]
    if verdict.mate and (verdict.mate < 0) == review.missed:
        return "lasts"
    gains = quiet_gains(board, [move, *verdict.line], board.turn == review.missed)
    if stays_gone(gains, review.material, _STRICT_PLY):
        return "lasts"
    return "holds" if stays_gone(gains, review.material) else "refuted"


def _search(stockfish: chess.engine.SimpleEngine, board: chess.Board, nodes: int) -> _Verdict:
    """The last whole line. One whose score is only a bound has been cut short."""
    verdict = _Verdict([], None)
    with stockfish.analysis(board, chess.engine.Limit(nodes=nodes), game=board.fen()) as analysis:
        for info in analysis:
            if "pv" in info and not (info.get("lowerbound") or info.get("upperbound")):
                verdict = _Verdict(
                    [move.uci() for move in info["pv"]], info["score"].relative.mate()
                )
    return verdict


def quiet_gains(board: chess.Board, line: Sequence[str], colour: chess.Color) -> dict[int, int]:
    """A side's gain after each ply that gives no check, if no capture or promotion follows."""

    def lead() -> int:
        men = (
            (len(board.pieces(it, colour)) - len(board.pieces(it, not colour)), it)
            for it in _VALUES
        )
        return sum(more * _VALUES[kind] for more, kind in men)

    board, gains = board.copy(), {}
    before = lead()
    for ply, move in enumerate(map(chess.Move.from_uci, line)):
        if ply and not (board.is_check() or board.is_capture(move) or move.promotion):
            gains[ply] = lead() - before
        board.push(move)
    return gains | ({len(line): lead() - before} if board.is_game_over() else {})


def stays_gone(gains: dict[int, int], claimed: int, until: int = 0) -> bool:
    return any(
        all(
            gains[at] >= max(1, claimed - 1)
            for at in gains
            if ply <= at <= max(ply + _LASTING_PLIES, until)
        )
        for ply in gains
        if ply <= _LATEST_PLY
    )


if __name__ == "__main__":
    sys.exit(main())
