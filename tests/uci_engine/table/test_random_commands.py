"""Whatever is sent to a table, from wherever, it never stalls and never loses a move."""

import logging
import random
from contextlib import suppress

import pytest

from movegen.errors import InputError
from tests.uci_engine.table.playing import BISHOP, join, when
from uci_engine.formats.games import read_games
from uci_engine.formats.text import pasted
from uci_engine.library.seats import ADAPTIVE, HUMAN
from uci_engine.table import commands as t
from uci_engine.table.commands import name_of

GAMES = ["tictactoe", "mancala:pits=3,stones=2", "nim:piles=3-4", "dots:rows=1,cols=2"]
SEATS = [HUMAN, HUMAN, BISHOP, ADAPTIVE]
GAMES_TRIED, COMMANDS = 16, 120


def random_command(dice, view):
    snapshot = view.snapshot()
    node, on = dice.randrange(-1, len(snapshot.moves) + 1), dice.random() < 0.5
    move = dice.choice([*view.position().moves, "nonsense"])
    return dice.choice(
        [
            *[t.Play(move), t.Play(move, snapshot.cursor), t.GoTo(snapshot.head)] * 4,
            *[t.TakeBack(), t.Step(dice.randint(-3, 3))] * 3,
            *(t.Redo(), t.GoTo(node), t.Promote(node), t.Comment(node, "so"), t.NextMistake(on)),
            *(t.Resign(int(on)), t.OfferDraw(), t.Decline(), t.Rematch(), t.Hint(), t.PlayBest()),
            *(t.Pause(on), t.ShowGrades(on), t.ShowValues(on), t.Review(on), t.Analyse(int(on))),
            *(t.Raise(node), t.Annotate(node, (1,)), t.Sketch(node), t.Retag({"Event": "Ours"})),
            *(t.Abort(), t.PlayLine(node, (move,))),
            t.Reseat((dice.choice(SEATS), dice.choice(SEATS))),
        ]
    )


def lines_in(snapshot):
    """Every sequence of moves that can be reached from the start."""
    lines, waiting = set(), [(0, ())]
    for node, line in waiting:
        lines.add(line)
        waiting += [(n, (*line, snapshot.moves[n].move)) for n in snapshot.moves[node].children]
    return lines


def is_at_rest(snapshot):
    """No engine owes a move."""
    assert not snapshot.trouble and snapshot.cursor == snapshot.head
    return snapshot.seats[snapshot.mover].is_human or snapshot.paused or snapshot.result


def is_advised(snapshot):
    review = snapshot.review
    return not snapshot.awaiting_hint and (not review or review.done == review.total)


def try_a_game(seed, windows):
    """Returns the kinds of command that were taken."""
    dice, profile = random.Random(seed), windows[0]
    seats = dice.choice(SEATS), dice.choice(SEATS)
    id = profile.new_game(GAMES[seed % len(GAMES)], seats, clock=dice.choice(["", "3600+1"]))

    def arrive():
        return join(dice.choice(windows), id, side=dice.choice([None, None, None, 0, 1]))

    views, shown, taken = [arrive(), arrive()], set(), set()
    for _ in range(COMMANDS):
        if dice.random() < 0.05:
            views.pop(dice.randrange(2)).leave()
            views.append(arrive())
        view = dice.choice(views)
        command = random_command(dice, view)
        with suppress(InputError):
            view.send(command)
            taken.add(name_of(type(command)))
        shown |= lines_in(view.snapshot())
        if dice.random() < 0.2:
            witness = join(dice.choice(windows), id)
            assert shown <= lines_in(when(witness, is_at_rest))
            witness.leave()

    for view in views:
        when(view, is_advised)
        view.leave()
    witness = join(profile, id)
    assert shown <= lines_in(when(witness, is_at_rest))
    witness.leave()
    (record,) = read_games(pasted(profile.export(id)[1]))
    assert record.main_line == profile.record(id).main_line
    return taken


@pytest.mark.slow
def test_random_commands_never_stall_the_table_or_lose_a_move(profile, open_profile, caplog):
    windows = [profile, open_profile()]
    taken = set().union(*(try_a_game(seed, windows) for seed in range(GAMES_TRIED)))
    assert {"play", "take_back", "redo", "resign", "reseat", "pause", "play_best"} < taken
    assert not [entry for entry in caplog.records if entry.levelno >= logging.ERROR]
