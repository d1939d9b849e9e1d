"""What an author is told, for the manual's game with one thing wrong."""

import pytest

from uci_engine import GameError, load_game
from uci_engine.catalogue.checking import REQUIREMENTS
from uci_engine.catalogue.checking.trial import Breach, Trial
from uci_engine.cli import main


@pytest.fixture
def spoiled(example_game, tmp_path):
    def spoil(right, wrong):
        source = example_game.read_text("utf-8")
        assert source.count(right) == 1
        (file := tmp_path / "spoiled.py").write_text(source.replace(right, wrong), "utf-8")
        return str(file)

    return spoil


@pytest.mark.parametrize(
    ("right", "wrong", "advice"),
    [
        ("@kernel\ndef evaluate", "def evaluate", "evaluate is plain Python.*mark it @kernel"),
        ("    evaluate = evaluate", "    def evaluate(self, board): return 0", "plain Python"),
        ("@kernel\ndef outcome", "@inline\ndef outcome", "outcome is marked @inline"),
        ("    play = play\n", "", r"Breakthrough\.play is missing"),
        ("= constant(", "= np.array(", r"line \d+: worth .* PAWN_VALUES.*frozen.*workspace"),
        ("= constant(", "= list(", "the list PAWN_VALUES; make it a tuple"),
        ("@inline\ndef worth", "def worth", "evaluate calls worth, which is plain Python"),
        ("def worth(board: Board", "def worth(board", "worth needs an annotation for board"),
        ("evaluate(board: Board) -> int", "evaluate(board: Board) -> float", "whole numbers"),
        ("class Board(Header)", "class Board(Board)", r"spoiled\.py, line \d+: NameError"),
        ("GAME = ", "GAME == = ", r"SyntaxError.*line \d+"),
        ("GAME = ", "MANIFEST = ", "needs GAME = Manifest"),
        ('"breakthrough"', '"chess"', "chess is a built-in game"),
        ('"breakthrough"', '"My Game"', "one word in lower case"),
        ("    def scene(", "    def picture(", "abstract.*scene"),
        ("    state = Board\n", "", "a subclass of Header"),
    ],
)
def test_a_mistake_that_shows_on_loading(spoiled, right, wrong, advice):
    with pytest.raises(GameError, match=advice):
        load_game(spoiled(right, wrong))


@pytest.mark.parametrize(
    ("wrong", "advice"),
    [
        ("np.zeros(2, np.int64)[0]", "allocates memory"),
        ("[1, 2][board.mover]", "allocates memory"),
        ("(board.pawns * 2).sum()", "allocates memory"),
        ("Board.new().mover", "allocates memory"),
        ("board.winner", "uses the field 'winner'"),
        ("undefined", "cannot be compiled: .*undefined"),
    ],
)
def test_a_mistake_that_shows_on_compiling(example_game, tmp_path, wrong, advice):
    # Only what comes before the mistake is compiled, so it goes first.
    source = example_game.read_text("utf-8")
    early = f"@kernel\ndef early(board: Board) -> int:\n    return {wrong}\n"
    (file := tmp_path / "early.py").write_text(source.replace("\nBOARD_", f"\n{early}BOARD_"))
    with pytest.raises(GameError, match=rf"early\.py, line \d+: early {advice}"):
        load_game(str(file)).position()


@pytest.mark.parametrize(
    ("right", "wrong", "check", "breach"),
    [
        (" + u64(board.mover))", ")", "keys_tell_positions_apart", "the same key as"),
        ("{SIDES[state.mover]}", "x", "positions_read_back", "key: .* once it is written"),
        ("(move >> 6, move & 63))", "(move & 63,))", "moves_read_back", "two moves are written"),
        ("origin=move[:2]", "origin=move", "scene_offers_every_move", "cells that it lacks"),
        (
            '"the board must be followed by x or o, the player to move"',
            "text",
            "mangled_positions",
            "one printable line",
        ),
        (
            '"the board must be followed by x or o, the player to move"',
            '"no mover"',
            "mangled_positions",
            "'no mover', of length 8, but must be .* of 11 to 999 characters",
        ),
    ],
)
def test_a_breach_is_found(spoiled, right, wrong, check, breach):
    (requirement,) = (each for each in REQUIREMENTS if each.check.__name__ == check)
    with pytest.raises(Breach, match=breach):
        requirement.check(Trial(load_game(spoiled(right, wrong))))


@pytest.mark.slow
def test_the_command_passes_the_example(example_game, capsys):
    assert main(["check-game", f"{example_game}:rows=6"]) == 0
    *kept, verdict = capsys.readouterr().out.splitlines()
    assert (len(kept), verdict) == (
        1 + len(REQUIREMENTS),
        "breakthrough:rows=6 keeps the contract.",
    )


@pytest.mark.slow
def test_the_command_outlives_an_index_out_of_bounds(spoiled, capsys):
    assert main(["check-game", spoiled(", 100, 115]", "]")]) == 1
    broken, game, position, fault = capsys.readouterr().out.splitlines()[-4:]
    assert broken.startswith("BROKEN  play writes") and game.endswith("Game: breakthrough")
    assert "Position: oooooooo/oooooooo/8/8/8/8/xxxxxxxx/xxxxxxxx x" in position
    assert fault.endswith("an index is out of bounds in worth")


@pytest.mark.slow
def test_the_command_outlives_an_endless_loop(spoiled, capsys):
    file = spoiled(
        "    def ending(self, state: Board) -> str:\n",
        "    def ending(self, state):\n        while True: pass\n",
    )
    assert main(["check-game", file, "--patience", "1"]) == 1
    assert "a loop may be endless" in capsys.readouterr().out
