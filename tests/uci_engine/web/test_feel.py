"""How play feels: premoves, clocks, offers, small screens, and what a child is shown and told."""

import pytest

from tests.uci_engine.web.driving import IN_SIGHT, LAPTOP, PHONE, SIDEWAYS
from uci_engine.catalogue.registry import load_game

KNIGHT = {"kind": "level", "name": "Knight"}


def friends(visit, device, game, **wish):
    """The one who is invited has the device, and moves second."""
    host, friend = visit(), visit(device)
    host.start(game, invite=1, **wish)
    friend.page.goto(f"/invite/{host.table['invitation']}")
    friend.sees("Your friend’s move")
    return host, friend


@pytest.mark.slow
def test_a_premove_is_played_if_it_is_legal(visit, device):
    host, friend = friends(visit, device, "chess", moves=["e2e4", "d7d5"])
    friend.tap("d8")
    # A recapture: the square holds the friend's own pawn for now.
    friend.page.get_by_label("d5, Black pawn, a possible move").wait_for(state="attached")
    friend.tap("d5")
    assert friend.label("d5").endswith("your next move")
    host.play("e4d5")
    friend.until("table.cursor == 4")
    friend.sees("Scandinavian")

    friend.drag("d5", "d2")
    assert friend.label("d2").endswith("your next move")
    host.play("d2d4")
    friend.sees("Your move")
    assert friend.table["cursor"] == 5 and not friend.page.locator(".premove").count()

    friend.play("d5a2")
    friend.sees("Your friend’s move")
    friend.drag("a2", "b1")
    friend.tap("h4")
    host.play("h2h3")
    friend.sees("Your move")
    assert friend.table["cursor"] == 7
    friend.page.get_by_role("img", name="Ahead by 1 pawn; 1 in all").wait_for()

    friend.play("h7h6")
    friend.sees("Your friend’s move")
    friend.tap("a2")
    host.play("g2g3")
    friend.until_live()
    assert friend.label("a2").endswith("picked up")
    friend.tap("a1")
    friend.until("table.cursor == 10")


@pytest.mark.slow
def test_a_game_is_aborted_and_a_rematch_declined_and_then_taken(visit):
    host, friend = friends(visit, PHONE, "connect4")
    host.play("4")
    friend.press("Abort")
    host.sees("The game was aborted")
    host.press("Rematch")
    friend.press("Decline")
    host.sees("Your friend has declined the rematch")
    assert [each.ask("GET", "in-progress") for each in (host, friend)] == [[], []]
    friend.press("Rematch")
    friend.sees("You have offered a rematch")
    friend.page.reload()
    friend.sees("You have offered a rematch")
    host.press("Accept")
    host.until("table.side == 1")
    friend.until("table.side == 0 && table.playable")


@pytest.mark.parametrize(("pawn", "square", "rank"), [("b7", "b8", 6), ("g2", "g1", 3)])
def test_a_pawn_is_promoted_at_its_square(visit, device, pawn, square, rank):
    person = visit(device)
    person.start("chess", start=f"8/1P6/8/k7/7K/8/6p1/8 {'w' if pawn == 'b7' else 'b'} - - 0 1")
    person.until_live()
    person.tap(pawn, square)
    person.page.get_by_role("button", name="Queen").wait_for()
    person.tap("e4")
    person.tap(pawn, square)
    person.tap(f"{square[0]}{rank}")
    person.until("table.cursor")
    assert person.label(square).endswith("bishop")


@pytest.mark.slow
def test_any_clock_and_both_of_them_on_a_phone_on_its_side(visit):
    person = visit(PHONE)
    page = person.page
    page.goto("/new/wolves")
    assert page.get_by_role("radio", name="Wolves").is_checked()
    page.get_by_label("Clock").select_option("other")
    page.get_by_label("Minutes each", exact=True).fill("90.5")
    page.get_by_label("Seconds more a move", exact=True).fill("7")
    person.press("Start the game")
    person.sees("Your move")
    assert person.table["clocks"]["control"] == "5430+7"
    assert page.get_by_role("timer").last.text_content() == "1:30:30"
    for size in (PHONE, SIDEWAYS):
        page.set_viewport_size(size["viewport"])
        wanted = page.locator(".clock, .tools .button, .moves [aria-current], .board > svg").all()
        assert len(wanted) == 11 and all(each.evaluate(IN_SIGHT) for each in wanted)
    page.goto("/new/chess")
    assert page.get_by_label("Minutes each", exact=True).input_value() == "90.5"


@pytest.mark.slow
@pytest.mark.parametrize("screen", [SIDEWAYS, LAPTOP], ids=["sideways", "laptop"])
def test_a_low_screen_holds_the_whole_board_and_its_buttons(visit, screen):
    person = visit(screen)
    page = person.page

    def check(selector, count):
        wanted = page.locator(f".board > svg, {selector}").all()
        assert [each.evaluate(IN_SIGHT) for each in wanted] == [True] * (1 + count)
        assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")

    # These have a note under the board, and pockets.
    for game in ("threecheck", "nim", "crazyhouse"):
        person.start(game, clock="300")
        check(".clock", 2)
    person.follow("/editor/chess")
    person.sees("Empty board")
    check(".exits .button, .palette label", 15)

    lost = ["a1", "b2", "b1", "c1", "a2", "a3"]
    person.start("tictactoe", moves=lost)
    person.follow(f"/game/{person.table['id']}/review#5")
    person.sees("Try again")
    check(".lesson .primary, .grades p", 2)
    person.follow("/puzzles")
    person.sees("Show the move")
    check(".panel .button", 1)


@pytest.mark.slow
def test_a_child_wins_loses_and_plays_again(visit):
    person = visit(PHONE)
    page = person.page
    page.goto("/?game=nim")
    person.until("table.own == 1 && table.playable")
    person.press("Hint")
    person.sees(" from row ")
    assert not page.get_by_text("(exact)").is_visible()
    page.get_by_text("Show the numbers").tap()
    person.sees("(exact)")

    person.start("nim:piles=1-2", seats=[{}, KNIGHT])
    person.play("2:1")
    person.until("table.cursor == 2")
    person.sees("You: 2:1")
    assert page.locator(".grades p").count() == 1
    page.emulate_media(reduced_motion="no-preference")
    person.play(*person.table["scene"]["gestures"])
    page.wait_for_selector(".confetti i", state="attached")
    page.locator("[data-fate=won]", has_text="You win").wait_for()

    person.start("nim:piles=1-1", seats=[{}, KNIGHT])
    person.play("1:1")
    page.locator("[data-fate=lost]", has_text="Zermelo Knight wins this time").wait_for()
    person.press("An easier opponent")
    person.until("table.seats[1].name == 'Pawn' && table.playable")


@pytest.mark.slow
def test_mancala_says_your_move_only_when_the_board_takes_one(visit):
    person = visit(PHONE, reduced_motion="no-preference")
    person.start("mancala", seats=[{}, KNIGHT])
    assert person.label("South's store") == "Your store, 0 stones"
    person.page.evaluate("""() => {
      window.early = 0;
      const look = () => {
        const says = document.querySelector(".status p").textContent == "Your move.";
        early += says && table.cursor > 0 && !document.querySelector("[data-live]");
      };
      new MutationObserver(look).observe(document.querySelector(".status"), { childList: true, subtree: true });
    }""")  # noqa: E501
    person.play("3")
    person.sees("You go again.")
    assert person.page.locator("[data-live]").count() and not person.page.evaluate("early")


@pytest.mark.slow
def test_what_the_other_games_show(visit):
    person = visit(PHONE)
    page = person.page
    for spec, moves in (("wolves", ["e1d2"]), ("domineering:size=4", [])):
        person.start(spec, moves=moves)
        person.press("Values")
        person.until("table.values?.length && table.values.every((it) => it.value != 'unknown')")
        assert page.locator(".badge").count() == len(load_game(spec).position().play(*moves).moves)

    person.start("checkers", start="B:W6,32:B2,4")
    person.until_live()
    person.tap("4")
    assert person.label("2").endswith("can move")

    person.start("reversi", moves=["d3", "c3", "b3", "b2", "f5", "a3", "a1", "c1"])
    board = page.locator("[data-board]").bounding_box()
    assert (
        page.get_by_role("button", name="Pass").bounding_box()["y"] >= board["y"] + board["height"]
    )
    person.press("Pass")
    person.sees("Black had no move and passed.")

    person.start("dots")
    person.play("a1b1", "e5e6")
    fills = [page.get_attribute(f'[data-on="{it}"] rect', "fill") for it in ("a1b1", "e5e6")]
    assert fills == person.table["scene"]["colours"]

    person.start("oxo3d", moves=["1a1", "1a2", "2b2", "1a3", "3c3", "1b1", "4d4"])
    assert page.get_by_role("img", name="stacked into a cube").locator(".won").count() == 4
