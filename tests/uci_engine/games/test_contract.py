"""What every built-in game must do. A new one is held to this with no edit here."""

import pytest

from movegen.perft import perft
from tests.playouts import NAMES, SPECS, game, trial
from uci_engine.catalogue.checking import REQUIREMENTS

KNOWN_PERFT = {
    "chess": (20, 400, 8902, 197281, 4865609),
    "checkers": (7, 49, 302, 1469, 7361, 36768, 179740, 845931, 3963680),
    "reversi": (4, 12, 56, 244, 1396, 8200, 55092, 390216, 3005288, 24571056),
    "connect4": (7, 49, 343, 2401, 16807, 117649, 823536, 5673234),
    "mancala": (6, 35, 185, 942, 4685, 23169, 113959, 559885, 2743126),
    "mancala:capture=nonempty": (6, 35, 185, 942, 4690, 23233, 114430, 563055, 2763490),
    "gomoku": (225, 50400, 11239200),
    "tictactoe": (9, 72, 504, 3024, 15120, 54720, 148176, 200448, 127872),
    "tictactoe:size=4,line=3": (16, 240, 3360, 43680, 524160, 5518656),
    "oxo3d": (64, 4032, 249984, 15249024),
    "dots": (60, 3540, 205320, 11703240),
    "dots:rows=3,cols=3": (24, 552, 12144, 255024, 5100480),
    "domineering": (56, 2940, 146580, 6823548),
    "wolves": (2, 14, 56, 344, 1032, 6264, 23387, 141427, 442493, 2674123),
    "nim": (16, 206, 2116, 17338, 113912),
    "mutorere": (2, 2, 2, 6, 8, 12, 28, 34, 52, 128),
    "halma": (24, 576, 20050, 700034),
}


@pytest.mark.parametrize("spec", KNOWN_PERFT)
def test_perft_gives_the_known_counts(spec):
    counts, start = KNOWN_PERFT[spec], game(spec).position()
    assert tuple(perft(start, depth + 1) for depth in range(len(counts))) == counts


@pytest.mark.parametrize("name", NAMES)
def test_a_game_describes_itself(name):
    rules = game(name).rules
    assert (rules.name, rules.spec) == (name, name)
    assert rules.title and rules.how_to_play and rules.solvability
    assert game(name).position().mover == 0


@pytest.mark.parametrize(
    ("spec", "requirement"),
    [
        pytest.param(spec, requirement, id=f"{requirement.check.__name__}-{spec}")
        for requirement in REQUIREMENTS
        for spec in (SPECS if requirement.at_extremes else NAMES)
    ],
)
def test_a_game_keeps_the_contract(spec, requirement):
    requirement.check(trial(spec))
