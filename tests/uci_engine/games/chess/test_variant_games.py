"""The variants wherever chess works: under a client, in files of games and before a referee."""

import io
import random

import chess
import chess.engine
import chess.pgn
import chess.variant
import pytest

from tests.playouts import game
from tests.uci_engine.protocols.talking import COMMAND, PATIENCE
from uci_engine import Engine, Limits
from uci_engine.catalogue.registry import uci_variants
from uci_engine.formats.games import format_game, read_games
from uci_engine.formats.notation import notation_of
from uci_engine.formats.record import Outcome
from uci_engine.formats.text import pasted
from uci_engine.games.chess.epd import check_pawns, parse_epd
from uci_engine.tournament.conventions import conventions_of

NAMES = [name for name in uci_variants().values() if name != "chess"]
CASTLING = [name for name in NAMES if game(name).rules.has_castling]


def board_of(name, *arguments, **options):
    return chess.variant.find_variant(game(name).rules.title)(*arguments, **options)


def played_at_random(board, plies):
    chance = random.Random(board.uci_variant)
    while len(board.move_stack) < plies and not board.is_game_over(claim_draw=plies > 99):
        board.push(chance.choice(list(board.legal_moves)))
    return board


def shuffled(name):
    return board_of(name, game(name).rules.shuffled_start(100), chess960=True)


@pytest.fixture(scope="module")
def client():
    with chess.engine.SimpleEngine.popen_uci(COMMAND, timeout=PATIENCE) as engine:
        yield engine


def test_the_option_is_a_combo_of_fairy_stockfishs_names(client):
    option = client.options["UCI_Variant"]
    assert (option.type, option.default) == ("combo", "chess")
    assert option.var == ["chess", *(board_of(name).uci_variant for name in NAMES)]


@pytest.mark.parametrize("name", [*NAMES, "chess"])
def test_one_process_beats_random_moves_at_each_under_python_chess(client, name):
    board, chance = board_of(name), random.Random(name)
    while not board.is_game_over():
        if board.turn == chess.WHITE:
            board.push(chance.choice(list(board.legal_moves)))
        else:
            board.push(client.play(board, chess.engine.Limit(nodes=3000), game=name).move)
    assert board.result() == "0-1"


@pytest.mark.parametrize("name", CASTLING)
def test_a_client_can_castle_from_a_shuffled_start(client, name):
    board = board_of(name, "1k1r4/pppp4/8/8/8/8/PPPP4/2N5 b d - 0 1", chess960=True)
    if name != "horde":
        board.set_piece_at(chess.H1, chess.Piece.from_symbol("K"))
    castling, limit = board.parse_san("O-O"), chess.engine.Limit(depth=2)
    assert client.play(board, limit, root_moves=[castling]).move.uci() == "b8d8"


@pytest.mark.parametrize("name", NAMES)
def test_the_book_stays_out(name):
    engine = Engine()
    engine.set_option("OwnBook", True)
    assert not engine.search(Limits(depth=3)).nodes
    engine.set_option("UCI_Variant", board_of(name).uci_variant)
    assert engine.search(Limits(depth=3)).nodes


@pytest.mark.parametrize("name", [name for name in NAMES if name != "horde"])
def test_syzygy_tables_stay_out(name, shared):
    engine, hits = Engine(), []
    engine.set_option("SyzygyPath", str(shared / "data/syzygy"))
    for variant in ("chess", board_of(name).uci_variant, "chess"):
        engine.set_option("UCI_Variant", variant)
        engine.set_position("8/8/8/8/8/k7/7Q/7K w - - 0 1")
        hits.append(bool(engine.search(Limits(depth=3)).tbhits))
    assert hits == [True, False, True]


@pytest.mark.parametrize(
    "start", [*map(board_of, NAMES), *map(shuffled, CASTLING)], ids=lambda it: it.uci_variant
)
def test_records_pass_to_and_from_python_chess(start):
    board = played_at_random(start.copy(), 80)
    theirs = chess.pgn.Game.from_board(board)
    (record,) = read_games(pasted(str(theirs)))
    assert record.main_line == [move.uci() for move in board.move_stack]
    again = chess.pgn.read_game(io.StringIO(format_game(record)))
    assert not again.errors and again.end().board().fen() == board.fen()


@pytest.mark.parametrize(
    ("tag", "name"),
    [
        ("Three-check", "threecheck"),
        ("3check", "threecheck"),
        ("King of the Hill", "kingofthehill"),
        ("racingKings", "racingkings"),
        ("ZH", "crazyhouse"),
    ],
)
def test_other_programs_tags_name_the_game(tag, name):
    (record,) = read_games(pasted(f'[Variant "{tag}"]\n\n*'))
    assert record.game == name


@pytest.mark.parametrize(
    ("name", "line", "fen"),
    [
        ("threecheck", "k7/8/8/8/8/8/P7/K7 w - - 2+3 bm a4;", "k7/8/8/8/8/8/P7/K7 w - - 2+3 0 1"),
        ("threecheck", "k7/8/8/8/8/8/P7/K7 w - - 4 9 +1+0", "k7/8/8/8/8/8/P7/K7 w - - 2+3 4 9"),
        ("crazyhouse", "k7/8/8/8/8/8/8/K7/Qp w - - fmvn 7;", "k7/8/8/8/8/8/8/K7[Qp] w - - 0 7"),
        ("horde", "k7/8/8/8/8/8/P7/PPPPPPPP w - - id 1;", "k7/8/8/8/8/8/P7/PPPPPPPP w - - 0 1"),
    ],
)
def test_epd_keeps_what_a_variant_adds_to_fen(name, line, fen):
    position, _ = parse_epd(line, game(name).rules)
    check_pawns(position)
    assert str(position) == fen


@pytest.mark.parametrize("drop", ["P@e4", "@e4", "p@e4", "P@E4", "♙@e4", "P@e4!?"])
def test_a_drop_is_read_as_people_write_it(drop):
    assert notation_of("crazyhouse").read("k7/8/8/8/8/8/8/K7[Pp] w", drop) == "P@e4"


@pytest.mark.parametrize("name", NAMES)
def test_the_referee_ends_a_game_when_the_rules_do(name):
    referee, ours = conventions_of(name).arbiter(None), notation_of(name).board()
    chance = random.Random(name)
    while not ours.ending():
        assert not referee.ending()
        move = chance.choice(ours.legal_moves())
        assert referee.play(move) == ours.play(move)
    assert referee.ending() == ours.ending()


def test_the_referee_gives_a_stalemate_in_antichess_to_the_side_that_is_stuck():
    referee = conventions_of("antichess").arbiter("8/8/8/8/p7/P7/8/8 w - - 0 1")
    assert referee.ending() == (Outcome.win_for(0), "White wins: stalemate")


@pytest.mark.parametrize(
    ("name", "pieces", "can_win"),
    [
        ("crazyhouse", "k7/8/8/8/8/8/8/K7[q]", [True, True]),
        ("crazyhouse", "k7/8/8/8/8/8/8/K7[N]", [False, False]),
        ("atomic", "k7/8/8/8/8/8/8/KR6", [False, False]),
        ("atomic", "k7/p7/8/8/8/8/8/KN6", [True, True]),
        ("atomic", "k7/8/8/8/8/8/8/K1Q5", [True, False]),
        ("antichess", "b7/8/8/8/8/8/8/BN6", [False, True]),
        ("horde", "k7/8/8/8/8/8/8/1N6", [False, True]),
        ("kingofthehill", "k7/8/8/8/8/8/8/K7", [True, True]),
        ("threecheck", "k7/8/8/8/8/8/8/KN6", [True, False]),
        ("racingkings", "8/8/8/8/8/8/8/K1k5", [True, True]),
    ],
)
def test_who_can_win_on_time(name, pieces, can_win):
    for board in (notation_of(name).board, conventions_of(name).arbiter):
        assert [board(f"{pieces} w").can_win(side) for side in (0, 1)] == can_win
