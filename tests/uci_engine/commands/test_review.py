"""`zermelo review`, and the files that it writes, read back by python-chess."""

import doctest
import gzip
import io
import json
import os
import signal
import subprocess
import sys
import zipfile

import chess.pgn
import pytest

from tests.conftest import ROOT
from uci_engine.cli import main
from uci_engine.coach import batch, review_file

LICHESS = """\
[Event "Rated blitz game"]
[Site "https://lichess.org/abcdefgh"]
[Date "2026.03.04"]
[White "Ann"]
[Black "Bob"]
[Result "1-0"]
[Odd "kept"]

{ Before } 1. e4 { [%clk 0:03:00] } 1... e5 { [%eval 0.2] [%clk 0:02:59] } 2. Qh5 $5 (2. Nf3 Nc6
{ calm } (2... d6)) 2... Nc6 3. Bc4 Nf6 { oops [%clk 0:02:41] } 4. Qxf7# 1-0

"""
ILLEGAL = '[White "Cy"]\n[Black "Ann"]\n\n1. e4 e5 2. Ke3 *\n\n'
MISSED = """\
[Date "2026.04.01"]
[White "Bob"]
[Black "ann"]
[Result "1/2-1/2"]

1. f3 e5 2. g4 d6 1/2-1/2

"""


@pytest.fixture
def run(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def review(text, *words, name="in.pgn", status=0):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        assert main(["review", name, "--nodes", "3000", *words]) == status
        return capsys.readouterr()

    return review


def load(name):
    with open(name, encoding="utf-8") as file:
        return json.load(file)


def games_in(name):
    with open(name, encoding="utf-8") as file:
        return list(iter(lambda: chess.pgn.read_game(file), None))


def test_a_bad_game_is_named_and_the_rest_are_reviewed(run):
    printed = run(LICHESS + ILLEGAL + MISSED, "--json", "out.json")
    found = load("out.json")
    assert (found["version"], len(found["games"])) == (1, 2)
    [skipped] = found["skipped"]
    assert 12 <= skipped["line"] <= 15 and "Ke3" in skipped["cause"]
    first = found["games"][0]
    assert first["tags"]["White"] == "Ann" and first["accuracy"][0] > first["accuracy"][1]
    blunder = first["moves"][5]
    assert [blunder[key] for key in ("move", "after", "grade", "reason")] == [
        *("g8f6", 0, "blunder", "allows mate in 1, ignoring the threat of Qxf7#")
    ]
    assert "3... Nf6?? is a blunder: it allows mate in 1, " in printed.out
    assert "2 games reviewed, 1 skipped." in printed.out
    assert "Skipped in.pgn:" in printed.err and "Game 3 of 3" in printed.err


def test_the_number_of_threads_changes_nothing(run):
    for threads in "13":
        run(LICHESS + MISSED, "--json", f"{threads}.json", "--threads", threads)
    assert load("1.json") == load("3.json")


def test_annotation_keeps_all_that_was_there_and_adds_nothing_twice(run, tmp_path):
    run(LICHESS, "--pgn", "out.pgn")
    [game] = games_in("out.pgn")
    nodes = list(game.mainline())
    assert (game.errors, game.headers["Odd"], game.comments) == ([], "kept", ["Before"])
    assert [nodes[at].clock() for at in (0, 1, 5)] == [180, 179, 161]
    assert nodes[1].eval().white().score() == 20
    assert nodes[0].eval() and nodes[5].eval().white().mate() == 1
    assert (nodes[2].nags, nodes[5].nags) == ({5}, {4})
    assert "oops Nf6?? is a blunder: it allows mate in 1" in " ".join(nodes[5].comments)
    side_line = nodes[1].variations[1]
    assert [(it.san(), *it.comments) for it in side_line.variations] == [("Nc6", "calm"), ("d6",)]
    assert len(nodes[4].variations) == 2
    once = (tmp_path / "out.pgn").read_text()
    run(once, "--pgn", "twice.pgn")
    assert (tmp_path / "twice.pgn").read_text() == once


def test_puzzles_as_games_and_as_json(run):
    assert "1 puzzle." in run(LICHESS + MISSED, "--puzzles", "out.pgn").out
    [puzzle] = games_in("out.pgn")
    assert puzzle.comments == ["Find mate in 1"] and puzzle.end().board().is_checkmate()
    run(MISSED, "--puzzles", "out.json")
    assert [it["solution"] for it in load("out.json")["puzzles"]] == [["d8h4"]]
    run(MISSED, "--puzzles", "out.json", "--player", "Bob")
    assert load("out.json")["puzzles"] == []


def test_one_player_over_many_games(run):
    others = '[White "Cy"]\n[Black "Di"]\n[Annotator "Ann"]\n\n1. d4 *\n'
    printed = run(LICHESS + MISSED + others, "--player", " ANN", "--json", "out.json")
    found = load("out.json")
    player = found["player"]
    assert (len(found["games"]), player["overall"]["score"]) == (2, 0.75)
    assert [row["name"] for row in player["periods"]] == ["2026-03-04", "2026-04-01"]
    assert [row["name"] for row in player["openings"]] == ["King's Pawn Game, as White"]
    assert player["mistakes"]["misses a forced win"] == 1
    assert all(it in printed.out for it in ("Over time", "By phase", "By opening", "Commonest"))


@pytest.mark.parametrize(
    ("name", "text", "words", "game"),
    [
        ("a.txt", "e4 e5 Nf3", (), "chess"),
        ("a.txt", "e2e4 e7e5 g1f3", (), "chess"),
        ("a.txt", "4 4 3", ("--game", "connect4"), "connect4"),
        ("a.pdn", '[Black "A"]\n\n1. 11-15 23-19 2. 8-11 *', (), "checkers"),
        ("a.pgn", "1. e4 e5 2. Nf3 *".encode("utf-16"), (), "chess"),
    ],
)
def test_other_kinds_of_file(run, name, text, words, game):
    run(text, *words, "--json", "out.json", "--pgn", "out.txt", name=name)
    [found] = load("out.json")["games"]
    assert (found["game"], len(found["moves"])) == (game, 3)


def test_a_game_saved_by_the_release(run):
    saved = (ROOT / "tests/uci_engine/library/released/games/connect4.json").read_bytes()
    run(saved, "--json", "out.json", name="saved.json")
    [found] = load("out.json")["games"]
    assert found["game"] == "connect4"
    assert [it["move"] for it in found["moves"]] == json.loads(saved)["moves"]


def test_the_manuals_example():
    outcome = doctest.testfile(str(ROOT / "docs/review.md"), False, encoding="utf-8")
    assert outcome.attempted and not outcome.failed


def test_standard_input(run, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(LICHESS.encode())))
    assert "Ann – Bob" in run("", name="-").out


def test_names_cannot_command_the_terminal(run):
    printed = run('[White "\x1b[2J[red]x"]\n\n1. e4 *')
    assert "\x1b" not in printed.out and "[red]x" in printed.out


@pytest.mark.parametrize(
    ("text", "words", "cause"),
    [
        ("", (), "there is no game"),
        (ILLEGAL, (), "no game in in.pgn could be reviewed"),
        (LICHESS, ("--player", "Zed"), "nobody called 'Zed'"),
        (LICHESS, ("--pgn", "./in.pgn"), "would write over the file that is being reviewed"),
        (LICHESS, ("--pgn", "a", "--json", "a"), "would write over the file of --pgn"),
        (LICHESS, ("--json", "absent/out.json"), "cannot write absent/out.json"),
        (LICHESS, ("--game", "go"), "unknown game"),
    ],
)
def test_what_cannot_be_done_is_said_before_any_work(run, tmp_path, text, words, cause):
    assert cause in run(text, *words, status=2).err
    assert [path.name for path in tmp_path.iterdir()] == ["in.pgn"]
    assert (tmp_path / "in.pgn").read_text() == text


def test_a_damaged_archive_gives_the_games_in_its_sound_files(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "games.zip", "w") as archive:
        archive.writestr("a.pgn", MISSED)
        archive.writestr("b.pgn", LICHESS)
    path.write_bytes(path.read_bytes().replace(b"oops", b"OOPS"))
    first, last = review_file(path, nodes=100)
    assert first.players == ("Bob", "ann") and "could be read" in last.cause


@pytest.mark.parametrize("words", [(), ("--player", "Bob")])
def test_a_packed_file_that_is_cut_short_gives_the_games_before_the_cut(run, words):
    printed = run(gzip.compress((MISSED + LICHESS).encode())[:-20], *words, name="cut.pgn.gz")
    assert "1 game reviewed, 1 skipped." in printed.out and "it is cut short" in printed.err


def test_a_name_matches_in_either_order_and_a_near_miss_is_offered(run):
    games = MISSED * 2 + LICHESS.replace("Ann", "Lee, Ann")
    assert "1 game reviewed" in run(games, "--player", "ann lee").out
    assert "try 'Lee, Ann', 'Bob', 'ann'" in run(games, "--player", "Cy Lee", status=2).err


def test_a_part_of_a_name_will_do_if_one_player_has_it(run):
    games = MISSED.replace("Bob", "Rene\u0301 Lee") + MISSED.replace("Bob", "Lee, Sam")
    for name in ("René", "lee rene", "SAM"):
        assert "1 game reviewed" in run(games, "--player", name).out
    assert "several players are called 'Lee'" in run(games, "--player", "Lee", status=2).err


def test_an_encoding_is_questioned_and_then_given(run):
    data = MISSED.replace("Bob", "Таль").encode("cp1251")
    assert "--encoding" in run(data).err
    printed = run(data, "--encoding", "cp1251", "--player", "таль")
    assert "Таль: accuracy" in printed.out and "--encoding" not in printed.err


@pytest.mark.parametrize("kind", ["pgn", "json", "html", "puzzles"])
def test_a_review_that_fails_leaves_its_files_as_they_were(run, tmp_path, kind):
    (tmp_path / "out").write_text("last week's")
    run(ILLEGAL, f"--{kind}", "out", status=2)
    assert (tmp_path / "out").read_text() == "last week's"


def test_the_input_is_not_written_over_by_another_name(run, tmp_path, monkeypatch):
    (tmp_path / "mine.pgn").write_text(MISSED)
    os.link(tmp_path / "mine.pgn", tmp_path / "twin.pgn")
    assert "would write over" in run(MISSED, "--pgn", "twin.pgn", name="mine.pgn", status=2).err
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(MISSED.encode())))
    assert "would write over" in run("", "--pgn", "mine.pgn", name="-", status=2).err
    assert (tmp_path / "mine.pgn").read_bytes() == MISSED.encode()


@pytest.mark.parametrize("null", ["--", "<>", "Z0"])
def test_the_review_goes_on_past_a_null_move(run, null):
    moves = f"1. d4 {null} 2. e4 e6 3. Qg4 Nf6 4. Qxe6+ fxe6 *"
    printed = run(moves, "--pgn", "out.pgn", "--json", "out.json", "--html", "out.html")
    assert "4. Qxe6+?? is a blunder" in printed.out
    [found], [game] = load("out.json")["games"], games_in("out.pgn")
    nodes = list(game.mainline())
    assert [node.san() for node in nodes[:3]] == ["d4", "--", "e4"] and nodes[6].nags == {4}
    assert (len(found["moves"]), found["setups"]) == (7, {"1": nodes[1].board().fen()})


@pytest.mark.parametrize(
    ("moves", "sentence"),
    [
        ("1. e4 e5 (1... c5 2. Ba6 (2. c3)) *", "not its 2 variations"),
        ("1. e4 e6 2. d4 Bb4+ 3. -- Bxe1 *", "rest of the game was not reviewed: at move 3"),
    ],
)
def test_what_was_not_looked_at_is_said_everywhere(run, tmp_path, moves, sentence):
    printed = run(f'[White "Ann"]\n{moves}', "--json", "out.json", "--html", "out.html")
    assert sentence in printed.out and "No mistake was found" not in printed.out
    assert sentence in load("out.json")["games"][0]["left_out"][0]
    assert sentence in (tmp_path / "out.html").read_text(encoding="utf-8")
    assert sentence in run(f'[White "Ann"]\n{moves}', "--player", "Ann").out


def test_othello_players_keep_their_colours(run):
    text = '[Black "Ann"]\n[White "Bob"]\n[Result "20-44"]\n1. F5 D6\n2. C3'
    assert "Ann – Bob  0-1 (20-44)" in run(text, "--json", "out.json", "--pgn", "out.pgn").out
    [found] = load("out.json")["games"]
    assert (found["players"], found["tags"]["Black"]) == (["Ann", "Bob"], "Ann")


def test_the_files_are_written_though_nobody_reads_the_summaries(tmp_path):
    (tmp_path / "in.pgn").write_text(MISSED * 2)
    command = [sys.executable, "-m", "uci_engine", "review", tmp_path / "in.pgn", "--nodes=100"]
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "wb") as pipe:
        command.append(f"--json={tmp_path / 'out.json'}")
        subprocess.run(command, cwd=ROOT, stdout=pipe, stderr=pipe, check=False)
    assert len(load(tmp_path / "out.json")["games"]) == 2


@pytest.mark.skipif(sys.platform == "win32", reason="a test cannot send Ctrl-C there")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_ctrl_c_or_a_shutdown_keeps_the_games_that_are_done(tmp_path, ctrl_c, name):
    (tmp_path / "in.pgn").write_text(LICHESS * 500)
    outputs = [f"--{kind}={tmp_path / f'out.{kind}'}" for kind in ("json", "pgn")]
    command = [sys.executable, "-m", "uci_engine", "review", tmp_path / "in.pgn", *outputs]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as it:
        it.stdout.readline()
        it.send_signal(signal.Signals[name])
        _, complaints = it.communicate()
    assert it.returncode == 130 and b"Traceback" not in complaints
    assert 0 < len(load(tmp_path / "out.json")["games"]) == len(games_in(tmp_path / "out.pgn"))


def test_games_are_read_only_as_they_are_needed(tmp_path, monkeypatch):
    (path := tmp_path / "in.pgn").write_text(MISSED * 100)
    entries = batch.scan_games(path)
    monkeypatch.setattr(batch, "scan_games", lambda *_: entries)
    next(games := review_file(path, nodes=100, threads=1))
    assert len(list(entries)) > 90
    games.close()
