"""A library that an earlier release wrote, that is damaged, or that is taken into another."""

import re
import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

import msgspec
import pytest

from movegen.errors import FileError, InputError
from tests.uci_engine.table.playing import engines_running, join, play, sit, wait
from uci_engine.formats.record import Move, Record
from uci_engine.library.listing import sheet_of
from uci_engine.library.scoresheet import Scoresheet
from uci_engine.library.seats import HUMAN
from uci_engine.library.tournaments import Standing, TournamentEntry
from uci_engine.profile.profile import Profile
from uci_engine.table.commands import Play, Restore

VERSION_1 = Path(__file__).with_name("version1")
"""Written by the last release whose library had version 1."""
GAMES, PAGE_BYTES = 60, 4096


def ids(profile, words=""):
    return [entry.id for entry in profile.library.page(words, limit=100).entries]


@pytest.fixture
def upgraded(tmp_path, open_profile):
    shutil.copytree(VERSION_1, tmp_path / "data")
    return open_profile()


@pytest.fixture
def filled(open_profile):
    """The file of a library that has been closed."""
    profile = open_profile()
    for number in range(GAMES):
        record = Record("chess", moves=[Move("e2e4", "x" * 500)], tags={"Round": str(number)})
        profile.library.add(sheet_of(record))
    profile.close()
    return profile.folder / "library.sqlite"


def spoil(path, place):
    with path.open("r+b") as file:
        file.seek(place)
        file.write(b"\xa5" * PAGE_BYTES)
    return path.read_bytes()


def test_a_library_of_version_1_opens_whole(upgraded):
    profile = upgraded
    assert (profile.fault, profile.damage, sorted(ids(profile))) == ("", "", [*range(1, 9)])
    assert (profile.settings.name, profile.settings.sides) == ("Ann Lee", {"nim": 1})
    assert (ids(profile, "muller"), ids(profile, "2026-12-26")) == ([1], [2])
    assert [card.game for card in profile.practice.cards()] == [5]
    view = join(profile, 1, grades=False)
    view.send(Restore(view.snapshot().deleted[0].node))
    assert "{The centre} 1... a1 ( 1... c3 {Deleted since} ) 0-1" in profile.export(1)[1]
    play(join(profile, 2, grades=False), "c4")
    assert profile.record(2).main_line == ["d2d4", "d7d5"]
    # Analysis had rewritten game 3, so its original is a new game.
    assert profile.import_games("1. e4 e5 2. Bc4 Nc6 3. Qh5 *").ids == [9]


@pytest.mark.slow
def test_a_stopped_tournament_is_resumed_deleted_and_brought_back(upgraded):
    profile, library = upgraded, upgraded.library
    assert (library.tournament(1).games, library.tournament(1).state) == (3, "stopped")
    profile.resume_tournament(1)
    wait(lambda: not profile.running_tournaments() and not engines_running())
    shown = profile.tournament(1).snapshot()
    assert (shown.state, [game.number for game in shown.games]) == ("over", [*range(1, 7)])
    assert sum(shown.standings[0].pentanomial) == 3
    won = [game.players[game.result == "0-1"] for game in shown.games if "/" not in game.result]
    assert [each.wins for each in shown.standings] == [won.count(name) for name in shown.names]
    with pytest.raises(InputError, match="is over"):
        profile.resume_tournament(1)
    profile.delete_tournament(1)
    assert (library.tournaments(), len(ids(profile))) == ([], 5)
    library.restore_tournament(1)
    assert (len(library.tournaments()), len(ids(profile))) == (1, 11)


def test_every_score_has_an_interval_or_a_bound(profile):
    standings = Standing("A", 4, 0, 0, (0, 0, 0, 0, 2)), Standing("B", 3, 0, 1, (0, 0, 1, 0, 1))
    facts = {"game": "nim", "names": ("A", "B"), "pairs": 2, "clock": "1", "date": "", "total": 4}
    id = profile.library.keep_tournament(TournamentEntry(**facts, standings=standings))
    sweep, lead = (each.rating for each in profile.tournament(id).snapshot().standings)
    assert sweep == "above -216" and re.fullmatch(r"\+191 \(-\d+ to \+\d+\)", lead)


def test_taking_in_brings_everything_once(upgraded, tmp_path, workers):
    with closing(Profile(tmp_path / "other", workers)) as other:
        other.change_settings(name="Bo")
        play(sit(other, "nim"), "1:1")
        assert [other.take_in(upgraded, is_own=True) for _ in range(2)] == [8, 0]
        assert (other.settings.name, other.settings.sides) == ("Bo", {"nim": 1})
        assert [other.record(id + 1) for id in range(1, 9)] == [*map(upgraded.record, range(1, 9))]
        assert [card.game for card in other.practice.cards()] == [6]
        (tournament,) = other.library.tournaments()
        assert [game.id for game in tournament.latest] == [7, 8, 9]


@pytest.mark.parametrize("where", ["start", "middle", "cut short"])
def test_a_damaged_library_is_set_aside_untouched_and_new_games_are_stored(
    filled, open_profile, where
):
    middle = filled.stat().st_size // PAGE_BYTES * 3 // 4 * PAGE_BYTES
    if where == "cut short":
        filled.write_bytes(filled.read_bytes()[:middle])
    before = (
        filled.read_bytes() if where == "cut short" else spoil(filled, middle * (where != "start"))
    )
    profile = open_profile()
    saved = len(ids(profile))
    assert saved == 0 if where == "start" else GAMES / 2 <= saved <= GAMES
    id = play(sit(profile, "nim"), "1:1").id
    profile.close()
    later, (aside,) = open_profile(), filled.parent.glob("library-damaged-*")
    assert aside.read_bytes() == before and aside.name in later.damage
    assert later.record(id).main_line == ["1:1"]
    later.dismiss_damage()
    assert not open_profile().damage


def test_damage_that_is_met_later_is_dealt_with_in_the_same_way(filled, open_profile):
    profile = open_profile()
    last_comment = filled.read_bytes().rindex(b"x" * 500)
    before = spoil(filled, last_comment // PAGE_BYTES * PAGE_BYTES)
    for id in range(1, GAMES + 1):
        with suppress(InputError):
            profile.record(id)
    (aside,) = filled.parent.glob("library-damaged-*")
    id = play(sit(profile, "nim"), "1:1").id
    assert open_profile().record(id).main_line == ["1:1"] and aside.read_bytes() == before


def test_a_move_is_refused_once_the_library_has_gone(profile):
    view = sit(profile, "nim")
    shutil.rmtree(profile.folder)
    assert profile.import_games("1. e4 *").ids == [view.snapshot().id]
    with pytest.raises(InputError, match="no longer in the library"):
        view.send(Play("1:1"))
    assert profile.record(1).main_line == ["e2e4"]


def test_a_library_that_cannot_be_made_takes_nothing_in(tmp_path, workers, profile):
    (tmp_path / "file").touch()
    with closing(Profile(tmp_path / "file" / "data", workers)) as homeless:
        assert "not being stored" in homeless.fault
        with pytest.raises(FileError, match="cannot be taken in"):
            homeless.take_in(profile, is_own=True)


def test_a_game_that_version_1_read_otherwise_is_not_imported_twice(tmp_path, open_profile):
    long = "a comment that goes on " * 3
    text = f"1. d4 {{{long}\nbelow}} d5 (1... Nf6) {{Or}} (1... f5) {{And now}} 2. c4 *"
    reply = Move("d7d5", "Or And now", variations=[[Move("g8f6")], [Move("f7f5")]])
    moves = [Move("d2d4", f"{long.strip()}\nbelow"), reply, Move("c2c4")]
    sheet = Scoresheet.of(Record("chess", moves=moves), (HUMAN, HUMAN), "imported")
    shutil.copytree(VERSION_1, tmp_path / "data")
    with closing(sqlite3.connect(tmp_path / "data" / "library.sqlite")) as db, db:
        db.execute("UPDATE sheets SET sheet = ? WHERE id = 2", [msgspec.json.encode(sheet)])
    profile = open_profile()
    assert profile.import_games(text).ids == [2]
    for more in (text.replace("And now", "But now"), text.replace("c4", "c4!")):
        assert profile.import_games(more).added == 1
