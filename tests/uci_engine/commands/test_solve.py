"""`zermelo solve`, `zermelo games` and `bench.solver`."""

import _thread
import json

import pytest

from bench import solver as bench
from movegen.errors import InputError
from tests.playouts import NAMES
from uci_engine.cli import main
from uci_engine.commands import solve


def test_solve_prints_the_value_and_every_move(capsys):
    assert main(["solve", "tictactoe", "--moves", "b2", "B1"]) == 0
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert "Value win in 5 plies for X, to move" in lines
    assert (lines[-7].split()[1], lines[-1]) == ("win", "b3 draw")


def test_solve_as_json(capsys):
    assert main(["solve", "nim", "--position", "1-3-5-6 2", "--moves", "1:1, 2:1", "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert (answer["version"], answer["position"], answer["mover"]) == (1, "0-2-5-6 2", 2)
    assert (answer["value"], answer["move"], answer["strength"]) == ("win", "3:1", "strong")
    assert [move["value"] for move in answer["moves"]] == ["win"] + ["loss"] * 12


def test_solve_out_of_time(capsys):
    assert main(["solve", "reversi", "--seconds", "0.01", "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert (answer["value"], answer["move"], answer["strength"]) == ("unknown", None, None)


def test_ctrl_c_after_a_line_of_progress_still_answers(capsys, monkeypatch, ctrl_c):
    def print_then_interrupt(text, **arguments):
        print(text, **arguments)
        if "nodes:" in text:
            _thread.interrupt_main()

    monkeypatch.setattr(solve, "_LOG_SECONDS", 0.25)
    monkeypatch.setattr(solve, "print", print_then_interrupt, raising=False)
    assert main(["solve", "dots", "--megabytes", "8"]) == 130
    output = capsys.readouterr()
    assert "unknown" in output.out
    assert "nodes:" in output.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["solve", "go"], "unknown game"),
        (["solve", "nim", "--moves", "9:9"], "illegal move"),
        (["solve", "connect4", "--position", "x"], "ranks|position"),
        (["solve", "nim", "--megabytes", "0"], "at least 1 megabyte"),
        (["games", "nim:rows=3"], "no parameter"),
    ],
)
def test_bad_input_is_one_line(capsys, arguments, message):
    assert main(arguments) == 2
    error = capsys.readouterr().err
    assert any(words in error for words in message.split("|"))
    assert error.count("\n") == 1


def test_games_lists_parameters_and_what_is_solved(capsys):
    assert main(["games"]) == 0
    text = capsys.readouterr().out
    assert text.count("Solved: ") == len(NAMES)
    assert "capture=always" in text
    assert main(["games", "--json"]) == 0
    assert [game["name"] for game in json.loads(capsys.readouterr().out)["games"]] == NAMES


def test_the_benchmark_passes_right_answers_and_fails_wrong_ones(capsys, monkeypatch):
    assert bench.main(["mutorere", "domineering", "--json"]) == 0
    assert len([json.loads(line) for line in capsys.readouterr().out.splitlines()]) == 6
    monkeypatch.setattr(bench, "_DOTS_MARGINS", {(1, 1): 1})
    assert bench.main(["dots"]) == 1
    assert capsys.readouterr().out.startswith("WRONG")


def test_endgame_files_as_they_are_saved(tmp_path):
    line = "-" * 27 + "OX------XO" + "-" * 27 + " X; F5:+0; D3:-2;"
    path = tmp_path / "start.obf"
    path.write_bytes(f"\ufeff{line}\r\n\r\n".encode())
    assert [margin for _, margin in bench.read_endgames(path)] == [0]
    path.write_text(f"{line}\nnonsense\n")
    with pytest.raises(InputError, match="line 2"):
        bench.read_endgames(path)
