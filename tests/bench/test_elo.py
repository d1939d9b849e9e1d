import json
import random

import pytest

from bench import elo
from bench.peers import Peer
from bench.support.cli import plain_console
from bench.support.rating import Ladder, Sample, fit_rating, samples_of
from tests.uci_engine.tournament.mocks import mock, mock_words, tournament
from uci_engine.formats.record import Outcome
from uci_engine.tournament import Standings
from uci_engine.tournament.records import GameRecord, Opening, Verdict
from uci_engine.tournament.statistics import expected_score

LADDER = Ladder(dict(enumerate(range(1350, 2851, 50), 1)), {32: 2800, 33: 3391}, 2100)


def climb(strength, dice, pairs=30):
    """The standings after simulated games with an engine of a known strength."""
    standings, ratings = Standings(34), LADDER.rungs | LADDER.anchors
    for pair in range(pairs):
        opponent = LADDER.next_opponent(standings)
        for side, players in enumerate([(0, opponent), (opponent, 0)]):
            won = dice.random() < expected_score(strength - ratings[opponent])
            verdict = Verdict(Outcome.win_for(side if won else 1 - side), "")
            standings.add(GameRecord(2 * pair + side + 1, players, Opening(), (), verdict, ""))
    return standings


def test_one_opponent_gives_the_textbook_rating():
    rating = fit_rating([Sample(2000, 750, 1000)])
    assert rating.value == pytest.approx(2190.85, abs=0.1)
    assert (rating.high - rating.low) / 2 == pytest.approx(24.9, abs=0.2)


def test_a_clean_sweep_gives_only_a_bound():
    won, lost = fit_rating([Sample(2000, 10, 10)]), fit_rating([Sample(2000, 0, 10)])
    assert (won.value, won.high, lost.value, lost.low) == (None,) * 4
    assert expected_score(won.low - 2000) ** 10 == pytest.approx(0.05, abs=1e-4)
    assert str(won).startswith("above 2183") and str(lost).startswith("below 1817")


def test_the_ladder_finds_an_even_score_and_its_intervals_hold():
    dice, covered, imbalance = random.Random(3), 0, 0
    for strength in range(1500, 2700, 60):
        rating = fit_rating(samples_of(climb(strength, dice), LADDER.rungs))
        imbalance += abs(rating.points / rating.games - 0.5) / 20
        covered += rating.low < strength < rating.high
    assert covered >= 18 and imbalance < 0.12


def test_an_engine_past_the_top_meets_the_nearest_anchor():
    standings = climb(3300, random.Random(1))
    assert LADDER.is_past_the_top(standings) and LADDER.next_opponent(standings) == 33
    rating = fit_rating(samples_of(standings, LADDER.anchors))
    assert rating.low < 3300 < rating.high


def test_the_result_is_one_rating_on_one_scale(capsys):
    event = tournament(*(mock(f"Engine{chr(65 + index)}") for index in range(34)))
    standings = climb(3300, random.Random(1))
    elo._Climb(event, LADDER, plain_console(), None).print_result(standings)
    [rating] = [line for line in capsys.readouterr().out.splitlines() if "95%" in line]
    assert rating.startswith("EngineA: 3") and rating.endswith("against rated engines")


def test_an_engine_that_loses_every_game_gets_a_bound(tmp_path, capsys, program):
    result = tmp_path / "rating.json"
    words = [*mock_words("A", "option.Fault=illegal"), "--stockfish", program("stockfish")]
    words += ["--tc", "0.5", "--pairs", "2", "--concurrency", "1", "--json", str(result)]
    assert elo.main(words) == 0
    assert "A: below " in capsys.readouterr().out
    figures = json.loads(result.read_text())
    assert (figures["rating"], figures["low"], figures["games"]) == (None, None, 4)
    assert len(figures["opponents"]) == 2 and figures["high"] < figures["stockfish_range"][1]
    assert elo.main(words) == 2
    assert "not overwritten" in capsys.readouterr().err


def test_a_missing_stockfish_comes_with_directions(monkeypatch, capsys):
    monkeypatch.setattr(elo, "STOCKFISH", Peer("no-such-fish"))
    assert elo.main([]) == 2
    assert "apt install stockfish" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--anchor", "ethereal-chess"], "COMMAND=RATING"),
        (["--anchor", "no-such-engine=3000"], "'no-such-engine' was not found"),
        (["--level", "Rook"], "no option 'Level'"),
    ],
)
def test_bad_settings_are_named(capsys, program, words, cause):
    assert elo.main([*mock_words("A"), "--stockfish", program("stockfish"), *words]) == 2
    assert cause in capsys.readouterr().err
