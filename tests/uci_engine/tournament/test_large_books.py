"""A large file must read as it does by the tolerant reader alone."""

import hashlib
import json
import random

import chess
import chess.pgn
import chess.variant
import pytest

from tests.mangling import mangle
from tests.uci_engine.tournament.mocks import START_FEN, mock, tournament
from uci_engine.tournament import large_books
from uci_engine.tournament.conventions import conventions_of
from uci_engine.tournament.openings import read_openings
from uci_engine.tournament.records import Opening

ODD_LINES = [
    "# a comment",
    "",
    "startpos moves e2e4",
    f"{START_FEN} moves e2e4",
    f'{START_FEN[:-4]} bm e4; c0 "two moves on"; hmvc 3; fmvn 9;',
    f'{START_FEN[:-4]} id "a"; moves d2d4',
    f"{START_FEN[:-2]};",
    "7k/5Q2/6K1/8/8/8/8/8 b - -",
    "7k/8/6K1/8/8/8/8/8 b - -",
    "7k/8/6K1/8/8/8/8/R7 b - - 100 90",
    "4k3/8/8/8/8/P7/PPPPPPPP/4K3 w - -",
    "4k3/8/8/4P3/8/8/8/4K3 w KQ d6",
    "4k3/8/8/8/8/8/8/R3K3 w",
    "rk5r/8/8/8/8/8/8/RK5R w HAha -",
    "rk5r/8/8/8/8/8/8/RK5R w KQkq -",
    "nbbrknrq/pppppppp/8/8/8/8/PPPPPPPP/NBBRKNRQ w KQkq -",
]
ODD_GAMES = [
    "1. f3 e5 2. g4 Qh4# 0-1",
    "1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 Ng8 *",
    "1. Nf3 a6 2. Ne5 a5 3. Nxf7 *",
    "1. e4 e4 *",
    "1. e4 (1. d4) e5 *",
    "1. Sf3 Sf6 2. g3 g6 3. Lg2 *",
    "*",
]


def random_board(chance, game="chess"):
    board = chess.variant.find_variant(game)()
    for _ in range(chance.randrange(1, 14)):
        if not board.is_game_over():
            board.push(chance.choice(list(board.legal_moves)))
    return board


def check_both_ways(monkeypatch, path, game="chess", **how):
    def read(large):
        monkeypatch.setattr(large_books, "LARGE", large)
        skipped = []
        return read_openings(path, game, on_skip=skipped.append, **how), skipped

    slowly, quickly = read(1 << 30), read(300)
    assert slowly[1] and quickly == slowly
    found = large_books.large_book(path, conventions_of(game), how.get("plies", 30))
    assert sum(isinstance(each, Opening) for each in found) > len(found) / 3


@pytest.mark.parametrize("game", ["chess", "chess:chess960=true"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_positions(tmp_path, monkeypatch, game, line_end):
    chance = random.Random(1)
    boards = [random_board(chance) for _ in range(40)]
    endings = "", " 0 7", ' id "x";', " 3 9 ;D1 2"
    lines = [board.epd() + ending for board in boards for ending in endings]
    mangled = (mangle(line, lines, chance) for line in lines)
    lines += [*ODD_LINES, *(line for line in mangled if line.isprintable())]
    (path := tmp_path / "a.epd").write_bytes(line_end.join(lines).encode())
    check_both_ways(monkeypatch, path, game)


@pytest.mark.parametrize(
    ("game", "plies"), [("chess", 0), ("chess", 4), ("chess", 30), ("atomic", 30)]
)
def test_games(tmp_path, monkeypatch, game, plies):
    chance = random.Random(2)
    games = [str(chess.pgn.Game.from_board(random_board(chance, game))) for _ in range(80)]
    for place, moves in enumerate(ODD_GAMES):
        games.insert(12 * place + 5, f'[Event "?"]\n\n{moves}')
    games.append('[Event "?"]\n[FEN "8/8/8/8/8/8/8/K7 w - -"]\n\n*')
    (path := tmp_path / "a.pgn").write_text(
        "\n\n".join(games).replace("[Site ", "[Eco "), newline=""
    )
    check_both_ways(monkeypatch, path, game, plies=plies)


def test_the_digest_of_the_openings_is_that_of_older_journals():
    openings = [Opening(), Opening(START_FEN, ("e2e4",), "chess:chess960=true"), Opening(None, ())]
    openings *= 100
    digest = hashlib.sha256("".join(json.dumps(each.stored) for each in openings).encode())
    described = tournament(mock("A"), mock("B"), openings=openings).description["openings"]
    assert described == f"300 with digest {digest.hexdigest()[:16]}"
