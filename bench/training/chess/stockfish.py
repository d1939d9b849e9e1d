"""Stockfish as a teacher: it plays games and scores positions, in large batches.

A shallow search takes less time than a round trip through a pipe, so this writes hundreds of
commands before it reads an answer. python-chess's driver would be ten times slower here.
"""

import re
import subprocess
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

import chess

from bench.training.chess.games import MATE_SCORE, NO_SCORE, ScoredGame, pack_move
from movegen.errors import InputError

_ANSWER = re.compile(rb"score (cp|mate) (-?\d+)[^\n]*\nbestmove (\S+)")
_SCORED_MOVE = rb"score (cp|mate) (-?\d+) nodes [^\n]* pv (\w+)"
_FEN = re.compile(rb"\nFen: (\S+ \S+ \S+ \S+) (\d+)")
_BOARD = re.compile(rb"\n \+---(?:[^\n]*\n)+?Checkers:[^\n]*\n")

# Seconds. Waking for every line would cost more than the searches do.
_READ_PAUSE = 0.005

# Games stop where nothing more can be learned from them.
DECISIVE_SCORE = 2000
STALLED_PLIES = 40
LONGEST_GAME = 360


class TeacherError(InputError):
    """The program named as Stockfish did not behave as Stockfish does."""


@dataclass
class _GameInPlay:
    record: ScoredGame
    position: str
    seen: set[bytes] = field(default_factory=set)


class Teacher:
    """One Stockfish process that searches to a fixed depth."""

    def __init__(self, program: str, depth: int) -> None:
        self._process = subprocess.Popen(
            [program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
        )
        self._go = f"go depth {depth}\n"
        self._line = re.compile(rb"depth %d seldepth \d+ multipv \d+ %b" % (depth, _SCORED_MOVE))
        greeting = self._exchange("uci\nsetoption name Hash value 16\n").decode(errors="replace")
        name = re.search(r"id name (.*\S)", greeting)
        self.name = f"{name[1] if name else program}, depth {depth}"

    def __enter__(self) -> "Teacher":
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.communicate()

    def score_moves(self, searches: str, most_moves: int) -> list[tuple[int, int]]:
        """Run searches that `branch_commands` wrote. Returns each move that they name, packed, with
        its score for the player who is then to move; a search's moves come best first."""
        commands = f"setoption name MultiPV value {most_moves}\n{searches}"
        return [
            (pack_move(move.decode()), -_centipawns(kind, value))
            for kind, value, move in self._line.findall(self._exchange(commands))
        ]

    def play(self, openings: Sequence[chess.Board]) -> list[ScoredGame]:
        """Play every opening to its end, all of them a move at a time."""
        games = [
            _GameInPlay(
                ScoredGame(
                    [pack_move(move.uci()) for move in board.move_stack],
                    [NO_SCORE] * len(board.move_stack),
                ),
                board.fen(),
            )
            for board in openings
        ]
        playing = games
        while playing:
            commands = "".join(f"position fen {game.position}\nd\n{self._go}" for game in playing)
            output = self._exchange(commands)
            fens = _FEN.findall(output)
            answers = _answers(output, len(playing))
            playing = [
                game
                for game, (fen, clock), (score, move) in zip(playing, fens, answers, strict=True)
                if _advance(game, fen, int(clock), score, move)
            ]
        return [game.record for game in games]

    def _exchange(self, commands: str) -> bytes:
        """Send commands and return all that they print."""
        source, sink = self._process.stdout, self._process.stdin
        assert source is not None and sink is not None
        # `isready` is answered during a search, but `ucinewgame` waits for its end.
        data = (commands + "ucinewgame\nisready\n").encode()
        writer = threading.Thread(target=sink.write, args=(data,), daemon=True)
        writer.start()
        output = bytearray()
        while not output[-16:].rstrip().endswith(b"readyok"):
            time.sleep(_READ_PAUSE)
            chunk = source.read(1 << 20)
            if not chunk:
                raise TeacherError(f"{self._process.args!r} exited in the middle of a batch")
            output += chunk
        writer.join()
        return bytes(output).replace(b"\r", b"")


def _centipawns(kind: bytes, value: bytes) -> int:
    if kind == b"mate":
        return MATE_SCORE if int(value) > 0 else -MATE_SCORE
    return max(-MATE_SCORE, min(MATE_SCORE, int(value)))


def _answers(output: bytes, expected: int) -> list[tuple[int, str]]:
    """The score and best move of each search in the output."""
    found = _ANSWER.findall(_BOARD.sub(b"", output))
    answers = [(_centipawns(kind, value), move.decode()) for kind, value, move in found]
    if len(answers) != expected:
        raise TeacherError(f"Stockfish answered {len(answers)} of {expected} searches")
    return answers


def _advance(game: _GameInPlay, fen: bytes, clock: int, score: int, move: str) -> bool:
    """Record one search, and say whether the game goes on."""
    record = game.record
    if abs(score) >= DECISIVE_SCORE:
        white_to_move = len(record.moves) % 2 == 0
        record.result = 1 if (score > 0) == white_to_move else -1
        return False
    if clock == 0:
        game.seen.clear()
    if move == "(none)" or fen in game.seen:
        return False
    game.seen.add(fen)
    record.moves.append(pack_move(move))
    record.scores.append(score)
    # Stockfish shrinks its scores as the fifty-move count grows, which a network cannot see.
    game.position = f"{fen.decode()} 0 1 moves {move}"
    return len(game.seen) < STALLED_PLIES and len(record.moves) < LONGEST_GAME
