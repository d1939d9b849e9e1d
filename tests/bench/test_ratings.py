import gzip
import json
import math
import random
from itertools import permutations

import pytest
from rich.console import Console

from bench import ratings
from tests.uci_engine.tournament.mocks import RESIGNATION, mock, play, tournament
from uci_engine.tournament import Format, estimate, render, summary
from uci_engine.tournament.ratings import Encounter, fit_ratings
from uci_engine.tournament.statistics import expected_score

TRUE = [120, 40, 0, -60, -100]


def simulate(chance, games, advantage=30):
    for first, second in permutations(range(len(TRUE)), 2):
        score = expected_score(TRUE[first] - TRUE[second] + advantage)
        drawn = 2 * score * (1 - score)
        halves = chance.choices(
            range(3), [1 - score - drawn / 2, drawn, score - drawn / 2], k=games
        )
        yield Encounter(first, second, [halves.count(n) for n in range(3)])


def pgn(*games, tags=""):
    layout = '[Event "?"]\n[White "{}"]\n[Black "{}"]\n[Result "{}"]\n' + tags + "\n{}\n\n"
    return "".join(layout.format(*game, game[2]) for game in games)


@pytest.fixture
def rate(tmp_path, capsys):
    def run(*texts, words=(), status=0):
        paths = [tmp_path / f"{number}.pgn" for number in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_bytes(text if isinstance(text, bytes) else text.encode())
        (result := tmp_path / "out.json").unlink(missing_ok=True)
        assert ratings.main([*map(str, paths), "--json", str(result), *words]) == status
        players = [] if status else json.loads(result.read_text())["players"]
        return {player["name"]: player for player in players}, "".join(capsys.readouterr())

    return run


def test_everybodys_expected_points_are_their_real_ones():
    encounters = list(simulate(random.Random(1), 20))[3:]
    fit = fit_ratings(5, encounters, average=2000, advantage=None)
    values, surplus = [each.rating for each in fit.players], [0] * 6
    for each in encounters:
        lead = values[each.first] - values[each.second] + fit.advantage.rating
        for term, sign in ((each.first, 1), (each.second, -1), (5, 1)):
            surplus[term] += sign * (each.points - each.games * expected_score(lead))
    assert surplus == pytest.approx([0] * 6, abs=1e-6) and sum(values) == pytest.approx(10000)


@pytest.mark.parametrize("anchors", [None, {2: 0.0}])
def test_the_intervals_hold_the_truth_nineteen_times_in_twenty(anchors):
    chance, held = random.Random(2), []
    for _ in range(300):
        fit = fit_ratings(5, list(simulate(chance, 15)), anchors, advantage=None)
        pairs = zip([*fit.players, fit.advantage], [*TRUE, 30], strict=True)
        held += [each.low <= true <= each.high for each, true in pairs if each.low < each.high]
    assert 0.935 < sum(held) / len(held) < 0.97


def test_two_players_pairs_give_a_matchs_figures():
    pentanomial = (20, 150, 400, 220, 30)
    fit, match = fit_ratings(2, [Encounter(0, 1, pentanomial)], {1: 0.0}), estimate(pentanomial)
    first = fit.players[0]
    assert first.rating == pytest.approx(match.elo)
    assert first.high - first.rating == pytest.approx(match.margin, rel=0.01)
    assert fit.superiority(0, 1) == pytest.approx(match.los, abs=0.001)


def test_a_sweep_stands_beyond_any_other_score_against_the_same_opponent():
    results = [0, 1, 23], [0, 0, 24], [24, 0, 0], [23, 1, 0]
    encounters = [Encounter(player, 0, counts) for player, counts in enumerate(results, 1)]
    assert fit_ratings(6, encounters, {0: 0.0}).ranking() == [2, 1, 0, 4, 3, 5]


def test_a_sweep_gives_a_bound_and_strangers_no_rating(rate):
    games = [("A", "B", "1-0"), ("B", "A", "1/2-1/2"), ("B", "C", "1/2-1/2"), ("X", "Y", "1/2-1/2")]
    games += [("Top", "A", "1-0")] * 5 + [("B", "[bold]Low", "1-0"), ("A", "B", "*")]
    players, printed = rate(pgn(*games, ("A", "A", "1-0"), ("?", "A", "1-0")))
    assert players["A"]["rating"] - players["B"]["rating"] == pytest.approx(400 * math.log10(3))
    assert expected_score(players["Top"]["low"] - players["A"]["rating"]) ** 5 == pytest.approx(
        0.05, rel=0.01
    )
    assert [players[name]["rating"] for name in ("Top", "[bold]Low", "X")] == [None] * 3
    assert "[bold]Low" in printed and "unrated" in printed and "below" in printed
    assert "1 game with no result" in printed and "2 games without two" in printed
    joined, _ = rate(pgn(*games), words=["--anchor", "B=1000", "--anchor", "Y=2000"])
    assert (joined["C"]["rating"], joined["X"]["rating"]) == pytest.approx((1000, 2000))
    assert list(rate(pgn(*games), words=["--min-games=2"])[0]) == ["Top", "A", "B"]


def test_files_rate_the_same_however_they_were_saved(rate):
    text = pgn(("Réti", "B", "1-0"), ("B", "Réti", "1/2-1/2"), ("B", "Réti", "0-1"))
    clean, _ = rate(text)
    assert clean["Réti"]["wins"] == 2
    for saved in (
        text.replace("\n", "\r\n").encode("cp1252"),
        text.replace("\n", "\r").encode("utf-16"),
        gzip.compress(text.encode("utf-8-sig")),
        text.replace("[White ", "[white ").replace("1/2-1/2", "½-½"),
        text.replace('[Result "1-0"]\n', ""),
        text.replace("[", "  [", 4),
    ):
        assert rate(saved)[0] == clean


def test_other_games_go_by_their_own_colours(rate):
    draughts = pgn(("A", "B", "1-0"), ("A", "B", "1/2-1/2"), tags='[GameType "21"]\n')
    players, _ = rate(draughts, words=["--advantage=100"])
    assert players["B"]["rating"] - players["A"]["rating"] == pytest.approx(90.8, abs=0.1)
    chess = pgn(("C", "D", "1/2-1/2"))
    assert "choose one with --game" in rate(draughts, chess, status=2)[1]
    assert list(rate(draughts, chess, words=["--game=chess"])[0]) == ["C", "D"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--anchor=Z=1", "'Z' has no games"),
        ("--anchor=A", "NAME=RATING"),
        ("--anchor=A=1e9", "between"),
        ("--advantage=auto", "do not determine the first player's advantage"),
        ("--min-games=9", "no finished game"),
    ],
)
def test_a_mistake_is_named(rate, words, cause):
    assert cause in rate(pgn(("A", "B", "1-0"), ("A", "B", "0-1")), words=[words], status=2)[1]


def test_a_gauntlets_table_is_from_the_first_engines_level():
    engines = mock("Hero"), mock("Weak", Score=-700), mock("Equal")
    gauntlet = tournament(*engines, pairs=3, format=Format.GAUNTLET, adjudication=RESIGNATION)
    standings, _ = play(gauntlet)
    rated = {each["engine"]: each for each in summary(gauntlet, standings)["standings"]}
    assert (
        rated["Equal"]["rating"]
        == rated["Hero"]["rating_high"]
        == 0
        < rated["Equal"]["rating_high"]
    )
    assert rated["Weak"]["rating"] is None and rated["Weak"]["rating_high"] < 0
    console = Console(width=100, record=True)
    console.print(render(gauntlet, standings))
    assert "3 Weak below -" in " ".join(console.export_text().split())
