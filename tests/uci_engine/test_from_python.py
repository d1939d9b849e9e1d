"""What a program passes in and gets back: other libraries' types, pickles, pictures and files."""

import gzip
import io
import multiprocessing
import pickle
import random
import tempfile
from functools import partial
from xml.etree import ElementTree

import chess
import chess.pgn
import chess.variant
import numpy as np
import pytest

from search.solver import Solver
from tests.conftest import ROOT
from tests.playouts import NAMES, game, sample
from uci_engine import (
    Engine,
    FileError,
    InputError,
    Limits,
    Move,
    MoveError,
    Outcome,
    PositionError,
    Record,
    load_game,
    read_games,
    record_game,
    register_game,
    replay,
    write_games,
)
from uci_engine.env import Batch, Encoder, Opponent
from uci_engine.formats.text import zstd
from uci_engine.formats.writer import format_game

CHESS_NAMES = [name for name in NAMES if game(name).manifest.uci_variant]


@pytest.mark.parametrize("name", CHESS_NAMES)
def test_boards_moves_and_san_are_read_as_python_chess_means_them(name):
    board, chance = chess.variant.find_variant(game(name).manifest.uci_variant)(), random.Random(1)
    position, engine = game(name).position(), Engine(name)
    while board.ply() < 80 and not board.is_game_over():
        move = chance.choice(sorted(board.legal_moves, key=str))
        by_san, position = position.play(board.san(move)), position.play(move)
        board.push(move)
        assert by_san == position == game(name).position(board)
        assert len({*engine.evaluate_many([board, position, board.fen()])}) == 1
        assert sorted(position.moves) == sorted(map(str, board.legal_moves))


def test_a_board_brings_its_past_and_may_change_afterwards():
    engine, board = Engine(), chess.Board()
    for move in ["e4", "--", "d4", "e5", *["Nf3", "Nf6", "Ng1", "Ng8"] * 2]:
        board.push_san(move)
        engine.set_position(board)
        assert str(engine.position) == board.fen()
        assert bool(engine.position.result) == board.is_repetition()
    assert board.is_repetition()


def test_a_shuffled_board_keeps_its_rights_and_a_variants_is_refused():
    board = chess.Board("1rk3r1/8/8/8/8/8/8/1RK3R1 w GBgb - 0 1", chess960=True)
    moves = load_game("chess").position(board).moves
    assert set(map(board.parse_uci, moves)) == set(board.legal_moves)
    with pytest.raises(PositionError, match="the board is one of atomic"):
        Engine().set_position(chess.variant.AtomicBoard())


def test_san_is_taken_wherever_a_move_is_but_for_a_protocol():
    engine = Engine()
    engine.set_position(
        "6k1/5ppp/8/8/8/8/8/R3K2R b KQ", ["Kh8?", chess.Move.from_uci("h1h2"), "Kg8"]
    )
    assert engine.search(Limits(depth=2, moves=("O-O-O",))).move == "e1c1"
    assert Solver().solve(engine.position, moves=["Ra8#"]).plies == 1
    with pytest.raises(MoveError, match="ambiguous"):
        engine.set_position("6k1/8/8/8/8/8/4K3/R6R w", ["Rd1"])
    with pytest.raises(MoveError, match="illegal move 'e4'"):
        engine.set_position(None, ["e4"], exact=True)


@pytest.mark.parametrize("search", ["AlphaBeta", "MCTS"])
def test_every_line_comes_back(search):
    engine, heard = Engine(), []
    engine.set_option("Search", search)
    assert len(engine.search(Limits(depth=2)).lines) == 1
    engine.set_option("MultiPV", 3)
    lines = engine.search(Limits(nodes=500), heard.append).lines
    assert list(lines) == heard[-3:] and len({line.move for line in lines}) == 3


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        (lambda e: Engine(5), "a name, a file or a Game, not int"),
        (lambda e: e.set_position(b"8/8"), "a FEN, a Position or a chess.Board, not bytes"),
        (lambda e: e.set_position(None, "e2e4"), "moves come in a list, not str"),
        (lambda e: e.position.play(["e4"]), "a text or a chess.Move, not list"),
        (lambda e: load_game("nim").position(chess.Board()), "nim is a text or a Position"),
        (lambda e: load_game("connect4").position().play(4), "a move is a text, not int"),
        (lambda e: e.search(10), r"Limits\(depth=10\), not int"),
        (lambda e: e.search(Limits(depth="5")), "depth is a whole number, not str"),
        (lambda e: e.search(Limits(depth=1), "print"), "on_info is a function"),
        (lambda e: e.set_option(None, 1), "name is a text"),
        (lambda e: e.perft(2.5), "whole number, not float"),
        (lambda e: e.solve("1"), "seconds is a number"),
        (lambda e: e.evaluate_many(chess.STARTING_FEN), "positions come in a list, not str"),
        (lambda e: e.evaluate_many([], threads="2"), "threads is a whole number"),
        (lambda e: Solver().solve(chess.Board()), "as Game.position gives it, not Board"),
        (lambda e: Engine("chess", 3), "on_notice is a function"),
        (lambda e: load_game(e.game), "a name or a file, not Game"),
        (lambda e: register_game(3), "a Manifest or a file, not int"),
        (lambda e: e.set_option("SyzygyPath", None), "a truth value or a path, not NoneType"),
        (lambda e: e.search(Limits(depth=1), control=1), "uci_engine.Control, not int"),
        (lambda e: e.perft(None), "whole number, not NoneType"),
        (lambda e: [e.set_position(it) for it in (None, np.zeros(2))], "Board, not ndarray"),
        (lambda e: Batch("nim", 2).observe(np.arange(2)), "whole number, not ndarray"),
        (lambda e: Encoder("nim").move(None, np.arange(2)), "whole number, not ndarray"),
        (lambda e: Opponent("nim", 1500.0), "for a rating, not float"),
        (lambda e: read_games(3), "a path or an open file, not int"),
        (lambda e: read_games("a.pgn", 3), "a name, a file or a Game, not int"),
        (lambda e: read_games("a.pgn", on_skip=[]), "on_skip is a function"),
        (lambda e: record_game([], tags=[1]), "tags come in a dict"),
        (lambda e: write_games(io.StringIO(), [Record("chess", None, ["e4"])]), "Move, not str"),
        (lambda e: write_games(io.StringIO(), [chess.pgn.Game()]), "Record, .* not Game"),
    ],
)
def test_a_wrong_type_is_told_what_was_expected(call, expected):
    with pytest.raises(TypeError, match=expected):
        call(Engine())


@pytest.mark.parametrize("spec", [*NAMES, "tictactoe:size=4,line=3", "chess:chess960=true"])
def test_a_position_survives_pickling(spec):
    for position in sample(spec, 10):
        twin = pickle.loads(pickle.dumps(position))
        assert (twin, twin.result, twin.moves) == (position, position.result, position.moves)
        assert twin.earlier_keys == position.earlier_keys
        assert twin.state.reversible_plies == position.state.reversible_plies


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*multi-threaded.*:DeprecationWarning")
@pytest.mark.parametrize(
    "method", sorted({"fork", "spawn"} & {*multiprocessing.get_all_start_methods()})
)
def test_engines_and_positions_go_to_other_processes_and_back(method, example_game):
    engines = [Engine(), Engine("gomoku:size=9"), Engine(f"{example_game}:rows=5")]
    engines[0].set_option("Use NNUE", False)
    with multiprocessing.get_context(method).Pool(1) as pool:
        for engine in engines:
            engine.set_option("MultiPV", 2)
            engine.position = engine.position.play(engine.position.moves[0])
            here = engine.search(Limits(depth=3))
            there = pool.apply(partial(Engine.search, engine, Limits(depth=3)))
            assert [(it.pv, it.score) for it in there.lines] == [
                (it.pv, it.score) for it in here.lines
            ]
            engine.position = pool.apply(engine.position.play, [here.move])
            assert engine.evaluate() == pool.apply(engine.evaluate)


@pytest.mark.parametrize("name", NAMES)
def test_a_notebook_gets_a_picture_that_follows_the_game(name):
    start = game(name).position()
    pictures = [each._repr_svg_() for each in (start, start.play(start.moves[0]))]
    shapes = [[part.attrib for part in ElementTree.fromstring(each)] for each in pictures]
    texts = [[part.text for part in ElementTree.fromstring(each)[1:]] for each in pictures]
    assert (shapes[0], texts[0]) != (shapes[1], texts[1])


def test_games_are_written_as_python_chess_reads_them(tmp_path):
    mate = record_game(["f3", "e5", chess.Move.from_uci("g2g4"), "Qh4#"], tags={"Round": 3})
    ending = record_game(["Kb2"], start=chess.Board("7k/7p/8/8/8/8/8/K7 w - - 0 40"))
    write_games(str(tmp_path / "two.pgn"), iter([mate, ending]))
    with open(tmp_path / "two.pgn") as file:
        theirs = [chess.pgn.read_game(file) for _ in range(2)]
        file.seek(0)
        ours = list(read_games(file))
    assert (ours[0].result, theirs[0].headers["Round"]) == (Outcome.SECOND_WINS, "3")
    assert [str([*replay(each)][-1]) for each in ours] == [it.end().board().fen() for it in theirs]


def test_a_record_may_hold_any_kind_of_position_and_move():
    board, file = chess.Board("4k3/8/8/8/8/8/4P3/4K2R w K - 0 7"), io.StringIO()
    line = [Move("O-O", variations=[[Move("e4"), Move(chess.Move.from_uci("e8e7"))]]), Move("Kd7")]
    write_games(file, [Record("chess", board, line, tags={"Round": 2})])
    assert file.getvalue().endswith("\n7. O-O ( 7. e4 Ke7 ) 7... Kd7 *\n\n")
    assert chess.pgn.read_game(io.StringIO(file.getvalue())).board() == board
    assert line[0].move == "O-O"


@pytest.mark.parametrize("name", NAMES)
def test_games_are_written_as_the_commands_write_them(name):
    position, moves, chance, file = game(name).position(), [], random.Random(1), io.StringIO()
    while len(moves) < 60 and not position.result:
        moves.append(chance.choice(position.moves))
        position = position.play(moves[-1])
    write_games(file, [record := record_game(moves, game(name))])
    assert file.getvalue() == format_game(record)


def test_a_tag_gives_the_result_unless_the_rules_do():
    resigned = record_game(["e4"], tags={"Result": "1-0"})
    mated = record_game(["f3", "e5", "g4", "Qh4#"], tags={"Result": "1-0"})
    assert (resigned.result, mated.result) == (Outcome.FIRST_WINS, Outcome.SECOND_WINS)
    assert resigned.tags == mated.tags == {}


@pytest.mark.parametrize(("suffix", "packer"), [(".gz", gzip), (".zst", zstd)])
def test_a_file_is_packed_as_its_name_says(suffix, packer, tmp_path):
    write_games(path := tmp_path / f"a.pgn{suffix}", [record_game(["e4"], tags={"White": "Ž"})])
    with packer.open(path, "rt", encoding="utf-8") as text, path.open("rb") as packed:
        for file in (path, text, packed):
            assert [record.tags["White"] for record in read_games(file)] == ["Ž"]


def test_an_open_file_is_read_only_as_far_as_it_is_needed():
    record = Record("chess", None, [Move("e4", "é" * 30_000)])
    with tempfile.NamedTemporaryFile("w+", encoding="utf-8") as file:
        write_games(file, [record] * 100)
        size, _ = file.tell(), file.seek(0)
        records = read_games(file)
        comments = [next(records).moves[0].comment]
        assert file.tell() < size
        comments += (each.moves[0].comment for each in records)
    assert comments == [record.moves[0].comment] * 100


def test_what_cannot_be_meant_is_refused():
    with pytest.raises(InputError, match="nodes must be a number, not NaN"):
        Engine().search_many([chess.Board()], Limits(nodes=float("nan")))
    with pytest.raises(InputError, match="unknown encoding 'klingon'"):
        read_games(io.BytesIO(b"1. e4 *"), encoding="klingon")
    assert Engine().search_many([chess.Board()], Limits(depth=2, nodes=float("inf")))[0].depth == 2


def test_a_bad_game_is_skipped_aloud(tmp_path):
    file, skipped = io.BytesIO(), []
    write_games(file, [record_game([*"4453"], "connect4")])
    (path := tmp_path / "games.pgn").write_bytes(b'[Event "?"]\n\n1. e5 *\n\n' + file.getvalue())
    with pytest.warns(UserWarning, match="games.pgn:3: .*e5"):
        assert [record.main_line for record in read_games(path)] == [[*"4453"]]
    assert len(list(read_games(path, on_skip=skipped.append))) == len(skipped) == 1
    with pytest.raises(FileError, match="absent"):
        next(read_games(tmp_path / "absent.pgn"))


@pytest.mark.parametrize("package", ["bench", "eval", "movegen", "search", "uci_engine"])
def test_type_checkers_may_read_the_annotations(package):
    assert (ROOT / package / "py.typed").is_file()
