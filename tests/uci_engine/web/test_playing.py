"""From the home page to the result, alone and with a friend."""

import re
import shutil
from pathlib import Path

import pytest

from tests.uci_engine.web.driving import PHONE
from uci_engine.catalogue.registry import load_game

RELEASED = Path(__file__).parent.parent / "library" / "released"
GUEST = "0123456789abcdef0123456789abcdef"


@pytest.mark.slow
def test_a_game_from_the_home_page_to_its_rematch(visit, device):
    person = visit(device)
    page, requests = person.page, []
    page.on("request", lambda request: requests.append(request.url))
    page.goto("/")
    page.get_by_label("Against").select_option("level Pawn")
    person.press("Chess Checkmate the king")
    person.play("e2e4")
    person.until("table.cursor == 2")
    person.sees("Zermelo Pawn")
    assert not page.locator(".evaluation").is_visible()
    person.press("Take back")
    person.until("table.cursor == 0")
    person.play("d2d4")
    person.until("table.playable && table.cursor > 2")
    below = person.place("a1")
    person.press("Flip")
    assert person.place("h8") == below
    person.press("More")
    person.press("Evaluation bar", "switch")
    person.press("Close")
    page.get_by_role("img", name=re.compile(r"Evaluation: [+-]?\d")).wait_for()
    person.press("Draw")
    person.press("Draw")
    person.sees("declines the draw")

    page.go_back()
    page.get_by_role("link", name="Chess You – Zermelo Pawn").click()
    person.sees("Your move")
    person.press("Resign")
    person.press("Resign")
    person.sees("Zermelo Pawn wins this time: you resigned.")
    with page.expect_download() as download:
        person.press("Download", "link")
    assert "1. d4" in Path(download.value.path()).read_text()
    person.press("Change sides")
    person.until("table.seats[1].kind == 'human' && table.playable")
    assert {url.split("/")[2] for url in requests} == {page.url.split("/")[2]}


@pytest.mark.slow
def test_every_choice_of_a_new_game(visit):
    person = visit(PHONE)
    page = person.page
    page.goto("/rules/nim")
    person.sees("Take turns to take matches away")
    person.press("Options", "link")
    page.get_by_role("combobox", name="Strength", exact=True).select_option("rating ")
    page.get_by_role("spinbutton", name="Rating").fill("1450")
    person.press("Second", "radio")
    page.get_by_label("Clock").select_option("180+2")
    page.get_by_label("Matches in each row").fill("2-3-4")
    page.get_by_label("Whoever takes the last match").select_option(label="Loses")
    person.press("Start the game")
    person.until("table.cursor == 1")
    table = person.table
    assert table["game"] == "nim:piles=2-3-4,misere=true"
    assert (table["seats"][0]["name"], table["clocks"]["control"]) == ("1450", "180+2")
    person.sees("XOR of the piles")

    person.ask("PATCH", "settings", {"pace": 0})
    page.goto("/new/tictactoe")
    person.press("Watch two engines", "radio")
    person.press("Start the game")
    person.until("table.outcome")


def test_a_solved_game_has_values_and_grades(visit):
    person = visit(PHONE)
    person.start("tictactoe", moves=["b2"])
    person.press("Values")
    person.until("table.values?.length && table.values.every((it) => it.value != 'unknown')")
    assert sorted(person.page.locator(".badge").all_text_contents()) == [*"DDDDLLLL"]
    person.play("b1")
    person.sees("b1?? is a blunder (proved)")


@pytest.mark.slow
def test_nothing_is_lost_to_a_reload_a_second_tab_or_a_restart(visit, serve):
    server = serve()
    person, start = visit(at=server), load_game("reversi").position()
    person.start("reversi")
    person.play("f5")
    person.page.reload()
    person.shows(start.play("f5"))
    first, person.page = person.page, person.context.new_page()
    person.page.goto(first.url)
    person.play("d6")
    person.page.close()
    person.page = first
    person.shows(start.play("f5", "d6"))
    server.stop()
    person.sees("Reconnecting")
    server.start()
    person.sees("Black to move")
    person.play("c3")
    person.shows(start.play("f5", "d6", "c3"))


@pytest.mark.slow
def test_an_earlier_guest_finds_their_game(visit, server):
    shutil.copytree(RELEASED / "guests" / GUEST, server.folder / "guests" / GUEST)
    person = visit()
    person.context.add_cookies([{"name": "zermelo-guest", "value": GUEST, "url": server.address}])
    person.page.goto("/?game=tictactoe")
    person.until("table.cursor > 0 && table.playable")
    stranger = visit()
    stranger.page.goto(person.page.url)
    stranger.sees("There is no game 1")
    stranger.page.goto("/?game=tictactoe")
    stranger.until("table.cursor == 0 && table.playable")


@pytest.mark.slow
def test_an_invitation_gives_one_seat(visit):
    host, friend, latecomer = visit(), visit(PHONE), visit()
    host.page.goto("/new/connect4")
    host.press("A friend, by link", "radio")
    host.press("Start the game")
    link = host.page.get_by_label("Invitation link").input_value()
    friend.page.goto(link)
    friend.sees("Your friend’s move")
    host.page.get_by_label("Invitation link").wait_for(state="detached")
    latecomer.page.goto(link)
    latecomer.sees("Somebody else has already accepted")
    host.play("4")
    friend.play("3")
    assert not friend.page.get_by_role("button", name="Hint").count()

    friend.page.goto("/")
    friend.page.get_by_role("link", name="Connect 4 Red – Yellow").tap()
    friend.press("Take back")
    host.press("Accept")
    friend.sees("Your move")
    host.press("Draw")
    host.press("Draw")
    friend.press("Decline")
    host.sees("Your friend has declined the draw")
    host.press("Draw")
    host.press("Draw")
    friend.press("Accept")
    friend.sees("Draw: by agreement")
    friend.press("Rematch")
    host.press("Accept")
    friend.until("table.side == 0")
    friend.play("1")
    host.until("table.side == 1 && table.playable")


@pytest.mark.slow
def test_a_card_shows_the_game_that_it_starts(visit):
    person = visit()
    page = person.page
    page.goto("/new/nim")
    page.get_by_role("combobox", name="Strength", exact=True).select_option("rating ")
    page.get_by_role("spinbutton", name="Rating").fill("100")
    person.press("Second", "radio")
    person.press("A friend, by link", "radio")
    page.get_by_label("Matches in each row").fill("many")
    person.press("Start the game")
    person.sees("Piles must be 1 to 8 numbers")
    page.get_by_label("Matches in each row").fill("3,4,5")
    page.get_by_label("Whoever takes the last match").select_option(label="Loses")
    person.press("Start the game")
    person.sees("Send this link")

    page.goto("/")
    page.get_by_role("link", name="Nim (rows 3-4-5, misère) First – Second").wait_for()
    person.press("Nim (rows 3-4-5, misère) Do not take the last match")
    page.get_by_role("heading", name="Nim (rows 3-4-5, misère)").wait_for()
    person.press("Rules")
    person.sees("Whoever takes the very last match loses")
    person.press("Back to the game")
    page.locator("dialog").wait_for(state="detached")
    for game, side in (("nim", "Second"), ("chess", "White")):
        page.goto(f"/new/{game}")
        assert page.get_by_role("radio", name=side, exact=True).is_checked()
    assert page.goto("/libary").status == 404
    person.sees("There is no page at this address")


@pytest.mark.slow
def test_a_move_in_an_earlier_position_is_asked_about_and_can_be_undone(visit, device):
    person = visit(device)
    person.start("chess", moves=["e2e4", "e7e5", "g1f3", "b8c6"])
    person.page.get_by_label("1. e4, White").click()
    for answer in ("Cancel", "Go on from here"):
        person.until("table.cursor == 1")
        person.page.wait_for_selector("[data-live]")
        person.tap("c7", "c5")
        person.sees("3 later moves will stay")
        assert person.table["head"] == 4
        person.press(answer)
    person.until("table.head == 5")
    person.page.get_by_label("2. Nf3, White").click()
    person.press("Return to this line")
    person.until("table.head == 4 && table.cursor == 4")

    person.press("Resign")
    person.press("Black resigns")
    person.sees("A win for White: Black resigned")
    assert not person.page.get_by_role("button", name="Take back").count()
    person.press("Analysis", "link")
    person.page.locator(".variations .quoted").first.wait_for()
    person.page.get_by_label("1… c5, Black").click()
    person.until("table.cursor == 5")
    person.press("Annotate")
    person.press("Delete this move and what follows")
    person.until("table.deleted.length")
    person.page.reload()
    person.press("More")
    person.press("Bring back what was deleted")
    person.press("1… c5")
    person.until("table.cursor == 5")


@pytest.mark.slow
def test_a_comment_outlasts_the_server_and_a_second_tab(visit, serve):
    server = serve()
    person = visit(at=server)
    person.start("nim", moves=["1:1"])
    first, second = person.page, person.context.new_page()
    second.goto(first.url)
    for person.page, text in ((second, "From the older dialog"), (first, "While it was away")):
        person.press("More")
        person.press("Comment on this move")
        person.page.get_by_role("textbox", name="Comment").fill(text)
    server.stop()
    person.sees("Reconnecting")
    person.press("Save")
    person.sees("1 comment kept on this device")
    server.start()
    first.locator(".comment", has_text="While it was away").wait_for()
    person.page = second
    person.sees("to move")
    person.press("Save")
    first.locator(".comment", has_text=re.compile(r"was away\s+From the older dialog")).wait_for()
    first.get_by_text("kept on this device").wait_for(state="detached")


def test_a_game_that_is_left_for_its_rematch_leaves_the_address_alone(visit):
    person = visit()
    person.page.clock.install()
    person.start("tictactoe", moves=["a1", "b1", "a2", "b2", "a3"])
    person.press("Rematch")
    person.until("!table.outcome")
    person.follow("/library")
    person.page.clock.run_for(1000)
    assert person.page.url.endswith("/library")
