"""The manual's new game works as printed, and passes the contract suite."""

import ast
import doctest
import importlib
import re
import sys
from pathlib import Path

import pytest

from movegen.perft import perft
from search.solver import Solver
from tests import test_contract, test_contract_fuzz, test_contract_search
from uci_engine import registry

PAGE = Path(__file__).resolve().parent.parent / "docs" / "new-game.md"

CONTRACT = [
    test
    for module in (test_contract, test_contract_fuzz, test_contract_search)
    for name, test in vars(module).items()
    if name.startswith("test_") and test is not test_contract.test_perft_gives_the_known_counts
]


@pytest.fixture(scope="module", autouse=True)
def clobber(tmp_path_factory):
    """Do as the page says, but in a scratch folder that each package is told to look in."""
    files = dict(re.findall(r"```python\n# (\S+)\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL))
    entry = ast.literal_eval("{" + files.pop("uci_engine/registry.py") + "}")
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(registry._GAMES, "clobber", entry["clobber"])
        for name, code in files.items():
            package, folder = (
                importlib.import_module(Path(name).parent.name),
                tmp_path_factory.mktemp("game"),
            )
            (folder / Path(name).name).write_text(code, "utf-8")
            patch.setattr(package, "__path__", [*package.__path__, str(folder)])
        yield
    for name in files:
        sys.modules.pop(name.removesuffix(".py").replace("/", "."), None)


@pytest.mark.parametrize("test", CONTRACT, ids=lambda test: test.__name__)
def test_it_keeps_the_contract(test):
    test("clobber")


def test_the_session_on_the_page():
    results = doctest.testfile(str(PAGE), module_relative=False, encoding="utf-8")
    assert results.attempted and not results.failed


def test_every_pair_of_neighbours_is_a_first_move():
    for size in range(2, 8):
        start = registry.load_game(f"clobber:size={size}").position()
        assert perft(start, 1) == 2 * size * (size - 1)


def test_the_solver_takes_it_up():
    position = registry.load_game("clobber:size=3").position("3/3/xoo x")
    assert Solver().solve(position).summary == "loss in 2 plies"
