"""What a program passes in and gets back: other libraries' types, pickles, pictures and files."""

import io
import multiprocessing
import pickle
import random
from functools import partial
from xml.etree import ElementTree

import chess
import chess.pgn
import chess.variant
import pytest

from search.solver import Solver
from tests.conftest import ROOT
from tests.playouts import NAMES, game, sample
from uci_engine import (
    Engine,
    FileError,
    Limits,
    MoveError,
    Outcome,
    PositionError,
    load_game,
    read_games,
    record_game,
    replay,
    write_games,
)

CHESS_NAMES = [name for name in NAMES if game(name).manifest.uci_variant]


@pytest.mark.parametrize("name", CHESS_NAMES)
def test_boards_moves_and_san_are_read_as_python_chess_means_them(name):
    board, chance = chess.variant.find_variant(game(name).manifest.uci_variant)(), random.Random(1)
    position = game(name).position()
    while board.ply() < 80 and not board.is_game_over():
        move = chance.choice(sorted(board.legal_moves, key=str))
        by_san, position = position.play(board.san(move)), position.play(move)
        board.push(move)
        assert by_san == position == game(name).position(board)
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
        (lambda e: next(read_games(3)), "a path or an open file, not int"),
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
