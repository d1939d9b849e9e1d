"""Searching, importing and grading use our own rules alone."""

import subprocess
import sys

import chess.polyglot
import pytest

from tests.chess_games import random_game
from uci_engine.games.chess.polyglot import key_of

GAME = "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0"
TASKS = {
    "search": """
from uci_engine import Engine, Limits
engine = Engine()
engine.set_option("SyzygyPath", ".")
assert engine.search(Limits(depth=4)).nodes
""",
    "import": """
from pathlib import Path
from uci_engine.formats.games import scan_games
from uci_engine.profile.profile import Profile
from uci_engine.system.workers import Workers
profile = Profile(Path("library"), Workers())
for entry in scan_games(Path("game.pgn")):
    profile.import_record(entry.read())
assert profile.library.page().entries
profile.close()
""",
    "review": """
from uci_engine.commands.review import main
assert not main(["game.pgn", "--nodes", "2000", "--json", "review.json"])
assert "Bishop's Opening" in open("review.json", encoding="utf-8").read()
""",
}


@pytest.mark.parametrize("task", TASKS)
def test_python_chess_is_not_loaded(task, tmp_path):
    (tmp_path / "game.pgn").write_text(GAME)
    (tmp_path / "KQvK.rtbw").write_bytes(bytes(80))
    code = f"{TASKS[task]}\nimport sys\nassert 'chess' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)


@pytest.mark.parametrize("seed", range(6))
def test_polyglot_keys_are_python_chesss(seed):
    for ours, board in random_game(seed):
        assert key_of(ours.state) == chess.polyglot.zobrist_hash(board)
