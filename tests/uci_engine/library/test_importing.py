"""Importing in bulk: from any source, losing nothing, and whatever interrupts it."""

import gzip
import io
import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing

import chess.pgn
import pytest

from movegen.errors import FileError
from tests.uci_engine.library.archives import random_games, rounds, text_of
from tests.uci_engine.library.test_keeping import VERSION_1
from tests.uci_engine.table.playing import join, play, wait
from uci_engine.formats.text import zstd
from uci_engine.library import (
    Filter,
    collections,
    explore,
    export_games,
    game_ids,
    import_games,
    open_library,
    search,
)
from uci_engine.library.importing import MOST_NAMED
from uci_engine.library.volumes import MOVES, PARTS, PRINTS

ANNOTATED = """[Event "Paris \\"Opera\\""]
[White "Morphy"]
[Black "Duke"]
[Result "1-0"]
[Odd "kept"]

{Before} 1. e4 $1 {[%clk 0:05:00]} e5 (1... c5 {Sicilian} 2. Nf3 (2. c3)) 2. Nf3!? {a} d6 1-0

[Event "Study"]
[SetUp "1"]
[FEN "8/P7/8/8/8/8/8/K6k w - - 0 1"]

1. a8=Q+ {[%eval 9.9] [%clk 0:00:01.5]} Kh2 *

"""
IMPORT = sys.executable, "-m", "uci_engine", "library", "import", "--threads", "1"


def total(library, **wanted):
    return search(library, Filter(**wanted), limit=0).total


def by_python_chess(text):
    file = io.StringIO(text)
    return [str(game) for game in iter(lambda: chess.pgn.read_game(file), None)]


def test_what_goes_in_comes_out(library, take, tmp_path):
    games = random_games(60)
    text = text_of(games[:30]) + ANNOTATED + text_of(games[30:])
    assert take(text).added == export_games(library, tmp_path / "out.pgn") == 62
    assert by_python_chess((tmp_path / "out.pgn").read_text()) == by_python_chess(text)
    assert import_games(library, tmp_path / "out.pgn").duplicates == 62


def test_a_folder_gives_its_files_however_they_are_packed(library, tmp_path):
    (folder := tmp_path / "in" / "deeper").mkdir(parents=True)
    texts = [rounds(10, 8 * n).encode() for n in range(4)]
    (folder / "a.PGN").write_bytes(texts[0])
    (folder / "b.pgn.gz").write_bytes(gzip.compress(texts[1]))
    # lichess's files have many frames, each after one that gives its length.
    frames = [zstd.compress(part) for part in (texts[2][:333], texts[2][333:])]
    skippable = b"\x50\x2a\x4d\x18\x04\0\0\0"
    packed = b"".join(skippable + len(it).to_bytes(4, "little") + it for it in frames)
    (folder / "c.pgn.zst").write_bytes(packed)
    with zipfile.ZipFile(folder.parent / "d.zip", "w") as archive:
        archive.writestr("d.pgn", texts[3])
    (folder / "notes.txt").write_text("1. Ke5")
    (folder / "empty.pgn").write_text("")
    imported = import_games(library, folder.parent)
    assert (imported.added, imported.duplicates, imported.bad) == (34, 6, 0)
    assert [fault.endswith("empty.pgn") for fault in imported.unread] == [True]


def test_a_duplicate_may_have_fewer_notes_and_its_tags_in_any_order(take):
    noted = '[White "A"]\n[Black "B"]\n\n1. e4 {good} e5 1-0\n\n'
    bare = '[Black "B"]\n[Site "?"]\n[White "A"]\n\n1.e4 e5 1-0\n\n'
    other_notes = noted.replace("good", "bad")
    imported = take(noted + bare + other_notes + bare.replace("1-0", "0-1") + noted)
    assert (imported.added, imported.duplicates) == (3, 2)


def test_bad_games_are_named_by_line_up_to_a_cap(take):
    bad = '[Event "Bad"]\n\n1. e4 e5 2. Ke3 *\n\n'
    imported = take(rounds(3000, padding=900) + bad * (MOST_NAMED + 5) + rounds(1, 3000))
    assert (imported.added, imported.bad, len(imported.skipped)) == (3001, 1005, MOST_NAMED)
    assert "games.pgn:24003: at move 2, illegal move 'Ke3'" in imported.skipped[0]


def test_strangers_games_are_kept_apart_unless_a_collection_is_named(profile, library, take):
    def among(white):
        games = (f'[White "{white(n)}"]\n[Black "b{n}"]\n\n1. d4 1-0\n\n' for n in range(300))
        return "".join(games)

    strangers = among(lambda n: f"w{n}")
    assert take(strangers[: strangers.index('[White "w5"]')]).collections == {"mine": 5}
    assert take(strangers).text.startswith("Imported 295 games into the collection 'reference'.")
    assert take(among(lambda _: "Ann")).collections == {"mine": 300}
    assert take(strangers, collection=" TWIC  2024").added == 300
    assert collections(library) == {"mine": 305, "reference": 295, "twic 2024": 300}
    assert profile.library.page().total == 305
    assert {entry.collection for entry in profile.practice.unsearched()} == {"mine"}


def test_a_packed_game_can_be_changed_deleted_and_erased(profile, library, take):
    take(rounds(20))
    play(join(profile, 3, grades=False), "d6")
    assert profile.record(3).moves[-1].variations and explore(library).games == 20
    library.delete_many([3, 4])
    assert (total(library), game_ids(library, Filter(deleted=True))) == (18, [3, 4])
    library.erase_many([3, 5])
    assert (take(rounds(20)).added, total(library)) == (2, 20)
    assert game_ids(library) == [1, 2, *range(4, 22)]


def test_many_small_imports_are_joined_and_keep_their_numbers(library, take):
    for number in range(20):
        assert take(rounds(1, number)).ids == [number + 1]
    assert len(library.catalog().volumes) < 8
    assert [library.record(id).tags["Round"] for id in (1, 9, 20)] == ["0", "8", "19"]


def test_a_full_disk_keeps_what_was_done(library, take):
    chance = random.Random(0)
    text = "".join(f'[Site "{chance.randbytes(400).hex()}"]\n\n1. e4 *\n\n' for _ in range(6000))
    library.database.rows("PRAGMA max_page_count = 400")
    imported = take(text)
    assert "full" in imported.cut_short and 0 < imported.added == total(library) < 6000
    library.database.rows("PRAGMA max_page_count = 1000000")
    assert take(text).duplicates == imported.added and total(library) == 6000


@pytest.mark.skipif(sys.platform == "win32", reason="it sends signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_a_stopped_import_carries_on_and_play_goes_on_meanwhile(profile, take, ctrl_c, name):
    text, environment = rounds(6000, padding=900), os.environ | {"ZERMELO_DATA_DIR": profile.folder}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*IMPORT, "-"], env=environment, **pipes) as process:
        process.stdin.write(text.encode()[:-30])
        process.stdin.flush()
        wait(lambda: profile.library.page().total)
        play(join(profile, played := profile.new_game("chess"), grades=False), "d4")
        process.send_signal(getattr(signal, name))
        assert process.wait() == {"SIGINT": 130, "SIGKILL": -9}[name]
    kept = profile.library.page().total - 1
    imported = take(text)
    assert (imported.duplicates, imported.added) == (kept, 6000 - kept) and kept
    assert profile.record(played).main_line == ["d2d4"]
    assert explore(profile.library).games == 6001


@pytest.mark.parametrize("harm", ["DELETE FROM parts", "UPDATE parts SET data = zeroblob(64)"])
def test_a_damaged_index_is_made_again(library, take, tmp_path, harm):
    take(text := text_of(random_games(60)))
    before = explore(library, Filter(moves=["f3"]))
    with closing(sqlite3.connect(tmp_path / "data" / "library.sqlite")) as db, db:
        db.execute(f"{harm} WHERE id % {PARTS} >= {PRINTS}")
    with open_library(tmp_path / "data") as again:
        assert explore(again, Filter(moves=["f3"])) == before
    assert take(text).duplicates == 60


def test_a_damaged_volume_costs_no_other(library, take, tmp_path):
    take(rounds(600))
    take(rounds(700, 600))
    with closing(sqlite3.connect(tmp_path / "data" / "library.sqlite")) as db, db:
        db.execute(f"UPDATE parts SET data = zeroblob(length(data)) WHERE id = {PARTS + MOVES}")
    with pytest.raises(FileError, match="damaged"):
        explore(library)
    assert explore(library).games == 700 and list(tmp_path.glob("data/library-damaged-*"))


KILLED_UPGRADE = """
import os, sys
from uci_engine.library import open_library, schema
update = schema.update_game
schema.update_game = lambda db, id, *rest: os._exit(9) if id == 6 else update(db, id, *rest)
open_library(sys.argv[1])
"""
OLD_GRADE = """{"move": "a1", "best": "a1", "before": 0.5, "after": 0.5, "grade": "best",
"reason": "", "kind": "", "proved": true, "mover": 0, "number": 1, "phase": "opening",
"move_text": "a1", "best_text": "a1", "line": [], "refutation": [], "score": null, "mate": null,
"text": "Best."}"""


def test_an_upgrade_that_is_killed_is_done_again(tmp_path, open_profile):
    shutil.copytree(VERSION_1, tmp_path / "data")
    with closing(sqlite3.connect(tmp_path / "data" / "library.sqlite")) as db, db:
        graded = "json_set(CAST(sheet AS TEXT), '$.nodes[1].review', json(?))"
        db.execute(f"UPDATE sheets SET sheet = CAST({graded} AS BLOB) WHERE id = 5", [OLD_GRADE])
    assert subprocess.call([sys.executable, "-c", KILLED_UPGRADE, tmp_path / "data"]) == 9
    profile = open_profile()
    assert (profile.damage, game_ids(profile.library)) == ("", [*range(1, 9)])
    assert [card.game for card in profile.practice.cards()] == [5]
    assert profile.library.tournament(1).games == 3
    assert profile.library.sheet(5).nodes[1].review.grade == "best"
    assert explore(profile.library, Filter(moves=["e4"])).games
