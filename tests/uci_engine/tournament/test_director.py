"""Whole tournaments: pairings, the SPRT, and what is kept on disk."""

import contextlib
import dataclasses
import json
import pickle
import random
import shutil
from collections import Counter

import chess.pgn
import filelock
import pytest

from tests.mangling import TRIES, check_message, mangle
from tests.uci_engine.tournament.mocks import RESIGNATION, ROOT, START_FEN, mock, play, tournament
from uci_engine.formats.games import read_games
from uci_engine.tournament import (
    EngineSpec,
    Format,
    Limits,
    Outputs,
    Sprt,
    Standings,
    TimeControl,
    TournamentError,
    summary,
)
from uci_engine.tournament.records import Opening
from uci_engine.tournament.storage import LONGEST_RECORD, Archive

SHUFFLED_FEN = "nrbkqbnr/pppppppp/8/8/8/8/PPPPPPPP/NRBKQBNR w HBhb - 0 1"
MATCH = tournament(mock("A"), mock("B", Score=-700), pairs=3, adjudication=RESIGNATION)


@pytest.fixture
def files(tmp_path):
    return Outputs(tmp_path / "games.pgn", tmp_path / "result.json")


def resume(event, files):
    return play(event, dataclasses.replace(files, resume=True))


def rounds_in(path):
    with path.open(encoding="utf-8") as pgn:
        return sorted(tags["Round"] for tags in iter(lambda: chess.pgn.read_headers(pgn), None))


@pytest.mark.parametrize(
    ("kind", "meetings"),
    [(Format.ROUND_ROBIN, [(0, 1), (0, 2), (1, 2)]), (Format.GAUNTLET, [(0, 1), (0, 2)])],
)
def test_every_meeting_has_each_opening_with_both_colours(kind, meetings):
    openings = [Opening(), Opening(START_FEN)]
    event = tournament(*map(mock, "ABC"), pairs=2, openings=openings, format=kind)
    _, games = play(event, concurrency=2)
    assert Counter((game.players, game.opening) for game in games) == Counter(
        (players, opening)
        for two in meetings
        for players in (two, two[::-1])
        for opening in openings
    )


def test_both_sides_of_a_match_are_tallied():
    standings, _ = play(MATCH, concurrency=3)
    assert dataclasses.astuple(standings.between(0, 1)) == (6, 0, 0, (0, 0, 0, 0, 3))
    assert dataclasses.astuple(standings.between(1, 0)) == (0, 0, 6, (3, 0, 0, 0, 0))


def test_the_sprt_stops_at_the_first_crossing_and_stays_stopped(files):
    event = dataclasses.replace(MATCH, pairs=1000, sprt=Sprt(0, 100))
    standings, _ = play(event, files, concurrency=2)
    pairs = standings.total(0).pairs
    assert event.sprt.verdict([0, 0, 0, 0, pairs - 1]) is None
    result = json.loads(files.json.read_text())
    assert (result["sprt"]["verdict"], result["complete"], result["elo"]) == ("H1", True, None)
    assert resume(event, files)[1] == []


def test_standings_do_not_grow_with_the_games():
    standings, game = Standings(2), play(MATCH)[1][0]
    sizes = []
    for number in range(1, 6001):
        standings.add(dataclasses.replace(game, number=number))
        if number in (750, 6000):
            sizes.append(len(pickle.dumps(standings)))
    assert sizes[1] < 1.2 * sizes[0]
    assert standings.history(0)[-1][0] == 6000


@pytest.mark.parametrize("journal_part", [0.4, 0.6, 0.99, 1])
@pytest.mark.parametrize("pgn_part", [0, 0.5])
def test_a_resume_mends_files_that_were_cut_anywhere(files, journal_part, pgn_part):
    complete, _ = play(MATCH, files)
    journal = files.journal_path.read_bytes()
    header = journal.index(b"\n") + 1
    kept = journal[: header + int(journal_part * (len(journal) - header))]
    files.journal_path.write_bytes(kept)
    games_kept, pgn = kept.count(b"\n") - 1, files.pgn.read_bytes()
    files.pgn.write_bytes(pgn[: int(pgn_part * len(pgn) * games_kept / 6)])

    standings, replayed = resume(MATCH, files)
    assert len(replayed) == 6 - games_kept and standings.total(0) == complete.total(0)
    assert rounds_in(files.pgn) == ["1.1", "1.2", "2.1", "2.2", "3.1", "3.2"]
    assert json.loads(files.json.read_text()) == summary(MATCH, standings)
    assert resume(MATCH, files)[1] == []


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"pairs": 2}, "pairs was 3 and is now 2"),
        ({"engines": [mock("A", Limits(depth=2)), MATCH.engines[1]]}, "depth was 1 and is now 2"),
        ({"openings": [Opening(START_FEN)]}, "openings was"),
    ],
)
def test_other_settings_cannot_be_resumed(files, change, cause):
    play(MATCH, files)
    with pytest.raises(TournamentError, match=cause):
        resume(dataclasses.replace(MATCH, **change), files)


@pytest.mark.parametrize("resuming", [False, True])
@pytest.mark.parametrize("file", ["pgn", "json", "journal_path"])
def test_a_users_file_is_never_overwritten(files, file, resuming):
    if resuming:
        play(MATCH, files)
    path = getattr(files, file)
    path.write_text("my notes\n")
    with pytest.raises(TournamentError, match=path.name):
        play(MATCH, dataclasses.replace(files, resume=resuming))
    assert path.read_text() == "my notes\n"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [('"version":1', '"version":2', "version 2"), ('"number":2', "?", r"journal:3: .* damaged")],
)
def test_an_unreadable_journal_is_refused(files, old, new, cause):
    play(MATCH, files)
    files.journal_path.write_text(files.journal_path.read_text().replace(old, new))
    with pytest.raises(TournamentError, match=cause):
        resume(MATCH, files)


@pytest.fixture(scope="module")
def journal(tmp_path_factory):
    files = Outputs(journal=tmp_path_factory.mktemp("match") / "journal")
    play(MATCH, files)
    return files.journal.read_text()


def games_in_journal(path, text):
    path.write_bytes(text.encode(errors="surrogatepass"))
    with contextlib.closing(Archive(MATCH, Outputs(journal=path, resume=True))) as archive:
        archive.open()
        return list(archive.earlier_games())


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\n\n"])
@pytest.mark.parametrize("kept", [0, 6])
def test_a_journal_that_an_editor_saved_loses_nothing(journal, tmp_path, line_end, kept):
    path = tmp_path / "journal"
    expected = games_in_journal(path, journal)[:kept]
    text = "\ufeff" + line_end.join(journal.splitlines()[: 1 + kept])
    assert games_in_journal(path, text) == expected
    assert path.read_bytes() == text.encode() + b"\n"


@pytest.mark.parametrize(
    "change",
    [{"number": 7}, {"number": 1e999}, {"players": [0, -1]}, {"players": [1, 1]}, {"started": [1]}]
    + [{"verdict": ["1-0", "", "crash", culprit]} for culprit in (2, "0", 1.0)],
)
def test_a_game_that_cannot_be_of_this_match_is_refused(journal, tmp_path, change):
    header, game, *_ = journal.splitlines()
    with pytest.raises(TournamentError, match="journal:2: the journal is damaged"):
        games_in_journal(
            tmp_path / "journal", f"{header}\n{json.dumps(json.loads(game) | change)}\n"
        )


def test_a_journals_lines_have_limits(journal, tmp_path):
    for line, cause in [("[" * 100_000, "damaged"), ("x" * LONGEST_RECORD, "at most")]:
        with pytest.raises(TournamentError, match=f"journal:8: .*{cause}"):
            games_in_journal(tmp_path / "journal", f"{journal}{line}\n")


def test_a_mangled_journal_is_counted_or_refused_and_left_alone(journal, tmp_path):
    chance, path, lines = random.Random(0), tmp_path / "journal", journal.splitlines(True)[:3]
    for _ in range(2 * TRIES):
        mangled, index = list(lines), chance.randrange(3)
        mangled[index] = mangle(lines[index], lines, chance)
        text, standings = "".join(mangled), Standings(2)
        try:
            for game in games_in_journal(path, text):
                standings.add(game)
        except TournamentError as error:
            check_message(error)
            assert path.read_bytes() == text.encode(errors="surrogatepass")
        else:
            assert summary(MATCH, standings)["games"] == standings.games


@pytest.mark.parametrize("resuming", [False, True])
@pytest.mark.parametrize("length", [0, 5, 200])
def test_a_journal_cut_in_its_first_line_is_begun_again(journal, files, length, resuming):
    files.journal_path.write_text(journal[:length])
    assert len(play(MATCH, dataclasses.replace(files, resume=resuming))[1]) == 6
    assert resume(MATCH, files)[0].games == 6


@pytest.mark.parametrize("room", [100, 2000])
def test_a_full_disk_is_named_with_the_way_on(files, room):
    resource = pytest.importorskip("resource")
    files, usual = Outputs(files.pgn), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, usual[1]))
    try:
        with pytest.raises(TournamentError, match=r"cannot write .*games.pgn.*--resume"):
            play(MATCH, files)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert resume(MATCH, files)[0].games == len(rounds_in(files.pgn)) == 6


@pytest.mark.parametrize("kept", [0.3, 0.7, 1])
@pytest.mark.parametrize(
    ("name", "game", "opening", "moves"),
    [
        ("checkers", "checkers", Opening(None, ("11-15",)), "x 23-19"),
        ("chess960", "chess", Opening(SHUFFLED_FEN, (), "chess:chess960=true"), "g1f3 g8f6"),
    ],
)
def test_the_first_releases_matches_resume(tmp_path, name, game, opening, moves, kept):
    released, files = ROOT / "tests/uci_engine/formats/released", Outputs(tmp_path / f"{name}.pgn")
    shutil.copy(released / f"{name}.pgn.journal", tmp_path)
    pgn = (released / f"{name}.pgn").read_bytes()
    pgn = pgn[: int(kept * len(pgn))]
    files.pgn.write_bytes(pgn)
    limits = {"A": Limits(depth=1), "B": Limits(TimeControl(60, 1))}
    engines = [EngineSpec(each, "mock-engine", limits[each], {"Moves": moves}) for each in "AB"]
    assert resume(tournament(*engines, openings=[opening], game=game), files)[0].games == 2
    assert files.pgn.read_bytes().startswith(pgn)
    assert [len(record.moves) for record in read_games(files.pgn)] == [2, 2]


def test_two_directors_cannot_share_files(files):
    lock = filelock.FileLock(f"{files.journal_path}.lock")
    with lock, pytest.raises(TournamentError, match="another match"):
        play(MATCH, files)


def test_a_missing_engine_is_named_before_anything_is_written(files, tmp_path):
    missing = EngineSpec("C", "no-such-engine", Limits(depth=1))
    with pytest.raises(TournamentError, match="no-such-engine"):
        play(tournament(mock("A"), mock("B"), missing), files)
    assert not list(tmp_path.iterdir())


def test_a_resumed_ladder_finishes_its_pair_against_the_same_opponent(files):
    event = tournament(*map(mock, "ABC"), pairs=2, format=Format.LADDER)
    play(event, files, pick_opponent=lambda _: 2)
    files.pgn.unlink()
    files.journal_path.write_text("".join(files.journal_path.read_text().splitlines(True)[:2]))
    _, games = play(event, dataclasses.replace(files, resume=True), pick_opponent=lambda _: 1)
    assert [game.players for game in games] == [(2, 0), (0, 1), (1, 0)]
