import subprocess

import pytest

from tests.uci_engine.protocols.talking import COMMAND, PATIENCE, Client, pipe
from uci_engine.protocols.gtp import _Clock

TO_A_PASS = "b d3,w c3,b b3,w b2,b f5,w a3,b a1,w c1"
HURRY = "time_settings 0 0.02 1"


def responses(*commands, game=None):
    script = "".join(f"{command}\n" for command in commands)
    command = [*COMMAND, *(["--game", game] if game else [])]
    done = subprocess.run(command, input=script, capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == 0 and done.stdout.endswith("\n\n") and "Traceback" not in done.stderr
    return done.stdout.removesuffix("\n\n").split("\n\n")


def plays(moves):
    return [f"play {move}" for move in moves.split(",")]


def test_the_form_of_commands_and_responses():
    exchanges = {
        "# a script\n\n7 protocol_version # why": "=7 2",
        "\tna\x07me\r": "= Zermelo",
        "known_command genmove": "= true",
        "known_command loadsgf": "= false",
        "8 loadsgf x": "?8 unknown command",
        "boardsize 19": "? unacceptable size",
        "boardsize 8": "=",
        "boardsize eight": "? syntax error",
        "komi 6.5": "=",
        "play black": "? syntax error",
        "play red f5": "? syntax error",
        "play black a1": "? illegal move",
        "play white f5": "? illegal move",
        "play white pass": "? illegal move",
        "undo": "? cannot undo",
        "final_score": "? cannot score",
        "set_game Go": "? unsupported game",
        "set_game Othello": "=",
        "play B F5": "=",
        "genmove b": "? it is white's turn",
        "9 quit": "=9",
    }
    assert responses(*exchanges, "name") == list(exchanges.values())


def test_a_forced_pass_may_be_sent_asked_for_or_left_out():
    ways = "play w e3", "undo", "play b pass", "undo", "genmove b", "play w e3"
    assert responses(*plays(TO_A_PASS), *ways)[8:] == ["=", "=", "=", "=", "= pass", "="]


def test_a_finished_game_is_scored_and_shown():
    wipe_out = plays("b e6,w f4,b e3,w f6,b g5,w d6,b e7,w f5,b c5")
    *_, score, move, board = responses(*wipe_out, "final_score", "genmove w", "showboard")
    assert (score, move) == ("= B+64", "= pass") and board.count("\n") >= 9


def test_columns_skip_i_and_the_size_is_the_games():
    four = plays("b h19,w g19,b j19,w a1,b k19,w a3,b l19")
    lines = responses(
        "boardsize 19", HURRY, *four, "reg_genmove w", "genmove w", "play b i5", game="gomoku"
    )
    assert lines[-3:] == ["= M19", "= M19", "? illegal move"]


def test_an_extra_turn_is_the_other_players_pass():
    assert responses("play b 3", "genmove w", "play b 1", game="mancala") == ["=", "= pass", "="]


def test_each_command_is_answered_with_the_pipe_open():
    with Client() as engine:
        assert engine.ask("name\ntime_left b 0 0\ngenmove b", "= ")[-1] == "= Zermelo"
        assert engine.until("= ")[-1][2:] in ("D3", "C4", "F5", "E6")


def test_the_clock_passes_from_main_time_to_periods():
    clock = _Clock(10, 6, 2)
    assert (clock.limits().clock, clock.limits().increment) == (13, 3)
    times = []
    for seconds in (11, 4, 1):
        clock.charge(seconds)
        times.append(clock.limits().movetime)
    assert times == pytest.approx([5, 3, 5])


@pytest.mark.parametrize(
    ("first", "answer"),
    [
        ("4 frobnicate", "?4 unknown command"),
        ("gogui-analyze_commands", "? unknown command"),
        ("fixed_handicap 2", "? unknown command"),
    ],
)
def test_a_first_command_that_we_lack_is_answered(first, answer):
    assert responses(first, "1 quit") == [answer, "=1"]


def test_quit_is_answered_though_it_comes_first():
    assert responses("quit", "name") == ["="]


def test_a_word_of_no_protocol_is_refused_in_both_and_chooses_neither():
    failure, name = responses("xboard", "name")
    assert failure.startswith("? unknown command\ninfo string error: unknown command 'xboard'")
    assert name == "= Zermelo"
    assert pipe("xboard\nuci\n")[-1] == "uciok"
