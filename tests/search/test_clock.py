import math
import random

import pytest

from search.clock import Budget, effort
from search.limits import Limits


def test_a_budget_always_fits_the_clock():
    chance = random.Random(1)
    for _ in range(2000):
        clock, increment = 10 ** chance.uniform(-4, 4), chance.choice([0, 0.01, 5, 100])
        limits = Limits(clock=clock, increment=increment, moves_to_go=chance.choice([None, 1, 40]))
        budget = Budget.of(limits, 0.01)
        assert 0 <= budget.soft <= budget.hard <= max(0, clock - 0.01)


@pytest.mark.parametrize(
    ("factor", "moves"), [(effort(3, 0.6, 0), 100), (effort(0, 0.0, 1000), 80)]
)
def test_a_long_game_with_lag_and_no_increment_is_not_lost_on_time(factor, moves):
    clock, overrun = 60.0, 1.5
    for _ in range(moves):
        budget = Budget.of(Limits(clock=clock), 0.1)
        clock -= min(budget.soft * factor * overrun, budget.hard) + 0.1
    assert clock > 0


def test_a_move_time_is_used_whole_and_no_limit_is_endless():
    assert Budget.of(Limits(movetime=2.0), 0.25) == Budget(math.inf, 1.99)
    assert Budget.of(Limits(movetime=2.0), 0.0) == Budget(math.inf, 2.0)
    assert Budget.of(Limits(depth=3), 0.25) == Budget(math.inf, math.inf)


def test_doubt_earns_time():
    usual = effort(3, 0.6, 0)
    assert effort(0, 0.6, 0) > usual > effort(9, 0.6, 0)
    assert effort(3, 0.2, 0) > usual > effort(3, 0.95, 0)
    assert effort(3, 0.6, 50) > usual
