import gzip
import io
import random
import zipfile

import chess.pgn
import pytest

from tests.mangling import TRIES, check_message, mangle, mangle_bytes
from uci_engine.tournament import TournamentError, choose_openings
from uci_engine.tournament.openings import read_openings
from uci_engine.tournament.records import Opening

AFTER_E4 = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq -"
EPD = f'# Réti\n{AFTER_E4} 0 1\n\n{AFTER_E4} bm e5; c0 "café; two moves on"; hmvc 3; fmvn 9;\n'
PGN = """\
[Event "Café"]
[Result "*"]

1. e4 {a comment

[over] lines} e5!? (1... c5 $1 (1... e6) 2. Nf3) 2.Nf3 ; the rest
2... Nc6 *

[Event "No result"]
1. d4 d5
[FEN "4k3/8/8/8/8/8/8/R3K3 w Q - 0 30"]

30. 0-0-0 1-0
"""
EXPECTED = {
    EPD: [Opening(f"{AFTER_E4} 0 1"), Opening(f"{AFTER_E4} 3 9")],
    PGN: [
        Opening(None, ("e2e4", "e7e5", "g1f3", "b8c6")),
        Opening(None, ("d2d4", "d7d5")),
        Opening("4k3/8/8/8/8/8/8/R3K3 w Q - 0 30", ("e1c1",)),
    ],
}


def zipped(data, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr(zipfile.ZipInfo("bók.txt"), data, method)
    return packed.getvalue()


@pytest.fixture
def read(tmp_path):
    def save_and_read(data, name="book.txt", **how):
        (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
        return read_openings(tmp_path / name, **how)

    return save_and_read


@pytest.mark.parametrize("text", [EPD, PGN], ids=["epd", "pgn"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "latin-1", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", " \t\n"])
def test_files_read_the_same_however_they_were_saved(read, text, encoding, line_end):
    assert read(text.replace("\n", line_end).encode(encoding)) == EXPECTED[text]


def test_packed_files(read, tmp_path):
    assert read(gzip.compress(PGN.encode())) == EXPECTED[PGN]
    with zipfile.ZipFile(tmp_path / "books.zip", "w") as archive:
        members = {"a/1.epd": EPD, "a/2.PGN": PGN, "README": "Hi", "__MACOSX/._1.epd": "\0"}
        for name, text in members.items():
            archive.writestr(name, text)
    assert read_openings(tmp_path / "books.zip") == EXPECTED[EPD] + EXPECTED[PGN]


def test_a_zip_that_could_unpack_without_bound_is_refused(read):
    with pytest.raises(TournamentError, match="not packed with Deflate"):
        read(zipped(EPD.encode(), zipfile.ZIP_BZIP2))


def test_a_counter_with_no_operand_keeps_its_default(read):
    assert read(f"{AFTER_E4} hmvc; fmvn 9;") == [Opening(f"{AFTER_E4} 0 9")]


@pytest.mark.parametrize("packing", ["", "gzip", "zip"])
@pytest.mark.parametrize("text", [EPD, PGN, "moves e2e4 e7e5\n"], ids=["epd", "pgn", "moves"])
def test_mangled_files_give_playable_openings_or_an_error(read, text, packing):
    chance, refused = random.Random(text + packing), 0
    packed = zipped(text.encode()) if packing == "zip" else gzip.compress(text.encode(), mtime=0)
    for _ in range(TRIES):
        try:
            openings = read(
                mangle_bytes(packed, chance)
                if packing
                else mangle(text, [EPD, PGN], chance).encode(errors="surrogatepass")
            )
        except TournamentError as error:
            check_message(error)
            refused += 1
            continue
        for opening in openings:
            board = chess.Board(opening.start or chess.STARTING_FEN, chess960=bool(opening.game))
            assert all(map(board.push_uci, opening.moves)) and not board.is_game_over()
    assert refused


def test_bare_move_lists(read):
    expected = [Opening(None, ("e2e4", "e7e5")), Opening(None, ("d2d4",))]
    assert read("1. e4 e5\n1. d4\n") == expected
    assert read(" 1.  e4\n1. ... e5\n\t1.d4\n") == expected
    assert read("position startpos moves\n") == [Opening()]
    assert read("position startpos moves e2e4 e7e5\nmoves d2d4\n") == expected


def test_rights_that_the_board_does_not_support_are_dropped(read):
    assert read("4k3/8/8/4P3/8/8/8/4K3 w KQ d6") == [Opening("4k3/8/8/4P3/8/8/8/4K3 w - - 0 1")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"{AFTER_E4}\n\nrnbqkbnr/ppp w KQkq -\n", r"book.txt:3: "),
        (f"{AFTER_E4}\n8/8/8/8/8/8/8/K7 w - -\n", r"book.txt:2: .*no king"),
        ("7k/5Q2/6K1/8/8/8/8/8 b - -", r"book.txt:1: .*already over"),
        ('[Event "?"]\n\n1. e4 e5\n2. Xf3 *', r"book.txt:4: at move 2, .*'Xf3': it is not a move"),
        ("1. e4 e5\n2. Ke3", r"book.txt:2: at move 2, illegal move 'Ke3'"),
        ("1. e4\n{ e5", r"book.txt:2: a comment is never closed"),
        ('1. e4 { *\n[Event "?"]\n1. d4 {} d5', r"book.txt:1: a comment is never closed"),
        (f"{AFTER_E4} 0 30001", "book.txt:1: .*a move count is above 30000"),
        ("4k3/8/8/8/8/P7/PPPPPPPP/4K3 w - -", "book.txt:1: .*more than 8 pawns"),
        ('[FEN "4k3/8/8/8/8/P7/PPPPPPPP/4K3 w - -"]', "book.txt:1: .*more than 8 pawns"),
        pytest.param("\n\nmoves" + " e2e4" * 14000, "book.txt:3: a line has at most", id="long"),
        ("1. e4\n( 1. d4", r"book.txt:2: a variation is never closed"),
        ('1. e4 *\n[Variant "Duck"]\n1. e4', r"book.txt:2: the variant 'Duck'"),
        ("moves e2e5", r"book.txt:1: at move 1, illegal move 'e2e5'"),
        ("# Zermelo openings, version 2\nmoves e2e4", "newer format"),
        ("# nothing\n", "no game or position"),
        (b"PK\x03\x04 cut short", "cannot read"),
        (b"\x7fELF\0\0", "not a text file"),
    ],
)
def test_a_bad_entry_is_named(read, text, cause):
    with pytest.raises(TournamentError, match=cause):
        read(text)


def test_bad_and_finished_games_are_skipped_if_somebody_listens(read):
    games = ["1. e4 e5 *", "1. f3 e5 2. g4 Qh4# 0-1", "1. e4 e4 *", '[Variant "nim"] 1. 1:1 *']
    skipped = []
    openings = read("\n".join([*games, "1 d4 ! d5 2 c4 e6 *"]), on_skip=skipped.append)
    assert [opening.moves for opening in openings] == [
        ("e2e4", "e7e5"),
        ("d2d4", "d7d5", "c2c4", "e7e6"),
    ]
    assert [each.line for each in skipped] == [2, 3, 4]
    assert "already over" in skipped[0].cause and "a game of nim, not of chess" in skipped[2].cause
    with pytest.raises(TournamentError, match=r"book.txt:1: .*already over"):
        read(games[1], on_skip=skipped.append)


def test_other_games_open_from_their_records_and_positions(read):
    pdn = '[Black "A"]\n1. 11-15 23-19 2. 8-11 *\n[FEN "W:W18:B1,2"]\n1. 18-14 *'
    assert read(pdn, game="checkers", plies=2) == [
        Opening(None, ("11-15", "23-19")),
        Opening("W:W18:B1,2", ("18-14",)),
    ]
    assert read("W:W18:B1,2 moves 18-14", game="checkers") == [Opening("W:W18:B1,2", ("18-14",))]
    lines = read("1. 4 4 2. 5\n1. 4 4 2. 3 3", game="connect4", plies=3)
    assert [opening.moves for opening in lines] == [("4", "4", "5"), ("4", "4", "3")]
    assert read("f5d6c3", game="reversi", plies=2) == [Opening(None, ("f5", "d6"))]


def test_public_games_agree_with_python_chess(shared):
    for path in (shared / "data" / "pgn").iterdir():
        if "-zh-" in path.name:
            with pytest.raises(TournamentError, match=r"(?i)crazyhouse"):
                read_openings(path)
            continue
        with path.open(encoding="utf-8") as pgn:
            games = list(iter(lambda pgn=pgn: chess.pgn.read_game(pgn), None))
        expected = [tuple(move.uci() for move in game.mainline_moves())[:9] for game in games]
        assert [opening.moves for opening in read_openings(path, plies=9)] == expected


@pytest.mark.slow
def test_public_books(shared):
    books = shared / "data" / "books"
    assert len(set(read_openings(books / "8moves_v3.pgn.zip", plies=1))) > 5
    assert read_openings(books / "lasker-trap.bin")[0].moves[:4] == ("d2d4", "d7d5", "c2c4", "e7e5")


@pytest.mark.parametrize(
    "fen",
    [
        "rk5r/8/8/8/8/8/8/RK5R w HAha -",
        "nbbrknrq/pppppppp/8/8/8/8/PPPPPPPP/NBBRKNRQ w KQkq -",
    ],
)
def test_chess960_castling_is_recognized_and_kept(read, fen):
    [opening] = read(fen)
    assert opening.game == "chess:chess960=true" and len(opening.start.split()[2]) == 4


def test_chess960_starts_from_each_of_its_positions():
    assert [
        opening.start for opening in choose_openings(game="chess:chess960=true", shuffle=False)
    ] == [chess.Board.from_chess960_pos(number).shredder_fen() for number in range(960)]


def test_other_games_get_seeded_random_moves():
    first, again, other = (choose_openings(None, "mancala", plies=2, seed=n) for n in (1, 1, 2))
    assert first == again != other
    assert {len(opening.moves) for opening in first} == {2}


def test_a_game_that_is_unknown_or_too_short_is_refused():
    with pytest.raises(TournamentError, match="unknown game 'go'"):
        choose_openings(game="go")
    with pytest.raises(TournamentError, match="fewer --plies"):
        choose_openings(game="nim:piles=1-1")
