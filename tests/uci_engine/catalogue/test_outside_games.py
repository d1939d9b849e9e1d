"""Games from files, from installed packages and from Python."""

import doctest
import os
import re
import shutil
import subprocess
import sys

import pytest

from movegen.perft import perft
from search.solver import Solver, is_small
from uci_engine import Engine, Game, GameError, Limits, game_names, load_game, register_game
from uci_engine.catalogue.discovery import installed
from uci_engine.catalogue.registry import all_games, options_for, portable_spec
from uci_engine.kit import Info, Manifest, Option, WithOptions

SMALL = "rows=4,columns=3"


def python(*arguments, **options):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=600, **options)


def test_perft_is_that_of_openspiel(example_game):
    start = Engine(example_game).position
    assert [perft(start, depth) for depth in range(1, 6)] == [22, 484, 11132, 256036, 6182818]
    pyspiel = pytest.importorskip("pyspiel")

    def count(state, depth):
        moves = state.legal_actions()
        return len(moves) if depth == 1 else sum(count(state.child(m), depth - 1) for m in moves)

    for rows, columns, depth in ((8, 8, 3), (3, 3, 5), (4, 2, 8), (5, 3, 6), (6, 2, 7)):
        settings = f"rows={rows},columns={columns}"
        theirs = pyspiel.load_game(f"breakthrough({settings})").new_initial_state()
        assert perft(load_game(f"breakthrough:{settings}").position(), depth) == count(
            theirs, depth
        )


def test_the_manuals_page_quotes_the_example_and_its_session_runs(example_game, monkeypatch):
    page = example_game.parent.parent / "new-game.md"
    quotations = re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    assert quotations and all(code in example_game.read_text("utf-8") for code in quotations)
    monkeypatch.chdir(page.parent.parent)
    results = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert results.attempted and not results.failed


def test_a_file_is_known_by_its_name_afterwards(example_game, monkeypatch):
    monkeypatch.chdir(example_game.parent)
    assert load_game(f" breakthrough.py : {SMALL}").rules.spec == f"breakthrough:{SMALL}"
    assert game_names()[-1] == "breakthrough"
    assert load_game("Breakthrough", files=False).rules.title == "Breakthrough"
    assert portable_spec(f"breakthrough:{SMALL}") == f"{example_game}:{SMALL}"
    assert portable_spec("nim:misere=true") == "nim:misere=true"


@pytest.mark.parametrize("ending", ["", ":rows=3", " "])
def test_a_file_that_is_refused_is_not_run(example_game, tmp_path, ending):
    (file := tmp_path / "Mine.PY").write_text("open(__file__ + '.ran', 'w')")
    with pytest.raises(GameError, match="not by a file"):
        load_game(f"{file}{ending}", files=False)
    assert list(tmp_path.iterdir()) == [file]


@pytest.mark.parametrize("search", ["AlphaBeta", "MCTS"])
def test_both_searches_and_the_solver_play_it(example_game, search):
    game = load_game(f"{example_game}:{SMALL}")
    engine = Engine(game)
    engine.set_option("Search", search)
    engine.set_position("1o1/x2/2o/1x1 x")
    assert engine.game is game and engine.search(Limits(nodes=500)).move in ("a3a4", "a3b4")
    assert is_small(game.position()) and Solver(8).solve(game.position()).is_proved


def test_an_engine_keeps_the_knowledge_that_it_is_given():
    chess = load_game("chess")
    engine = Engine(Game(chess.rules, chess.knowledge.casual()))
    engine.set_option("Use NNUE", True)
    assert engine.game.knowledge is chess.knowledge.casual()


def test_the_protocol_plays_it_from_another_folder(example_game, tmp_path):
    lines = "ugi\nposition startpos moves a1a2\ngo depth 3\n"
    spec = f"{os.path.relpath(shutil.copy(example_game, tmp_path), tmp_path)}:{SMALL}"
    done = python("-m", "uci_engine", "--game", spec, input=lines, cwd=tmp_path)
    assert re.search(r"^bestmove [a-c]4[a-c]3$", done.stdout, re.MULTILINE), done


def test_an_edited_file_is_compiled_again(example_game, tmp_path):
    file, source = tmp_path / "edited.py", example_game.read_text("utf-8")
    scores = []
    for guard in ("115", "215"):
        file.write_text(source.replace("100, 115]", f"100, {guard}]"), "utf-8")
        game = load_game(str(file))
        scores.append(game.knowledge.score(game.position().play("a2a3", "a7a6", "a1a2")))
    assert scores == [15, 115]


def test_an_installed_package_adds_games(example_game, tmp_path, monkeypatch, request):
    shutil.copy(example_game, tmp_path / "their_games.py")
    (about := tmp_path / "theirs-1.dist-info").mkdir()
    (about / "METADATA").write_text("Name: theirs\nVersion: 1\n")
    points = "[zermelo.games]\nbreakthrough = their_games:GAME\nlost = no_such_module\n"
    (about / "entry_points.txt").write_text(points)
    monkeypatch.syspath_prepend(tmp_path)
    installed.cache_clear()
    request.addfinalizer(installed.cache_clear)
    assert game_names()[-2:] == ["breakthrough", "lost"] and "their_games" not in sys.modules
    notices = []
    assert all_games(notices.append)[-1].rules.name == "breakthrough"
    assert len(notices) == 1 and "the installed game lost" in notices[0]


def test_a_lost_file_costs_only_its_own_game(example_game, monkeypatch):
    monkeypatch.setenv("ZERMELO_GAMES", os.pathsep.join(["gone.py", str(example_game)]))
    assert game_names()[-1] == "breakthrough"
    with pytest.raises(GameError, match=r"unknown game 'gone'.*ZERMELO_GAMES.*gone\.py"):
        load_game("gone")


def test_a_registered_manifest_brings_its_options_and_oracles(example_game):
    class Stubborn:
        def __init__(self, options, notice):
            self.move = options["Opening"]

        def consult(self, query):
            return Info(score=1, pv=(self.move,)) if self.move in query.position.moves else None

    plain, option = load_game(str(example_game)).manifest, Option("Opening", "string", "a2a3")
    manifest = Manifest(plain.rules, plain.knowledge, oracles=(WithOptions(Stubborn, option),))
    assert register_game(manifest) == "breakthrough"
    assert option in options_for("breakthrough") and option not in options_for("nim")
    engine = Engine("nim")
    engine.set_option("Game", "breakthrough")
    assert engine.search(Limits(depth=1)).move == "a2a3"
    engine.set_option("opening", "h2g3")
    assert engine.search(Limits(depth=1)).move == "h2g3"


def test_games_and_options_are_listed_without_numpy():
    listing = "from uci_engine.catalogue.registry import *; import sys; options_for('chess'); "
    done = python("-c", listing + "print(game_names()[:3], 'numpy' in sys.modules)")
    assert done.stdout.strip() == "['chess', 'checkers', 'reversi'] False", done


@pytest.mark.parametrize("namesake", ["eval.py", "search.py", "movegen/__init__.py"])
def test_a_namesake_beside_a_script_is_named(example_game, tmp_path, namesake):
    (tmp_path / namesake).parent.mkdir(exist_ok=True)
    (tmp_path / namesake).write_text("print('it ran')")
    (tmp_path / "script.py").write_text("from uci_engine import Engine")
    done = python(tmp_path / "script.py")
    assert f"{tmp_path / namesake} hides Zermelo's own package" in done.stderr and not done.stdout
