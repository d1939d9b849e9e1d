import random
from itertools import pairwise

import pytest

from search.solver import Solver
from tests.playouts import game, random_game
from tests.uci_engine.protocols.talking import Client, starting
from uci_engine.formats import ggf

START = "BO[8 ---------------------------O*------*O--------------------------- *]"
OPENING = f"(;GM[Othello]PC[NBoard]RE[?]TI[15:00]TY[8]{START}B[F5//1.5]W[f6/-2.00/1:00]B[D3];)"


@pytest.fixture(scope="module")
def running():
    with Client() as client:
        assert client.ask("nboard 2") == ["set myname Zermelo"]
        yield client


@pytest.fixture
def engine(running):
    running.ask(f"set depth 5\nset contempt 0\nset game {OPENING}\nping 1", "pong 1")
    return running


@pytest.fixture(scope="module")
def ending():
    """The last nine positions of a game."""
    return random_game(game("reversi").position(), random.Random(3))[-9:]


def set_game(engine, positions):
    pairs = pairwise(positions)
    moves = [(next(m for m in a.moves if a.play(m) == b), 0, a.mover) for a, b in pairs]
    record = ggf.Record(str(positions[0]), [ggf.Turn(*move) for move in moves])
    engine.send(f"set game {ggf.write_record(record)}")


def answers(engine, command, prefix):
    """Those before the status is cleared."""
    engine.send(command)
    lines = list(iter(lambda: engine.until("")[0], "status"))
    return [line.split()[1:] for line in starting(lines, prefix)]


def test_go_names_a_move_and_does_not_play_it(engine):
    position = game("reversi").position().play("f5", "f6", "d3")
    for _ in range(2):
        move, discs, seconds = engine.ask("go", "===")[-1].split()[1].split("/")
        assert move.lower() in position.moves and abs(float(discs)) < 20 and float(seconds) >= 0
    lines = engine.ask(f"move {move}/0.00/1\ngo", "===")
    assert lines[-1][4:6].lower() in position.play(move).moves
    assert starting(lines, "search")[-1].split()[-1] == "5" and lines[-2].startswith("nodestats ")


def test_hints_are_so_many_different_moves(engine):
    deepest = [words for words in answers(engine, "hint 3", "search") if words[3] == "5"]
    assert len({pv[:2] for pv, *_ in deepest}) == 3


def test_hints_in_an_ending_are_exact(engine, ending):
    set_game(engine, ending[:1])
    hints = answers(engine, "hint 60", "search")
    exact = {pv.lower(): float(discs) for pv, discs, _, depth in hints if depth == "100%"}
    assert exact == {move: -margin(ending[0].play(move)) for move in ending[0].moves}


def margin(position):
    return Solver(1).solve(position).margin


def test_analysis_values_every_position_for_black(engine, ending):
    set_game(engine, ending)
    values = {int(n): float(discs) for n, discs in answers(engine, "analyze", "analysis")}
    assert values == {n: margin(each) * (1 - 2 * each.mover) for n, each in enumerate(ending)}


def test_ping_stops_the_thinking_before_it_is_answered(engine):
    engine.ask("set depth 60\nhint 2", "search")
    engine.ask("ping 7", "pong 7")
    assert engine.ask("unheard of\nlearn") == ["learned"]


def test_the_clock_is_what_the_record_leaves(engine):
    spent = OPENING.replace("TI[15:00]", "TI[9:00:00]").replace("1:00]", "8:59:59.9]")
    assert engine.ask(f"set depth 60\nset game {spent}\ngo", "===")[-1][4:6] != "PA"


def test_a_forced_pass_may_be_left_out_or_asked_for(engine):
    moves = "B[D3]W[C3]B[B3]W[B2]B[F5]W[A3]B[A1]W[C1]"
    assert engine.ask(f"set game (;{START}{moves};)\ngo", "===")[-1].startswith("=== PA/")
    for rest in ("B[PA]W[E3]", "W[E3]"):
        assert engine.ask(f"set game (;{START}{moves}{rest};)\nping 2", "pong") == ["pong 2"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("move A1", "illegal move 'a1'"),
        (f"set game (;{START}W[F5];)", "out of turn"),
        (f"set game (;TY[8a]{START};)", "anti-reversi"),
        (f"set game (;TI[soon]{START};)", "a time is"),
        ("set game (;BO[10 -- *];)", "8x8"),
    ],
)
def test_no_move_is_played_for_the_game_before_a_refused_one(engine, line, cause):
    assert cause in engine.ask(line, "status error")[-1]
    assert engine.ask("go", "status error")[0] == "=== PA"


@pytest.mark.parametrize("corners", [(0,), (0, 7, 56, 63)])
def test_a_corner_handicap_is_played(engine, corners):
    usual = str(game("reversi").position())[:64]
    board = "".join("*" if square in corners else mark for square, mark in enumerate(usual))
    lines = engine.ask(f"set game (;GM[Othello]TY[8]BO[8 {board} O];)\ngo", "===")
    assert lines[-1][4:6] in ("E3", "F4", "C5", "D6")
