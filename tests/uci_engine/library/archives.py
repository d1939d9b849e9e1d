"""Seeded files of games whose openings repeat and transpose, written by python-chess."""

import random
from functools import cache

import chess.pgn
import chess.variant

PLAYERS = "Lée, Ann", "Bob Stone", "Cy Stone", "Di", "Ed"
RESULTS = "1-0", "1/2-1/2", "0-1", "*"
KINDS = [it for it in chess.variant.VARIANTS if it.uci_variant not in ("suicide", "giveaway")]
"""The boards of chess and of lichess's variants."""


def random_game(chance, number, kind=chess.Board, most_plies=70):
    board = kind()
    for ply in range(chance.randrange(most_plies)):
        if board.is_game_over() or not (moves := sorted(board.legal_moves, key=str)):
            break
        rare = [m for m in moves if m.promotion or board.is_castling(m) or board.is_en_passant(m)]
        usual = [m for m in moves if m.uci()[0] in "gf"][:3] if ply < 10 else []
        captures = [m for m in moves if board.is_capture(m)] * (chance.random() < 0.8)
        board.push(chance.choice(usual or rare or captures or moves))
    game = chess.pgn.Game.from_board(board)
    white, black = chance.sample(PLAYERS, 2)
    date = f"{chance.randrange(2020, 2025)}.{chance.randint(1, 12):02}.{chance.randint(1, 28):02}"
    game.headers.update(White=white, Black=black, Date=date, Round=str(number))
    game.headers.update(Result=chance.choice(RESULTS), Event=chance.choice(["Open", "Club night"]))
    for side in ("White", "Black"):
        if chance.random() < 0.8:
            game.headers[f"{side}Elo"] = str(chance.randrange(1200, 2600))
    return game


@cache
def random_games(count, kind=chess.Board, most_plies=70):
    chance = random.Random(count)
    return [random_game(chance, number, kind, most_plies) for number in range(count)]


def text_of(games):
    return "".join(f"{game}\n\n" for game in games)


def rounds(count, first=0, padding=0):
    """Many short games, quickly."""
    tags = f'[Event "Long"]\n[Site "{"x" * padding}"]\n[White "Ann"]\n[Black "Bob"]\n'
    return "".join(
        f'{tags}[Round "{number}"]\n\n1. e4 e5 2. Nf3 1-0\n\n'
        for number in range(first, first + count)
    )
