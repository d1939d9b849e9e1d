import pytest
from textual.geometry import Size

from movegen.scene import Ground
from uci_engine.catalogue.registry import game_names, load_game
from uci_engine.tui.canvas import Canvas
from uci_engine.tui.layout import Layout, turned
from uci_engine.tui.painter import Mark, Painter
from uci_engine.tui.pointer import Pointer

SMALLEST_ROOM = Size(53, 19)
"""What a terminal of 80x24 leaves for the board."""


def opening_scene(name, plies=4):
    position = load_game(name).position()
    for _ in range(plies):
        position = position.after(position.codes[0]) if position.codes else position
    return position.rules.scene(position.state)


def letters(layout, marks):
    canvas = Canvas(*layout.size)
    Painter(canvas, layout, marks, ("One", "Two")).paint()
    return "\n".join(strip.text for strip in canvas.strips())


@pytest.mark.parametrize("name", game_names())
def test_the_board_fits_and_grows_and_each_cell_can_be_clicked(name):
    scene, widths = opening_scene(name), []
    for room in (SMALLEST_ROOM - Size(0, len(scene.notes)), Size(130, 50)):
        for view in (scene, turned(scene)):
            layout = Layout.fitted(view, room)
            assert layout.size.width <= room.width and layout.size.height <= room.height
            for name in Pointer(view).live:
                cell = next(cell for cell in view.cells if cell.name == name)
                assert layout.cells_at(*layout.middle(cell)) == [cell]
        widths.append(layout.size.width)
    assert widths[1] > widths[0]


@pytest.mark.parametrize("name", game_names())
def test_the_cursor_and_the_hint_show_without_colour(name):
    scene = opening_scene(name, plies=0)
    layout, cell = Layout.fitted(scene, SMALLEST_ROOM), Pointer(scene).cursor
    looks = [{}, {Mark.CURSOR: [cell]}, {Mark.HINT: [cell]}, {Mark.LAST: [cell]}]
    assert len({letters(layout, marks) for marks in looks}) == len(looks)


@pytest.mark.parametrize("name", game_names())
def test_the_arrows_reach_every_cell_that_matters(name):
    pointer = Pointer(opening_scene(name, plies=0))
    reached = [pointer.cursor]
    for cell in reached:
        for direction in ((1, 0), (-1, 0), (0, 1), (0, -1)):
            pointer.cursor = cell
            pointer.step(*direction)
            if pointer.cursor not in reached:
                reached.append(pointer.cursor)
    assert pointer.live <= set(reached)


def test_a_click_inside_a_box_means_the_nearest_line():
    layout = Layout.fitted(opening_scene("dots", plies=0), Size(130, 50))
    box = next(cell for cell in layout.scene.cells if cell.ground is Ground.BARE)
    (edge,) = layout.cells_at(layout.area(box).x, layout.middle(box)[1])
    assert (edge.ground, edge.x, edge.y) == (Ground.EDGE, box.x - 1, box.y)


def test_pointing():
    chess = Pointer(opening_scene("chess", plies=0))
    assert chess.point("f3") == []
    assert (chess.point("e2"), chess.path, chess.live) == ([], ["e2"], {"e3", "e4"})
    assert (chess.point("g1"), chess.path) == ([], ["g1"])
    assert chess.point("f3") == ["g1f3"]
    assert chess.point("e4") == []
    dots = Pointer(opening_scene("dots", plies=0))
    assert (dots.point("b2"), dots.point("b3")) == ([], ["b2b3"])
    assert (dots.point("b2"), dots.point("d4d5"), dots.path) == ([], [], [])
    dominoes = Pointer(opening_scene("domineering", plies=0))
    assert (dominoes.point("c4"), dominoes.point("c3")) == ([], ["c3c4"])
    assert Pointer(opening_scene("connect4", plies=0)).point("d6") == ["4"]
