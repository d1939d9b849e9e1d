import json
import math
import random

import pytest

from uci_engine.tournament import Sprt, TournamentError, estimate
from uci_engine.tournament.report import elo_text, who_is_stronger
from uci_engine.tournament.standings import Tally
from uci_engine.tournament.statistics import interval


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


@pytest.mark.parametrize(
    ("counts", "elo", "sentence"),
    [
        # 0.05 ** (1 / 10) is 74.1%.
        ((0, 0, 0, 0, 10), "above +183", "A is stronger than B, by at least 182 Elo"),
        ((10, 0, 0, 0, 0), "below -183", "B is stronger than A, by at least 182 Elo"),
        ((0, 0, 0, 0, 2), "above -216", "do not show"),
        # 12.5% +/- 7.75%, and 52.3% +/- 2.1%.
        ((5, 5, 0, 0, 0), "-338 (-521 to -238)", "B is stronger than A"),
        ((20, 80, 200, 120, 20), "+16 +/- 15", "A is stronger than B, by 1 to 31 Elo"),
        # Wilson's interval for half of 9 is 22.7% to 77.3%.
        ((0, 0, 9, 0, 0), "+0 (-213 to +213)", "do not show"),
        ((0, 0, 0, 0, 0), "no pairs yet", "do not show"),
    ],
)
def test_every_result_is_put_into_words(counts, elo, sentence):
    tally = Tally(pentanomial=counts)
    assert elo_text(tally, digits=0) == elo
    assert sentence in who_is_stronger("AB", tally)


def test_the_interval_holds_on_short_and_one_sided_matches():
    dice, weights = random.Random(1), [0, 1, 2, 12, 85]
    truth, covered = estimate(weights).elo, 0
    for _ in range(1000):
        pairs = dice.choices(range(5), weights, k=6)
        low, high = interval([pairs.count(score) for score in range(5)])
        covered += low < truth < (high or math.inf)
    assert covered >= 950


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
