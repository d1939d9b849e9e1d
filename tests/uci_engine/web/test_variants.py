"""Chess's variants in a browser: where they are listed, and what their boards add."""

import pytest

from tests.uci_engine.web.driving import PHONE
from uci_engine.catalogue.registry import load_game

pytestmark = pytest.mark.slow

POCKETS = "4k3/8/8/8/8/8/8/4K3[NNPq] w - - 0 1"


def test_variants_stand_under_chess(visit):
    person = visit(PHONE)
    page = person.page
    for address in ("/analysis", "/"):
        page.goto(address)
        person.sees("Reversi")
        assert not page.get_by_text("Crazyhouse").count()
        person.press("Variants of Chess", "link")
        person.sees("Crazyhouse")
        assert page.locator(".card").count() == 7
    page.get_by_text("King of the Hill", exact=True).tap()
    person.until("table.game == 'kingofthehill'")
    person.until_live()
    assert page.locator("[data-board] .goal").count() == 4
    assert person.label("d4") == "d4, empty, goal"


def test_a_piece_is_dragged_or_tapped_from_its_pocket(visit, device):
    person = visit(device)
    person.start("crazyhouse", start=POCKETS)
    person.until_live()
    assert person.label("N@") == "White’s pocket, 2 knights"
    person.tap("R@")
    person.sees("That pocket is empty")
    person.drag("P@", "a8")
    person.sees("may not be dropped")
    person.drag("N@", "c3")
    person.until("table.cursor == 1")
    person.play("Q@a5")
    reached = load_game("crazyhouse").position(POCKETS).play("N@c3", "Q@a5")
    person.shows(reached)
    assert person.table["position"] == str(reached)
    assert person.page.locator(".stock").all_text_contents() == ["1", "1"]


def test_a_drop_is_premoved(visit):
    host, friend = visit(), visit(PHONE)
    host.start("crazyhouse", start=POCKETS, invite=1)
    friend.page.goto(f"/invite/{host.table['invitation']}")
    friend.sees("Your friend’s move")
    friend.drag("q@", "a5")
    host.play("N@h3")
    friend.until("table.cursor == 2")
    assert friend.label("a5") == "a5, Black queen"


def test_the_editor_fills_and_empties_pockets(visit):
    person = visit()
    page = person.page
    page.goto(f"/editor/crazyhouse?position={POCKETS}")
    person.sees("Set up a position")
    person.tap("r@")
    person.drag("N@", "c3")
    person.drag("c3", "Q@")
    person.drag("P@", "e2")
    person.press("Analyse")
    person.until("table.source == 'analysis'")
    wanted = load_game("crazyhouse").position("4k3/8/8/8/8/8/4P3/4K3[NNrq] w - - 0 1")
    assert person.table["position"] == str(wanted)


def test_explosions_checks_and_the_finish_line(visit):
    person = visit(PHONE, reduced_motion="no-preference")
    page = person.page
    person.start("atomic", moves=["g1f3", "a7a6", "f3e5", "a6a5"])
    page.evaluate("""() => new MutationObserver(() => {
      window.flames ||= document.querySelectorAll(".flames").length;
    }).observe(document.body, { childList: true, subtree: true })""")
    person.play("e5f7")
    person.shows(load_game("atomic").position(person.table["position"]))
    assert page.evaluate("flames") == page.locator(".blasted").count() == 4

    person.start("threecheck", moves=["e2e4", "e7e5", "f1c4", "a7a6"])
    person.play("c4f7")
    person.sees("White took a pawn.")
    person.sees("Checks given: White 1, Black 0")
    assert page.locator(".tally").all_text_contents() == ["0", "1"]

    person.start("racingkings")
    assert page.locator("[data-board] .goal").count() == 8 and person.label("a8").endswith("goal")
