"""Building, importing, exporting, keeping and drilling a repertoire."""

import io
import random
import time
from contextlib import closing

import chess
import chess.pgn
import pytest

from movegen.errors import FileError, InputError, MoveError
from uci_engine.catalogue.registry import game_names
from uci_engine.formats.text import pasted
from uci_engine.library.library import Library
from uci_engine.study.chapters import format_repertoire, merge, read_chapters, repertoire_of
from uci_engine.study.departures import compare_game, departure_of
from uci_engine.study.drill import Drill
from uci_engine.study.repertoire import Line, Repertoire
from uci_engine.study.repertoires import Repertoires
from uci_engine.study.schedule import DAY
from uci_engine.study.soundness import Check, unsound_moves

NIMZO = """[Event "Nimzo"]

{Solid} 1. d4 (1. c4 e6 2. d4 Nf6 $1 {Transposes} 3. g3 d5) 1... Nf6 2. c4 (2. Nf3 e6) 2... e6
3. Nc3 Bb4 {The pin} *
"""


def read(text, side=None):
    return repertoire_of(read_chapters(pasted(text)).records, side)


def line(moves):
    return Line(None, tuple(moves.split()))


def moves_after(repertoire, moves):
    node = repertoire.find(repertoire.position(line(moves)))
    return None if node is None else [branch.move for branch in repertoire.branches(node)]


def edges(text):
    """As python-chess reads a file: each position's moves, with their comments and marks."""
    found, file = {}, io.StringIO(text)
    while game := chess.pgn.read_game(file):
        assert not game.errors
        nodes = [(game, game.board())]
        for node, board in nodes:
            for child in node.variations:
                notes = found.setdefault((board.epd(), child.move.uci()), set())
                notes |= {*child.nags, *" ".join(child.comments).split()}
                nodes.append((child, board.copy(stack=False)))
                nodes[-1][1].push(child.move)
    return found


@pytest.fixture
def open_shelf(tmp_path):
    """Each call stands for another process on the same library."""
    libraries = []

    def opened(name="library"):
        libraries.append(Library(tmp_path / f"{name}.sqlite"))
        return Repertoires(libraries[-1])

    yield opened
    for library in libraries:
        library.close()


def test_transpositions_are_one_position():
    repertoire = read(NIMZO)
    assert (repertoire.side, repertoire.size) == (1, 14)
    for order in ("d2d4 g8f6 c2c4 e7e6", "c2c4 e7e6 d2d4 g8f6", "d2d4 e7e6 c2c4 g8f6"):
        assert moves_after(repertoire, order) == ["b1c3", "g2g3"]
    assert moves_after(repertoire, "d2d4 e7e6") is None


@pytest.mark.parametrize("seed", range(4))
def test_a_tangled_file_is_exported_whole(seed):
    """So few pieces move that lines transpose, and go round in circles."""
    dice, chapters = random.Random(seed), []
    for _ in range(3):
        nodes = [game := chess.pgn.Game()]
        for number in range(120):
            node = dice.choice(nodes)
            moves = [
                it for it in node.board().legal_moves if it.uci()[0] in "eg" or it.uci()[2] == "g"
            ]
            if not node.has_variation(move := dice.choice(moves[:3] + moves[-2:])):
                nodes.append(node.add_variation(move, comment=f"n{number}", nags=[number % 6 + 1]))
        chapters.append(str(game))
    text = "\n\n".join(chapters)
    exported = format_repertoire(repertoire := read(text, seed % 2), "Tangle")
    assert edges(exported) == edges(text) and repertoire.size == len(edges(text))
    again = read(exported)
    assert (again.side, format_repertoire(again, "Tangle")) == (seed % 2, exported)


@pytest.mark.parametrize("name", game_names())
def test_any_game_comes_back_from_its_file(name):
    dice, repertoire = random.Random(1), Repertoire.empty(name, 0)
    for _ in range(6):
        grown = Line()
        while len(grown.moves) < 5 and (moves := repertoire.position(grown).moves):
            grown = grown.then(dice.choice(moves[:2]))
        repertoire.add_line(grown)
    exported = format_repertoire(repertoire, "Mine")
    again = read(exported)
    assert (again.graph.game, again.side, again.size) == (name, 0, repertoire.size)
    assert format_repertoire(again, "Mine") == exported
    assert departure_of(again, grown).leaver == "nobody"


def test_chapters_keep_their_titles_and_their_starts_and_come_in_once():
    ending = "8/8/4k3/8/8/4K3/4P3/8 w - - 0 1"
    text = (
        f'{NIMZO}\n[Event "French"]\n\n{{Sharp}} 1. e4 e6 *\n\n'
        f'[Event "Ending"]\n[FEN "{ending}"]\n\n'
        '1. Ke4 Kd6 *\n\n[Event "Bad"]\n\n1. e5 *\n\n[Variant "nim"]\n\n1. 1:1 *'
    )
    chapters = read_chapters(pasted(text))
    assert chapters.name == "Nimzo" and len(chapters.faults) == 2
    assert chapters.faults[1].endswith("this is nim, not chess")
    exported = format_repertoire(repertoire := repertoire_of(chapters.records, 1), "Mine")
    assert "{French Sharp} 1. e4 e6" in " ".join(exported.split()) and ending in exported
    for records in (chapters.records, read_chapters(pasted(exported)).records):
        assert merge(repertoire, records) == 0
        assert format_repertoire(repertoire, "Mine") == exported
    with pytest.raises(FileError, match=r"no line could be read.*illegal move 'e5'"):
        read_chapters(pasted("1. e5 *"))


def test_a_slip_in_a_variation_is_told_and_its_words_are_kept():
    chapters = read_chapters(pasted("1. e4 e5\n(1... c5 2. Nf4 d6) 2. Nf3 *"))
    assert chapters.faults == [
        "the pasted text:2: at move 2, illegal move 'Nf4'; from there the line is only a comment"
    ]
    assert "c5 {Nf4 d6}" in format_repertoire(repertoire_of(chapters.records), "")


def test_deleting_spares_what_another_order_reaches_and_can_be_undone():
    repertoire = read(NIMZO)
    whole = format_repertoire(repertoire, "")
    first = repertoire.delete(line("d2d4"))
    assert moves_after(repertoire, "c2c4 e7e6 d2d4 g8f6 b1c3") == ["f8b4"]
    assert (repertoire.size, moves_after(repertoire, "d2d4")) == (8, None)
    second = repertoire.delete(line("c2c4"))
    assert (repertoire.size, list(repertoire.deletions)) == (0, [second, first])
    repertoire.restore(first), repertoire.restore(second)
    assert edges(format_repertoire(repertoire, "")) == edges(whole)
    repertoire.delete(line("d2d4 g8f6"))
    repertoire.add_line(line("d2d4 g8f6"))
    assert moves_after(repertoire, "d2d4 g8f6") == []


def test_changes_are_kept_whole_or_not_at_all(open_shelf):
    one, other = open_shelf(), open_shelf()
    id = one.add("Nimzo", read(NIMZO))
    assert other.open(id).size == 14
    with pytest.raises(MoveError), one.editing(id) as repertoire:
        repertoire.add_line(line("e2e4"))
        repertoire.add_line(line("e2e5"))
    with one.editing(id) as repertoire:
        repertoire.promote(line("c2c4"))
    with other.editing(id) as repertoire:
        repertoire.add_line(line("g1f3"))
    assert moves_after(one.open(id), "") == ["c2c4", "d2d4", "g1f3"]
    one.delete(id)
    with pytest.raises(InputError, match="can be brought back"):
        other.open(id)
    one.add("nimzo", Repertoire.empty("nim", 0))
    one.restore(id)
    assert [title.name for title in other.titles()] == ["Nimzo (2)", "nimzo"]


def test_a_full_library_takes_no_more(tmp_path):
    with closing(Library(tmp_path / "full.sqlite", 1)) as library:
        with pytest.raises(FileError, match="is full"):
            Repertoires(library).add("", read(NIMZO))
        assert library.is_empty


def test_a_drill_goes_line_by_line_and_what_is_failed_comes_back_first(open_shelf, monkeypatch):
    shelf, now = open_shelf(), 1e9
    monkeypatch.setattr(time, "time", lambda: now)
    id = shelf.add("", read(NIMZO))
    drill, asked = Drill(shelf, id), []
    assert len(drill.standing(line("d2d4 g8f6 c2c4")).new) == 3
    while (node := drill.standing().next) is not None:
        asked.append(drill.repertoire.text(drill.repertoire.line(node)))
        if len(asked) == 3:
            assert not drill.answer(failed := node, "h7h6").right
        assert drill.answer(node, drill.repertoire.branches(node)[0].move).right
    assert asked[:4] == [
        "1. d4",
        "1. d4 Nf6 2. c4",
        "1. d4 Nf6 2. c4 e6 3. Nc3",
        "1. d4 Nf6 2. c4 e6 3. g3",
    ]
    assert drill.standing() == ([], [], 7, now + 600)
    now += 600
    with shelf.editing(id) as repertoire:
        repertoire.delete(line("c2c4 e7e6"))
        repertoire.add_line(line("c2c4 e7e5"))
    guest = open_shelf("other")
    for _ in range(2):
        guest.take_in(shelf)
    for later in (Drill(open_shelf(), id), Drill(guest, *(it.id for it in guest.titles()))):
        assert (later.standing().next, len(later.standing().new)) == (failed, 1)
    now += 3 * DAY
    assert len(Drill(shelf, id).standing().due) == 5


def test_only_its_own_sides_errors_are_unsound(open_shelf, workers):
    shelf = open_shelf()
    id = shelf.add("", read('[Variant "tictactoe"]\n\n1. b2 a2 (1... a1 2. c3 b1) 2. a1 c3 *', 1))
    check = Check(shelf, id)
    while check.unchecked():
        check.advance(workers).result()
    found = unsound_moves(check.repertoire, Check(open_shelf(), id).verdicts())
    assert {unsound.line for unsound in found} == {line("b2 a2"), line("b2 a1 c3 b1")}


@pytest.mark.parametrize(
    ("moves", "text"),
    [
        ("d2d4 g8f6 c2c4 g7g6 b1c3", "You left “N” with 2... g6. It has 2... e6."),
        ("d2d4 g8f6 c1g5 e7e6", "Your opponent left “N” with 2. Bg5. It has 2. c4 or Nf3."),
        ("d2d4 g8f6", "The game never left “N”."),
        (
            "d2d4 e7e6 c2c4 g8f6 b1c3 f8b4 e2e3",
            "The game followed “N” to the end of a line, and went on with 4. e3."
            " Earlier, 1... e6 led out of it, and the game transposed back.",
        ),
    ],
)
def test_who_left_first(open_shelf, moves, text):
    shelf = open_shelf()
    for name, pgn, side in (("S", "1. e4 c5 *", 1), ("N", NIMZO, 1), ("W", NIMZO, 0)):
        shelf.add(name, read(pgn, side))
    assert [found.text for found in compare_game(shelf, "chess", line(moves), [1])] == [text]
