import statistics

import chess
import pytest

from bench import openings
from uci_engine.games.chess.conventions import ChessConventions
from uci_engine.tournament import EngineClient, EngineSpec, Limits
from uci_engine.tournament.openings import choose_openings, read_openings


def final_positions(book):
    boards = [chess.Board() for _ in book]
    for board, opening in zip(boards, book, strict=True):
        for move in opening.moves:
            board.push_uci(move)
    return {board.epd() for board in boards}


@pytest.mark.parametrize("name", ChessConventions.books)
def test_the_built_in_books_are_legal_and_varied(name):
    book = choose_openings(shuffle=False, book=name)
    assert len(final_positions(book)) == len(book) == 3000
    assert 4 <= len(choose_openings(plies=1, book=name)) <= 20


def test_stockfish_agrees_that_only_one_book_is_level(program):
    def median_lead(book):
        leads = []
        for opening in choose_openings(book=book)[:25]:
            stockfish.go(None, opening.moves)
            leads.append(abs(stockfish.wait_for_move(60).info.score))
        return statistics.median(leads)

    with EngineClient(EngineSpec("A", program("stockfish"), Limits(depth=8))) as stockfish:
        assert median_lead(None) < 60 < median_lead("unbalanced") < 150


@pytest.mark.parametrize(("kind", "lengths"), [([], {4}), (["--unbalanced"], {3, 4})])
def test_a_generated_book_is_varied_and_can_be_played_from(tmp_path, program, kind, lengths):
    path = tmp_path / "book.txt.gz"
    words = [
        str(path),
        *kind,
        "--count",
        "6",
        "--plies",
        "4",
        "--engine",
        f"cmd={program('stockfish')}",
    ]
    assert openings.main(words) == 0
    book = read_openings(path)
    assert len(final_positions(book)) == 6
    assert {len(opening.moves) for opening in book} <= lengths
    assert openings.main(words) == 2
