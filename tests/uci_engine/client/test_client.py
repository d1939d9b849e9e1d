import dataclasses
import sys
import threading

import pytest

from search.report import Report
from tests.uci_engine.tournament.mocks import mock
from uci_engine.client.programs import resolve_command, split_command
from uci_engine.options import Option
from uci_engine.tournament import (
    Clock,
    EngineClient,
    EngineSpec,
    Interrupted,
    Limits,
    TimeControl,
    TournamentError,
)


def lines_sent(spec, action, game="chess"):
    lines = []
    with EngineClient(spec, game, on_line=lambda line, sent: sent and lines.append(line)) as engine:
        action(engine)
    return lines


@pytest.mark.parametrize(
    ("line", "info"),
    [
        (
            "info depth 7 seldepth 9 score cp -31 lowerbound nps 5",
            Report(7, -31, nps=5, bound="lower"),
        ),
        ("info pv e2e4 e7e5 score mate -2 nodes 9", Report(mate=-2, nodes=9, pv=("e2e4", "e7e5"))),
        ("info depth 2 score cp 5 pv 3 6 string depth 9", Report(2, 5, pv=("3", "6"))),
        ("info depth x score cp", Report()),
    ],
)
def test_info_lines(line, info):
    assert Report.parse(line) == info


def test_mates_outrank_every_other_score():
    ordered = [
        Report(mate=0),
        Report(mate=-3),
        Report(score=-30000),
        Report(mate=9),
        Report(mate=1),
    ]
    assert sorted(ordered, key=lambda info: info.value) == ordered


def test_a_combo_is_set_in_the_engines_own_spelling():
    option = Option.parse("option name Play Style type combo default A b var A b var Wild")
    assert option.command("a B") == "setoption name Play Style value A b"
    with pytest.raises(TournamentError, match="one of A b, Wild"):
        option.command("tame")


@pytest.mark.parametrize(
    ("text", "control"),
    [("10+0.1", (10, 0.1, 0)), ("40/60", (60, 0, 40)), ("2:30+1", (150, 1, 0)), (".5", (0.5,))],
)
def test_time_controls(text, control):
    assert TimeControl.parse(text) == TimeControl(*control)


@pytest.mark.parametrize("text", ["", "0", "-1", "10+", "1,5", "nan", "40/"])
def test_bad_time_controls(text):
    with pytest.raises(TournamentError, match="time control"):
        TimeControl.parse(text)


def test_a_clock_adds_increments_and_periods():
    clock = Clock(TimeControl(10, 1, moves=2))
    clock.charge(3)
    assert (clock.remaining, clock.moves_to_go) == (8, 1)
    clock.charge(8.05)
    assert (clock.remaining, clock.moves_to_go) == (11, 2)


@pytest.mark.parametrize(("game", "first", "second"), [("chess", "w", "b"), ("nim", "p1", "p2")])
def test_go_carries_both_clocks(game, first, second):
    clocks = [Clock(TimeControl(5, 0.1)), Clock(TimeControl(2, moves=40))]
    lines = lines_sent(mock("A"), lambda engine: engine.go(None, ["x"], None, clocks, 1), game)
    clock_words = f"{first}time 5000 {second}time 2000 {first}inc 100 {second}inc 0"
    assert f"go {clock_words} movestogo 40 depth 1" in lines


def test_only_zermelo_warms_up_unless_asked():
    def searches(spec):
        return lines_sent(spec, lambda _: None).count("go depth 1")

    assert searches(mock("A", identity="Zermelo 1.0")) == 1
    assert searches(mock("A")) == 0
    assert searches(dataclasses.replace(mock("A"), warmup=30)) == 1


def test_an_endless_search_can_be_interrupted_and_stopped():
    reports = []
    with EngineClient(mock("A", Limits(), Score=12), on_info=reports.append) as engine:
        engine.go(None)
        assert engine.wait_for_move(0.01) is None
        threading.Timer(0.01, engine.interrupt).start()
        with pytest.raises(Interrupted):
            engine.wait_for_move()
        engine.stop()
        reply = engine.wait_for_move(30)
    assert (reply.move, reply.ponder, reply.info.score) == ("g1f3", "g8f6", 12)
    assert reports == [reply.info]


def test_a_position_longer_than_a_pipe_is_delivered():
    with EngineClient(mock("A", Moves="x " * 20_000 + "end")) as engine:
        engine.go(None, ["e2e4"] * 20_000)
        assert engine.wait_for_move(30).move == "end"


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        (mock("A", Hsah=1), "no option 'Hsah'; did you mean 'Hash'"),
        (mock("A", Hash=65), "Hash must be a whole number from 1 to 64"),
        (EngineSpec("A", "no-such-engine"), "'no-such-engine' was not found"),
        (EngineSpec("A", __file__), "not an executable file"),
        (EngineSpec("A", sys.executable, arguments=("-c", "exit('no net')")), "status 1: no net"),
        (
            EngineSpec(
                "A", sys.executable, Limits(timeout=0.1), arguments=("-c", "while 1: input()")
            ),
            "never answered `uci`",
        ),
    ],
)
def test_an_engine_that_cannot_start_says_why(monkeypatch, spec, cause):
    monkeypatch.setattr("uci_engine.client.dialect._LEAST_PATIENCE", 0)
    with pytest.raises(TournamentError, match=cause):
        EngineClient(spec).start()


@pytest.mark.skipif(sys.platform == "win32", reason="makes a file executable by its mode")
def test_a_path_with_spaces_is_one_program(tmp_path):
    program = tmp_path / "my engine"
    program.touch(0o755)
    assert resolve_command(str(program)) == [str(program)]
    assert resolve_command("'./my engine' --fast", str(tmp_path)) == [str(program), "--fast"]


def test_a_command_line_is_split_as_windows_splits_it():
    line = r"""C:\O'Brien\a.exe --net="my nets\#1" "x y\z" ""\ """
    assert split_command(line, "nt") == [r"C:\O'Brien\a.exe", r"--net=my nets\#1", r"x y\z", "\\"]
