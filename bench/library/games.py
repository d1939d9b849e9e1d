"""Any number of games of chess that all differ, laid out as lichess exports them.

Each position has its own order of favourite moves, so the openings branch as real ones do: a few
lines are very common, and nearly every game is new by move ten. Captures are liked, so that the
games reach endings. Players are as unequal in their number of games as people are.
"""

import random
from collections.abc import Iterator
from datetime import date, timedelta
from typing import Annotated

import numpy as np

from movegen.contract import NOISY, MoveList
from movegen.games.chess.board import Board
from movegen.games.chess.kernels import legal_moves, play
from movegen.games.chess.letters import ZERO, write_letter
from movegen.games.chess.rules import Chess
from movegen.games.chess.san import write_san
from movegen.jit import U64, Array, Bytes, Record, constant, i64, inline, kernel, u64
from movegen.jit.intrinsics import scramble

PLAYERS = 50_000

_FEWEST_PLIES, _MOST_PLIES = 25, 125
_FAVOURITE_SHARE = 115
"""Of 256: how often the first favourite is played; and failing that, the next."""
_CAPTURE_LIKING = 1 << 15
_SPACE, _DOT, _COLON = b" .:"
_CLOCK, _CLOCK_END = (constant(list(text), np.uint8) for text in (b"{ [%clk 0:", b"] } "))
_FIRST_DAY, _DAYS = date(2024, 1, 1), 1000
_SPEEDS = "Bullet", "Blitz", "Blitz", "Rapid"
_TIME_CONTROLS = "60+0", "180+0", "300+3", "600+0"
_RESULTS = *["1-0"] * 12, *["0-1"] * 11, *["1/2-1/2"] * 2


class _Player(Record):
    legal: MoveList
    boards: Annotated[Array, Board, 2]
    clocks: Annotated[Array, np.int64, 2]
    luck: U64


@inline
def _roll(player: _Player) -> int:
    player.luck = scramble(player.luck + u64(1))
    return i64(player.luck >> u64(56))


@inline
def _choose(player: _Player, board: Board, count: int) -> int:
    legal = player.legal
    for index in range(count):
        liking = i64(scramble(board.key + u64(legal.moves[index])) >> u64(48))
        legal.scores[index] = liking + (_CAPTURE_LIKING if legal.moves[index] & NOISY else 0)
    while True:
        best = 0
        for index in range(count):
            if legal.scores[index] > legal.scores[best]:
                best = index
        if _roll(player) < _FAVOURITE_SHARE:
            return i64(legal.moves[best])
        legal.scores[best] = -1


@inline
def _write_two_digits(out: Bytes, at: int, number: int) -> int:
    return write_letter(out, write_letter(out, at, ZERO + number // 10), ZERO + number % 10)


@kernel
def write_moves(player: _Player, start: Board, plies: int, seconds: int, out: Bytes) -> int:
    """With no `seconds` the moves have no clocks."""
    board, at = start, 0
    player.clocks[0] = player.clocks[1] = seconds
    for ply in range(plies):
        if not (count := legal_moves(board, player.legal)):
            break
        move, child, side = _choose(player, board, count), player.boards[ply & 1], ply & 1
        play(board, child, move)
        if seconds or not side:
            number = ply // 2 + 1
            if number > 9:
                at = _write_two_digits(out, at, number)
            else:
                at = write_letter(out, at, ZERO + number)
            for _ in range(1 + 2 * side):
                at = write_letter(out, at, _DOT)
            at = write_letter(out, at, _SPACE)
        at, board = write_letter(out, write_san(board, child, move, out, at), _SPACE), child
        if seconds:
            player.clocks[side] -= player.clocks[side] * _roll(player) >> 12
            for letter in _CLOCK:
                at = write_letter(out, at, letter)
            at = write_letter(out, _write_two_digits(out, at, player.clocks[side] // 60), _COLON)
            at = _write_two_digits(out, at, player.clocks[side] % 60)
            for letter in _CLOCK_END:
                at = write_letter(out, at, letter)
    return at


def player_name(number: int) -> str:
    """The lower the number, the more games."""
    return f"{('knight', 'Rook_', 'pawnstorm', 'ChessFan')[number % 4]}{number * 7919 % 100_003}"


def made_up_games(count: int, *, clocks: bool = False, seed: int = 1) -> Iterator[bytes]:
    chance, player, start = random.Random(seed), _Player.new(), Chess().start()
    out, names = np.empty(40 * _MOST_PLIES, np.uint8), list(map(player_name, range(PLAYERS)))
    player.luck = seed
    for number in range(count):
        white, black = (int(PLAYERS * chance.random() ** 2) for _ in range(2))
        ratings = [1000 + each * 37 % 1500 + chance.randrange(100) for each in (white, black)]
        day = f"{_FIRST_DAY + timedelta(number * _DAYS // count):%Y.%m.%d}"
        speed, result, change = chance.randrange(4), chance.choice(_RESULTS), chance.randint(-9, 9)
        seconds = int(_TIME_CONTROLS[speed].partition("+")[0]) * clocks
        plies = (chance.randint(_FEWEST_PLIES, _MOST_PLIES) + chance.randint(25, 105)) // 2
        moves = out[: write_moves(player, start, plies, seconds, out)].tobytes()
        eco = sum(moves[:20]) % 500
        tags = (
            f'[Event "Rated {_SPEEDS[speed]} game"]\n'
            f'[Site "https://example.org/{chance.getrandbits(40):010x}"]\n'
            f'[Date "{day}"]\n[Round "-"]\n'
            f'[White "{names[white]}"]\n[Black "{names[black]}"]\n[Result "{result}"]\n'
            f'[UTCDate "{day}"]\n'
            f'[UTCTime "{number // 3600 % 24:02}:{number // 60 % 60:02}:{number % 60:02}"]\n'
            f'[WhiteElo "{ratings[0]}"]\n[BlackElo "{ratings[1]}"]\n'
            f'[WhiteRatingDiff "{change:+}"]\n[BlackRatingDiff "{-change:+}"]\n'
            f'[ECO "{"ABCDE"[eco // 100]}{eco % 100:02}"]\n'
            f'[Opening "Opening {eco // 10}: Variation {eco % 10}"]\n'
            f'[TimeControl "{_TIME_CONTROLS[speed]}"]\n'
            f'[Termination "{"Normal" if chance.random() < 0.7 else "Time forfeit"}"]\n\n'
        )
        yield tags.encode() + moves + f"{result}\n\n".encode()
