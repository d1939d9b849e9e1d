"""`zermelo library`, as a script sees it."""

import json

import chess.pgn
import pytest

from uci_engine.cli import main
from uci_engine.coach import Reviewer

SEASON = """\
[Date "2026.03.04"]
[White "Ann"]
[Black "Bob\x1b[31m"]
[WhiteElo "1500"]
[ECO "C20"]

1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0

[Date "2026.04.01"]
[White "Cy"]
[Black "Ann"]
[Termination "Time forfeit"]

1. e4 {[%clk 0:03:00]} f6 {[%clk 0:03:00]} 2. d4 {[%clk 0:02:58]} g5 {[%clk 0:00:05]} 1-0

[White "Cy"]

1. e4 e5 2. Ke3 *

"""
LATER = '[Date "2026.05.01"]\n[White "Ann"]\n[Black "Di"]\n\n1. d4 d5 1/2-1/2\n\n'


@pytest.fixture
def run(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ZERMELO_DATA_DIR", str(tmp_path / "data"))
    (tmp_path / "season.pgn").write_text(SEASON)
    (tmp_path / "later.pgn").write_text(LATER)

    def command(*words, status=0):
        assert main(["library", *words]) == status
        out, errors = capsys.readouterr()
        return json.loads(out) if words[-1] == "--json" else out + errors

    return command


def test_an_import_says_what_became_of_each_game(run):
    told = run("import", "season.pgn")
    assert "Imported 2 games. 1 could not be read." in told and "season.pgn:18: at move 2" in told
    found = run("import", "season.pgn", "missing.pgn", "later.pgn", "--json", status=2)
    assert (found["added"], found["duplicates"], found["skipped"]) == (1, 2, 1)
    assert "missing.pgn" in found["unread"][0]
    assert "cannot read missing.pgn" in run("import", "missing.pgn", status=2)
    assert run("collections", "--json")["collections"] == {"mine": 3}


def test_an_empty_library_answers(run):
    assert (run("search", "--json")["total"], run("explore", "--json")["moves"]) == (0, [])
    assert "no such game" in run("review", status=2)
    assert "would be empty" in run("book", "--out", "book.bin", status=2)
    assert "--player" in run("report", status=2)


def test_asking(run, tmp_path):
    run("import", "season.pgn", "later.pgn")
    found = run("explore", "--player", "ann", "--side", "first", "--until", "2026-04", "--json")
    assert (found["version"], found["games"]) == (1, 1)
    assert found["moves"][0].items() >= {"move": "e2e4", "games": 1, "results": [1, 0, 0]}.items()
    assert [game["id"] for game in run("search", "--json")["games"]] == [3, 2, 1]
    assert run("search", "--moves", "1. e4 e5", "--rating", "1400-", "--json")["total"] == 1
    texts = run("search"), run("explore", "--moves", "e4"), run("report", "--player", "Ann")
    assert "Bob" in texts[0] and "Bob" in texts[1] and "\x1b" not in "".join(texts)
    assert "Ann as White: 2 games, scoring 75%" in texts[2]
    assert "Wrote 1 game" in run("search", "--tag", "eco=c2", "--pgn", "out.pgn")
    with (tmp_path / "out.pgn").open() as file:
        assert chess.pgn.read_game(file).end().board().is_checkmate()
    assert run("search", "--sort", "date", "--limit", "1", "--pgn", "-").count("Di") == 1
    assert "Wrote 2 moves" in run("book", "--plies", "1", "--out", "book.bin")
    assert "ratings are written" in run("search", "--rating", "strong", status=2)


def test_deleting_needs_a_filter_and_can_be_undone(run):
    run("import", "season.pgn", "later.pgn")
    assert "say which games" in run("delete", "--player", "", status=2)
    assert "Deleted 2 games" in run("delete", "--ids", "1,3")
    assert "Restored 1 game" in run("restore", "--opponent", "Di")
    assert "Erased 1 game" in run("erase")
    assert (run("search", "--json")["total"], run("search", "--deleted")) == (2, "No game fits.\n")


def test_a_season_is_reviewed_once(run, profile, monkeypatch, tmp_path):
    searched, judge = [], Reviewer.judge
    monkeypatch.setattr(Reviewer, "judge", lambda *all: searched.append(all[2]) or judge(*all))

    def review(*words):
        searched.clear()
        return run("review", "--player", "Ann", "--threads", "1", *words)

    run("import", "season.pgn")
    first = review("--nodes", "2000", "--json", "first.json")
    assert "1 game lost on time" in first and len(searched) == 11
    trouble = json.loads((tmp_path / "first.json").read_text())["player"]["time_trouble"]
    assert trouble["short"] == {"games": 1, "moves": 1, "errors": 1}
    assert "2 games had been reviewed before" in review("--nodes", "900", "--json", "again.json")
    assert (tmp_path / "again.json").read_text() == (tmp_path / "first.json").read_text()
    run("import", "later.pgn")
    assert "3 games reviewed" in review("--nodes", "2000") and searched == ["d2d4", "d7d5"]
    for words in (["--nodes", "2001"], ["--nodes", "2001", "--option", "use nnue=false"]):
        assert "1 game reviewed" in review("--since", "2026-05", *words) and len(searched) == 2
    assert "no part in a review" in run("review", "--option", "Level=Pawn", status=2)
    assert profile.library.sheet(1).nodes[6].review.grade == "blunder"
    assert run("import", "season.pgn", "--json")["duplicates"] == 2


def test_review_takes_several_files(run, capsys):
    assert main(["review", "season.pgn", "later.pgn", "--player", "ann", "--nodes", "200"]) == 0
    assert "3 games reviewed" in capsys.readouterr().out
    assert main(["review", "season.pgn", "later.pgn", "--pgn", "later.pgn"]) == 2
