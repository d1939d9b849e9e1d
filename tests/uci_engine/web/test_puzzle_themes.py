import shutil

import pytest
from msgspec.structs import replace

from tests.uci_engine.study.test_practice import RELEASED
from tests.uci_engine.web.driving import PHONE
from uci_engine.study.deck import load_deck, save_deck


@pytest.mark.slow
def test_a_theme_is_chosen_and_is_named_once_the_puzzle_is_over(visit, serve, tmp_path):
    shutil.copytree(RELEASED, tmp_path / "data")
    server = serve(secret=None)
    deck = load_deck(library := server.site.host.library)
    deck.cards[0].puzzle = replace(deck.cards[0].puzzle, themes=("block",))
    save_deck(library, deck)
    person = visit(PHONE, at=server)
    person.page.goto("/puzzles")
    person.sees("You have met this one before")
    assert person.page.get_by_label("Practise").input_value() == ""
    person.page.get_by_label("Practise").select_option("block (1 more)")
    person.sees("In the game, a2 was played")
    assert person.page.get_by_label("Practise").input_value() == "block"
    assert not person.page.get_by_text("Theme:").count()
    person.tap("a3")
    person.sees("Theme: block.")
    person.press("Next puzzle", "link")
    person.press("Try 4 other puzzles", "link")
    person.sees("You have met this one before")
