"""The page of `zermelo review --html`, in a real browser."""

import random

import chess
import pytest

from tests.playouts import NAMES, game, random_game
from uci_engine.cli import main
from uci_engine.coach.page.drawing import Drawing

NAME = "</script><img src=x onerror=alert(1)>"
COMMENT = "<!--<script> <b>bold</b> &amp;"
GAMES = f"""\
[White "{NAME}"]
[Black "Bob"]
[Opening "{NAME}"]

1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 {{ [%clk 0:02:41] {COMMENT} }} 4. Qxf7# 1-0

[Black "Bob"]

1. <i>e5 *

[Variant "mancala:pits=2,stones=2"]
[White "Bob"]

1. 1 2 *
"""
OCCUPIED = """() => [...document.querySelectorAll("#board image")].map((piece) => {
    const { e, f } = piece.closest("[transform]").transform.baseVal[0].matrix;
    return Math.floor(e / 100) + 8 * (7 - Math.floor(f / 100));
})"""


@pytest.fixture
def open_page(browser, tmp_path):
    page, requests, errors = browser.new_page(viewport={"width": 360, "height": 640}), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message.text))
    source, path = tmp_path / "in.pgn", tmp_path / "out.html"

    def review(*words):
        source.write_text(GAMES)
        assert main(["review", str(source), "--nodes=2000", f"--html={path}", *words]) == 0
        page.goto(path.as_uri())
        return page

    yield review
    page.close()
    assert (requests, errors) == ([path.as_uri()], [])


def squares(page):
    return chess.SquareSet(page.evaluate(OCCUPIED))


def test_the_board_follows_the_game_the_graph_and_the_better_line(open_page):
    page, board = open_page(), chess.Board()
    for move in ("e4", "e5", "Qh5", "Nc6", "Bc4"):
        page.keyboard.press("ArrowRight")
        board.push_san(move)
        assert squares(page) == board.occupied
    page.click("#mistake")
    assert "3... Nf6?? is a blunder: it allows mate in 1." in page.inner_text("#verdict")
    assert page.locator("#board .arrow").count() == 1

    better = page.locator("#verdict button")
    better.first.click()
    page.click("#forward")
    for index in (0, 1):
        board.push_san(better.nth(index).inner_text())
    assert squares(page) == board.occupied

    page.click("#graph", position={"x": 333, "y": 20})
    assert page.inner_text("#moves [aria-current=true]") == "Qxf7#"
    upright = squares(page)
    page.keyboard.press("f")
    assert squares(page) == chess.SquareSet(63 - square for square in upright)
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_names_and_comments_stay_text_and_a_player_is_summed_up(open_page):
    page = open_page("--player", "Bob")
    page.click("#turning .blunder")
    assert page.inner_text("h1") == f"{NAME} – Bob  1-0"
    assert (page.inner_text("#about"), page.inner_text("#verdict q")) == (NAME, COMMENT)
    assert page.locator("img, b, i").count() == 0
    assert all(it in page.inner_text("footer") for it in ("in 2 games", "By phase", "Skipped"))
    assert chess.E4 not in squares(page) and chess.D5 in squares(page), "Black is at the bottom"
    page.select_option("#games", index=1)
    page.keyboard.press("End")
    assert page.inner_text("#caption") == "South 2 · North 6"


@pytest.mark.parametrize("name", NAMES)
def test_boards_that_differ_are_drawn_differently_and_every_move_can_be_shown(name):
    drawn = {}
    for position in random_game(game(name).position(), random.Random(name), 12):
        drawing = Drawing(scene := position.rules.scene(position.state))
        assert drawn.setdefault(drawing.stamps, scene.as_text()) == scene.as_text()
        for gesture in list(scene.gestures.values())[:5]:
            assert bool(drawing.advice(gesture)) == bool(gesture.target)
            assert bool(drawing.trace(gesture)) == bool(gesture.target)
