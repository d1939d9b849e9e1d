"""Other programs' and other countries' ways with a record."""

import io
import random

import chess.pgn
import pytest

from movegen.errors import FileError
from tests.uci_engine.formats.test_records import only, read
from uci_engine.formats.games import format_game, is_record, scan_games
from uci_engine.formats.notation import notation_of
from uci_engine.formats.record import NULL_MOVE, Move, Outcome, Record
from uci_engine.formats.text import pasted
from uci_engine.tournament.openings import read_openings

ALL_PIECES = "1. e4 d5 2. exd5 c6 3. dxc6 Nf6 4. cxb7 Kd7 5. bxa8=Q Rg8 6. Bb5+ Kc7 7. Qaf3 *"
BOARD = f"BO[8 {'-' * 27}O*------*O{'-' * 27} *]"


def transcript(text, game=None):
    [entry] = scan_games(pasted(text), game)
    return entry.transcript().record


def players(record):
    return [record.tags[tag] for tag in notation_of(record.game).player_tags]


@pytest.mark.parametrize(
    "letters", ["K D T L S", "K D T L P", "R D T F C", "R D T A C", "K H W G S", "Кр Ф Л С К"]
)
def test_another_languages_game_is_the_same_game(letters):
    text = ALL_PIECES.translate(str.maketrans(dict(zip("KQRBN", letters.split(), strict=True))))
    assert only(text) == only(ALL_PIECES)


def test_p_is_a_dutch_knight_unless_every_pawn_has_it(tmp_path):
    assert only("1. d4 Pf6 (1... Pc6)").moves[1] == Move("g8f6", variations=[[Move("b8c6")]])
    assert only("1. Pe4 Pe5").main_line == only("1. Pe4 e5").main_line == ["e2e4", "e7e5"]
    (tmp_path / "book.pgn").write_text("1. d4 Pf6 *")
    assert read_openings(tmp_path / "book.pgn")[0].moves == ("d2d4", "g8f6")


def test_a_french_king_is_told_from_a_rook_only_where_there_is_none():
    assert only('[FEN "4k3/8/8/8/8/8/P7/4K3 w - -"]\n1. Rd1').main_line == ["e1d1"]
    assert only('[FEN "4k3/8/8/8/8/8/P7/R3K3 w - -"]\n1. Rd1').main_line == ["a1d1"]


@pytest.mark.parametrize(
    ("moves", "cause"),
    [
        ("1. Pf3 Pf6", "different games in Dutch and in English"),
        ("1. e4 e5 2. Le2", "different games in"),
        ("1. e4 e5 2. Sf3 Sc6 3. Lb5 Ld5", "German or Scandinavian piece letters"),
        ("1. e4 e5 2. Nc4", "at move 2, illegal move 'Nc4'"),
    ],
)
def test_letters_that_do_not_settle_the_game_are_refused(moves, cause):
    [skipped] = read(moves)
    assert cause in skipped.cause


@pytest.mark.parametrize(("game", "moves"), [("reversi", "1. F5 D6"), ("gomoku", "1. h8 h9")])
def test_black_is_first_in_others_files_and_white_in_ours(game, moves):
    tags = '[Black "Ann"]\n[White "Bob"]\n[BlackElo "9"]\n'
    theirs = only(tags + moves, game)
    written = format_game(theirs)
    assert players(theirs) == players(only(written)) == ["Ann", "Bob"]
    assert all(tag in written for tag in tags.splitlines())
    assert players(only(f'{tags}[Variant "{game}"]\n{moves}')) == ["Bob", "Ann"]


@pytest.mark.parametrize(
    ("score", "result"),
    [("40-24", Outcome.FIRST_WINS), ("32-32", Outcome.DRAW), ("0-64", Outcome.SECOND_WINS)],
)
def test_a_score_is_a_result_and_is_kept(score, result):
    for record in (only(f'[Result "{score}"]\n1. F5'), only(f"1. 3 {score}", "mancala")):
        again = only(format_game(record))
        assert (again.result, again.tags["Score"]) == (record.result, score) == (result, score)


def test_ggf_archives():
    one = f"(;GM[Othello]PB[Ann]PW[Bob]RE[-12.00:r]DT[2004.09.18_05:54]\n{BOARD}B[F5//1.2]W[d6];)"
    first, anti, amazons, cut = read(
        f"{one}\n2 (;GM[Othello]TY[8a]{BOARD};)(;GM[Amazons];)\n{one[:-9]}"
    )
    assert (first.game, first.start, first.main_line) == ("reversi", None, ["f5", "d6"])
    assert (players(first), first.result) == (["Ann", "Bob"], Outcome.SECOND_WINS)
    assert first.tags["Date"] == "2004.09.18" and is_record(one)
    assert "anti" in anti.cause and "Amazons" in amazons.cause and "never closed" in cut.cause


def test_sgf_is_refused_by_name():
    with pytest.raises(FileError, match="is SGF"):
        read("(;FF[4]GM[4]SZ[15]\n;B[hh];W[hi])")


@pytest.mark.parametrize(
    ("game", "text", "plies"),
    [
        (None, "f5d6c3\nc4e3f6e6\n\nF5F6E6", [3, 4, 3]),
        ("reversi", "f5d6c3d3\nc4f4f6f3", [8]),
        ("reversi", "f5d6c3\nf5f6e6\nf5a1\nf5f4e3", [3, 3, None, 3]),
        ("connect4", "4453\n3345", [4, 4]),
        (None, "e4 e5 Nf3\nd4 d5", [3, 2]),
        (None, "e4 e5\nNf3 Nc6\nd4", [5]),
        (None, "e4 e5\nNf3 Nc5\nBc4", [None]),
        (None, '[White "A"]\n1. e4 {Best by test.}\n1. e5 2. Nf3 *', [3]),
        (None, "1. e4\n1. e5\n2. Nf3\n1. d4 {Or}\n1. c4", [3, 1, 1]),
        ("connect4", "1. 4 {The centre.}\n1. 3 2. 4", [3]),
        ("connect4", "1. 4\n1. 3", [1, 1]),
    ],
)
def test_the_rules_tell_where_a_game_ends(game, text, plies):
    found = read(text, game)
    assert [len(it.moves) if isinstance(it, Record) else None for it in found] == plies


def test_pdn_strengths_terminators_and_line_comments():
    assert [move.nags for move in only("1. 11-15(?) 23-19 (!?) % 2. 8-11").moves] == [[2], [5]]
    found = read(" ".join(f"11-15 23-19 {end}" for end in ("0-0", "1-1", "0-2", "2-0")))
    assert [len(record.moves) for record in found] == [2] * 4
    assert [record.result for record in found] == [None, "1/2-1/2", "0-1", "1-0"]
    assert only("1. e4 e5 2. Nf3 Nf6 3. Be2 Be7 4. 0-0 0-0").main_line[-1] == "e8g8"


def test_pdn_set_ups():
    record = only('/FEN "W:W21,22:B1,2"/ 1... 22-18')
    assert (record.start, record.main_line) == ("W:W21,22:B1,2", ["22-18"])
    text = '1. 11-15 /FEN "B::"/ 2. 8-11 /FEN "W:W30:B1"/ 30-26 *'
    record = transcript(text)
    assert record.main_line == ["11-15", NULL_MOVE, "8-11", NULL_MOVE, "30-26"]
    assert transcript(format_game(record)).moves == record.moves
    assert '/FEN "W:W30:B1"/ 30-26' in only(text).moves[-1].comment


def test_a_transcript_has_null_moves_in_variations_too():
    record = transcript("1. e4 e5 (1... -- {threatens} 2. d4) 2. <> (2. Nf3) d5 *")
    game = chess.pgn.read_game(io.StringIO(format_game(record)))
    assert not game.errors and [move.uci() for move in game.mainline_moves()] == record.main_line
    assert record.moves[1].variations == [[Move(NULL_MOVE, "threatens"), Move("d2d4")]]


def test_comments_keep_their_place_among_variations():
    text = "1. e4 {a} (1. d4) {b} (1. c4) {c [%clk 0:00:09]} 1... e5 (1... c5) {d} *"
    first, second = transcript(text).moves
    assert (first.comment, first.variations[1][0].preface, first.clock) == ("a", "b", 9)
    assert (second.preface, second.afterword) == ("c", "d")
    assert format_game(transcript(text)).endswith("( {b} 1. c4 ) {c} 1... e5 ( 1... c5 ) {d} *\n\n")
    assert [(move.preface, move.comment) for move in only(text).moves] == [("", "a"), ("c", "d")]


def test_long_comments_are_wrapped_and_come_back_as_they_were():
    chance = random.Random(0)
    words = ["a", "pawn", "counter-play", "%", "[%eval 0.1]", '[Event "x"]', "1.", "x" * 30, ""]
    for _ in range(200):
        lines = (
            " ".join(["so", *chance.choices(words, k=chance.randrange(30)), "on"])
            for _ in range(chance.randint(1, 3))
        )
        comment = chance.choice(["\n", "\n\n"]).join(lines)
        written = format_game(Record("chess", moves=[Move("e2e4", comment), Move("e7e5")]))
        assert only(written).moves == [Move("e2e4", comment), Move("e7e5")]
        theirs = chess.pgn.read_game(io.StringIO(written)).next()
        assert theirs.comments[0].split() == comment.split() and theirs.next()
    for comment in ("word " * 99 + "end", "word } " * 99 + "end"):
        written = format_game(Record("chess", moves=[Move("e2e4", comment)]))
        assert max(map(len, written.splitlines())) < 80
        assert only(written).moves[0].comment == comment


def test_a_bad_game_does_not_pay_for_a_list_of_the_legal_moves(monkeypatch):
    spelled = []
    monkeypatch.setattr(chess.Board, "san", lambda _, move: spelled.append(move) or "")
    assert [it.line for it in read("1. Ke3 *\n1. e4 e5 2. Qh6 *")] == [1, 2]
    assert not spelled
