"""The library's list, the explorer, a player's report and a review of many games."""

from pathlib import Path

import chess.polyglot
import pytest

from tests.uci_engine.library.archives import rounds
from tests.uci_engine.web.driving import DESKTOP, PHONE
from tests.uci_engine.web.test_accessibility import FAULTS, SMALL
from tests.uci_engine.web.test_library_routes import MARKUP, SEASON, SHORT


def rows(person, where):
    return [text.split() for text in person.page.locator(where).all_inner_texts()]


@pytest.mark.slow
def test_the_explorer_follows_the_board_and_opens_games_at_its_position(visit, device):
    person = visit(device)
    person.ask("POST", "library", SEASON)
    person.start("chess", analysis=True)
    person.press("Engine", "switch")
    person.sees("28 games")
    assert [row[:2] for row in rows(person, ".explored tbody tr")] == [["e4", "26"], ["Nf3", "2"]]
    for move in ("e4", "e5", "Nf3", "Nc6"):
        person.press(f"Play {move}")
    person.sees("22 games")
    person.press("Filter the games")
    person.page.get_by_label("Player", exact=True).fill("lee")
    person.page.get_by_label("From").fill("spring")
    person.press("Apply")
    person.sees("A date is written")
    person.page.get_by_label("From").fill("2001")
    person.page.get_by_label("Side").select_option("Black")
    person.press("Apply")
    person.sees("1 game")
    person.page.reload()
    person.press("Remove the filter From: 2001")
    person.page.locator(".explored nav a").nth(1).click()
    person.until("table.source == 'imported' && table.position.includes('2n5/4p3/4P3/5N2')")
    person.press("List these games", "link")
    person.sees("2 games")


@pytest.mark.slow
def test_games_are_sorted_selected_exported_and_deleted(visit, device):
    person = visit(device)
    page = person.page
    person.ask("POST", "library", SEASON)
    person.ask("POST", "library?collection=Club", rounds(3))
    page.goto("/library")
    person.sees("28 games, page 1 of 2")
    assert rows(person, "[data-column=date]")[0] == ["2019-01-02"]
    person.press("Sort by Player 2")
    person.sees(MARKUP)
    page.wait_for_selector("li:first-child [data-column=second]:has-text('Cy')")
    page.locator(".list .tick").first.click()
    person.press("Next", "link")
    person.sees("page 2 of 2")
    person.press("Select this page", "checkbox")
    with page.expect_download() as download:
        person.press("Download", "link")
    assert Path(download.value.path()).read_text().count("[Event") == 4
    person.press("Delete")
    person.press("Delete")
    person.sees("24 games")
    person.press("Undo")
    person.press("Select all 28")
    person.press("Book")
    with page.expect_download() as download:
        person.press("Download the book")
    with chess.polyglot.open_reader(download.value.path()) as book:
        assert [entry.weight for entry in book.find_all(chess.Board())] == [40, 2]
    page.get_by_label("Collection").select_option("club")
    person.sees("3 games")
    assert not page.get_by_text("selected").count()


@pytest.mark.slow
def test_a_report_leads_to_the_explorer(visit):
    person = visit()
    person.ask("POST", "library", SEASON)
    person.page.goto("/library")
    person.press("Report", "link")
    person.page.get_by_label("Player", exact=True).fill("lee")
    person.press("Show")
    person.sees("Ann Lee as Black")
    person.page.locator("table:has-text('Weakest lines') a:has-text('1. e4 c5')").click()
    person.sees("Side: White")
    person.sees("6 games")
    person.page.go_back()
    person.sees("Ann Lee as White")


@pytest.mark.parametrize(("device", "scheme"), [(PHONE, "dark"), (DESKTOP, "light")])
@pytest.mark.slow
def test_the_views_are_accessible_and_fit_the_screen(visit, device, scheme, axe):
    person = visit(device, color_scheme=scheme)
    person.context.add_init_script(path=axe)
    person.ask("POST", "library", SEASON + SHORT)
    person.page.goto("/library")
    views = {
        "/library?player=lee&sort=rating": "28 games",
        "/library/report?player=lee": "Weakest lines",
        "/library/review?game=tictactoe&player=ann": "Ann: accuracy",
        "/library/explore?moves=e4&player=lee": "26 games",
    }
    for address, text in views.items():
        person.follow(address)
        person.sees(text)
        assert not person.page.evaluate(FAULTS), address
        assert not (person.is_touch and person.page.evaluate(SMALL)), address
        assert person.page.evaluate("document.body.scrollWidth") <= device["viewport"]["width"]
