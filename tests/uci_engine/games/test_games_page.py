"""The manual's page of rules says what the games do."""

import re
from pathlib import Path

import pytest

from tests.playouts import NAMES
from uci_engine.catalogue.registry import load_game, manifest_of
from uci_engine.formats.notation import notation_of

DOCS = Path(__file__).resolve().parents[3] / "docs"
PAGE = (DOCS / "games.md").read_text("utf-8")
VARIANTS = [name for name in NAMES if manifest_of(name).family]


@pytest.mark.parametrize("name", VARIANTS)
def test_a_variants_row(name):
    tag = notation_of(name).game_tags()["Variant"]
    row = f"| `{name}` | `{manifest_of(name).uci_variant}` | {tag} |"
    assert row in (DOCS / "variants.md").read_text("utf-8")


@pytest.mark.parametrize("name", [name for name in NAMES if name not in VARIANTS])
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
