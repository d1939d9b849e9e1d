"""The page of `zermelo review --html`, in a real browser."""

import random

import chess
import pytest

from movegen.scene import Ground
from tests.playouts import NAMES, game
from uci_engine.cli import main
from uci_engine.formats.notation import notation_of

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
OCCUPIED = """() => [...document.querySelectorAll("#board [data-on]")].map((piece) => {
    const { e, f } = new DOMMatrix(piece.style.transform);
    return Math.floor(e / 100) + 8 * (7 - Math.floor(f / 100));
})"""


@pytest.fixture
def open_page(browser, tmp_path):
    page, requests, errors = browser.new_page(viewport={"width": 360, "height": 640}), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message.text))
    source, path = tmp_path / "in.pgn", tmp_path / "out.html"

    def review(*words, games=GAMES):
        source.write_text(games)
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
    assert "3... Nf6?? is a blunder: it allows mate in 1, " in page.inner_text("#verdict")
    assert page.locator("#board .arrow.hint").count() == 1
    assert page.locator("#board .arrow.threat").count() == 2, "the mating move, and the king"

    page.click("#verdict strong button:text-is('Qxf7#')")
    mated = board.copy()
    for move in ("Nf6", "Qxf7#"):
        mated.push_san(move)
    assert squares(page) == mated.occupied

    better = page.locator("#verdict small ~ button")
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


def test_every_game_shows_the_pieces_of_each_position(open_page):
    games, texts = [], []
    for name in NAMES:
        chance, positions, moves = random.Random(name), [game(name).position()], []
        for _ in range(3):
            moves.append(chance.choice(positions[-1].moves))
            positions.append(positions[-1].play(moves[-1]))
        spelled = notation_of(game(name)).spell(positions[0], moves)
        texts.append(f'[Variant "{name}"]\n\n{" ".join(spelled)} *\n')
        games.append(positions)
    page = open_page("--nodes=200", games="\n".join(texts))
    for index, positions in enumerate(games):
        page.select_option("#games", index=index)
        for position in positions:
            cells = position.rules.scene(position.state).cells
            drawn = page.locator("[data-on]").evaluate_all("all => all.map(it => it.dataset.on)")
            filled = (it for it in cells if it.stock or it.ground != Ground.POCKET)
            assert set(drawn) == {it.name for it in filled if it.piece or it.count is not None}
            page.keyboard.press("ArrowRight")
