"""What is stored, and what becomes of it with two processes, a crash or a newer release."""

import gzip
import json
import random
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from movegen.errors import FileError, InputError
from tests.uci_engine.table.playing import engines_running, join, on_board, play, sit, wait, when
from uci_engine.catalogue.registry import game_names
from uci_engine.library.seats import HUMAN, Seat
from uci_engine.library.settings import Settings
from uci_engine.profile.profile import Profile
from uci_engine.table.commands import Comment, Play, Resign, TakeBack

RELEASED = Path(__file__).with_name("released")
"""Written by release 0.1, as its interface was played."""
PLAYER = """
import pathlib, sys
from uci_engine.profile.profile import Profile
from uci_engine.table.commands import Play
from uci_engine.system.workers import Workers
profile = Profile(pathlib.Path(sys.argv[1]), Workers())
while True:
    view = profile.table(profile.new_game("nim:piles=40")).join(lambda: None, grades=False)
    while (shown := view.snapshot()).playable:
        print(shown.id, shown.head, flush=True)
        view.send(Play("1:1"))
    view.leave()
"""
RACER = """
import contextlib, pathlib, random, sys
from movegen.errors import InputError
from uci_engine.profile.profile import Profile
from uci_engine.table.commands import Play
from uci_engine.table.commands import Step
from uci_engine.system.workers import Workers
view = Profile(pathlib.Path(sys.argv[1]), Workers()).table(1).join(lambda: None, grades=False)
dice = random.Random(sys.argv[2])
input("ready\\n")
for _ in range(60):
    view.send(Step(-dice.randrange(3)))
    with contextlib.suppress(InputError):
        view.send(Play(dice.choice(view.position().moves or ["none"])))
        shown = view.snapshot()
        print(shown.cursor, shown.moves[shown.cursor].move)
"""


def found(profile, *arguments, **options):
    return [entry.id for entry in profile.library.page(*arguments, **options).entries]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*.*") if "library" not in path.name}


def test_every_game_is_kept_and_can_be_searched_for_and_deleted(profile):
    unfinished = play(sit(profile, "nim", (Seat(name="Zoë 100%"), HUMAN)), "1:1").id
    view = sit(profile, "nim")
    play(view, "2:1")
    view.send(Resign(1))
    finished, blank = view.snapshot().id, profile.new_game("nim")
    (imported,) = profile.import_games('[White "Anand"]\n[ECO "B20"]\n\n1. e4 c5 *').ids
    assert found(profile) == [imported, finished, unfinished]
    assert found(profile, in_progress=True) == found(profile, "ZOË 0% nim") == [unfinished]
    assert found(profile, "b20 anand") == [imported] and found(profile, "anand nim") == []
    assert found(profile, game="nim", offset=1) == [unfinished]
    assert profile.library.page(limit=1).total == 3 and profile.library.entry(blank).plies == 0
    play(join(profile, unfinished), "2:1")
    assert found(profile)[0] == unfinished
    profile.delete(finished)
    for attempt in (lambda: view.send(TakeBack()), lambda: profile.table(finished)):
        with pytest.raises(InputError, match=r"closed|deleted"):
            attempt()
    assert found(profile, deleted=True) == [finished] and finished not in found(profile)
    profile.library.restore(finished)
    profile.library.erase(finished)
    assert profile.record(finished).main_line == ["2:1"] and finished in found(profile)
    profile.delete(finished)
    profile.library.erase(finished)
    with pytest.raises(InputError, match="no game"):
        profile.library.restore(finished)


@pytest.mark.parametrize(
    "words", ["2026-12-26", "2026.12.26", "½–½", "1/2-1/2", "muller", "Müller – Bo", "tic-tac-toe"]
)
def test_what_a_list_shows_can_be_searched_for(profile, words):
    tags = '[Variant "tictactoe"]\n[White "Müller"]\n[Black "Bo"]\n[Date "2026.12.26"]'
    (id,) = profile.import_games(f"{tags}\n\n1. b2 1/2-1/2").ids
    profile.import_games("1. e4 1-0")
    assert found(profile, words) == [id]


def test_a_board_with_no_move_is_listed_once_anything_is_done_with_it(profile):
    profile.new_game("chess:chess960=true")
    commented = sit(profile, "nim", analysis=True)
    commented.send(Comment(0, "Who wins?"))
    set_up, invited = profile.new_game("nim", start="1-2 1"), profile.new_game("nim", own=0)
    assert found(profile) == [invited, set_up, commented.snapshot().id]


def test_an_import_skips_bad_games_and_adds_none_twice(profile):
    text = b'[Round "1"]\n\n1. e4 *\n\n[Round "2"]\n\n1. e5 *\n\n[Round "3"]\n\n1. d4 *\n'
    imported = profile.import_games(text, "club.pgn")
    assert len(imported.ids) == 2 and imported.skipped[0].startswith("club.pgn:7:")
    assert imported.text == "Imported 2 games. 1 could not be read."
    again = profile.import_games(text)
    assert (again.ids, again.text) == (imported.ids, "2 were already there. 1 could not be read.")
    profile.delete(imported.ids[0])
    assert (profile.import_games(text).added, len(found(profile))) == (1, 2)


def test_an_import_takes_every_game_before_a_cut(profile):
    text = "".join(f'[Round "{number}"]\n\n1. e4 *\n\n' for number in range(30))
    packed = gzip.compress(f'{text}[Round "30"]\n\n1. d4\nd5 *'.encode(), compresslevel=0)
    imported = profile.import_games(packed[:-10], "cut.pgn.gz")
    assert len(imported.ids) == 30
    assert [cause.rpartition(": ")[2] for cause in imported.skipped] == ["it is cut short"]


def test_a_saved_game_says_how_it_ended(profile):
    view = sit(profile, "chess", moves=["e2e4"])
    view.send(Resign(1))
    assert '[TerminationDetails "Black resigned"]' in profile.export(view.snapshot().id)[1]


def test_the_solution_that_is_entered_for_a_study_is_saved(profile):
    (id,) = profile.import_games('[FEN "7k/8/6K1/8/8/8/8/5Q2 w - - 0 1"]\n\n1-0').ids
    play(join(profile, id), "Qf8#")
    assert profile.export(id)[1].endswith("1. Qf8# 1-0\n\n")


@pytest.mark.parametrize("name", game_names())
def test_a_saved_game_comes_back_the_same(profile, name):
    view = sit(profile, name, (Seat(name="Anna “Rook” \\"), HUMAN))
    for _ in range(3):
        play(view, view.position().moves[-1])
    file, text = profile.export(view.snapshot().id)
    again = join(profile, *profile.import_games(text.encode(), file).ids).snapshot()
    assert (on_board(again), again.seats) == (on_board(view.snapshot()), view.snapshot().seats)


def test_json_keeps_the_opponent_and_the_moves_that_were_taken_back(profile):
    seats = HUMAN, Seat("rating", "1200")
    saved = {"version": 1, "game": "connect4", "moves": ["4", "4"], "undone": 2}
    saved["seats"] = ["human", ""], ["engine", seats[1].title]
    again = join(profile, *profile.import_games(json.dumps(saved)).ids)
    assert (again.snapshot().seats, again.snapshot().head, again.snapshot().line) == (
        seats,
        0,
        [1, 2],
    )


def test_two_windows_on_one_game_keep_each_others_moves(profile, open_profile):
    first = sit(profile, "tictactoe")
    id = play(first, "b2").id
    second = join(open_profile(), id, grades=False)
    play(first, "a1")
    with pytest.raises(InputError, match="board has changed"):
        second.send(Play("c3", at=1))
    second.send(TakeBack())
    play(second, "c3")
    assert on_board(when(first, lambda s: s.head == 3)) == ["b2", "c3"]
    assert [move.move for move in first.snapshot().moves] == ["", "b2", "a1", "c3"]


def test_two_processes_are_killed_and_lose_no_move_that_was_shown(tmp_path, open_profile):
    command = [sys.executable, "-c", PLAYER, str(tmp_path / "data")]
    players = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    try:
        lines = [player.stdout.readline() for player in players for _ in range(60)]
        time.sleep(random.Random(1).uniform(0, 0.05))
    finally:
        for player in players:
            player.kill()
    for player in players:
        with player:
            lines += player.stdout.readlines()
    shown, profile = (
        dict(map(int, line.split()) for line in lines if line.endswith("\n")),
        open_profile(),
    )
    assert len(shown) >= 4 and profile.warnings == []
    for id, plies in shown.items():
        assert len(profile.record(id).moves) >= plies


def test_two_processes_race_on_one_game_and_each_move_keeps_its_place(profile):
    id, pipes = profile.new_game("gomoku"), {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    command = [sys.executable, "-c", RACER, str(profile.folder)]
    racers = [subprocess.Popen([*command, seed], text=True, **pipes) for seed in "ab"]
    for racer in racers:
        racer.stdout.readline()
    for racer in racers:
        print(file=racer.stdin, flush=True)
    shown = [[line.split() for line in racer.communicate()[0].splitlines()] for racer in racers]
    nodes = profile.library.sheet(id).nodes
    assert [racer.returncode for racer in racers] == [0, 0] and min(map(len, shown)) > 30
    assert all(nodes[int(node)].move == move for lines in shown for node, move in lines)


def test_a_move_that_cannot_be_stored_is_not_shown(profile, monkeypatch):
    view = sit(profile, "tictactoe")
    with monkeypatch.context() as patch:
        patch.setattr(profile.library, "save", lambda *_, **__: profile.library._rows("disk full"))
        with pytest.raises(FileError, match=r"library\.sqlite cannot be used"):
            view.send(Play("b2"))
    assert len(view.snapshot().moves) == 1
    assert on_board(play(view, "a1")) == ["a1"]


def test_a_full_library_takes_no_new_game_but_play_goes_on(profile, open_profile):
    id = profile.new_game("nim")
    guest = open_profile(most_bytes=1000)
    with pytest.raises(InputError, match="library is full"):
        guest.new_game("nim")
    assert on_board(play(join(guest, id), "1:1")) == ["1:1"]


def test_a_library_from_a_newer_release_is_left_alone(tmp_path, open_profile):
    path = tmp_path / "data" / "library.sqlite"
    path.parent.mkdir()
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 99")
    before, profile = path.read_bytes(), open_profile()
    assert "newer release" in profile.fault and on_board(play(sit(profile, "nim"), "1:1"))
    assert path.read_bytes() == before


def test_an_unknown_value_costs_only_its_own_setting(profile, open_profile):
    profile.library.remember("setting mode", "teams")
    profile.library.remember("setting theme", "dark")
    other = open_profile()
    assert (other.settings.mode, other.settings.grades) == ("one", False)
    other.change_settings(mode="one", pairs=9)
    profile.change_settings(sprites=False)
    assert (open_profile().settings.pairs, open_profile().settings.sprites) == (9, False)
    assert [profile.library.recall(f"setting {key}", str, "") for key in ("mode", "theme")] == [
        "teams",
        "dark",
    ]
    with pytest.raises(InputError, match="pace"):
        profile.change_settings(pairs=1, pace=-1)
    assert profile.settings.pairs == 9


def test_the_released_files_come_in_whole_once_and_stay(tmp_path, workers, open_profile):
    folder = shutil.copytree(RELEASED, tmp_path / "data")
    before, profile = contents(folder), open_profile()
    assert profile.warnings == []
    assert profile.settings == Settings(
        game="tictactoe",
        specs={"nim": "nim:piles=2-5", "tictactoe": "tictactoe"},
        sides={"tictactoe": 1},
        opponent=Seat("level", "Rook"),
        move_time=2.5,
        pace=0,
        grades=False,
        engines={"Fish “7”": "/opt/fish --fast"},
        entrants=("Zermelo Pawn", "Zermelo Bishop"),
        pairs=1,
    )
    latest, previous = found(profile, game="connect4", in_progress=True)
    resumed = join(profile, latest, grades=False).snapshot()
    assert (resumed.seats[1], on_board(resumed)) == (Seat("level", "Pawn"), ["3", "5"])
    assert len(resumed.line) == 4 and profile.record(previous).main_line == ["4", "4"]
    resigned = join(profile, *found(profile, "zoë"), grades=False).snapshot()
    assert (resigned.game, resigned.outcome.reason) == ("nim:piles=2-5", "Second resigned")
    assert (
        len(found(profile, "1-0", "tictactoe")) == 3 and len(found(profile, "zermelo match")) == 2
    )

    profile.delete(previous)
    profile.change_settings(sides={})
    again = open_profile()
    assert (again.library.page().total, again.settings.sides) == (5, {})
    (guest_folder,) = (folder / "guests").iterdir()
    with closing(Profile(guest_folder, workers, engines=profile.settings.engines)) as guest:
        assert guest.record(*found(guest)).main_line == ["b2"]
        assert (guest.settings.mode, guest.settings.engines) == ("two", profile.settings.engines)
    assert contents(folder) == before


def test_files_from_a_newer_release_keep_their_names_and_what_can_be_used(tmp_path, open_profile):
    folder = tmp_path / "data"
    (folder / "games").mkdir(parents=True)
    (folder / "games" / "nim.json").write_text('{"version": 2, "game": "nim"}')
    (folder / "settings.json").write_text('{"version": 2, "mode": "teams", "pairs": 7, "self": 1}')
    before, profile = contents(folder), open_profile()
    assert (profile.settings.mode, profile.settings.pairs) == ("one", 7)
    assert len(profile.warnings) == 3 and "version 2" in profile.warnings[-1]
    assert open_profile().warnings == [] and contents(folder) == before


@pytest.mark.slow
def test_a_tournament_goes_on_unwatched_and_is_found_again(profile, open_profile):
    seats = [Seat("level", "Pawn"), Seat("rating", "1500")]
    id = profile.start_tournament("tictactoe", seats, 2, "60+1")
    wait(lambda: profile.library.tournament(id).state == "over" and not engines_running())
    later = open_profile()
    assert [entry.id for entry in later.library.tournaments()] == [id]
    snapshot = later.tournament(id).snapshot()
    first = snapshot.standings[0]
    assert first.wins + first.draws + first.losses == snapshot.played == 4
    assert "Zermelo Pawn vs Zermelo 1500" in snapshot.report
    assert found(later, tournament=id)[::-1] == [game.id for game in snapshot.games]
    assert later.tournament(id).export().count("[Event ") == 4
    assert join(later, snapshot.games[0].id, grades=False).snapshot().outcome


def test_the_right_encoding_replaces_misread_games_but_none_that_was_worked_on(profile):
    names = "Иванов", "Петров", "Smith"
    data = "".join(f'[White "{name}"]\n\n1. e4 *\n\n' for name in names).encode("cp1251")
    first = profile.import_games(data)
    assert "Èâàíîâ" in first.doubts[0]
    join(profile, first.ids[1], grades=False).send(Comment(1, "Mine"))
    again = profile.import_games(data, encoding="cp1251")
    assert (again.doubts, again.added, again.duplicates, again.replaced) == ([], 2, 1, 1)
    assert {entry.players[0] for entry in profile.library.page().entries} == {*names, "Ïåòðîâ"}
