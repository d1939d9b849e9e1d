"""The main tests again, by mouse in Debian's Firefox, which Playwright drives by WebDriver BiDi."""

import pytest

from tests.uci_engine.web import (
    test_annotating,
    test_board,
    test_feel,
    test_learning,
    test_repertoire,
)
from tests.uci_engine.web.driving import DESKTOP

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def browser(program):
    playwright = pytest.importorskip("playwright.sync_api")
    with playwright.sync_playwright() as driver:
        yield driver.firefox.launch(channel="moz-firefox", executable_path=program("firefox-esr"))


@pytest.mark.parametrize(
    "test",
    [
        test_annotating.test_an_engine_line_is_previewed_and_played_to_any_move,
        test_annotating.test_a_move_is_marked_commented_promoted_and_deleted,
        test_annotating.test_arrows_and_circles_are_drawn_and_kept,
        test_feel.test_a_premove_is_played_if_it_is_legal,
        test_board.test_a_line_that_is_drawn_wide_is_that_line_or_none,
        test_learning.test_the_editor_has_castling_a_palette_that_drags_and_a_current_fen,
        test_repertoire.test_building_on_the_board_and_drilling,
    ],
)
def test_in_firefox(visit, test):
    test(visit, DESKTOP)


def test_promoting_and_reviewing_in_firefox(visit):
    test_feel.test_a_pawn_is_promoted_at_its_square(visit, DESKTOP, "b7", "b8", 6)
    test_annotating.test_a_review_keeps_ones_own_answer_until_it_is_asked_for(visit)
