"""Whatever the coach calls exact or proved is played out on the board, under all the rules."""

import random
import re

import pytest

from movegen.games.mancala import Mancala
from search.limits import Limits
from search.solver import is_small
from tests.playouts import NAMES, game, random_game
from uci_engine.catalogue.manifest import resolve
from uci_engine.catalogue.registry import Game
from uci_engine.coach import Coach

CAMP = "----XXXX/-----XXX/------X-/----X--X"
# Random play in these seldom ends in a win.
ENDINGS = {
    "chess": ["7k/8/5K2/8/8/8/8/1R6 w - - 0 1", "6k1/8/5K2/8/8/8/8/1R6 b - - 0 1"],
    # In the last, the count of moves runs out before the win.
    "checkers": ["B:WK4:BK11,K15", "W:WK4:BK11,K15", "B:WK28:BK19,K23:H70"],
    "halma": [f"{CAMP}/OOOOO---/OOOOO---/--------/-------- X 20"],
    "halma:players=1": [
        f"{CAMP}/--------/--------/--------/-------- X {turn}" for turn in (20, 600)
    ],
}
EXTRA_TURNS = "mancala without a score"
SPECS = dict.fromkeys([*NAMES, *ENDINGS, "nim:misere=true", "dots:rows=2,cols=2", EXTRA_TURNS])
CLAIM = re.compile(r"(wins|loses|draws)(?: (in|by) (\d+) \w+(, both sides' counted)?)?")
SHORT_WIN = re.compile(r"(allows|misses) (?:mate|a win) in (\d+)(?: moves?)?")
AMPLE = 60.0
"""Seconds that no proof here needs."""


class WinOrLose(Mancala):
    """The built-in games that have extra turns all count points, and never the moves to a win."""

    scored = False


@pytest.fixture(autouse=True)
def _searches_by_nodes(monkeypatch):
    """So that a busy machine finds the same."""
    search = Coach._search
    monkeypatch.setattr(
        Coach, "_search", lambda self, at, _, time: search(self, at, Limits(nodes=3000), time)
    )
    monkeypatch.setattr(
        "uci_engine.coach.advice.is_small", lambda at: is_small(at) or type(at.rules) is WinOrLose
    )


def near_the_end(spec, chance):
    if spec == EXTRA_TURNS:
        rules = WinOrLose({"pits": "3", "stones": "2"})
        played = Game(rules, resolve(game("mancala").manifest.knowledge)(rules))
        start = played.position()
        return played, [start, *(start.play(move) for move in start.moves)]
    played = game(spec)
    if spec in ENDINGS:
        return played, map(played.position, ENDINGS[spec])
    games = ((random_game(played.position(), chance), back) for back in (2, 4, 7))
    return played, [positions[-back:][0] for positions, back in games]


def play_out(coach, position, move, stray=None):
    """The mover's result and lead, and each side's moves. Only an opponent who is to `stray` does
    not follow the hints."""
    player, moves = position.mover, [0, 0]
    while True:
        moves[position.mover != player] += 1
        position = position.play(move)
        if result := position.result:
            sign = 0 if result.winner is None else 1 if result.winner == player else -1
            return sign, sign * (result.margin or 0), moves
        is_astray = stray and position.mover != player
        move = (
            stray.choice(position.moves) if is_astray else coach.hint(position, seconds=AMPLE).move
        )


def check(claim, coach, position, move, chance):
    verb, measure, number, of_both = claim.groups()
    promised = {"wins": 1, "draws": 0, "loses": -1}[verb]
    sign, lead, moves = play_out(coach, position, move)
    length = sum(moves) if of_both else moves[0]
    assert sign == promised, (claim[0], position)
    assert not measure or int(number) == (length if measure == "in" else abs(lead)), (
        claim[0],
        position,
    )
    if sign >= 0:
        other_sign, other_lead, other_moves = play_out(coach, position, move, chance)
        assert other_sign >= sign and other_lead >= lead, (claim[0], position)
        assert measure != "in" or sum(other_moves) <= sum(moves), (claim[0], position)


@pytest.mark.parametrize("spec", SPECS)
def test_every_exact_claim_comes_true(spec):
    chance, hints = random.Random(spec), 0
    played, positions = near_the_end(spec, chance)
    coach = Coach(played, megabytes=64)
    for position in positions:
        hint = coach.hint(position, seconds=AMPLE)
        if hint.exact:
            check(CLAIM.search(hint.text), coach, position, hint.move, chance)
            hints += 1
        review = coach.grade(position, chance.choice(position.moves), seconds=0.2).review
        if review.proved and (claim := CLAIM.match(review.reason.replace(" the game", ""))):
            check(claim, coach, position, review.move, chance)
        elif review.proved and (claim := SHORT_WIN.match(review.reason)):
            is_missed = claim[1] == "misses"
            sign, _, moves = play_out(coach, position, review.best if is_missed else review.move)
            winners_moves = moves[0 if is_missed else 1]
            assert (sign, winners_moves) == (1 if is_missed else -1, int(claim[2])), review
    assert hints


def test_a_win_that_must_pass_through_a_third_repetition_is_not_exact():
    checkers = game("checkers")
    moves = ("23-26", "28-32", "26-23", "32-28", "19-16", "28-32")
    position, coach = checkers.position("B:WK28:BK19,K23").play(*moves), Coach(checkers)
    assert position.play("16-19", "32-28").result.reason == "threefold repetition"
    assert coach.grade(checkers.position(str(position)), "16-19").exact
    assert not coach.grade(position, "16-19").exact
