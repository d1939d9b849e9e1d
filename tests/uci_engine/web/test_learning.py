"""The library, the review, puzzles, the analysis board, the editor and tournaments."""

import re
from pathlib import Path

import pytest

from tests.uci_engine.web.driving import PHONE
from uci_engine.catalogue.registry import all_games, load_game

MARKUP = "<img src=x onerror=alert(1)>"
SCHOLARS_MATE = f"""[White "Reader"]
[Black "{MARKUP}"]
[Result "1-0"]

1. e4 e5 2. Bc4 {{<b>bold</b>}} Nc6 (2... Nf6) 3. Qh5 Nf6 4. Qxf7# 1-0
"""
# Sends a file or some text to the page, as the browser does when it is dropped or pasted.
GIVE = """([how, text]) => {
  const data = new DataTransfer();
  if (how == "drop") data.items.add(new File([text], "games.pgn"));
  else data.setData("text/plain", text);
  const init = { dataTransfer: data, clipboardData: data, bubbles: true };
  document.body.dispatchEvent(how == "drop" ? new DragEvent(how, init) : new ClipboardEvent(how, init));
}"""  # noqa: E501


@pytest.mark.slow
def test_games_are_imported_found_downloaded_and_deleted(visit, device):
    person = visit(device)
    page = person.page
    page.goto("/library")
    person.press("Import")
    upload = {"name": "a.pgn", "mimeType": "text/plain", "buffer": SCHOLARS_MATE.encode("utf-16")}
    page.get_by_label("Choose a file").set_input_files(upload)
    person.sees(MARKUP)
    person.sees("<b>bold</b>")
    page.evaluate(GIVE, ["paste", '[Variant "connect4"]\n\n1. 4 4 2. 3 *'])
    person.until("table.game == 'connect4' && table.cursor == 3")
    page.evaluate(GIVE, ["drop", '[White "Sound"]\n\n1. d4 *\n\n[White "Faulty"]\n\n1. Ke5 *'])
    person.sees("Imported 1 game. 1 could not be read.")
    person.sees("games.pgn:7")
    person.press("All right")
    person.sees("3 games")
    page.get_by_label("Search").fill("reader")
    page.locator(".list li").nth(1).wait_for(state="detached")
    page.reload()
    with page.expect_download() as download:
        person.press(f"Download Reader – {MARKUP}", "link")
    assert "( 2... Nf6 )" in Path(download.value.path()).read_text()
    person.press(f"Delete Reader – {MARKUP}")
    person.press("Delete")
    person.sees("No game matches")
    person.press("Deleted games", "link")
    person.press(f"Bring back Reader – {MARKUP}")
    person.sees("No game has been deleted")
    page.evaluate(GIVE, ["paste", SCHOLARS_MATE])
    person.sees("1 was already there")
    page.evaluate("""() => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(50_000_001)], "large.pgn"));
      dispatchEvent(new DragEvent("drop", { dataTransfer }));
    }""")
    person.sees("the limit is 50 MB")


@pytest.mark.slow
def test_a_review_lets_a_mistake_be_tried_again(visit):
    person = visit(PHONE)
    page = person.page
    page.goto(f"/game/{person.ask('POST', 'library', SCHOLARS_MATE)['first'][0]}")
    person.press("Review", "link")
    person.sees("Accuracy")
    assert page.locator(".graph circle.blunder").count() == 1
    page.get_by_label("3… Nf6, Black, blunder").tap()
    person.sees("allows mate")
    person.press("Try again")
    person.sees("Find a better move for Black")
    stored = person.context.request.get("/api/games/1/download").text()
    page.wait_for_selector("[data-live]")
    person.tap("a7", "a6")
    person.sees("a6 is not it")
    assert person.context.request.get("/api/games/1/download").text() == stored
    person.press("Show the answer")
    page.wait_for_selector(".arrow.hint")
    person.play("g7g6")
    person.sees("Well done")
    person.sees("3… g6")
    assert page.locator(".variation").all_text_contents() == ["2… Nf6", "3… g6"]
    page.go_back()
    person.sees("A win for White: checkmate")


@pytest.mark.slow
def test_a_puzzle_comes_from_ones_own_game(visit):
    person = visit(PHONE)
    person.start("tictactoe", moves=["a1", "b2", "b1", "c1", "a2", "a3"])
    person.press("Puzzles", "link")
    person.sees("In the game, a2 was played")
    person.tap("c3")
    person.sees("That is not it")
    person.page.wait_for_selector("[data-live]")
    person.tap("a3")
    person.sees("Keep going")
    while not person.page.get_by_text("It will come back in 10 minutes").count():
        person.page.evaluate("document.querySelector('.panel button')?.click()")
    person.press("Next puzzle", "link")
    person.sees("1 puzzle will come back")


@pytest.mark.slow
def test_analysis_editing_and_playing_on(visit, device):
    person = visit(device)
    page = person.page
    page.goto("/analysis")
    person.press("Chess From the start")
    person.play("e2e4")
    person.press("Previous move")
    person.until("table.cursor == 0")
    person.play("d2d4")
    person.until("table.analysis.length == 3")
    assert page.locator(".arrow").count() == 3
    assert page.locator(".variation").all_text_contents() == ["1. d4"]
    person.press("Edit")
    person.sees("Set up a position")
    person.press("Remove a piece", "radio")
    person.tap("e1")
    person.sees("Not ready yet")
    person.press("White king", "radio")
    person.tap("e3")
    person.drag("g8", "f6")
    fen = "rnbqkb1r/pppppppp/5n2/8/3P4/4K3/PPP1PPPP/RNBQ1BNR b kq"
    page.wait_for_function(
        "(fen) => new URL(location).searchParams.get('position').startsWith(fen)", arg=fen
    )
    person.press("Play from here")
    person.press("Start the game")
    person.until("table.source == 'played' && table.playable")
    assert person.table["position"].startswith(fen)


@pytest.mark.slow
def test_the_editor_gives_back_every_games_picture(visit):
    person = visit()
    for game in all_games():
        position = game.position().play(*game.rules.example.split())
        place = {"game": game.rules.spec, "position": str(position)}
        cells = person.ask("POST", "position", place)["scene"]["cells"]
        wish = {"game": game.rules.spec, "cells": cells, "mover": position.mover}
        assert person.ask("POST", "position/arrange", wish)["scene"]["cells"] == cells
    person.page.goto("/editor/mancala")
    person.sees("Set up a position")
    person.tap("s1")
    person.sees("has 49 stones")
    person.press("Take a stone", "radio")
    person.tap("s2")
    person.press("Analyse")
    person.until("table.position.startsWith('5,3')")


@pytest.mark.slow
def test_a_tournament_goes_on_without_its_page_and_its_results_stay(visit, serve):
    server = serve()
    person = visit(at=server)
    page = person.page
    page.goto("/tournaments")
    page.get_by_label("Game").first.select_option("tictactoe")
    person.press("Rook", "checkbox")
    person.press("Pawn", "checkbox")
    page.get_by_label("Rounds").fill("3")
    person.press("Start the tournament")
    person.sees("Running")
    page.goto("/settings")
    while person.ask("GET", "tournaments")[0]["state"] == "running":
        page.wait_for_timeout(200)
    page.goto("/tournaments/1")
    page.wait_for_selector("[data-on]")
    server.stop()
    server.start()
    page.goto("/tournaments")
    page.get_by_text("6 of 6 games").click()
    person.sees("95% interval")
    for rating in page.locator(".standings td:last-child").all_text_contents():
        assert re.fullmatch(r"(above|below) \S+|\S+ (± \d+|\(\S+ to \S+\))", rating)
    assert sum(map(float, page.locator("td b").all_text_contents())) == 6
    page.locator(".finished a").first.click()
    person.until("table.source == 'tournament'")
    assert load_game("tictactoe").position(person.table["position"]).result
    page.go_back()
    person.press("Delete")
    person.press("Delete")
    person.press("Bring back")
    page.get_by_role("link", name="6 of 6 games").wait_for()


def test_the_editor_has_castling_a_palette_that_drags_and_a_current_fen(visit, device):
    person = visit(device)
    page = person.page
    page.goto("/editor/chess?position=r3k2r/8/8/8/8/8/8/R3K2R w Kq - 0 1")

    def has(fen):
        box = "document.querySelector('.panel .field:last-of-type input')"
        page.wait_for_function(f"(fen) => {box}?.value.startsWith(fen)", arg=fen)

    has("r3k2r/8/8/8/8/8/8/R3K2R w Kq")
    queen = page.get_by_title("White queen").bounding_box()
    person.slide((queen["x"] + 20, queen["y"] + 20), person.place("d4"))
    has("r3k2r/8/8/8/3Q4/8/8/R3K2R w Kq")
    person.press("Remove a piece", "radio")
    person.tap("e1")
    has("r3k2r/8/8/8/3Q4/8/8/R6R w")
    person.press("White king", "radio")
    person.tap("e1")
    has("r3k2r/8/8/8/3Q4/8/8/R3K2R w Kq")
    person.press("White may castle queenside", "switch")
    has("r3k2r/8/8/8/3Q4/8/8/R3K2R w KQq")


def test_a_persons_own_side_is_at_the_bottom_and_gives_the_mistakes(visit):
    person = visit()
    page = person.page
    page.goto("/settings")
    page.get_by_label("Your name").press_sequentially("Ann Lee")
    page.reload()
    assert page.get_by_label("Your name").input_value() == "Ann Lee"
    game = '[Variant "tictactoe"]\n[White "Bo"]\n[Black "Lee, Ann"]\n\n1. a1 b2 2. b1 c1 3. a2 a3'
    page.goto(f"/game/{person.ask('POST', 'library', game)['first'][0]}/review")
    person.sees("Accuracy")
    assert page.locator(".player").last.text_content().startswith("Lee, Ann")
    assert page.locator(".graph circle.blunder").count()
    assert not page.get_by_role("button", name="Try the mistakes again").count()


@pytest.mark.slow
def test_misread_names_are_read_again_and_a_review_says_what_it_left_out(visit, device):
    text = '[White "Иванов"]\n\n1. e4 e5 (1... c5) 2. Nf3 -- 3. Bc4 *'
    person = visit(device)
    page = person.page
    page.goto("/library")
    person.press("Import")
    upload = {"name": "a.pgn", "mimeType": "text/plain", "buffer": text.encode("cp1251")}
    page.get_by_label("Choose a file").set_input_files(upload)
    person.sees("Are the names right?")
    page.get_by_label("its alphabet").select_option("Windows-1251")
    person.press("Read it again")
    person.sees("Imported 1 game. Deleted 1 misread game.")
    (entry,) = person.ask("GET", "library")["entries"]
    assert entry["players"][0] == "Иванов"
    person.follow(f"/game/{entry['id']}/review")
    person.sees("The rest of the game was not reviewed")
