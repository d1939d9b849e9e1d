"""How often Zermelo mates Stockfish's bare king, with no tables, from random positions."""

import argparse
import random
import sys

import chess

from bench.peers import STOCKFISH
from bench.support.cli import OUR_ENGINE, at_least, new_parser, run_command
from movegen.errors import InputError
from uci_engine.commands.arguments import positive_seconds
from uci_engine.tournament import EngineClient, EngineSpec, Limits

_ENDINGS = ("KQ", "KR", "KBB", "KBN")
_PATIENCE = 60.0


def random_ending(pieces: str, chance: random.Random) -> chess.Board:
    """White, to move, has those pieces and can force mate: none of them stands beside Black's king,
    and two bishops are of different colours."""
    while True:
        board, squares = chess.Board(None), chance.sample(chess.SQUARES, len(pieces) + 1)
        for symbol, square in zip(pieces + "k", squares, strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(symbol))
        is_safe = not board.attacks_mask(squares[-1]) & board.occupied
        if is_safe and board.is_valid() and not board.is_game_over():
            return board


def _play_out(board: chess.Board, white: EngineClient, black: EngineClient) -> None:
    start = board.fen()
    for client in (white, black):
        client.new_game()
    while not (board.is_game_over() or board.halfmove_clock >= 100 or board.is_repetition()):
        client = white if board.turn else black
        client.go(start, [move.uci() for move in board.move_stack])
        reply = client.wait_for_move(_PATIENCE)
        if reply is None:
            raise InputError(f"{client.spec.name} did not move in {board.fen()}")
        board.push_uci(reply.move)


def _run(arguments: argparse.Namespace) -> int:
    limits = Limits(move_time=arguments.seconds)
    with (
        EngineClient(EngineSpec("Zermelo", OUR_ENGINE, limits)) as ours,
        EngineClient(STOCKFISH.spec(limits)) as theirs,
    ):
        for pieces in arguments.ending or _ENDINGS:
            chance, lengths = random.Random(f"{arguments.seed} {pieces}"), []
            for _ in range(arguments.games):
                board = random_ending(pieces, chance)
                _play_out(board, ours, theirs)
                if board.is_checkmate():
                    lengths.append(board.fullmove_number)
            longest = f", in {max(lengths)} moves at most" if lengths else ""
            print(f"{pieces}K: mated {len(lengths)} of {arguments.games}{longest}", flush=True)
    return 0


def main(argv: list[str] | None = None) -> int:
    parser = new_parser("bench.endings", __doc__, "")
    parser.add_argument("--ending", choices=_ENDINGS, action="append", help="all by default")
    parser.add_argument("--games", type=at_least(1), default=10, help="of each ending (10)")
    parser.add_argument("--seconds", type=positive_seconds, default=0.1, help="for each move (0.1)")
    parser.add_argument("--seed", type=at_least(0), default=1)
    arguments = parser.parse_args(argv)
    return run_command(parser.prog, lambda: _run(arguments))


if __name__ == "__main__":
    sys.exit(main())
