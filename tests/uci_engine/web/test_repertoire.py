"""Building, importing, drilling and checking a repertoire, and seeing where games left it."""

import pytest

from tests.uci_engine.web.driving import DESKTOP, PHONE
from tests.uci_engine.web.test_accessibility import FAULTS, SMALL

SICILIAN = """[Event "<b>Sicilian</b>"]

1. e4 c5 {Fight for d4} 2. Nf3 (2. Nc3 d6 3. Nf3 Qd7) (2. c3 Qa5 3. d4 Qxc3+) 2... d6 3. d4 cxd4 *
"""
SEASON = [
    ("2026.03.01", "1-0", "1. e4 e5 2. Nf3"),
    ("2026.10.01", "0-1", "1. e4 c5 2. d4 cxd4"),
    ("2026.11.01", "1/2-1/2", "1. e4 c5 2. d4 d6"),
]


def live(person):
    person.page.wait_for_selector("[data-live]")
    return person


def play(person, *moves):
    for move in moves:
        live(person).drag(move[:2], move[2:])
        # The next press may be near enough to count as a double tap.
        person.page.wait_for_timeout(350)


def furnish(person):
    person.ask("PATCH", "settings", {"name": "Ann Lee"})
    games = (
        f'[White "Bo"]\n[Black "Lee, Ann"]\n[Date "{date}"]\n\n{moves} {result}\n\n'
        for date, result, moves in SEASON
    )
    person.ask("POST", "library", "".join(games).encode())
    return person.ask("POST", "repertoires/import?file=s.pgn", SICILIAN.encode())["id"]


@pytest.mark.slow
def test_building_on_the_board_and_drilling(visit, device):
    person = visit(device)
    page = person.page
    page.goto("/repertoire")
    person.press("New")
    assert page.get_by_label("Your side").input_value() == "0"
    page.get_by_label("Your side").select_option("Black")
    person.press("Start building")
    play(person, "d2d4", "g8f6", "c2c4", "e7e6")
    page.reload()
    person.press("Add 4 moves")
    page.wait_for_selector(".unkept", state="detached")
    person.press("Comment")
    page.get_by_role("textbox").fill("<i>Solid</i>")
    person.press("Save")
    page.wait_for_selector("dialog", state="detached")
    person.press("First position")
    person.sees("Replies")
    page.evaluate("scrollTo(0, 0)")
    play(person, "c2c4", "e7e6", "d2d4", "g8f6")
    person.sees("transposes into the repertoire")
    person.press("Add 4 moves")
    page.wait_for_selector(".unkept", state="detached")
    person.press("Previous move")
    person.sees("Transposes to 1. d4 Nf6 2. c4 e6")
    person.press("First position")
    person.press("Delete 1. d4")
    person.press("Undo")
    person.sees("You play")
    person.press("More")
    with page.expect_download() as download:
        person.press("Download", "link")
    assert download.value.suggested_filename == "chess-as-black.pgn"
    text = " ".join(download.value.path().read_text().split())
    assert "1. d4 ( 1. c4 e6 2. d4 Nf6 ) 1... Nf6 2. c4 e6 {<i>Solid</i>} *" in text

    person.press("Drill", "link")
    person.sees("0 due, 4 new")
    play(person, "g8f6")
    person.sees("0 due, 3 new")
    play(person, "g7g6")
    person.sees("That is not your move here")
    person.press("Show the move")
    person.sees("Your move is 2... e6.")
    person.sees("<i>Solid</i>")
    page.evaluate("scrollTo(0, 0)")
    for move, counts in (("e7e6", "2 new"), ("e7e6", "1 new"), ("g8f6", "4 moves will come back")):
        play(person, move)
        person.sees(counts)
    person.sees("starting in 10 minutes")


@pytest.mark.slow
def test_importing_checking_and_a_season(visit):
    person = visit(PHONE)
    page, id = person.page, furnish(person)
    page.goto(f"/repertoire/{id}/check")
    person.sees("7 moves checked")
    person.sees("Qxc3+ is a blunder")
    page.get_by_text("1. e4 c5 2. d4", exact=True).tap()
    person.sees("Add 1 move")
    page.go_back()
    person.press("Games", "link")
    person.sees("1 game, scoring 0%. The repertoire has 1... c5.")
    page.get_by_label("From").fill("2026-09-01")
    page.get_by_text("You left first").wait_for(state="detached")
    person.sees("2 games, scoring 75%")
    page.locator(".sources a").first.tap()
    person.press("Your opponent left “<b>Sicilian</b>” with 2. d4. It has 2. Nf3, Nc3 or c3.")
    person.until("table.cursor == 3")
    person.press("Open it in the repertoire", "link")
    person.press("More")
    person.press("Import more lines")
    page.get_by_label("Or paste its text").fill("1. e4 c5 2. d4 cxd4 *\n\n1. e4 e4 *")
    person.press("Import")
    person.sees("Added 2 moves")
    person.sees("illegal move 'e4'")
    assert person.ask("GET", f"repertoires/{id}/gaps")["total"] == 0
    assert visit().ask("GET", "repertoires") == {"listed": [], "deleted": []}


@pytest.mark.slow
def test_a_line_with_an_extra_turn_comes_from_the_analysis_board(visit):
    person = visit(PHONE)
    id = person.ask("POST", "repertoires", {"game": "mancala", "side": 0})["id"]
    person.start("mancala", analysis=True, moves=["3", "6", "2"])
    person.press("Take this line to a repertoire")
    person.press("Add 3 moves")
    person.page.wait_for_selector(".unkept", state="detached")
    person.press("Drill", "link")
    for move, counts in (("3", "2 new"), ("6", "1 new")):
        person.sees(counts)
        scene = person.ask("POST", f"repertoires/{id}/drill")["question"]["shown"]["scene"]
        live(person).tap(scene["gestures"][move]["target"])
    person.sees("You are up to date")


@pytest.mark.slow
def test_a_file_tells_its_own_side_and_a_deleted_repertoire_comes_back(visit):
    person = visit()
    person.page.goto("/repertoire")
    person.press("Import")
    file = {"name": "Open.pgn", "mimeType": "text/plain", "buffer": b"1. e4 e5 (1... c5) 2. f4 *"}
    person.page.get_by_label("Choose a file").set_input_files(file)
    person.press("Import")
    person.sees("Chess as White")
    person.press("More")
    person.press("Delete")
    person.sees("A repertoire is the opening moves")
    person.press("Undo")
    person.sees("Drill 2 new")


def test_games_against_the_engine_count_with_no_name(visit):
    person, lines = visit(), b'[Variant "tictactoe"]\n\n1. b2 a1 *'
    id = person.ask("POST", "repertoires/import?file=t.pgn&side=0", lines)["id"]
    seats, lost = [{}, {"kind": "level", "name": "Pawn"}], ["a1", "b2", "b1", "c1", "a2", "a3"]
    for order, moves in ((seats, lost), (seats[::-1], lost), (seats, lost[:2])):
        game = person.ask("POST", "games", {"game": "tictactoe", "seats": order, "moves": moves})
    (group,) = person.ask("GET", f"repertoires/{id}/season")["groups"]
    assert (group["heading"], group["games"], group["score"]) == ("You left first", 1, 0)
    assert person.ask("GET", f"games/{game['id']}/repertoires")["departures"] == []


def test_bad_requests_are_refused_with_their_cause(visit):
    person = visit()
    id = person.ask("POST", "repertoires", {"game": "connect4", "side": 0})["id"]
    for path, body, cause in [
        ("", {"game": "go", "side": 0}, "go"),
        ("", {"game": "nim", "side": 0, "name": "x" * 81}, "1 to 80 characters"),
        (f"/import?file=a.pgn&into={id}", b'[Variant "nim"]\n\n1. 1:1 *', "nim, not connect4"),
        (f"/{id}/position", {"moves": ["9"]}, "illegal move"),
        (f"/{id}/edit", {"action": "delete"}, "not in the repertoire"),
        (f"/{id}/edit", {"action": "restore", "deletion": 4}, "brought back"),
        (f"/{id}/answer", {"node": 0}, "no move to ask for"),
        (f"/{id}/answer", {"node": -1}, "no longer in the repertoire"),
        (f"/{id}/drill", {"moves": ["4"]}, "not in the repertoire"),
        ("/99/check", None, "no repertoire 99"),
    ]:
        response = person.context.request.post(f"/api/repertoires{path}", data=body)
        assert response.status == 400 and cause in response.text()


@pytest.mark.parametrize(("device", "scheme"), [(PHONE, "light"), (DESKTOP, "dark")])
@pytest.mark.slow
def test_every_view_is_accessible(visit, device, scheme, axe):
    person = visit(device, color_scheme=scheme)
    person.context.add_init_script(path=axe)
    id, page, faults = furnish(person), person.page, []
    views = {
        "/repertoire": "Drill 7 new",
        f"/repertoire/{id}/check": "Check again",
        f"/repertoire/{id}?moves=e2e4+c7c5": "In the library’s games",
        f"/repertoire/{id}/drill": "What do you play",
        f"/repertoire/{id}/games": "You left first",
    }
    page.goto("/repertoire")
    for address, text in views.items():
        person.follow(address)
        person.sees(text)
        faults += page.evaluate(FAULTS) + (page.evaluate(SMALL) if person.is_touch else [])
    assert not faults, "\n".join(faults)
