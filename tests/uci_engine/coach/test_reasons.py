"""The ideas that reasons name. Most are checked on given lines, so that no search decides them."""

import random

import chess
import pytest

from tests.playouts import game
from uci_engine.coach import Reviewer
from uci_engine.coach.annotation import annotated, without_review
from uci_engine.coach.coaching import coaching_of
from uci_engine.coach.puzzles import themes_of
from uci_engine.coach.results import LINE, Highlight
from uci_engine.coach.summary import summarise
from uci_engine.formats.record import Record, line_of
from uci_engine.games.chess.survey import Survey

FORK = "r3k3/7p/8/3N4/8/8/P6P/4K3"


def check_phrases(position, review):
    """What views rely on: the parts make the text, and each quoted move can be played and drawn."""
    notation = coaching_of(game(position.rules.spec)).notation
    cells = {cell.name for cell in position.rules.scene(position.state).cells}
    assert "".join(it.text for it in review.phrases) == review.text * review.is_error
    for phrase in (it for it in review.phrases if it.moves):
        lines = review.line, (review.move, *review.refutation)
        assert phrase.moves in [line[: len(phrase.moves)] for line in lines]
        assert notation.spell(position, phrase.moves)[-1] == phrase.text
    for drawn in (review, *review.phrases):
        assert all({it.target, it.origin or it.target} <= cells for it in drawn.highlights)
    assert sum(it.moves == (review.best,) for it in review.phrases) == review.is_error
    assert bool(review.kind) == review.is_error
    record = Record(position.rules.spec, str(position), line_of([review.move]))
    marked = annotated(record, summarise(game(record.game), position, [review]))
    assert without_review(marked).moves == record.moves


def uci(fen, line):
    board = chess.Board(fen)
    return [board.push_san(move).uci() for move in line.split()]


def explained(fen, played, best):
    position = game("chess").position(fen)
    return coaching_of(game("chess")).explain(position, uci(fen, played), uci(fen, best))


def observed(fen, played, best, loss=0.1):
    position = game("chess").position(fen)
    return coaching_of(game("chess")).observe(position, uci(fen, played), uci(fen, best), loss)


@pytest.mark.parametrize(
    ("fen", "played", "best", "themes", "text"),
    [
        ("4k3/8/5n2/8/8/8/2P5/3QK3 b", "Ng4 Qxg4 Ke7 c3", "Ke7 c3", "hanging piece",
         "loses a knight to Qxg4, as the knight hangs on g4"),
        ("4k3/8/8/8/6n1/8/2P5/3QK3 b", "Ke7 Qxg4 Kf6 c3", "Nf6 c3", "hanging piece, ignored threat",
         "ignores a threat, and loses a knight to Qxg4, as the knight hangs on g4"),
        ("4k1r1/8/8/8/6n1/8/2P5/3QK3 b", "Rh8 Qxg4 Ke7 c3", "Ke7 c3", "hanging piece",
         "loses a knight to Qxg4, as the knight on g4 has lost its defender"),
        ("r2k4/7p/8/3N4/8/8/P6P/4K3 b", "Ke8 Nc7+ Kd7 Nxa8 Kc6 a3", "Ra5 a3", "fork",
         "loses a rook to Nc7+, a fork of the king and rook"),
        (f"{FORK} b", "h6 Nc7+ Kd7 Nxa8 Kc6 a3", "Kd7 a3", "fork, ignored threat",
         "ignores a threat, and loses a rook to Nc7+, a fork of the king and rook"),
        (f"{FORK} w", "a3 Kd7", "Nc7+ Kd7 Nxa8 Kc6 a3", "fork",
         "misses Nc7+, which wins a rook by a fork of the king and rook"),
        ("4k3/3q4/8/8/P7/8/8/4KB2 b", "Qc6 Bb5 Qxb5 axb5 Kd7 Kd2", "Qd5 Kf2", "pin",
         "loses a queen for a bishop to Bb5, a pin of the queen to the king"),
        ("4k3/5p2/2n5/8/8/8/3P4/4R1K1 b", "Ne5 d4 f6 dxe5 fxe5 Kf2", "Kd7 d3", "pin",
         "loses a knight for a pawn to d4, as the knight on e5 is pinned to the king"),
        ("8/8/7q/4k3/8/8/8/R2K4 b", "Kd6 Ra6+ Ke5 Rxh6 Ke4 Ke2", "Qh1+ Kc2", "skewer",
         "loses a queen to Ra6+, a skewer of the king and queen"),
        ("6k1/6pp/1q6/8/8/3B4/8/K2R4 b", "Qd6 Bxh7+ Kxh7 Rxd6 Kg8 Kb2", "Qb3 Bf1",
         "discovered attack",
         "loses a queen and a pawn for a bishop to Bxh7+, a discovered attack on the queen"),
        ("4k3/8/3b4/8/8/8/5PPP/5K2 b", "Bxh2 g3 Kd7 Kg2 Bxg3 Kxg3 Ke6 f3", "Kd7 g3",
         "trapped piece",
         "loses a bishop for two pawns after g3 Kd7 Kg2, as the bishop on h2 is trapped"),
        ("6k1/5pp1/5n1p/3b2B1/8/8/6P1/3R2K1 b", "Kh7 Bxf6 gxf6 Rxd5 Kg6 g3", "hxg5 g3",
         "removed defender, ignored threat",
         "ignores a threat, and loses a bishop to Bxf6, "
         "the removal of a defender of the bishop on d5"),
        ("6k1/3q1pp1/8/1n1p1b2/8/6N1/6P1/1R4K1 w", "Kh1 g6", "Nxf5 Qxf5 Rxb5 g6 g3",
         "overloaded defender",
         "misses Nxf5, which wins a bishop, as the queen is overloaded, guarding both f5 and b5"),
        ("3r2k1/5ppp/8/3n4/8/8/3R1PPP/4R1K1 w", "h3 h6", "Rxd5 Rf8 h3 h6", "back rank",
         "misses Rxd5, which takes a knight, as mate looms on the back rank"),
        ("r4k1r/pppbbpp1/4p3/4P2p/3n4/P1P1PQP1/1P3K1P/R4B1R w", "exd4 Bc6 Qf4 Bxh1 Bb5 Bd5 c4",
         "cxd4 Bc6 e4 Rd8 Qe3", "choice of capture",
         "misses cxd4, which takes a knight without allowing Bc6, "
         "a skewer of the queen and rook"),
        # The piece that the idea is about is named, though an exchange makes up for it.
        ("rnbqk1nr/pppp1ppp/8/4p3/1bPP4/2N5/PP2PPPP/R1BQKBNR b KQkq",
         "d6 Qa4+ Nc6 d5 Bd7 dxc6 Bxc3+ bxc3 Bxc6 Qb3 Qd7", "exd4 Qxd4 Nf6", "pin",
         "loses a knight for a pawn after Qa4+ Nc6 d5, as the knight on c6 is pinned to the king"),
        ("r3b3/p3kpp1/Pp1Np2p/3n4/8/2P1PP2/1PB2K1P/3R4 w", "f4 Kxd6 e4 Rc8 exd5 exd5 Bd3 g6",
         "Nf5+ exf5 Rxd5 g6", "hanging piece, ignored threat",
         "ignores a threat, and loses a knight and a pawn for a knight to Kxd6, "
         "as the knight hangs on d6"),
        # A rook that hangs is the lesson, though a pawn queens later.
        ("8/p1R5/1p2p3/4k1BP/8/8/r7/6K1 b", "Rc2 Rxc2 b5 Rh2 b4 h6 a5 h7 Kd6 h8=Q Kc5 Kf1",
         "Kf5 Be3", "hanging piece", "loses a rook to Rxc2, as the rook hangs on c2"),
        ("8/8/1P6/8/3k4/8/8/K7 b", "Ke4 b7 Kd5 b8=Q Kc5 Ka2", "Kc5 b7", "unstoppable pawn",
         "lets a pawn promote after b7 Kd5 b8=Q, as the pawn on b6 cannot be stopped"),
    ],
)  # fmt: skip
def test_tactics_are_named_from_the_board(fen, played, best, themes, text):
    reason = explained(fen, played, best)
    assert (", ".join(reason.themes), reason.text) == (themes, text)
    assert reason.missed == reason.text.startswith("misses")


def test_a_pawn_that_falls_only_after_a_long_skirmish_is_not_claimed():
    fen = "r6r/4bpk1/2p2n1p/p1Np2p1/3Pp1P1/PPB1P2P/1KP2R2/5R2 b"
    played = "h5 Nd7 hxg4 hxg4 Rh6 Rf5 Nxd7 Rxf7+ Kg6 Rxe7 Nf6 a4 Rh3"
    assert explained(fen, played, "Ra7 a4 Rb8") is None


def test_a_fork_is_drawn_and_its_move_can_be_played():
    reason = explained(f"{FORK} b", "h6 Nc7+ Kd7 Nxa8 Kc6 a3", "Kd7 a3")
    prongs = Highlight("threat", "e8", "c7"), Highlight("threat", "a8", "c7")
    assert reason.highlights == (Highlight("threat", "c7", "d5"), *prongs)
    quoted = [(it.text, it.moves, it.highlights) for it in reason.phrases if it.moves]
    assert (quoted, reason.material) == ([("Nc7+", ("h7h6", "d5c7"), prongs)], 5)


def test_a_claim_goes_no_further_than_every_rival_line():
    fen, coaching = f"{FORK} b", coaching_of(game("chess"))
    played = "h6 Nc7+ Kd7 Nxa8 Kc6 a3"
    reason = explained(fen, played, "Kd7 a3")

    def checked(rival, is_decided=False):
        line, other = (
            coaching.follow(game("chess").position(fen), uci(fen, it)) for it in (played, rival)
        )
        found = coaching.checked(reason, line, line, lambda _: [line, other], is_decided)
        return found and (found.material, found.text.partition(" to ")[0])

    assert checked("h6 Nc7+ Kf7 Nxa8 Ke6 a3") == (5, "ignores a threat, and loses a rook")
    assert checked("h6 Nf6+ Kf8 Ng4 Ke8 Nxh6 Kd7 a3") == (1, "ignores a threat, and loses material")
    assert checked(played, is_decided=True) == (1, "ignores a threat, and loses material")
    assert checked("h6 a3 Kd7 h3 Kd6") is None


SHUFFLE = {chess.WHITE: "Ra1b1 Ra8c8 Rb1a1 Rc8a8 " * 2, chess.BLACK: "Ra8c8 Ra1b1 Rc8a8 Rb1a1 " * 2}


def lasting(fen, line):
    """The line, and then moves of the queens' rooks that change nothing."""
    board = chess.Board(fen)
    for move in line.split():
        board.push_san(move)
    return f"{line} {SHUFFLE[board.turn]}"


@pytest.mark.parametrize(
    ("fen", "played", "best", "theme", "text"),
    [
        ("r2q1rk1/ppp2ppp/8/8/8/8/PPP1QPPP/R4RK1 w", "g4 h6", "h3 h6", "king's shelter",
         "leaves a gap in the shelter of White's king, on the g-file"),
        ("r2q1rk1/ppp2ppp/8/8/8/8/PPP1QPPP/R3K2R w K", "Kf1 h6", "h3 h6", "castling",
         "leaves White's king in the centre, unable to castle"),
        ("r2q1rk1/ppp2ppp/8/8/8/8/PPP1QPPP/R3K2R w K", "h3 h6", "O-O h6", "castling",
         "misses O-O, and leaves the king in the centre"),
        ("r5k1/p4ppp/8/2p5/3p4/8/P1P2PPP/R5K1 w", "c4 h6", "h3 h6", "passed pawn",
         "gives Black a passed pawn on d4"),
        ("r5k1/ppp2ppp/8/8/1b6/8/PPP2PPP/RN4K1 w", "Nc3 Bxc3 bxc3 h6", "c3 Be7 Nd2 h6", "weak pawn",
         "leaves White with doubled pawns on the c-file after Bxc3 bxc3"),
        ("r5k1/pppbbppp/8/4n3/8/4B3/PPPNBPPP/R5K1 w", "Bf3 Nxf3+ Nxf3 h6", "h3 h6 a3 a6",
         "bishop pair",
         "leaves only Black with the bishop pair after Nxf3+ Nxf3"),
        ("r5k1/pppq1ppp/2b5/8/8/8/PPP2PPP/R3Q1K1 w", "a3 Qg4 f3 h6", "f3 h6", "mate threat",
         "allows Qg4, a threat of mate on g2"),
    ],
)  # fmt: skip
def test_where_no_material_goes_a_lasting_change_is_named(fen, played, best, theme, text):
    reason = observed(fen, lasting(fen, played), lasting(fen, best))
    assert (reason.themes, reason.text, reason.material) == ((theme,), text, 0)


def test_a_king_that_gets_in_front_of_a_passed_pawn_is_named():
    played, best = "Re7+ Kf6 " + "Rb7 Ra2 Ra7 Rb2 " * 3, "Rb6 Rg2 " + "Ra6 Rf2 Rb6 Rg2 " * 3
    reason = observed("8/1R6/8/4k3/6K1/6P1/7r/8 w", played, best, loss=0.3)
    assert reason.text == "lets Black's king get in front of the passed pawn on g3 after Kf6"


def test_a_king_that_stood_still_is_not_said_to_have_come():
    fen = "r5k1/4q3/pp6/2p5/3p1Q2/5PN1/PP3P2/R5K1 w"
    lines = lasting(fen, "Qe4 Qxe4 Nxe4"), lasting(fen, "Qh6 Qf7")
    assert observed(fen, *lines, loss=0.3).text == "brings a trade of queens after Qxe4 Nxe4"


def test_the_last_trade_goes_into_a_pawn_ending():
    played, best = "Rd2 Rxd2+ Kxd2 " + "Kf7 Kd3 Kg7 Kd2 " * 2, "Ra1 " + "Kf7 Rb1 Kg7 Ra1 " * 3
    reason = observed("3r4/6k1/5p2/8/8/8/R3KP2/8 w", played, best, 0.3)
    assert reason.text == "goes into a pawn ending after Rxd2+ Kxd2"


def test_a_move_is_not_blamed_for_what_its_player_chooses_later():
    fen = "r2q1rk1/ppp2ppp/8/8/8/8/PPP1QPPP/R4RK1 w"
    assert observed(fen, lasting(fen, "a3 h6 g4 a6"), lasting(fen, "h3 h6")) is None


def test_a_capture_is_not_missed_by_the_move_that_makes_it():
    fen = "r2q1rk1/ppp2ppp/3P4/8/8/8/PPP2PPP/R3QRK1 b"
    assert observed(fen, lasting(fen, "Qxd6 h3"), lasting(fen, "cxd6 h3")) is None


def test_a_change_that_both_lines_share_or_that_is_too_small_is_no_reason():
    fen = "r2q1rk1/ppp2ppp/8/8/8/5N2/PPP1QPPP/R4RK1 w"
    assert observed(fen, lasting(fen, "g4 h6 h3 a6"), lasting(fen, "h3 h6 g4 a6")) is None
    fen = "r2q1rk1/ppp1pppp/8/8/8/2N5/PPP1QPPP/R4RK1 w"
    lines = lasting(fen, "Na4 h6"), lasting(fen, "h3 h6")
    assert observed(fen, *lines).text == "leaves White's knight on the rim, at a4"
    assert observed(fen, *lines, loss=0.3) is None


@pytest.mark.parametrize("seed", range(3))
def test_attacks_and_pins_are_python_chesss(seed):
    chance, board = random.Random(seed), chess.Board()
    while board.ply() < 60 and not board.is_game_over():
        board.push(chance.choice(list(board.legal_moves)))
        survey = Survey(game("chess").position(board.fen()))
        for square, piece in board.piece_map().items():
            assert survey.attacked_by(square) == list(board.attacks(square))
            assert survey.defenders(square) == list(board.attackers(piece.color, square))
            if board.is_pinned(piece.color, square) and piece.piece_type != chess.KING:
                assert survey.pin_on(square)


def review(spec, text, move):
    position = game(spec).position(text)
    found = Reviewer(game(spec)).review_move(position, move)
    check_phrases(position, found)
    return found


def test_a_queen_that_goes_is_said_to_though_a_knight_comes_back():
    found = review("chess", "r1b2b1r/ppp3pp/3k4/4p2Q/1q6/2NP4/PP3PPP/n1BK3R w - - 3 16", "c1g5")
    assert found.reason.startswith("loses a queen") and "Bg4+, a fork" in found.reason


def test_a_knight_that_need_not_fall_is_not_said_to():
    fen = "1k1rr3/1bp1b1pp/1p2P1q1/pP3p2/N3nB2/P4N1P/2Rp1PP1/3Q1RK1 b - - 0 25"
    for move in ("g6e6", "e7f6", "h7h6"):
        assert "knight" not in review("chess", fen, move).reason.partition(" after ")[0]


def test_a_mate_names_the_back_rank_and_the_threat():
    found = review("chess", "6k1/5ppp/8/8/8/8/r4PPP/4R1K1 b", "a2a3")
    assert found.themes == ("back rank", "ignored threat")
    assert found.reason == (
        "allows mate in 1, ignoring the threat of Re8#, as the king is shut in on the back rank"
    )


def test_a_missed_win_that_is_quoted_needs_no_best_move_after_it():
    found = review(
        "tictactoe", str(game("tictactoe").position().play("b2", "b1", "a1", "c3")), "c1"
    )
    assert f"by {found.best_text}, a double threat" in found.text and "Best" not in found.text


def test_only_an_error_without_an_idea_is_of_the_kind_line():
    reviewer, position = Reviewer(game("halma"), 500), game("halma").position()
    reviews = [reviewer.review_move(position, move) for move in position.moves]
    assert {it.kind for it in reviews} <= {"", LINE}
    assert all((it.kind == LINE) == it.reason.startswith("leads to") for it in reviews)


@pytest.mark.parametrize(
    ("spec", "before", "line", "theme", "words"),
    [
        ("tictactoe", "b2", "b1 a1 c3 a3 a2 c1", "double threat",
         "a double threat at c1 and a2"),
        ("gomoku", "h8 a1 i8 a3 j8", "a5 g8 f8 k8", "double threat",
         "a double threat at f8 and k8"),
        ("gomoku", "h8 a1 i8 a3 j9 a5 j10", "a7 j8 k8", "double threat",
         "a double threat in two directions"),
        ("gomoku:exact=true", "h8 a1 i8 a3 j8 a5 l8", "a7 g8 f8", None, None),
        ("oxo3d", "1a1 4d2 1b1 4b3 1c1", "2a3 1d1", "ignored threat", ""),
        ("connect4", "4 4 3", "7 5 2 6", "double threat",
         "a double threat at b1 and f1"),
        ("connect4", "1 2 2 3 3 7 1", "4 4", "opened square",
         "the winning square d2 comes within reach"),
    ],
)  # fmt: skip
def test_row_games_have_double_threats(spec, before, line, theme, words):
    coaching, position = coaching_of(game(spec)), game(spec).position().play(*before.split())
    idea = coaching.winning_idea(coaching.follow(position, line.split()), 1 - position.mover)
    assert (idea and idea.theme, idea and idea.name + idea.cause) == (theme, words)


@pytest.mark.parametrize(
    ("spec", "text", "played", "best", "theme", "reason"),
    [
        ("checkers", "W:W12,19,21,22,25,27,28,29,30,31,32:B1,2,3,4,5,7,8,9,10,16",
         "21-17 16x23 27x18 9-14 18x9 5x14x21 22-18 8-11", "27-23 8-11 22-18", "shot",
         "loses a piece after 16x23 27x18 9-14 18x9 5x14x21, "
         "a shot that gives a piece to take two pieces"),
        ("reversi", "---OOO----XOOO---XXXXXX-O-XOXXOOOOXXXOOOOOOOXOO---XXXX-------XX- O",
         "g2 c1 b4 a3 a2 g1 b2 h7 h6 a1 b1 h1", "c1", "X-square",
         "opens the corner h1 from the X-square beside it, after c1 b4 a3 a2 g1 b2 h7 h6 a1 b1 h1"),
        ("dots:rows=2,cols=4", "hhhh/hhhh/hhhh 5/vvv2 4/xx2 x", "d1d2 e1e2 a2a3 b2b3",
         "e1e2 d1d2 a2a3", "double-cross",
         "takes a box that it should leave to keep control, and is first to open a long chain, "
         "of 4 boxes, after e1e2 a2a3"),
    ],
)  # fmt: skip
def test_the_other_games_have_ideas_of_their_own(spec, text, played, best, theme, reason):
    found = coaching_of(game(spec)).explain(game(spec).position(text), played.split(), best.split())
    assert (found.themes, found.text) == ((theme,), reason)


def test_a_puzzle_has_the_theme_of_its_solution():
    chess_game = game("chess")
    reviewer, position = Reviewer(chess_game, 10_000), chess_game.position(f"{FORK} w")
    puzzle = reviewer.puzzle(position, reviewer.review_move(position, "h2h3"))
    assert (puzzle.solution[0], puzzle.themes) == ("d5c7", ("fork",))
    assert themes_of(reviewer.coaching, position, ["d5c7"]) == ("fork",)
