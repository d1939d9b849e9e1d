"""Hints, grades, values and analysis, and how they share the threads."""

import threading
from dataclasses import replace

import pytest

from search.alphabeta import AlphaBeta
from search.limits import Control
from search.report import Report, Settings
from search.solver import Solver
from tests.uci_engine.table.playing import BISHOP, join, on_board, play, sit, wait, when
from uci_engine.catalogue.registry import game_names, load_game
from uci_engine.coach import Reviewer
from uci_engine.coach.advice import _estimated_hint
from uci_engine.coach.analyst import Worth
from uci_engine.coach.coaching import Reason, coaching_of
from uci_engine.engine.engine import Engine, Limits
from uci_engine.library.seats import HUMAN
from uci_engine.system.workers import Pool
from uci_engine.table import adviser
from uci_engine.table.commands import (
    Analyse,
    GoTo,
    Hint,
    NextMistake,
    PlayBest,
    Review,
    ShowGrades,
    ShowValues,
    Try,
)
from uci_engine.table.lines import line_of, outlook_of


def test_the_hint_that_is_shown_is_the_one_that_is_played(profile):
    view = sit(profile, "nim:piles=2-5")
    view.send(Hint())
    hint = when(view, lambda s: s.hint).hint
    assert (hint.move, hint.exact) == ("2:3", True)
    view.send(PlayBest())
    assert (on_board(view.snapshot()), view.snapshot().hint) == (["2:3"], None)
    view.send(PlayBest())
    when(view, lambda s: s.cursor == 2)


def test_grades_are_kept_and_a_resumed_game_gets_those_it_lacks(profile, open_profile, monkeypatch):
    view = sit(profile, "nim:piles=2-5")
    view.send(ShowGrades())
    id = play(view, "2:3").id
    kept = when(view, lambda s: s.moves[1].mark).moves[1].mark
    view.send(ShowGrades(False))
    play(view, "1:1", "2:2")
    view.leave()

    asked, review_move = [], Reviewer.review_move

    def spy(self, position, move, **options):
        asked.append(move)
        return review_move(self, position, move, **options)

    monkeypatch.setattr(Reviewer, "review_move", spy)
    view = join(open_profile(), id, grades=True)
    moves = when(view, lambda s: all(move.mark for move in s.moves[1:])).moves
    assert (moves[1].mark, asked) == (kept, ["2:2", "1:1"])
    assert (moves[3].mark.sign, moves[3].mark.exact, moves[3].outlook.share) == ("??", True, 0)


def test_a_coach_that_fails_says_so_and_is_not_waited_for(profile, monkeypatch):
    monkeypatch.setattr(Reviewer, "__init__", lambda *_: 1 / 0)
    view = join(profile, profile.new_game("nim", moves=["1:1", "2:1"]), grades=True)
    moves = when(view, lambda s: all(move.mark for move in s.moves[1:])).moves
    assert "division by zero" in moves[1].mark.text


def test_a_review_grades_the_whole_game_and_its_mistakes_are_visited_in_turn(profile):
    view = sit(profile, "tictactoe", moves=["b2", "b1", "b3", "a1", "a3", "c1"], analysis=True)
    view.send(Review())
    snapshot = when(view, lambda s: s.review.summary)
    mistakes = [move.id for move in snapshot.moves[1:] if move.review.is_error]
    assert mistakes[:2] == [2, 3] and snapshot.review.done == snapshot.review.total == 6
    visited = []
    for backwards in (False, False, True, True):
        view.send(NextMistake(backwards))
        visited.append(view.snapshot().cursor)
    assert visited == [2, 3, 2, mistakes[-1]]


def test_exact_values_follow_the_cursor(profile):
    view = sit(profile, "tictactoe")
    view.send(ShowValues())
    play(view, "b2")
    values = when(view, lambda s: s.values and all(v.value != "unknown" for v in s.values)).values
    assert {v.move for v in values if v.value == "draw"} == {"a1", "a3", "c1", "c3"}
    assert [v.value for v in values].count("loss") == 4


def test_analyses_take_turns_starve_no_game_and_stop_when_left(profile, monkeypatch):
    running, search = [], Engine.search

    def spy(self, *arguments):
        running.append(threading.current_thread())
        try:
            return search(self, *arguments)
        finally:
            running.remove(threading.current_thread())

    monkeypatch.setattr(Engine, "search", spy)
    students = [sit(profile, "connect4", analysis=True) for _ in range(3)]
    for view in students:
        view.send(Analyse(2))
    game = sit(profile, "connect4", (HUMAN, BISHOP))
    play(game, "4")
    when(game, lambda s: s.playable)
    for view in students:
        first, second = when(view, lambda s: len(s.analysis) == 2).analysis
        assert first.moves[0] != second.moves[0] and first.share >= second.share
        assert len(running) <= 1
    for view in students:
        view.leave()
    wait(lambda: not running and not profile.workers.is_wanted("study"))


def test_a_pool_keeps_only_the_latest_tools():
    closed = []
    pool = Pool(2, closed.append)
    for key in "abac":
        with pool.borrow(key, lambda key=key: [key]) as tool:
            tool.append("used")
    assert closed == [["b", "used"]]
    with pool.borrow("a", list) as tool:
        assert tool == ["a", "used", "used"]


@pytest.mark.parametrize(
    "fen",
    [
        "rnbqkb1r/pppp1ppp/8/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R b KQkq - 0 3",
        "8/4kp2/8/8/8/2N5/4PP2/4K3 w - - 0 1",
    ],
)
def test_live_lines_and_reviews_show_a_position_on_one_scale(fen):
    engine = Engine()
    engine.set_position(fen)
    position, reviewer = engine.position, Reviewer(engine.game)
    info = engine.search(Limits(nodes=reviewer.nodes // 4))
    review = reviewer.review_move(position, info.move)
    assert review.score == pytest.approx(info.score, rel=0.2)

    live = line_of(engine.game, position, Report(score=review.score))
    reviewed = outlook_of(reviewer.coaching, review)
    assert (live.share, live.label) == (pytest.approx(reviewed.share, abs=0.002), reviewed.label)


@pytest.mark.parametrize("name", game_names())
def test_the_bar_the_graph_and_the_hint_agree_with_or_without_a_network(name):
    engine = Engine(name)
    has_network = any(option.name == "Use NNUE" for option in engine.options)
    for use_network in (True, False)[: 1 + has_network]:
        if has_network:
            engine.set_option("Use NNUE", use_network)
        game, coaching = engine.game, coaching_of(engine.game)
        position = game.position().play(*game.rules.example.split()[:3])
        # One search's finding, on its way to each of the three.
        info = AlphaBeta(1).search(
            game.knowledge, position, Limits(depth=2), Settings(), Control(), lambda info: None
        )
        bar = line_of(
            game, position, replace(info, score=game.knowledge.reported(position, info.score))
        )
        worth = Worth(
            line=info.pv,
            expected=coaching.expected_score(info.score),
            score=info.score,
            mate=info.mate,
        )
        review = Reviewer(game, megabytes=1)._review(position, worth, worth, "best", Reason(""))
        graph, hint = outlook_of(coaching, review), _estimated_hint(coaching, position, info)
        assert bar.share == pytest.approx(graph.share, abs=0.003)
        assert bar.own_label == coaching.score_text(hint.score, info.mate)
        assert bar.label == graph.label or game.rules.is_solitaire


@pytest.mark.parametrize("option", [("Use NNUE", False), ("Level", "Bishop"), ("Level", "Rook")])
@pytest.mark.parametrize(
    "fen",
    [
        "rnbqkb1r/pppp1ppp/8/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R b KQkq - 0 3",
        "8/4kp2/8/8/8/2N5/4PP2/4K3 w - - 0 1",
    ],
)
def test_the_bar_shows_a_hand_written_score_as_the_graph_would(fen, option):
    engine, usual = Engine(), load_game("chess")
    engine.set_option(*option)
    engine.set_position(fen)
    position, info = engine.position, engine.search(Limits(depth=3))
    hand_written = replace(usual, knowledge=usual.knowledge.casual())
    own = coaching_of(hand_written).expected_score(
        hand_written.knowledge.from_reported(position, info.score)
    )
    bar = line_of(usual, position, info).share
    # The two evaluations' units differ by up to 16%, which is worth 0.033 at most.
    assert abs(position.mover - bar) == pytest.approx(own, abs=0.035)
    assert abs(own - 0.5) > 0.15


def test_an_estimated_hint_gives_way_to_its_proof(profile, monkeypatch):
    monkeypatch.setattr(adviser, "HINT_TIME", 0)
    monkeypatch.setattr(adviser, "SLICE_TIME", 0.05)
    view, hints = sit(profile, "wolves"), []
    view.on_change = lambda: hints.append(view.adviser.hint)
    view.send(Hint())
    assert "(exact)" in when(view, lambda s: s.hint and s.hint.exact).hint.text
    assert any(hint and "(estimated)" in hint.text for hint in hints)


@pytest.mark.parametrize(("quiet_plies", "value"), [(0, "win"), (98, "unknown")])
def test_no_value_is_exact_if_a_draw_by_rule_comes_first(profile, monkeypatch, quiet_plies, value):
    solve = Solver.solve

    def only_kg6(self, position, **_):
        return solve(self, position, moves=["f6g6"], every_move=True)

    monkeypatch.setattr(Solver, "solve", only_kg6)
    view = sit(profile, "chess", start=f"7k/8/5K2/8/8/8/8/R7 w - - {quiet_plies} 90")
    view.send(ShowValues())
    assert {it.text: it.value for it in when(view, lambda s: s.values).values}["Kg6"] == value


@pytest.mark.parametrize(
    ("moves", "left_out"),
    [
        ("1. b2 {Fine -- or so I thought.} *", []),
        ("1. b2 -- {A threat} 2. a1 *", ["the moves after '--' are only a comment"]),
        ("1. b2 a1 (1... b1 2. a1 (2. c1)) *", []),
    ],
)
def test_a_review_says_what_it_left_out(profile, moves, left_out):
    view = join(profile, *profile.import_games(f'[Variant "tictactoe"]\n\n{moves}').ids)
    view.send(Review())
    said = when(view, lambda s: s.review.summary).review.left_out
    assert all(part in sentence for part, sentence in zip(left_out, said, strict=True))


def test_a_blunder_after_an_unclaimed_draw_is_found_and_can_be_tried_again(profile):
    text = '[FEN "3qk3/8/8/8/8/8/8/R3K2Q w - - 98 90"]\n\n90. Qg2 Qd7 91. Qg3 Qd2+ 92. Kxd2 1-0'
    view = join(profile, *profile.import_games(text).ids, studies=True)
    view.send(Review())
    assert when(view, lambda s: s.review.summary).moves[4].mark.grade == "blunder"
    view.send(GoTo(3))
    view.send(Try("Qd2+"))
    assert when(view, lambda s: s.attempt.mark).attempt.mark.grade == "blunder"


def test_a_view_has_the_tags_of_othello_by_colour(profile):
    text = '[Variant "Othello"]\n[Black "Ann"]\n[White "Bob"]\n\n1. f5 *'
    shown = join(profile, *profile.import_games(text).ids, grades=False).snapshot()
    assert (shown.tags["Black"], shown.roles[0], shown.seats[0].name) == ("Ann", "Black", "Ann")
