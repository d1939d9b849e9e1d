"""Making moves in Chromium."""

import random

import pytest

from tests.uci_engine.web.driving import PHONE
from uci_engine.catalogue.registry import game_names, load_game

LAST_MOVES = 5
CASTLING = "r3k2r/P7/8/8/8/8/8/R3K2R w KQkq - 0 1"


def play_to_the_end(person, spec, seed, last_moves=LAST_MOVES):
    game, chance = load_game(spec), random.Random(seed)
    position, moves = game.position(), []
    while not position.result:
        moves.append(chance.choice(position.moves))
        position = position.play(moves[-1])
    person.start(game.rules.spec, moves=moves[:-last_moves])
    person.play(*moves[-last_moves:])
    person.shows(position)
    assert person.table["position"] == str(position)
    person.sees(position.result.reason)
    width = person.page.evaluate("document.documentElement.scrollWidth")
    assert width == person.page.viewport_size["width"]


@pytest.mark.slow
def test_every_game_is_played_to_its_end(visit, device):
    person = visit(device)
    for name in game_names():
        play_to_the_end(person, name, seed=person.is_touch)


def test_a_game_from_outside_gets_a_board(visit, example_game):
    play_to_the_end(visit(PHONE), example_game, seed=1)


def test_chess_by_dragging_castling_and_promoting(visit, device):
    person = visit(device, reduced_motion="no-preference")
    person.start("chess", start=CASTLING)
    person.tap("e1")
    assert person.label("e1") == "e1, White king, picked up"
    assert person.label("g1") == "g1, empty, a possible move"
    person.tap("h1")
    person.until("table.cursor == 1")
    person.drag("e8", "c8")
    person.until("table.cursor == 2")
    person.drag("f1", "g3")
    person.sees("A rook moves in straight lines")
    person.drag("a7", "a8")
    person.press("Knight")
    person.until("table.cursor == 3")
    reached = load_game("chess").position(CASTLING).play("e1g1", "e8c8", "a7a8n")
    assert person.table["position"] == str(reached)
    person.shows(reached)


def test_a_jump_is_made_landing_by_landing(visit):
    person = visit(PHONE, reduced_motion="no-preference")
    start = "B:W6,14,15,22,23,32:B2,4"
    person.start("checkers", start=start)
    person.tap("4")
    person.sees("You must capture.")
    person.tap("2", "9", "18")
    assert person.table["cursor"] == 0
    assert [person.label(cell).endswith("possible move") for cell in ("11", "25", "27")] == [
        0,
        1,
        1,
    ]
    person.tap("25")
    person.until("table.cursor == 1")
    person.shows(load_game("checkers").position(start).play("2x9x18x25"))


@pytest.mark.slow
def test_lines_dominoes_passes_and_stones(visit):
    person = visit(PHONE, reduced_motion="no-preference")
    person.start("dots")
    person.tap("b2", "b3")
    person.until("table.cursor == 1")
    person.drag("e5", "d5")
    person.until("table.cursor == 2")
    person.shows(load_game("dots").position().play("b2b3", "d5e5"))

    person.start("domineering")
    person.drag("c4", "c3")
    person.shows(load_game("domineering").position().play("c3c4"))

    person.start("reversi", moves=["d3", "c3", "b3", "b2", "f5", "a3", "a1", "c1"])
    person.press("Pass")
    person.until("table.cursor == 9")

    person.start("mancala")
    person.page.evaluate("""() => {
      window.sown = [];
      const note = ({ addedNodes }) => sown.push(...[...addedNodes].flatMap((it) => it.dataset?.on ?? []));
      new MutationObserver((all) => all.forEach(note)).observe(document.body, { childList: true, subtree: true });
    }""")  # noqa: E501
    person.play("3")
    person.page.wait_for_selector("[data-live]")
    assert person.page.evaluate("sown") == ["s3", "s4", "s5", "s6", "South's store"]
    assert person.label("South's store") == "South's store, 1 stone"


def test_a_double_tap_plays_once(visit):
    person = visit(PHONE)
    person.start("connect4")
    screen, (x, y) = person.context.new_cdp_session(person.page), person.place("d6")
    now = person.page.evaluate("Date.now() / 1000")
    # The taps bear their own times, so the second is part of the first however slow the machine.
    for moment in (now, now + 0.2):
        for kind, points in (("touchStart", [{"x": x, "y": y}]), ("touchEnd", [])):
            touch = {"type": kind, "touchPoints": points, "timestamp": moment}
            screen.send("Input.dispatchTouchEvent", touch)
        person.until("table.cursor")
        person.page.wait_for_selector("[data-live]")
    person.play("1")
    person.shows(load_game("connect4").position().play("4", "1"))


def test_the_keyboard_alone_plays(visit):
    person = visit()
    person.start("chess")
    person.page.focus('[data-board] [tabindex="0"]')
    for key in ("ArrowRight", "Enter", "ArrowUp", "ArrowUp", "ArrowRight", " "):
        person.page.keyboard.press(key)
    person.until("table.cursor == 1")
    person.page.get_by_label("Type a move").fill("e5")
    person.page.keyboard.press("Enter")
    person.shows(load_game("chess").position().play("b1c3", "e7e5"))
    person.page.get_by_label("1… e5, Black").focus()
    person.page.keyboard.press("ArrowLeft")
    person.until("table.cursor == 1")


@pytest.mark.parametrize(("name", "labels"), [("mutorere", "1c8"), ("mancala", ["North's", "6"])])
def test_what_a_hint_names_is_written_on_the_board(visit, name, labels):
    person = visit(PHONE)
    person.start(name)
    person.press("Hint")
    person.page.wait_for_selector(".arrow.hint")
    assert set(labels) <= set(person.page.locator("[data-board] text").all_text_contents())


def test_a_quick_recapture_is_no_double_tap(visit, device):
    person = visit(device)
    # With time standing still, every tap comes soon enough after the last.
    person.context.add_init_script(
        "Object.defineProperty(Event.prototype, 'timeStamp', {value: 0})"
    )
    person.start("chess", moves=["e2e4", "d7d5"])
    person.play("e4d5", "d8d5")
    assert person.table["position"].startswith("rnb1kbnr/ppp1pppp/8/3q4/")


@pytest.mark.slow
def test_a_swipe_scrolls_and_only_a_finger_that_is_held_slides_a_stone(visit):
    person = visit(PHONE)
    person.page.set_viewport_size({"width": 390, "height": 600})
    person.start("gomoku")
    person.page.wait_for_selector("[data-live]")
    person.slide(person.place("c3"), person.place("e5"), held=1)
    person.until("table.cursor")
    person.page.wait_for_selector("[data-live]")
    person.drag("h4", "h12")
    person.page.wait_for_function("() => scrollY > 0")
    person.page.reload()
    person.shows(load_game("gomoku").position().play("e5"))


def test_a_line_that_is_drawn_wide_is_that_line_or_none(visit, device):
    person = visit(device)
    person.start("dots")
    person.page.wait_for_selector("[data-live]")

    def wide(dot, across, down):
        x, y = person.place(dot)
        return x + across, y + down

    pitch = person.place("b1")[0] - person.place("a1")[0]
    person.slide(person.place("b2"), wide("c2", 0, 0.49 * pitch))
    person.slide(person.place("e2"), wide("e2", 0.3 * pitch, 0))
    person.slide(person.place("b5"), wide("c5", 0, -0.25 * pitch))
    person.until("table.cursor")
    assert person.table["position"] == str(load_game("dots").position().play("b5c5"))


def test_a_chain_of_hops_is_tapped_landing_by_landing(visit):
    person, moves = visit(PHONE), ["b1d3", "g8e6"]
    person.start("halma", moves=moves)
    person.page.wait_for_selector("[data-live]")
    person.tap("b2", "d2")
    assert person.label("d4").endswith("a possible move")
    person.tap("d4")
    person.shows(load_game("halma").position().play(*moves, "b2d4"))
    person.start("halma", moves=moves)
    person.page.wait_for_selector("[data-live]")
    person.tap("b2", "d2", "d2")
    person.until("table.cursor == 3")
    person.shows(load_game("halma").position().play(*moves, "b2d2"))
