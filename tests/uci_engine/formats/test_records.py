"""Records as people and other programs write them."""

import io
import random
import tracemalloc
from pathlib import Path

import chess.pgn
import msgspec
import pytest

from movegen.errors import FileError, MoveError
from tests.mangling import TRIES, check_message, mangle
from uci_engine.catalogue.registry import game_names
from uci_engine.formats.games import (
    Skipped,
    format_game,
    is_record,
    read_games,
    scan_games,
    write_games,
)
from uci_engine.formats.notation import notation_of
from uci_engine.formats.record import Move, Outcome, Record, line_of
from uci_engine.formats.saved import read_saved
from uci_engine.formats.text import pasted, uploaded

RELEASED = Path(__file__).with_name("released")
ANNOTATED = """\
[Event "Café \\"Noir\\""]
[White "Anna “Rook” M–K"]
[Result "1-0"]
[Club-Rating "1500"]

{Before it all} 1. e4 $1 { [%eval 0.2] [%clk 0:03:00] } 1... e5!? {two
lines} ({Sharper:} 1... c5 2. Nf3 (2. c3 {Alapin} d5) 2... d6) (1... e6)
2. Nf3 {[%clk 1:02:59.5]} ; a brace } too
2... Nc6 ± 1-0 {Black resigned}
"""
PDN = '[Black "A"]\n[White "B"]\n[Result "2-0"]\n1. 11-15 22 - 18 2. 15x22* {forced} 25:18 2-0'


def read(text, game=None):
    return list(read_games(pasted(text), game))


def only(text, game=None):
    [record] = read(text, game)
    assert isinstance(record, Record), record
    return record


def tree(node):
    """python-chess's game, as nested tuples."""
    return [(child.move.uci(), sorted(child.nags), tree(child)) for child in node.variations]


def test_everything_in_a_record_is_read_and_written_again():
    record = only(ANNOTATED)
    alapin = [Move("c2c3", "Alapin"), Move("d7d5")]
    sicilian = [Move("c7c5", preface="Sharper:"), Move("g1f3", variations=[alapin]), Move("d7d6")]
    assert record == Record(
        "chess",
        moves=[
            Move("e2e4", "[%eval 0.2]", [1], 180),
            Move("e7e5", "two\nlines", [5], variations=[sicilian, [Move("e7e6")]]),
            Move("g1f3", "a brace } too", clock=3779.5),
            Move("b8c6", "Black resigned", [16]),
        ],
        result=Outcome.FIRST_WINS,
        tags={"Event": 'Café "Noir"', "White": "Anna “Rook” M–K", "Club-Rating": "1500"},
        comment="Before it all",
    )
    assert msgspec.json.decode(msgspec.json.encode(record), type=Record) == record
    again = only(format_game(record))
    assert (again.moves, again.comment) == (record.moves, record.comment)
    assert record.tags.items() <= again.tags.items()
    theirs = chess.pgn.read_game(io.StringIO(format_game(record)))
    assert not theirs.errors and theirs.next().clock() == 180
    assert tree(theirs) == tree(chess.pgn.read_game(io.StringIO(ANNOTATED.replace("±", "$16"))))


@pytest.mark.parametrize(
    "export",
    [
        '[Variant "Standard"]\n[UTCTime "10:00:00"]\n\n'
        "1. e4 { [%eval 0.18] [%clk 0:09:59.9] } 1... f6?! { (0.18 → 1.2) Inaccuracy. } "
        "{ [%eval 1.2] [%clk 72:00:00] } (1... e5 2. Nf3) 2. d4 { Black resigns. } 1-0\n\n\n",
        '[Link "https://www.chess.com/game/1"]\n[CurrentPosition "8/8/8/8/8/8/8/8 b - -"]\n\n'
        "1. e4 {[%clk 0:09:59.9][%timestamp 1]} 1... f6 $6 {[%clk\n72:00:00]"
        "[%c_effect f6;square;f6;type;Mistake]} 2.\nd4 1-0",
    ],
    ids=["lichess", "chess.com"],
)
def test_the_big_sites_exports_keep_their_clocks_and_tags(export):
    record = only(export)
    assert [(move.move, move.clock, move.nags) for move in record.moves] == [
        ("e2e4", 599.9, []),
        ("f7f6", 72 * 3600, [6]),
        ("d2d4", None, []),
    ]
    written = format_game(record)
    assert all(tag in written for tag in export.splitlines()[:2])
    assert only(written).moves == record.moves


@pytest.mark.parametrize(
    "moves",
    [
        "1 e4 Nf6 2 e5 d5 3 exd6 e6 4 dxc7 Bb4 5 cxb8=Q O-O",
        "1.e4 ♞f6 2.♙e5 d5 3.e×d6e.p. e6 4.d:c7 ♝b4 5.cxb8(♕) 0–0",
        "1. e4 Nf6 2. e5 d5 3. exd6 e.p. e6 4. dxc7 Bb4++ 5. cxb8/Q + 00 1/2",
        "1. E4 NF6 2. E5 D5 3. EXD6 E6 4. DXC7 BB4 5. CXB8=Q O-O",
        "1. e4 nf6 2. e5 d5 3. ed6 e6 4. dxc7 bb4 5. cxb8q o-o ½-½",
        "e2e4 g8f6 e4e5 d7d5 e5d6 e7e6 d6c7 f8b4 c7b8q e8g8",
        "e2-e4, Ng8-f6, e4-e5,d7-d5, e5xd6,\ne7-e6, d6xc7, Bf8-b4, c7xb8=Q, OO.",
        "The trap: 1. e4 1… Nf6 2. e5 2. ... d5 3. exd6 e6 4. dxc7 Bb4 5. cxb8Q O-O",
        "1. e4 Nf6; 2. e5 d5; 3. exd6 e6;\n4. dxc7 Bb4; 5. cxb8=Q O-O",
        "1) e4 Nf6 2) e5 d5 (=) 3) exd6(=) e6 4) dxc7 Bb4 5) cxb8=Q O-O",
        "[pgn]1. e4 Nf6 2. e5 d5 3. exd6 e6 4. dxc7 Bb4 5. cxb8=Q O-O[/pgn]",
        "1. e4 Nf6 2. e5 d5 3. exd6 e6 4. dxc7 Bb4 5. cxb8=Q O-O and White resigns. 0-1",
        "position startpos moves e2e4 g8f6 e4e5 d7d5 e5d6 e7e6 d6c7 f8b4 c7b8q e8g8",
    ],
)
def test_moves_however_they_are_spelled(moves):
    assert " ".join(only(moves).main_line) == "e2e4 g8f6 e4e5 d7d5 e5d6 e7e6 d6c7 f8b4 c7b8q e8g8"
    assert is_record(moves)


@pytest.mark.parametrize("word", ["Sf3", "Dd4", "Dxe4", "Lc4", "Cc3"])
def test_another_languages_pieces_are_not_taken_for_pawns(word):
    with pytest.raises(MoveError, match="English"):
        notation_of("chess").read("4k3/8/8/8/4p3/3P4/2P2P2/3QKBN1 w - - 0 1", word)


def test_capitals_that_hide_the_piece_are_ambiguous():
    read_move, position = notation_of("chess").read, "4k3/8/8/8/8/2p5/1P1B4/4K3 w - - 0 1"
    assert [read_move(position, word) for word in ("bxc3", "Bxc3!")] == ["b2c3", "d2c3"]
    with pytest.raises(MoveError, match="write Bxc3 or bxc3"):
        read_move(position, "BXC3")


@pytest.mark.parametrize(
    "between",
    [
        "",
        "-----",
        "Round 2 (rapid",
        "2024 games",
        "1. Bundesliga",
        "% x",
        "* * *",
        "7",
        "[pgn]",
        "https://example.org/a1b2",
    ],
)
def test_headings_and_rules_are_not_games(between):
    games = ['[White "A"]\n\n1. e4 e5 1-0', '[white "B"]\n\n1. d4 0-1']
    records = read("".join(f"{between}\n\n{game}\n\n" for game in games) + "The end\n")
    assert [(record.tags, record.main_line) for record in records] == [
        ({"White": "A"}, ["e2e4", "e7e5"]),
        ({"White": "B"}, ["d2d4"]),
    ]


@pytest.mark.parametrize(
    "tag", ['[Fen "{}"]', '[ fen  "{}" ]', "[FEN “{}”]", "[FEN '{}']", "[FEN {}]"]
)
def test_the_start_is_never_overlooked(tag):
    fen = "4k3/8/8/8/8/8/8/R3K3 b Q - 0 30"
    record = only(tag.format(fen) + "\n30... Kf7 31. O-O-O *")
    assert (record.start, record.main_line) == (fen, ["e8f7", "e1c1"])
    assert format_game(record).endswith("30... Kf7 31. O-O-O *\n\n")


@pytest.mark.parametrize(
    ("bad", "line", "cause"),
    [
        ('[Event "b"]\n1. d4 <resigns> 1-0', 5, "'<resigns>'"),
        ('[Event "b"]\n1. d4 and d5 *', 5, "illegal move 'and'"),
        ('[Event "b"]\n1. d4 d5\n2. Ke3 *', 6, "at move 2, illegal move 'Ke3'"),
        ('[Event "b"]\n1. d4 {oops\nd5 *', 5, "a comment is never closed"),
        ('[Event "b"]\n1. d4\n(1. c4 *', 6, "a variation is never closed"),
        ('[Event "b"]\n1. d4 ) *', 5, "')' is not a move"),
        ('[Event "b\n[Site "c"]\n1. d4 *', 4, "is not a move, a tag or a comment"),
        ('[Variant "Duck"]\n1. d4 *', 4, "the variant 'Duck'"),
        ('[Variant "/tmp/game.py"]\n1. d4 *', 4, "is not a game that Zermelo plays"),
        ('[GameType "20"]\n1. 32-28 *', 4, "not English draughts"),
        ('[FEN "8/8/8/8/8/8/8/K7 w - -"]\n*', 4, "no king"),
        pytest.param("1. d4 " + "(1. d4 " * 300 + ")" * 300 + "*", 4, "nested", id="deep"),
        pytest.param(f'[Event "{"b" * 4097}"]\n1. d4 *', 4, "more than 4096", id="long tag"),
    ],
)
def test_a_bad_game_is_named_and_the_rest_opens(bad, line, cause):
    first, skipped, last = read(f'[Event "a"]\n1. e4 *\n\n{bad}\n\n[Event "c"]\n1. c4 *')
    assert (first.main_line, last.main_line, last.tags) == (["e2e4"], ["c2c4"], {"Event": "c"})
    assert skipped.line == line and cause in skipped.cause


def test_null_moves_and_faulty_variations_are_kept_as_words():
    record = only("1. e4 (1. d4 d4 2. c4 {x}) e5 (1... -- 2. d4) 2. Nf3 Z0 3. Nxe5 1-0")
    assert record.moves == [
        Move("e2e4", variations=[[Move("d2d4", "d4 c4 x")]]),
        Move("e7e5", "(-- d4)"),
        Move("g1f3", "Z0 Nxe5"),
    ]


def test_last_words_and_a_tagged_games_semicolon_are_comments():
    assert only("11-15 23-19 Drawn").moves[-1] == Move("23-19", "Drawn")
    assert only('[Event "a"]\n1. e4 ; 1. d4 is as good\n*').moves == [
        Move("e2e4", "1. d4 is as good")
    ]


def test_the_board_settles_results_that_disagree():
    assert only('[Result "1-0"]\n1. f3 e5 2. g4 Qh4# 0-1').result is Outcome.SECOND_WINS
    forfeited = only('[Result "0-0"]\n1. e4 e5 0-0')
    assert forfeited.result is None and '[Result "0-0"]' in format_game(forfeited)


@pytest.mark.parametrize("assumed", [None, "chess", "nim"])
def test_checkers_is_read_and_written_as_pdn(assumed):
    record = only(PDN, assumed)
    assert (record.game, record.result) == ("checkers", Outcome.FIRST_WINS)
    assert format_game(record).endswith(
        '[Black "A"]\n[White "B"]\n[Result "1-0"]\n[GameType "21"]\n\n'
        "1. 11-15 22-18 2. 15x22 {forced} 2... 25x18 1-0\n\n"
    )
    assert only("1. e4 e5", assumed).game == "chess"


@pytest.mark.parametrize("game", [*game_names(), "chess:chess960=true", "tictactoe:size=4"])
def test_every_games_trees_come_back_the_same(game):
    notation, chance = notation_of(game), random.Random(game)

    def line(board, plies, depth):
        moves = []
        while len(moves) < plies and not board.ending():
            others = [line(board, 3, depth - 1)] if depth and chance.random() < 0.3 else []
            move = board.play(chance.choice(board.legal_moves())).move
            moves.append(Move(move, chance.choice(["", "a (b) 1-0"]), variations=others))
        for _ in moves:
            board.undo()
        return moves

    start = notation.fresh_start()
    moves = line(notation.board(start), 70, 2)
    again = only(format_game(Record(notation.rules.spec, start, moves, Outcome.DRAW)))
    assert (again.game, again.start, again.moves) == (notation.rules.spec, start, moves)


def test_transcripts_without_spaces_or_passes():
    assert only("4453", "connect4").main_line == ["4", "4", "5", "3"]
    notation, chance = notation_of("reversi"), random.Random(0)
    moves = []
    while "pass" not in moves[:-1]:
        board, moves = notation.board(), []
        while not board.ending():
            moves.append(board.play(chance.choice(board.legal_moves())).move)
    for joint in ("", " "):
        transcript = joint.join(move.upper() for move in moves if move != "pass")
        assert only(transcript, "reversi").main_line == moves


def test_positions_are_records_without_moves():
    fen = "4k3/8/8/8/8/8/8/R3K3 w Q -"
    first, skipped, last = read(f'{fen} bm Ra8; id "a";\n8/8/8/8 w\n\n{fen} 3 9 moves e1c1')
    assert (first, skipped.line) == (Record("chess", f"{fen} 0 1"), 2)
    assert last == Record("chess", f"{fen} 3 9", line_of(["e1c1"]))
    assert not any(map(is_record, [fen, "Nf3", "B:W21:B1", ""]))


def test_the_first_releases_files_open():
    saved = read_saved(RELEASED / "chess.json")
    assert (saved.seats, saved.undone) == ((("human", "Réti"), ("level", "Rook")), 1)
    tags = {"White": "Réti", "Black": "Zermelo Rook", "TerminationDetails": "resigned"}
    moves = line_of(["e2e4", "e7e5", "g1f3"])
    assert list(read_games(RELEASED / "chess.json")) == [
        Record("chess", None, moves, Outcome.SECOND_WINS, tags)
    ]
    # Player 1 was called White, even where it has the black pieces.
    checkers = next(read_games(RELEASED / "checkers.pgn"))
    assert (checkers.game, checkers.tags["Black"], checkers.tags["White"]) == ("checkers", "A", "B")
    assert next(read_games(RELEASED / "chess960.pgn")).game == "chess:chess960=true"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Dear diary {a comment}", "no game"),
        ('{"version": 2}', "has version 2"),
        ('{"game": "nim"}', "missing required field `version`"),
        ('{"version": 1, "game": "nim", "undone": 1}', "'undone'"),
        ('{"version": 1, "game": "nim", "moves": ["9:9"]}', "move 1 of the record: illegal"),
        ('{"version": 1, "game": "mine.py"}', "not by a file"),
    ],
)
def test_what_is_no_record_is_refused_with_its_cause(text, cause):
    with pytest.raises(FileError, match=cause):
        next(scan_games(pasted(text))).read()


@pytest.mark.parametrize("good", [ANNOTATED, PDN, (RELEASED / "chess.json").read_text("utf-8")])
def test_mangled_records_are_refused_or_survive_writing(good):
    chance, kept = random.Random(good), 0
    for _ in range(2 * TRIES):
        try:
            found = read(mangle(good, [ANNOTATED, PDN], chance))
        except FileError as error:
            check_message(error)
            continue
        for each in found:
            if isinstance(each, Skipped):
                check_message(each)
                continue
            kept += 1
            assert only(format_game(each)).main_line == each.main_line
    assert kept > TRIES // 10


def test_only_a_files_text_is_held_and_not_its_games():
    one_game = b'[Event "a"]\n\n1. e4 {good} e5 1-0\n\n'

    def peak(games):
        source = uploaded("a.pgn", one_game * games)
        tracemalloc.start()
        try:
            assert sum(isinstance(each, Record) for each in read_games(source)) == games
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(1)
    assert peak(1000) - peak(250) < 4 * 750 * len(one_game)


def test_public_games_agree_with_python_chess(shared, tmp_path):
    paths = sorted((shared / "data" / "pgn").glob("*.pgn"))
    assert paths
    for path in paths:
        ours = list(read_games(path))
        write_games(tmp_path / "copy.pgn", ours)
        with path.open(encoding="utf-8-sig") as one, (tmp_path / "copy.pgn").open() as other:
            for record in ours:
                original, copy = chess.pgn.read_game(one), chess.pgn.read_game(other)
                moves = [*(move.uci() for move in original.mainline_moves()), "0000"]
                assert record.main_line == moves[: moves.index("0000")]
                assert [move.uci() for move in copy.mainline_moves()] == record.main_line
                assert copy.end().board().chess960 == original.board().chess960
                assert dict(copy.headers, FEN="") == dict(original.headers, FEN="")
            assert chess.pgn.read_game(one) is None


def test_the_public_cases(shared):
    plies = {
        **{"checkers": [4], "double-plus": [4], "en-passant": [6], "figurines": [5], "half": [3]},
        **{"miniature": [4, 1], "no-periods": [5], "one-bad-game": [2, "line 13"], "title": [2]},
        **{"promotion": [10], "separator": [2, 1], "tag-case": [3], "tag-dash": [1]},
    }
    for name, expected in plies.items():
        [path] = (shared / "cases" / "games").glob(f"{name}.*")
        found = [
            f"line {each.line}" if isinstance(each, Skipped) else len(each.moves)
            for each in read_games(path)
        ]
        assert found == expected, name
