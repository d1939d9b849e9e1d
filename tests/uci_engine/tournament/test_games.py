"""Single games: the rules, the clocks, adjudication, and engines that misbehave."""

import threading
import uuid

import pytest

from search.report import Report
from tests.uci_engine.tournament.mocks import (
    RESIGNATION,
    mock,
    play,
    processes_of,
    tournament,
    wait_until,
)
from uci_engine.client import Termination
from uci_engine.formats.notation import notation_of
from uci_engine.formats.record import Outcome
from uci_engine.tournament import (
    Adjudication,
    Director,
    DrawRule,
    GameEnded,
    GameStarted,
    Limits,
    MovePlayed,
    ResignRule,
    TimeControl,
    TournamentError,
    TournamentStarted,
)
from uci_engine.tournament.pgn import game_to_pgn
from uci_engine.tournament.records import Opening


def first_game(*engines, **settings):
    return play(tournament(*engines, **settings))[1][0]


@pytest.mark.parametrize(
    ("fen", "move", "reason"),
    [
        ("7k/8/6K1/8/8/8/8/R7 w - - 99 80", "a1a8", "White mates"),
        ("7k/8/6K1/8/8/8/8/R7 w - - 99 80", "a1a7", "Fifty-move rule"),
        ("7k/8/6K1/8/8/8/8/5Q2 w - - 0 1", "f1f7", "Stalemate"),
        ("7k/8/8/8/8/8/r7/KN6 w - - 0 1", "a1a2", "Insufficient material"),
    ],
)
def test_chess_endings(fen, move, reason):
    board = notation_of("chess").board(fen)
    assert board.ending() is None
    board.play(move)
    assert board.ending()[1] == reason


def test_a_repetition_is_drawn_on_the_third_occurrence_and_no_sooner():
    game = first_game(mock("A"), mock("B"))
    assert (game.verdict.reason, len(game.moves)) == ("Threefold repetition", 8)


@pytest.mark.parametrize(
    ("fault", "termination", "cause"),
    [
        ("crash", Termination.CRASH, "exited with status 3: out of cheese"),
        ("orphan", Termination.CRASH, "exited with status 4"),
        ("hang", Termination.HANG, "made no move in 1 s"),
        ("flood", Termination.FLOOD, "flooded its output"),
        ("endless line", Termination.FLOOD, "flooded its output"),
        ("illegal", Termination.ILLEGAL_MOVE, "played the illegal move 'e2e5'"),
        ("null", Termination.ILLEGAL_MOVE, "played the illegal move '0000'"),
        ("garbage", Termination.ILLEGAL_MOVE, "played the illegal move"),
    ],
)
def test_a_faulty_engine_forfeits_one_game_and_is_replaced(tmp_path, fault, termination, cause):
    identity, limits = uuid.uuid4().hex, Limits(depth=1, timeout=1 if fault == "hang" else 60)
    faulty = mock("A", limits, identity, Fault=fault, Marker=tmp_path / "failed")
    standings, (lost, drawn) = play(tournament(faulty, mock("B", identity=identity)))
    assert (lost.verdict.result, lost.verdict.termination) == (Outcome.SECOND_WINS, termination)
    assert lost.verdict.reason.startswith(f"White {cause}") and lost.verdict.reason.isprintable()
    assert drawn.verdict.reason == "Threefold repetition"
    assert standings.forfeits == {(0, termination): 1}
    wait_until(lambda: not processes_of(identity), 10)


@pytest.mark.parametrize(
    ("start", "result"),
    [(None, Outcome.SECOND_WINS), ("7k/8/8/8/8/8/P7/K5N1 w - - 0 1", Outcome.DRAW)],
)
def test_a_flag_fall_loses_unless_the_opponent_cannot_win(tmp_path, start, result):
    slow = mock("A", Limits(TimeControl(0.1)), Fault="slow", Marker=tmp_path / "failed")
    verdict = first_game(slow, mock("B"), openings=[Opening(start)]).verdict
    assert (verdict.result, verdict.termination) == (result, Termination.TIME)


def test_the_margin_forgives_a_late_move():
    late = mock("A", Limits(move_time=0.001, margin=30), Delay=0.01)
    game = first_game(late, mock("B"))
    assert game.verdict.termination is Termination.NORMAL
    assert game.moves[0].seconds >= 0.01


@pytest.mark.parametrize(
    ("rules", "scores", "reason", "plies"),
    [
        (Adjudication(draw=DrawRule(0, 2, 10)), (10, -10), "Level scores", 4),
        (Adjudication(draw=DrawRule(3, 1, 10)), (0, 0), "Level scores", 6),
        (Adjudication(draw=DrawRule(0, 2, 10)), (0, 11), "Threefold repetition", 8),
        (Adjudication(resign=ResignRule(2)), (600, -600), "Black resigns", 4),
        (Adjudication(resign=ResignRule(2)), (0, -600), "Threefold repetition", 8),
        (RESIGNATION, (-600, 0), "White resigns", 1),
        (Adjudication(max_moves=2), (0, 0), "Move limit", 4),
    ],
)
def test_adjudication(rules, scores, reason, plies):
    game = first_game(mock("A", Score=scores[0]), mock("B", Score=scores[1]), adjudication=rules)
    assert (game.verdict.reason, len(game.moves)) == (reason, plies)


@pytest.mark.parametrize("bound", ["lowerbound", "upperbound"])
def test_a_bound_is_not_taken_for_the_score(bound):
    engines = mock("A", Score=12, Bound=bound), mock("B", Score="none", Bound=bound)
    event = tournament(*engines, adjudication=RESIGNATION)
    game = play(event)[1][0]
    assert game.verdict.reason == "Threefold repetition"
    assert [(move.info.score, move.info.nodes) for move in game.moves[:2]] == [(12, 70), (None, 70)]
    text = game_to_pgn(game, event)
    assert text.count("{+0.12/3 ") == 4 and "-9.00" not in text


@pytest.mark.parametrize(
    ("game", "moves", "plies"),
    [
        ("chess", "g1f3 g8f6 e2e3 f6g8 f3g1 g8f6 g1f3", 6),
        ("chess", "g1f3 b8c6 f3e5 c6e5 b1c3 g8f6 c3b1 f6g8", 7),
        # No move here can be undone, so none is progress.
        ("connect4", "1 2 3 4 5 6 7", 4),
    ],
)
def test_the_draw_count_restarts_at_a_capture_or_a_pawns_move(game, moves, plies):
    engines = (mock(name, Moves=moves) for name in "AB")
    record = first_game(*engines, game=game, adjudication=Adjudication(draw=DrawRule(0, 2, 10)))
    assert (record.verdict.reason, len(record.moves)) == ("Level scores", plies)


def test_tablebase_adjudication(shared):
    fens = ["7k/8/8/8/8/8/8/KR6 b - - 0 1", "k7/8/8/8/8/8/P7/K7 w - - 0 1"]
    rules = Adjudication(syzygy=str(shared / "data" / "syzygy"))
    openings = [Opening(fen) for fen in fens]
    _, games = play(
        tournament(mock("A"), mock("B"), pairs=2, openings=openings, adjudication=rules)
    )
    assert [game.verdict.reason for game in games[::2]] == [
        "Tablebase win for White",
        "Tablebase draw",
    ]


def test_a_folder_without_tablebases_is_refused(tmp_path):
    with pytest.raises(TournamentError, match="no Syzygy tables"):
        first_game(mock("A"), mock("B"), adjudication=Adjudication(syzygy=str(tmp_path)))


def test_pondering_with_right_and_wrong_guesses():
    sent = {"A": [], "B": []}
    event = tournament(mock("A", ponder=True), mock("B", ponder=True, Guess="a2a3"))
    standings, _ = play(event, log=lambda name, line, to: to and sent[name].append(line))
    assert standings.between(0, 1).draws == 2
    assert "setoption name Ponder value true" in sent["A"]
    assert sent["A"].count("ponderhit") == 6
    assert "go ponder depth 1" in sent["B"] and "ponderhit" not in sent["B"]


def test_chess960_is_refused_for_an_engine_without_it():
    with pytest.raises(TournamentError, match="A cannot play Chess960"):
        first_game(mock("A"), mock("B"), openings=[Opening(game="chess:chess960=true")])


def test_in_mancala_a_player_can_move_twice():
    # Sowing from the third pit ends in the store. After that, `a1a1` is no pit.
    event = tournament(mock("A", Moves="3 6 1"), mock("B", Moves="3 6 1"), game="mancala")
    game = play(event)[1][0]
    assert [(move.side, move.move) for move in game.moves] == [(0, "3"), (0, "6"), (1, "1")]
    assert game.verdict.reason == "Player 1 played the illegal move 'a1a1'"
    assert '[Variant "mancala"]' in game_to_pgn(game, event)


def test_another_games_rules_name_the_winner():
    script = {"Moves": "1:1 2:3"}
    game = first_game(mock("A", **script), mock("B", **script), game="nim:piles=1-3")
    assert game.verdict[::2] == (Outcome.SECOND_WINS, Termination.NORMAL)


def test_a_listener_follows_each_game():
    events = []
    clock = Limits(TimeControl(100, 50))
    Director(tournament(mock("A", clock, Score=7), mock("B")), listener=events.append).run()
    one_game = [GameStarted, *[MovePlayed] * 8, GameEnded]
    assert list(map(type, events)) == [TournamentStarted, *one_game, *one_game]
    first = events[2]
    assert (first.move.notation, first.move.info) == (
        "Nf3",
        Report(3, 7, None, 50, 5000, ("g1f3", "g8f6")),
    )
    assert first.position.startswith("rnbqkbnr/pppppppp/8/8/8/5N2/")
    assert first.clocks == (pytest.approx(150 - first.move.seconds, abs=1e-3), None)
    assert [events[10].standings.games, events[-1].standings.games] == [1, 2]


def test_a_game_can_be_decided_by_hand_and_the_next_stopped():
    identity, accepted = uuid.uuid4().hex, []

    def interfere(event):
        if isinstance(event, GameStarted) and event.number == 1:
            accepted.extend(director.adjudicate(number, Outcome.FIRST_WINS) for number in (1, 5))
        elif isinstance(event, GameStarted):
            threading.Timer(0.05, director.stop).start()

    engines = (mock(name, identity=identity, Delay=0.2) for name in "AB")
    director = Director(tournament(*engines, pairs=50), listener=interfere)
    standings = director.run()
    assert accepted == [True, False]
    assert standings.between(0, 1).wins == standings.terminations[Termination.ADJUDICATION] == 1
    assert standings.games < 100 and not standings.forfeits
    assert not processes_of(identity)
