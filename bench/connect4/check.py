"""Check Connect 4 against BitBully, which is perfect with its book.

First every line of the opening table is looked up. Then Zermelo plays, and BitBully judges each of
its moves. BitBully chooses at random, in four styles that take turns: among its best moves; among
the sound ones, which keep its result; among any; and shakily, with its first move and a fifth of
the others left to chance. The exit status is 1 if a line is wrong or a move gives a result away.
"""

import argparse
import importlib.util
import random
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from bench.support.cli import at_least, new_parser, parse_number, run_command
from movegen.errors import InputError
from movegen.games.connect4 import HEIGHT, STRIDE, WIDTH
from movegen.position import Position
from search.limits import Limits
from uci_engine.catalogue.compiling import prepare
from uci_engine.engine.engine import Engine
from uci_engine.games.connect4.table import BUILT_IN_TABLE, BookMove, read_table
from uci_engine.tournament.extras import install_command

_VALUES = ("draw", "win", "loss")
"""By the sign of a score."""
_STYLES = ("best", "sound", "any", "shaky")
_SLIP_CHANCE = 0.2
_COLOURS = ("first", "second")


class Judge:
    def __init__(self) -> None:
        if not importlib.util.find_spec("bitbully"):
            raise InputError(f"BitBully is not installed: {install_command('peers')}")
        from bitbully import BitBully, Board

        self._solver, self._board = BitBully(), Board

    def scores(self, position: Position) -> dict[str, int]:
        """For each move: above 0 if it wins, and the higher the sooner."""
        own, occupied, mover = position.state.own, position.state.occupied, position.mover

        def player(cell: int) -> int:
            return 1 + (mover ^ (not own >> cell & 1)) if occupied >> cell & 1 else 0

        columns = [[player(STRIDE * x + y) for y in range(HEIGHT)] for x in range(WIDTH)]
        scores = self._solver.score_all_moves(self._board(columns))
        return {str(column + 1): score for column, score in scores.items()}

    def agrees(self, position: Position, entry: BookMove) -> bool:
        scores = self.scores(position)
        return _value(scores[entry.move]) == _value(max(scores.values())) == entry.value


def _value(score: int) -> str:
    return _VALUES[(score > 0) - (score < 0)]


def main(argv: Sequence[str] | None = None) -> int:
    parser = new_parser("bench.connect4.check", __doc__, "")
    add = parser.add_argument
    add("--games", type=at_least(0), default=100, metavar="N", help="with each colour (100)")
    add("--seconds", default="1", metavar="S", help="for each move (1)")
    add("--seed", type=int, default=0, metavar="N", help="for BitBully's choices (0)")
    add("--table", type=Path, default=BUILT_IN_TABLE, metavar="FILE", help="the one to look up")
    arguments = parser.parse_args(argv)
    return run_command("bench.connect4.check", lambda: _check(arguments))


def _check(arguments: argparse.Namespace) -> int:
    limits = Limits(movetime=parse_number("--seconds", arguments.seconds))
    judge, engine, chance = Judge(), Engine("connect4"), random.Random(arguments.seed)
    table = read_table(arguments.table)
    faults = [text for text in table if not judge.agrees(engine.game.position(text), table[text])]
    print(f"{len(table) - len(faults)} of the table's {len(table)} lines agree", flush=True)
    prepare(engine.game)
    engine.search(Limits(depth=1))
    for colour, name in enumerate(_COLOURS):
        tallies = {style: Counter[int | None]() for style in _STYLES}
        for number in range(arguments.games):
            style = _STYLES[number % len(_STYLES)]
            faults += _play(engine, limits, colour, judge, style, chance)
            assert engine.position.result
            tallies[style][engine.position.result.winner] += 1
        for style, tally in tallies.items():
            results = f"{tally[colour]} won, {tally[None]} drawn, {tally[1 - colour]} lost"
            print(f"Moving {name}, against {style} moves: {results}", flush=True)
    print(f"{len(faults)} faults", *faults, sep="\n")
    return int(bool(faults))


def _play(
    engine: Engine, limits: Limits, colour: int, judge: Judge, style: str, chance: random.Random
) -> list[str]:
    """One game. Returns a line for each of our moves that gave a result away."""
    engine.new_game()
    faults, line = [], ""
    while not (position := engine.position).result:
        scores = judge.scores(position)
        best = max(scores.values())
        sound = [move for move in scores if _value(scores[move]) == _value(best)]
        if position.mover == colour:
            move = engine.search(limits).pv[0]
            if move not in sound:
                faults.append(f"after {line}, {move} gives away a {_value(best)}")
        elif style == "shaky":
            slips = len(line) < 2 or chance.random() < _SLIP_CHANCE
            move = chance.choice(sorted(scores if slips else sound))
        elif style == "best":
            move = chance.choice(sorted(move for move in scores if scores[move] == best))
        else:
            move = chance.choice(sorted(sound if style == "sound" else scores))
        engine.position, line = position.play(move), line + move
    return faults


if __name__ == "__main__":
    sys.exit(main())
