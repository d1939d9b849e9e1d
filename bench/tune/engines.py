"""Pairs of games between two sets of an engine's options, played as a match's games are."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import closing, contextmanager
from dataclasses import replace

from bench.tune.games import Values
from bench.tune.runs import Run
from uci_engine.catalogue.registry import load_game
from uci_engine.tournament import Adjudication
from uci_engine.tournament.cluster import ClusterRunner
from uci_engine.tournament.local import LocalRunner, Runner
from uci_engine.tournament.records import GameRecord, Opening
from uci_engine.tournament.referee import Assignment

_Submit = Callable[[int, Opening, Values, Values], Future[tuple[int, int]]]


def option_text(value: float) -> str:
    """Never with an exponent, which not every engine reads."""
    return f"{value:.12f}".rstrip("0").rstrip(".")


@contextmanager
def engine_pairs(
    run: Run, openings: Sequence[Opening], concurrency: int | None, scheduler: str | None
) -> Iterator[tuple[_Submit, Callable[[], int]]]:
    """How to start a pair, and how many can be played at once."""
    spec, conditions = run.request.engine, run.request.conditions
    assert spec
    game = load_game(conditions.game).rules.spec
    adjudication = Adjudication(conditions.draw, conditions.resign)
    runner: Runner = (
        ClusterRunner(scheduler, concurrency) if scheduler else LocalRunner(concurrency or 1)
    )

    def submit(
        number: int, opening: Opening, first: Values, second: Values
    ) -> Future[tuple[int, int]]:
        one, other = _texts(first), _texts(second)
        leg = Assignment(
            2 * number + 1, (0, 1), (spec, spec), game, opening, adjudication, (one, other)
        )
        return _play_in_turn(
            runner, [leg, replace(leg, number=leg.number + 1, players=(1, 0), options=(other, one))]
        )

    with closing(runner):
        # A value that the engine would refuse is better found now than after an hour's play.
        extremes = [replace(spec, options=_texts(values)) for values in run.extremes]
        kinds = {opening.game for opening in openings if opening.game}
        runner.prepare([spec, *extremes], game, kinds, adjudication)
        yield submit, runner.capacity


def _texts(values: Values) -> dict[str, str]:
    return {name: option_text(value) for name, value in values.items()}


def _play_in_turn(runner: Runner, legs: Sequence[Assignment]) -> Future[tuple[int, int]]:
    """The half points of player 0 in each game."""
    pair, points = Future[tuple[int, int]](), list[int]()

    def count(played: Future[GameRecord]) -> None:
        try:
            record, leg = played.result(), legs[len(points)]
            points.append(record.verdict.result.half_points(record.players.index(0)))
            if (culprit := record.verdict.culprit) is not None:
                options = ", ".join(map("=".join, leg.options[culprit].items()))
                print(f"Game {leg.number}: {record.verdict.reason}, with {options}", flush=True)
            if len(points) < len(legs):
                runner.submit(legs[len(points)]).add_done_callback(count)
            else:
                pair.set_result((points[0], points[1]))
        except BaseException as error:
            pair.set_exception(error)

    runner.submit(legs[0]).add_done_callback(count)
    return pair
