import random
import threading
from functools import cache

import numpy as np
import pytest

from movegen.errors import InputError
from search.limits import Control, Limits
from search.mcts import MonteCarlo
from search.mcts import searcher as searcher_module
from search.mcts.pruning import prune
from search.report import Settings
from uci_engine import Engine
from uci_engine.catalogue.registry import game_names, load_game

both_leaves = pytest.mark.parametrize("leaves", ["rollouts", "evaluation"])
game = cache(load_game)


def search(spec, position=None, *, leaves="auto", megabytes=8, control=None, infos=None, **given):
    searcher, infos = MonteCarlo(megabytes), [] if infos is None else infos
    searcher.leaves = leaves
    settings = Settings(multipv=given.pop("multipv", 1), seed=given.pop("seed", 0))
    if position is None or isinstance(position, str):
        position = game(spec).position(position)
    arguments = position, Limits(**given), settings, control or Control(), infos.append
    best = searcher.search(game(spec).knowledge, *arguments)
    assert best == [info for info in infos if info.multipv == 1][-1]
    position.play(*best.pv)
    return best


def winner_with_best_play(position):
    if position.result:
        return position.result.winner
    winners = set()
    for code in position.codes:
        winners.add(winner_with_best_play(position.after(code)))
        if position.mover in winners:
            return position.mover
    return None if None in winners else 1 - position.mover


@both_leaves
@pytest.mark.parametrize("spec", game_names())
def test_every_game_gets_a_legal_line_within_its_nodes(spec, leaves):
    best = search(spec, leaves=leaves, nodes=100)
    assert best.pv
    assert best.nodes == 100


@both_leaves
@pytest.mark.parametrize(
    ("spec", "plies"),
    [
        ("tictactoe", 3),
        ("nim:piles=2-3-4,misere=true", 1),
        ("mancala:pits=3,stones=2", 4),
        ("dots:rows=2,cols=2", 6),
    ],
)
def test_proofs_agree_with_minimax_extra_turns_included(spec, plies, leaves):
    chance = random.Random(6)
    for _ in range(8):
        position = game(spec).position()
        for _ in range(plies):
            child = position.after(chance.choice(position.codes))
            position = position if child.result else child
        best, winner = (
            search(spec, position, leaves=leaves, nodes=10**6),
            winner_with_best_play(position),
        )
        assert best.nodes < 10**6
        assert np.sign(best.mate or 0) == {None: 0, position.mover: 1}.get(winner, -1)
        assert winner_with_best_play(position.play(best.move)) == winner


@both_leaves
def test_a_mate_limit_finds_a_win_that_is_fast_enough(leaves):
    best = search("chess", "7k/8/8/8/8/8/R7/1R4K1 w - - 0 1", leaves=leaves, mate=2)
    assert best.mate == 2
    assert (
        game("chess").position("7k/8/8/8/8/8/R7/1R4K1 w - - 0 1").play(*best.pv).result.winner == 0
    )


def test_a_mate_limit_finds_a_quiet_sacrifice_and_ends_where_there_is_no_mate():
    text = "2rr3k/pp3pp1/1nnqbN1p/3pN3/2pP4/2P3Q1/PPB4P/R4RK1 w - - 0 1"
    found, infos = search("chess", text, mate=2), []
    assert (found.move, found.mate) == ("g3g6", 2)
    search("chess", mate=2, multipv=2, infos=infos)
    assert {info.mate for info in infos} == {None}


def test_chess_is_guided_and_does_not_take_a_guarded_pawn():
    text = "4k3/8/2p5/3p3n/8/8/8/3QK3 w - - 0 1"
    assert search("chess", text, nodes=300).move == "d1h5"


@pytest.mark.parametrize(
    ("spec", "guided"), [("chess", True), ("halma", True), ("connect4", False), ("reversi", False)]
)
def test_auto_evaluates_where_random_games_tell_nothing(spec, guided):
    assert MonteCarlo(1).uses_evaluation(game(spec).knowledge) == guided


def test_it_finishes_the_solitaire_race():
    position = game("halma:players=1").position()
    for _ in range(30):
        if not position.result:
            position = position.play(search("halma:players=1", position, nodes=1000).move)
    assert position.result.winner == 0


def test_a_third_repetition_is_a_draw():
    shuffle = ["d8d7", "e1e2", "d7d8", "e2e1"] * 2
    position = game("chess").position("q2k4/8/8/8/8/8/8/4K3 b - - 0 1").play(*shuffle[:-1])
    best = search("chess", position, nodes=500)
    assert (best.move, best.score) == ("e2e1", 0)


@both_leaves
def test_a_seed_repeats_the_search_even_through_pruning(leaves):
    first, again, other = (
        search("wolves", leaves=leaves, megabytes=1, nodes=40000, seed=seed) for seed in (1, 1, 2)
    )
    assert (first.pv, first.score, first.hashfull) == (again.pv, again.score, again.hashfull)
    assert (first.pv, first.hashfull) != (other.pv, other.hashfull)


def test_pruning_keeps_exactly_the_well_visited_part_of_the_tree(monkeypatch):
    searcher, passes = MonteCarlo(1), []
    nodes = searcher._nodes

    def outline(index, least_visits):
        node = nodes[index]
        first, count = int(node["first_child"]), int(node["children"])
        children = range(first, first + count) if node["visits"] >= least_visits else ()
        below = [outline(child, least_visits) for child in children]
        return int(node["move"]), int(node["visits"]), float(node["total"]), below

    def checked_prune(tree, sweep, count):
        expected = outline(0, sweep.least_visits)
        while not prune(tree, sweep, 1000):
            pass
        passes.append(outline(0, 0) == expected)
        return True

    monkeypatch.setattr(searcher_module, "prune", checked_prune)
    wolves = game("wolves")
    limits = Limits(nodes=60000)
    best = searcher.search(wolves.knowledge, wolves.position(), limits, Settings(), Control(), id)
    assert nodes.nbytes <= 2**20
    assert best.nodes == 60000
    assert len(passes) > 2
    assert all(passes)


def test_a_stop_during_pruning_still_gives_the_best_line(monkeypatch):
    control = Control()

    def interrupted_prune(tree, sweep, count):
        control.stop()
        return prune(tree, sweep, 1000)

    monkeypatch.setattr(searcher_module, "prune", interrupted_prune)
    best = search("wolves", megabytes=1, control=control)
    assert best.pv == search("wolves", megabytes=1, nodes=best.nodes).pv


def test_depth_doubles_the_simulations():
    infos = []
    search("wolves", depth=4, infos=infos)
    assert [(info.depth, info.nodes) for info in infos] == [(1, 64), (2, 128), (3, 256), (4, 512)]


def test_only_the_given_moves_are_searched():
    assert search("nim", "1-2 1", nodes=100, moves=("1:1", "1:1")).mate == -1


def test_multipv_goes_on_after_the_first_proved_win():
    infos = []
    search("nim", "3-5-7 1", leaves="evaluation", nodes=10**6, multipv=3, infos=infos)
    assert [info.multipv for info in infos[-3:]] == [1, 2, 3]
    assert {info.move for info in infos[-3:] if info.mate > 0} == {"1:1", "2:1", "3:1"}


@pytest.mark.parametrize("limit", [{"movetime": 0.02}, {"clock": 0.3}, {"clock": 0.0}])
def test_a_time_limit_ends_the_search(limit):
    assert search("halma", **limit).move


def test_a_search_that_is_already_stopped_names_a_move():
    control = Control()
    control.stop()
    best = search("halma", control=control)
    assert best.move
    assert best.nodes == 0


def test_pondering_ignores_the_clock_until_ponderhit():
    control = Control(ponder=True)
    assert search("halma", clock=0.0, nodes=500, control=control).nodes == 500
    threading.Timer(0.05, control.ponderhit).start()
    assert search("halma", clock=0.0, control=control).move
    assert not control.pondering


def test_stop_from_another_thread_ends_an_unlimited_search():
    control = Control()
    threading.Timer(0.05, control.stop).start()
    assert search("halma", control=control).move
    assert control.stopped.is_set()


def test_bad_settings_are_refused():
    with pytest.raises(InputError, match="at least 1 MB"):
        MonteCarlo(0)
    with pytest.raises(InputError, match="auto or rollouts or evaluation, not 'network'"):
        MonteCarlo(1).leaves = "network"


def test_mcts_leaves_may_be_chosen_before_or_after_the_search():
    def line(*options):
        engine = Engine("connect4")
        for name, value in (("Seed", 1), *options):
            engine.set_option(name, value)
        found = engine.search(Limits(nodes=500))
        return found.score, found.pv

    search = "Search", "MCTS"
    by_rollout, by_evaluation = ("MCTS Leaves", "rollouts"), ("MCTS Leaves", "evaluation")
    assert line(search, by_rollout) == line(by_rollout, search) != line(search, by_evaluation)
    assert line(search, by_evaluation) == line(by_evaluation, search)
