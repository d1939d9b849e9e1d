"""Illegal variations, each engine's averages, and extending a match."""

import dataclasses
import json
import re
import sys

import pytest

from bench import match
from tests.uci_engine.tournament.mocks import mock, mock_words, play, tournament
from uci_engine import load_game
from uci_engine.tournament import Limits, Outputs, TimeControl, TournamentError
from uci_engine.tournament.pgn import pgn_versions
from uci_engine.tournament.records import Opening
from uci_engine.tournament.variations import first_illegal

OPENINGS = [Opening(), Opening(None, ("g1f3",)), Opening(None, ("g1f3", "g8f6"))]
MATCH = tournament(mock("A"), mock("B"), pairs=1, openings=OPENINGS)


@pytest.mark.parametrize(
    ("variations", "illegal"),
    [
        (["e2e4 e7e5 g1f3", "e2e4", "e2e4 e7e5 d2d4 e5d4", "d2d4 d7d5"], ""),
        (["g1f3 g8f6 f3g1 f6g8 " * 4], ""),
        (["e2e4 e7e5", "d2d4 e7e5 e4e5 a7a6"], "d2d4 e7e5 e4e5"),
        (["f2f3 e7e5 g2g4 d8h4 a2a3"], "f2f3 e7e5 g2g4 d8h4 a2a3"),
    ],
)
def test_the_first_illegal_variation(variations, illegal):
    assert first_illegal(load_game("chess").position(), map(str.split, variations)) == illegal


def test_a_match_warns_and_gives_averages(tmp_path, capsys):
    (tmp_path / "start.epd").write_text("startpos")
    dreamer = mock_words("B", "option.Moves=g1f3 e7e9 f3g1 f6g8 g1f3 g8f6 f3g1 f6g8 g1f3")
    files = "--pgn", str(tmp_path / "a.pgn"), "--json", str(tmp_path / "a.json")
    words = [*dreamer, *mock_words("A"), "--each", "tc=60", "--pairs=1", *files]
    assert match.main([*words, "--openings", str(tmp_path / "start.epd")]) == 0
    printed = capsys.readouterr().out
    assert "game 1, B gave a PV whose last move here is illegal: g1f3 e7e9\n" in printed
    assert "Moves with an illegal PV from B: 1" in printed and "PV from A" not in printed
    assert re.search(r"A +3\.0 +50 +5,000 +[\d.]+ s +\d\d\.\d\d s", printed)
    pgn = " ".join((tmp_path / "a.pgn").read_text().split())
    assert re.search(r"Nf3 \{ ?\+0\.00/3 [\d.]+s, n=50, nps=5000, tl=\d\d\.\d{3}s ?\}", pgn)

    before = json.loads((tmp_path / "a.json").read_text())
    assert [each["illegal_pvs"] for each in before["standings"]] == [0, 1]
    averages = before["standings"][0]["averages"]
    assert 50 < averages["least_time_left"] <= averages["time_left"] <= 60
    assert match.main([*words, "--openings", str(tmp_path / "start.epd"), "--resume"]) == 0
    assert json.loads((tmp_path / "a.json").read_text()) == before


def test_time_left_is_taken_before_the_increment():
    clock = Limits(TimeControl(10, 5))
    _, [game, _] = play(tournament(mock("A", clock), mock("B")))
    first, reply, second = game.moves[:3]
    assert first.time_left == pytest.approx(10 - first.seconds, abs=1e-3)
    assert second.time_left == pytest.approx(first.time_left + 5 - second.seconds, abs=1e-3)
    assert reply.time_left is None


def test_a_finished_match_is_extended_with_the_next_openings(tmp_path):
    files = Outputs(tmp_path / "a.pgn", tmp_path / "a.json")
    again = dataclasses.replace(files, resume=True)
    _, records = play(MATCH, files)
    # As an earlier release wrote it, without the details.
    files.pgn.write_text(
        old := "".join(list(pgn_versions(r, MATCH))[1] for r in records), newline=""
    )
    assert "nps=" not in old
    for pairs in (2, 3):
        standings, added = play(dataclasses.replace(MATCH, pairs=pairs), again)
        assert [record.opening for record in added] == [OPENINGS[pairs - 1]] * 2
    result = json.loads(files.json.read_text())
    assert (standings.games, result["complete"], result["settings"]["pairs"]) == (6, True, 3)
    assert files.pgn.read_text().startswith(old) and files.pgn.read_text().count("[Round") == 6
    with pytest.raises(TournamentError, match="pairs was 3 and is now 1"):
        play(MATCH, again)


def test_balanced_openings_are_kept_by_an_extension(tmp_path, capsys):
    engine = "--engine", f"cmd={sys.executable}", "arg=-m", "arg=uci_engine", "depth=1"
    words = [*engine, *engine, "--game=tictactoe", "--balanced", "--plies=2"]
    words += "--json", str(tmp_path / "a.json")
    assert match.main([*words, "--pairs=1"]) == match.main([*words, "--pairs=2", "--resume"]) == 0
    assert "2 pairs share 1 opening" in capsys.readouterr().out
