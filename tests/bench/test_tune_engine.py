import math
import sys
from pathlib import Path

import pytest

from bench.tune import __main__ as command
from bench.tune.games import Conditions
from bench.tune.openbench import read_parameters
from bench.tune.parameters import Parameter
from bench.tune.runs import Request, Tuning, load

ENGINE = Path(__file__).with_name("tunable_engine.py")
LIST = "pawn value, int, 100.0, 0.0, 200.0, 10.0, 0.02\nScale, float, 0.5, 0, 1, 0.05, 0.02\n"


@pytest.fixture
def tune(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("start.epd").write_text("startpos")
    Path("list.txt").write_text(LIST)

    def run(*words, status=0):
        rules = "--openings", "start.epd", "--resign", "movecount=1", "twosided=false"
        engine = "--engine", f"cmd={sys.executable}", "arg=-S", f"arg={ENGINE}", "st=5"
        assert command.main([*map(str, words), *rules, *engine]) == status
        return "".join(capsys.readouterr())

    return run


def test_options_climb_resume_and_are_confirmed(tune):
    words = "--parameters", "list.txt", "--checkpoint", "run.json"
    tune(*words, "--pairs", 6)
    printed = tune(*words, "--pairs", 20, "--resume", "--plot", "run.svg", "--concurrency", 2)
    run = load(Path("run.json"))
    assert run.played == 20 and run.tuned["Pawn Value"] > 102 and run.tuned["Scale"] < 0.49
    assert printed.splitlines()[-2:] == [f"{name}, {value}" for name, value in run.tuned.items()]
    assert "Pawn Value" in Path("run.svg").read_text()
    assert "4 won, 0 drawn, 0 lost" in tune("--match", "run.json", "default", "--pairs", 2)
    Path("list.txt").write_text(LIST.replace("0.05", "0.1"))
    assert "was begun with listed" in tune(*words, "--resume", status=2)


def test_a_name_or_a_pattern_takes_the_declared_range(tune):
    tune("*", "scale=0.4,0,1", "--except", "frag*", "--pairs", 1, "--checkpoint", "run.json")
    assert load(Path("run.json")).parameters == [
        Parameter("Pawn Value", 100, 0, 200, 10),
        Parameter("Scale", 0.4, 0, 1, 0.05, is_real=True),
    ]


def test_a_crash_loses_its_game_and_is_told_with_its_options(tune):
    printed = tune("--match", "Fragile=1", "Pawn Value=150", "--pairs", 1)
    assert "0 won, 0 drawn, 2 lost" in printed and "status 3, with Fragile=1" in printed


def test_a_cluster_plays_the_same_pairs(tune):
    distributed = pytest.importorskip("distributed")
    words = "--parameters", "list.txt", "--pairs", 3
    settings = {"host": "127.0.0.1", "dashboard_address": None, "protocol": "tcp://"}
    with distributed.LocalCluster(n_workers=1, processes=False, **settings) as cluster:
        printed = tune(*words, "--scheduler", cluster.scheduler_address, "--concurrency", 1)
    assert tune(*words) in printed


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "name the options"),
        (["Pawn Valeu"], "did you mean Pawn Value?"),
        (["Scale"], "no range"),
        (["Pawn Value=100,0,300"], "from 0 to 200"),
        (["Pawn Value=100.0,0,200"], "whole number"),
        (["Hash", "--tc", "1", "--speed", "5"], "--speed"),
    ],
)
def test_a_mistake_is_named_and_leaves_no_checkpoint(tune, words, cause):
    assert cause in tune(*words, "--checkpoint", "run.json", status=2)
    assert not Path("run.json").exists()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("Scale, 0.5", "a line is `name, int or float"),
        ("Scale, float, 2, 0, 1, 0.05, 0.002", "START between"),
        ("Hash, int, 2, 1.5, 9, 1, 0.002", "whole numbers"),
        ("Hash, int, 2, 1, 9, 1, 0", "rate above 0"),
        ("Hash, int, 2, 1, 9, nan, 0.002", "needs a number"),
        ("Pawn Value, int, 2, 1, 9, 1, 0.002", "listed twice"),
    ],
)
def test_a_bad_line_of_the_list_is_named(tune, line, cause):
    Path("list.txt").write_text(f"{LIST.splitlines()[0]}\n{line}")
    printed = tune("--parameters", "list.txt", status=2)
    assert "list.txt:2: " in printed and cause in printed


def test_a_list_that_a_spreadsheet_saved_reads_the_same(tmp_path):
    (clean := tmp_path / "a.txt").write_text(LIST)
    messy = LIST.replace(", ", ",").replace("Scale", '# old\n\n"Scale"').replace("\n", "\r\n")
    (saved := tmp_path / "b.csv").write_text(messy, encoding="utf-16", newline="")
    assert read_parameters(saved, str) == read_parameters(clean, str)


def test_margins_can_be_listed_too(tmp_path, capsys):
    (listed := tmp_path / "list.txt").write_text("reduction_base, int, 900, 500, 1500, 50, 0.002")
    words = "--game", "connect4", "--nodes", "100", "--pairs", "1", "--parameters", str(listed)
    assert command.main(words) == 0
    assert "Tuning reduction_base." in capsys.readouterr().out


@pytest.mark.parametrize(("step", "is_real"), [(0.3, True), (0.3, False), (8, False)])
def test_the_schedule_is_spalls_as_openbench_states_it(step, is_real):
    pairs, rate, pair = 1000, 0.002, 400
    parameter = Parameter("x", 50, 0, 100, step, rate, is_real)
    request = Request(Conditions("none"), None, None, 0, (), (), (), 1, None)
    run = Tuning(request=request, pairs=pairs, fixed={}, parameters=[parameter], values=[50])
    run.played = pair - 1
    first, second = run.players(run.played)
    run.learn((2, 1))
    c = max(step * pairs**0.101 / pair**0.101, 0 if is_real else 0.5)
    a = rate * step**2 * (1.1 * pairs) ** 0.602 / (0.1 * pairs + pair) ** 0.602
    assert abs(first["x"] - second["x"]) == pytest.approx(2 * c, abs=1e-9 if is_real else 1)
    assert run.values[0] - 50 == pytest.approx(math.copysign(a / c, first["x"] - second["x"]))
