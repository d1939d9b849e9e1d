"""A tuning run, a match, and a test of many terms at once. Each says which margins meet next,
learns from the result, and is its own checkpoint."""

import math
import random
from pathlib import Path

import msgspec
import numpy as np

from bench.tune.games import Conditions, Values
from bench.tune.parameters import SMALLEST_STEP, Parameter
from movegen.errors import FileError
from movegen.files import write_file
from uci_engine.client import EngineSpec
from uci_engine.formats.text import read_text
from uci_engine.tournament import Sprt
from uci_engine.tournament.standings import Tally
from uci_engine.tournament.statistics import Z_95

VERSION = 2

# Spall's exponents, and his share of the run by which the first gains are damped.
_GAIN_DECAY, _STEP_DECAY, _DAMPING = 0.602, 0.101, 0.1
_HISTORY_POINTS = 200

_ELO_PER_SCORE = 1600 / math.log(10)
"""Between players who are nearly equal."""
_FEWEST_SPARE_PAIRS = 10


class Request(msgspec.Struct, frozen=True):
    """What the command line said. A run is resumed only by one that says the same."""

    conditions: Conditions
    openings: str | None
    plies: int | None
    seed: int
    margins: tuple[str, ...]
    excluded: tuple[str, ...]
    match: tuple[str, ...]
    rate: float
    sprt: Sprt | None
    balanced: bool = False
    switches: tuple[str, ...] = ()
    engine: EngineSpec | None = None
    """Whose options take the place of the game's margins."""
    listed: tuple[Parameter, ...] = ()
    """From a file."""


class _Run(msgspec.Struct, kw_only=True, tag_field="kind"):
    version: int = VERSION
    request: Request
    pairs: int
    played: int = 0


class Tuning(_Run, tag="tuning"):
    """Simultaneous perturbation stochastic approximation. In each pair, one player has every
    parameter a step up or down at random, the other has the opposite, and the values move towards
    the winner's."""

    fixed: dict[str, int | float]
    """Every margin as it stood at the start. An engine keeps its other options by itself."""
    parameters: list[Parameter]
    values: list[float]
    history: list[tuple[int, list[float]]] = msgspec.field(default_factory=list)

    def __post_init__(self) -> None:
        rows = self.values, *(values for _, values in self.history)
        if any(len(row) != len(self.parameters) for row in rows):
            raise ValueError("its values do not match its parameters")

    @property
    def is_over(self) -> bool:
        return self.played >= self.pairs

    @property
    def tuned(self) -> dict[str, float]:
        pairs = zip(self.parameters, self.values, strict=True)
        return {p.name: p.clamp(float(f"{v:.6g}")) if p.is_real else round(v) for p, v in pairs}

    @property
    def extremes(self) -> list[Values]:
        """Between them, the furthest values that it may try."""
        # A value inside a real range shows whether the engine takes fractions.
        inner = {p.name: p.clamp(p.low + p.step / math.pi) for p in self.parameters if p.is_real}
        low, high = ({p.name: getattr(p, end) for p in self.parameters} for end in ("low", "high"))
        return [low, high, inner]

    def players(self, number: int) -> tuple[Values, Values]:
        first, second = dict(self.fixed), dict(self.fixed)
        for parameter, value, (direction, rounding) in self._throws(number):
            offset = direction * self._step(parameter, number)
            for player, tried in ((first, value + offset), (second, value - offset)):
                # Rounding at random makes a fraction count, in a margin as small as a depth.
                tried = parameter.clamp(tried)
                player[parameter.name] = (
                    tried if parameter.is_real else math.floor(tried + rounding)
                )
        return first, second

    def learn(self, half_points: tuple[int, int]) -> None:
        """From the earliest pair that is not yet counted."""
        pair, damping = self.played + 1, _DAMPING * self.pairs
        gain = ((damping + self.pairs) / (damping + pair)) ** _GAIN_DECAY * (sum(half_points) - 2)
        values = []
        for p, value, (direction, _) in self._throws(self.played):
            reach = (p.rate or self.request.rate) * p.step**2 / self._step(p, self.played)
            values.append(p.clamp(value + gain * direction * reach))
        self.values = values
        self.played = pair
        if pair % max(1, self.pairs // _HISTORY_POINTS) == 0:
            self.history.append((pair, [float(f"{value:.6g}") for value in self.values]))

    def _step(self, parameter: Parameter, number: int) -> float:
        step = parameter.step * math.pow(self.pairs / (number + 1), _STEP_DECAY)
        return step if parameter.is_real else max(step, SMALLEST_STEP)

    def _throws(self, number: int) -> list[tuple[Parameter, float, tuple[int, float]]]:
        dice = random.Random(f"{self.request.seed} {number}")
        throws = [(dice.choice((-1, 1)), dice.random()) for _ in self.parameters]
        return list(zip(self.parameters, self.values, throws, strict=True))


class Match(_Run, tag="match"):
    first: dict[str, int | float]
    second: dict[str, int | float]
    tally: Tally = Tally()
    history: list[Tally] = msgspec.field(default_factory=list)

    @property
    def is_over(self) -> bool:
        sprt = self.request.sprt
        return self.played >= self.pairs or bool(sprt and sprt.verdict(self.tally.pentanomial))

    @property
    def extremes(self) -> list[Values]:
        return [self.first, self.second]

    def players(self, number: int) -> tuple[Values, Values]:
        return self.first, self.second

    def learn(self, half_points: tuple[int, int]) -> None:
        ll, ld, level, wd, ww = (int(sum(half_points) == total) for total in range(5))
        wins, draws, losses = map(half_points.count, (2, 1, 0))
        self.tally += Tally(wins, draws, losses, (ll, ld, level, wd, ww))
        self.played += 1
        # An SPRT may end at any time, so the samples thin out as it goes on.
        if self.played % (1 + self.played // _HISTORY_POINTS) == 0:
            self.history.append(self.tally)


class Switching(_Run, tag="switching"):
    """In each pair, each term is on for one player, chosen at random, and off for the other. So
    every game says something of every term, among a random half of the others."""

    fixed: dict[str, int | float]
    terms: list[dict[str, int | float]]
    """What each changes when it is on."""
    half_points: list[int] = msgspec.field(default_factory=list)
    """The first player's, in each pair."""

    def __post_init__(self) -> None:
        if len(self.half_points) != self.played:
            raise ValueError("its results do not match its pairs")

    @property
    def is_over(self) -> bool:
        return self.played >= self.pairs

    @property
    def extremes(self) -> list[Values]:
        return [self.fixed, *self.terms]

    def players(self, number: int) -> tuple[Values, Values]:
        first, second = dict(self.fixed), dict(self.fixed)
        for term, sign in zip(self.terms, self._signs(number), strict=True):
            (first if sign > 0 else second).update(term)
        return first, second

    def learn(self, half_points: tuple[int, int]) -> None:
        self.half_points.append(sum(half_points))
        self.played += 1

    def effects(self) -> list[tuple[float, float]]:
        """Each term's Elo and its 95% margin, by least squares; none until the pairs suffice."""
        signs = np.array([self._signs(number) for number in range(self.played)], float)
        spare = self.played - len(self.terms)
        if spare < _FEWEST_SPARE_PAIRS or np.linalg.matrix_rank(signs) < len(self.terms):
            return []
        leads = np.array(self.half_points) / 4 - 0.5
        slopes = np.linalg.lstsq(signs, leads)[0]
        variance = np.sum((leads - signs @ slopes) ** 2) / spare
        errors = np.sqrt(variance * np.diag(np.linalg.inv(signs.T @ signs)))
        return [
            (float(_ELO_PER_SCORE * slope), float(_ELO_PER_SCORE * Z_95 * error))
            for slope, error in zip(slopes, errors, strict=True)
        ]

    def _signs(self, number: int) -> list[int]:
        return random.Random(f"{self.request.seed} {number}").choices((-1, 1), k=len(self.terms))


Run = Tuning | Match | Switching


class _Versioned(msgspec.Struct):
    version: int


def save(path: Path, run: Run) -> None:
    write_file(path, msgspec.json.encode(run) + b"\n")


def load(path: Path) -> Run:
    try:
        data = read_text(path)
        if msgspec.json.decode(data, type=_Versioned).version > VERSION:
            raise FileError(f"{path} is in a newer format than this Zermelo reads")
        run: Run = msgspec.json.decode(data, type=Run)
    except msgspec.DecodeError as error:
        raise FileError(f"{path} is not a checkpoint of bench.tune: {error}") from None
    return run
