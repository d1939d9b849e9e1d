import json
import math
import random

import pytest

from uci_engine.tournament import Sprt, TournamentError, estimate


def test_the_worked_examples_are_reproduced(shared):
    examples = json.loads((shared / "data" / "statistics.json").read_text())
    assert examples
    for example in examples:
        counts = example["ptnml"]
        expected = [example[key] for key in ("elo", "elo95", "los", "nelo", "nelo95")]
        assert list(vars(estimate(counts)).values()) == pytest.approx(expected)
        for model in ("normalized", "logistic"):
            sprt = Sprt(example["elo0"], example["elo1"], model=model)
            assert sprt.llr(counts) == pytest.approx(example[f"llr_{model}"], rel=1e-6, abs=1e-8)


def test_three_points_in_four_are_191_elo():
    assert estimate([0, 0, 10, 0, 10]).elo == pytest.approx(190.85, abs=0.01)


def test_the_interval_covers_the_truth_95_times_in_100():
    dice, weights = random.Random(1), [5, 20, 40, 27, 8]
    truth, covered = estimate(weights).elo, 0
    for _ in range(1000):
        pairs = dice.choices(range(5), weights, k=200)
        figures = estimate([pairs.count(score) for score in range(5)])
        covered += abs(figures.elo - truth) <= figures.margin
    assert 930 <= covered <= 970


@pytest.mark.parametrize("counts", [[0] * 5, [0, 0, 0, 1, 0], [0, 0, 9, 0, 0], [0, 0, 0, 0, 9]])
def test_results_without_variance_have_no_margin(counts):
    figures = estimate(counts)
    assert (figures.margin, figures.los, figures.normalized_elo) == (None, None, None)


@pytest.mark.parametrize("sprt", [Sprt(), Sprt(-200, 200), Sprt(-1000, 1000, model="logistic")])
def test_the_llr_is_finite_on_lopsided_results(sprt):
    for mask in range(32):
        for size in (1, 100_000):
            assert math.isfinite(sprt.llr([size * (mask >> bit & 1) for bit in range(5)]))


def test_the_sprt_decides_both_ways():
    assert Sprt().bounds == pytest.approx((-2.944, 2.944), abs=1e-3)
    assert Sprt().verdict([10, 100, 400, 300, 90]) == "H1"
    assert Sprt().verdict([90, 300, 400, 100, 10]) == "H0"
    assert Sprt().verdict([1, 2, 4, 2, 1]) is None


@pytest.mark.parametrize("bad", [{"elo0": 5}, {"alpha": 0}, {"model": "bayes"}, {"elo1": 900}])
def test_a_meaningless_sprt_is_refused(bad):
    with pytest.raises(TournamentError, match="SPRT"):
        Sprt(**bad)
