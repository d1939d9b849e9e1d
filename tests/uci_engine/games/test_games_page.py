"""The manual's page of rules says what the games do."""

import re
from pathlib import Path

import pytest

from tests.playouts import NAMES
from uci_engine.catalogue.registry import load_game

PAGE = (Path(__file__).resolve().parents[3] / "docs" / "games.md").read_text("utf-8")


@pytest.mark.parametrize("name", NAMES)
def test_a_games_row_and_example(name):
    row = next(line for line in PAGE.splitlines() if line.startswith(f"| [`{name}`]"))
    _, players, defaults, move = (cell.strip(" `") for cell in row.strip("|").split("|"))
    rules = load_game(name).rules
    assert players == ", ".join(rules.players)
    assert re.findall(r"(\w+)=", defaults) == [parameter.name for parameter in rules.parameters]

    section = PAGE.split(f"\n## {rules.title}\n")[1].split("\n## ")[0]
    example = section.splitlines()[-1].strip()
    for spec in (name, f"{name}:{defaults}"):
        assert str(load_game(spec).position().play(move)) == example
