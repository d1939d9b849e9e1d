import io
import itertools
import re
import shutil
import sysconfig

import pytest

from search.clock import Budget
from search.report import Info
from tests.uci_engine.protocols.talking import Client, pipe, starting
from uci_engine import Engine
from uci_engine.protocols.conversation import converse
from uci_engine.protocols.loading import LoadingEngine


@pytest.fixture(scope="module")
def running():
    with Client() as client:
        assert client.ask("START 20") == ["OK"]
        yield client


@pytest.fixture
def brain(running):
    running.send("INFO rule 0", "INFO max_memory 0", "INFO timeout_turn 60000", "INFO max_depth 3")
    assert running.ask("START 20") == ["OK"]
    return running


def answer(brain, *lines):
    brain.send(*lines)
    while (line := brain.until("")[0]).startswith("MESSAGE"):
        pass
    return line


def board(own, theirs):
    stones = [f"{point},1" for point in own.split()] + [f"{point},2" for point in theirs.split()]
    return "BOARD", *stones, "DONE"


def test_it_opens_in_the_middle_of_either_board(brain):
    assert answer(brain, "BEGIN") == "10,10"
    assert [answer(brain, line) for line in ("START 15", "BEGIN", "RESTART", "begin")] == [
        *("OK", "7,7") * 2
    ]


def test_it_blocks_in_the_far_corner_and_takes_moves_back(brain):
    assert answer(brain, *board("0,0 3,0 6,0", "19,19 18,19 17,19 16,19")) == "15,19"
    assert answer(brain, "TURN 15,19") == "ERROR there is already a stone at '15,19'"
    assert answer(brain, "TAKEBACK 15,19") == answer(brain, "TAKEBACK 16,19") == "OK"
    assert answer(brain, "TAKEBACK 16,19") == "ERROR there is no stone at '16,19'"
    assert answer(brain, "TURN 15,19") == "16,19"


@pytest.mark.parametrize(("rule", "move"), [(0, "3,7"), (1, "4,0")])
def test_six_win_only_under_rule_0(brain, rule, move):
    stones = board("0,7 1,7 2,7 4,7 5,7", "0,0 1,0 2,0 3,0 19,19")
    assert answer(brain, f"INFO rule {rule}", *stones) == move


@pytest.mark.parametrize(
    ("info", "cause"),
    [
        ("rule 4", "renju is not supported"),
        ("rule 3", "the continuous game is not supported"),
        ("rule 9", "caro is not supported"),
        ("rule 16", "rule 16 is not supported"),
        ("rule five", "rule needs a whole number"),
        ("max_memory 1000000", "max_memory must be at least"),
    ],
)
def test_what_cannot_be_kept_to_is_refused_at_the_move(brain, info, cause):
    assert answer(brain, f"INFO {info}", "ABOUT").startswith('name="Zermelo", version=')
    assert answer(brain, "BEGIN").startswith(f"ERROR {cause}")
    assert answer(brain, f"INFO {info.split()[0]} 0", "BEGIN") == "10,10"


@pytest.mark.parametrize(
    ("lines", "start"),
    [
        (["START 21"], "ERROR size must be 5 to 20"),
        (["START"], "ERROR START needs a whole number"),
        (["RECTSTART 20,15"], "ERROR the board must be square"),
        (["TURN 20,0"], "ERROR '20,0' is off the board"),
        (["TURN h8"], "ERROR expected X,Y"),
        (["BOARD", "1,1,3", "DONE"], "ERROR a line of BOARD"),
        (board("1,1", ""), "ERROR it cannot be my turn"),
        (board("0,0 2,0 4,0 6,0", "0,1 1,1 2,1 3,1 4,1"), "ERROR the game is over"),
        (["SWAP2BOARD", "7,7", "DONE"], "UNKNOWN"),
        (["INFO folder C:\\a b", "", "DANCE"], "UNKNOWN"),
    ],
)
def test_a_bad_command_gets_one_answer_and_changes_nothing(brain, lines, start):
    assert answer(brain, *lines).startswith(start)
    assert answer(brain, "BEGIN") == "10,10"


@pytest.mark.parametrize("limit", ["timeout_turn 0", "time_left -5", "timeout_match 1"])
def test_each_time_limit_ends_the_search(brain, limit):
    brain.send("INFO max_depth 0", "INFO timeout_turn 99999999", f"INFO {limit}")
    assert re.fullmatch(r"\d+,\d+", answer(brain, "TURN 9,9"))
    brain.send("INFO timeout_match 0")


def test_the_table_shrinks_to_the_memory_limit():
    with Client("--option", "Hash=400") as brain:
        brain.ask("INFO max_memory 367001600\nINFO max_depth 5\nSTART 15")
        answer(brain, "TURN 7,7")
        assert brain.megabytes < 350


def test_the_name_that_managers_need_speaks_nothing_else():
    program = shutil.which("pbrain-zermelo", path=sysconfig.get_path("scripts"))
    with Client(command=[program]) as brain:
        assert brain.ask("uci") == ["UNKNOWN command 'UCI'"]
        assert brain.ask("BEGIN") == ["ERROR START must come first"]


def test_end_stops_a_search():
    lines = pipe("START 15\r\nINFO timeout_turn 99999999\r\nTURN 7,7\r\nEND\r\nABOUT\r\n")
    assert len(lines) - len(starting(lines, "MESSAGE")) == 2


@pytest.fixture
def asked(monkeypatch):
    """From a manager's lines to what the last search was given, which here takes no time."""

    def search(engine, limits, on_info, control):
        found.update(limits=limits, used=control.clock_used, threads=engine.option("Threads"))
        found["hash"] = engine.option("Hash")
        return Info(score=0, pv=(engine.position.moves[0],))

    def run(*lines):
        converse({}, io.BytesIO("\r\n".join(lines).encode()), output := io.BytesIO())
        assert re.fullmatch(rb"\d+,\d+", output.getvalue().splitlines()[-1]), output.getvalue()
        return found

    found = {}
    monkeypatch.setattr(Engine, "search", search)
    return run


def test_a_lower_case_info_may_come_first(asked):
    assert asked("info timeout_turn 200", "start 15", "begin")["limits"].movetime == 0.2


@pytest.mark.parametrize(
    ("info", "least", "most"),
    [
        (["timeout_match 3600000"], 60, 900),
        (["time_left 3600000"], 60, 900),
        (["timeout_match 3600000", "timeout_turn 30000"], 29, 30),
        (["timeout_match 0", "time_left 2147483647"], 4, 5),
    ],
)
def test_a_move_takes_a_share_of_the_match_unless_a_turn_is_shorter(asked, info, least, most):
    limits = asked("START 15", *(f"INFO {each}" for each in info), "BEGIN")["limits"]
    assert least <= Budget.of(limits, 0).hard <= most


@pytest.mark.parametrize("order", [1, -1])
def test_a_slow_start_is_charged_to_the_match_and_not_to_the_turn(asked, monkeypatch, order):
    now, ready, delays = [0.0], LoadingEngine.ready, itertools.chain([20], itertools.repeat(0))

    def slowly(loading):
        engine = ready(loading)
        now[0] += next(delays)
        return engine

    monkeypatch.setattr("time.perf_counter", lambda: now[0])
    monkeypatch.setattr(LoadingEngine, "ready", slowly)
    found = asked(*["START 15", "INFO timeout_match 60000"][::order], "BEGIN")
    assert (found["limits"].clock, found["used"]) == (40, 0)


def test_threads_that_do_not_fit_the_memory_are_left_out(asked, monkeypatch):
    monkeypatch.setattr("uci_engine.protocols.gomocup.Gomocup._program_megabytes", 100)
    found = asked("START 15", f"INFO max_memory {250 << 20}", "INFO thread_num 999", "BEGIN")
    assert (found["threads"], found["hash"]) == (4, 27)
    found = asked("START 15", f"INFO max_memory {130 << 20}", "INFO thread_num 2", "BEGIN")
    assert (found["threads"], found["hash"]) == (1, 3)
