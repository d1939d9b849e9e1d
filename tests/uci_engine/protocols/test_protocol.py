import random
import sys

import chess
import chess.engine
import pytest

from tests.chess_games import KIWIPETE
from tests.mangling import mangle
from tests.uci_engine.protocols.talking import COMMAND, pipe, starting
from uci_engine.protocols.lines import LONGEST_LINE
from uci_engine.protocols.words import Go

BAD_LINES = {
    "position startpos moves d2d4 d2d4": "illegal move 'd2d4'",
    "position fen 8/8/8/8/8/8/8/8 w - - 0 1": "no king",
    "position": "startpos or fen",
    "position startpos moves" + " g1f3 g8f6 f3g1 f6g8" * 8000: "at most 30000 plies",
    "position startpos moves " + "x" * LONGEST_LINE: "a line has at most",
    "setoption name Hash value lots": "Hash must be a whole number from 1 to",
    "setoption name Hash value 131072": "not enough memory",
    "setoption name Threads value 0": "from 1 to 256",
    "setoption name Level value King": "one of Pawn",
    "setoption name Nothing value 1": "unknown option 'Nothing'",
    "setoption name Game value go": "the games are chess",
    "setoption name Game value nim:rows=3": "it takes piles",
    "setoption name EvalFile value no such file": "no such file",
    "setoption name EvalFile value ~nobody at all/x": "no such file",
    "setoption Hash 1": "name NAME value VALUE",
    "go perft deep": "perft needs a number",
    "query colour": "p1turn, gameover or result",
    "solve fast": "only movetime",
    "castle": "unknown command 'castle'",
}


def test_each_bad_line_gets_its_cause_and_changes_nothing():
    lines = pipe("\n".join(["position startpos moves e2e4", *BAD_LINES, "d"]))
    errors = starting(lines, "info string error: ")
    assert len(errors) == len(BAD_LINES)
    for error, cause in zip(errors, BAD_LINES.values(), strict=True):
        assert cause in error
    assert "Fen: rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1" in lines
    assert not starting(lines, "bestmove")


def test_piped_work_is_finished_in_order():
    lines = pipe("go depth 6\nposition startpos moves e2e4\ngo perft 3\neval\ngo infinite\n")
    marks = ("info depth 6 ", "bestmove", "Nodes searched: 13160", "Evaluation: ")
    places = [lines.index(starting(lines, mark)[0]) for mark in marks]
    assert places == sorted(places)
    assert lines[-1].startswith("bestmove")


@pytest.mark.parametrize("script", ["go", "go ponder\nponderhit", "go ponder depth 3"])
def test_an_unbounded_search_ends_with_the_input(script):
    assert pipe(script + "\n")[-1].startswith("bestmove")


def test_quit_stops_a_search_and_lets_perft_finish():
    lines = pipe("go depth 99\ngo perft 5\nquit\ngo depth 1\n")
    assert len(starting(lines, "bestmove")) == 1
    assert "Nodes searched: 4865609" in lines


def test_stop_ends_all_that_was_asked_before_it():
    lines = pipe("go perft 12\nsolve\ngo\ngo ponder wtime 9\nstop\ngo depth 5\n")
    assert starting(lines, "info string stopped")
    assert starting(lines, "solution") == ["solution value unknown"]
    assert len(starting(lines, "bestmove")) == 3
    assert lines[-2].startswith("info depth 5 ")


def test_ugi_has_queries_and_no_ponder_move():
    script = "ugi\nposition startpos moves f2f3 e7e5 g2g4\nquery p1turn\ngo depth 3\n"
    script += "position startpos moves f2f3 e7e5 g2g4 d8h4\nquery gameover\nquery result\n"
    lines = pipe(script + "position startpos\ngo depth 3\n")
    assert starting(lines, "response") == ["response false", "response true", "response p2win"]
    assert [len(line.split()) for line in starting(lines, "bestmove")] == [2, 2]


def test_solve_and_changing_the_game():
    script = "solve\nsetoption name Game value mancala:pits=3,stones=2\nsolve movetime 60000\n"
    first, second = starting(pipe(script, "--game", "tictactoe"), "solution")
    assert first.startswith("solution value draw move ")
    assert second.startswith("solution value win move ") and second.endswith(" margin 4")


def test_lines_as_other_systems_write_them():
    lines = pipe(
        b"\xef\xbb\xbfuci\r\n\r\nsetoption name bookfile value caf\xe9  2\r\njoho\tisready\r\n"
    )
    assert lines[-3] == "uciok" and lines[-1] == "readyok"
    assert "café  2" in lines[-2]


def test_a_bare_carriage_return_ends_a_line():
    script = "position startpos moves e2e4\r" + "x" * 3 * LONGEST_LINE + "\rquery p1turn"
    refusal = f"info string error: a line has at most {LONGEST_LINE} bytes"
    assert pipe(script) == [refusal, "response false"]


@pytest.mark.parametrize(
    ("text", "mover", "expected"),
    [
        ("wtime -40 btime 900 winc 10", 0, {"clock": 0, "increment": 0.01}),
        ("wtime 100", 1, {"clock": 0.1, "increment": 0}),
        ("p1time 1 p2time 2000 movestogo 0", 1, {"clock": 2, "moves_to_go": None}),
        ("depth -3 nodes 0", 0, {"depth": 1, "nodes": 1}),
        ("searchmoves a2a3 h2h3 depth 4", 0, {"depth": 4, "moves": ("a2a3", "h2h3")}),
        ("nodes " + "9" * 5000, 0, {"nodes": 10**15}),
    ],
    ids=range(6),
)
def test_go_numbers_are_clamped(text, mover, expected):
    limits = Go.parse(text).limits(mover)
    assert {name: getattr(limits, name) for name in expected} == expected


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.slow
def test_mangled_commands_get_an_answer_or_an_error(seed):
    chance = random.Random(seed)
    samples = [
        f"position fen {KIWIPETE} moves e1g1 h3g2",
        "position fen 4k3/8/8/8/3pP3/8/8/RK5R b HA e3 0 1 moves d4e3",
        "go depth 3 wtime 100 btime 100 winc 1 movestogo 3 searchmoves a2a3 mate 2",
        "setoption name MultiPV value 3",
        "setoption name UCI_Chess960 value true",
        "setoption name Search value MCTS",
        "setoption name Search value AlphaBeta",
        "setoption name UCI_Elo value 1500",
        "go movetime 9 nodes 50 p1time 60 p2inc 2 ponder",
        "go perft 2",
        "query result",
    ]
    script = bytearray()
    for _ in range(600):
        text = chance.choice(samples)
        if chance.random() < 0.4:
            text = mangle(text, samples, chance)
        line = bytearray(text.encode(errors="surrogatepass") or b" ")
        for _ in range(chance.randrange(3)):
            at = chance.randrange(len(line))
            line[at : at + chance.randrange(3)] = [chance.choice(b"0189KQkpP/ -ae\0\xff")]
        script += line + b"\nstop\ngo nodes 200\nd\n"
    lines = pipe(bytes(script), NUMBA_BOUNDSCHECK="1")
    assert len(starting(lines, "Fen: ")) == 600
    assert not [line for line in lines if " failed: " in line]


def test_a_stray_module_in_the_working_directory_is_not_imported(tmp_path):
    for name in ("search", "eval"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit(9)")
    assert pipe("go depth 1\n", cwd=tmp_path)[-1].startswith("bestmove")


@pytest.mark.skipif(sys.platform == "win32", reason="the adapter is Debian's")
def test_a_whole_game_through_the_polyglot_adapter(program, tmp_path):
    board = chess.Board()
    command = [program("polyglot"), "-noini", "-ec", " ".join(COMMAND)]
    with chess.engine.SimpleEngine.popen_xboard(command, timeout=300, cwd=tmp_path) as engine:
        while not board.is_game_over(claim_draw=True):
            board.push(engine.play(board, chess.engine.Limit(depth=5 if board.turn else 1)).move)
    assert board.ply() > 10
