import json

import pytest

from bench import games
from bench.peers import mobility
from bench.support.game_figures import FIGURES, GAMES, Match, Target, figures_of
from tests.playouts import sample
from uci_engine.tournament import TournamentError


@pytest.fixture
def seeds(monkeypatch):
    """Puts a match that is won moving first and drawn moving second in the place of `levels`."""
    asked = []

    def play_pair(seconds, seed):
        asked.append(seed)
        return [1.0, 0.5]

    def figure(spec):
        yield Match("levels", spec, "A against B", Target(0.75), play_pair)

    monkeypatch.setitem(FIGURES, "levels", figure)
    return asked


def run(*words):
    return games.main(["connect4", "--figure", "levels", *map(str, words)])


def test_a_resumed_match_plays_the_games_that_an_unbroken_one_would(seeds, tmp_path, capsys):
    path = tmp_path / "figures.json"
    assert run("--games", 6) == 0
    assert run("--games", 2, "--json", path) == 0
    assert run("--games", 6, "--json", path, "--resume") == 0
    assert seeds[3:] == seeds[:3] and len(set(seeds)) == 3
    (result,) = json.loads(path.read_text())["results"]
    assert (result["wins"], result["draws"], result["losses"], result["met"]) == (3, 3, 0, True)
    assert capsys.readouterr().out.splitlines()[-1].endswith("+3 =3 -0, 75.0% (needs 75%: met)")


def test_earlier_results_are_neither_overwritten_nor_mixed(seeds, tmp_path, capsys):
    path = tmp_path / "figures.json"
    run("--games", 2, "--json", path)
    before = path.read_bytes()
    assert run("--games", 4, "--json", path) == 2
    assert "carry on with --resume" in capsys.readouterr().err
    assert run("--games", 4, "--json", path, "--resume", "--seconds", 1) == 1
    assert "it was begun with" in capsys.readouterr().out
    assert path.read_bytes() == before


@pytest.mark.parametrize("text", ["{", "[]", '{"format": "zermelo-game-figures", "version": 2}'])
def test_a_foreign_file_is_left_alone(seeds, tmp_path, capsys, text):
    path = tmp_path / "figures.json"
    path.write_text(text)
    assert run("--json", path, "--resume") == 2
    assert "not a file of bench.games" in capsys.readouterr().err
    assert path.read_text() == text


def test_a_missing_peer_does_not_stop_the_other_figures(seeds, monkeypatch, capsys):
    def play_pair(seconds, seed):
        raise TournamentError("it is not installed")

    absent = Match("rhino", "connect4", "against it", Target(0.5), play_pair)
    monkeypatch.setitem(FIGURES, "rhino", lambda spec: [absent])
    assert games.main(["connect4", "--figure", "rhino", "--figure", "levels"]) == 1
    first, second = capsys.readouterr().out.splitlines()
    assert first.endswith("not measured: it is not installed") and "+50 =50 -0" in second


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["go"], "unknown game 'go'"),
        (["--games", "3"], "even number"),
        (["--seconds", "nan"], "seconds above 0"),
        (["dots", "--figure", "rhino"], "rhino does not apply to dots"),
    ],
)
def test_bad_arguments_are_refused(words, cause, capsys):
    with pytest.raises(SystemExit):
        games.main(words)
    assert cause in capsys.readouterr().err


def test_targets_look_at_losses_and_at_each_colour():
    assert not Target(0.5, exceed=True).is_met([1, 0])
    assert not Target(0.7, unbeaten=True).is_met([1, 1, 1, 0])
    by_colour = Target(moving_first=0.95, moving_second=0.4)
    assert by_colour.is_met([1, 0, 1, 1]) and not by_colour.is_met([0, 1, 1, 1])


def test_every_game_that_openspiel_has_gets_its_target():
    targets = {each.game: str(each.target) for name in GAMES for each in figures_of("mcts", name)}
    assert targets == {
        **dict.fromkeys(["chess", "reversi", "connect4", "gomoku", "oxo3d", "dots"], "90%"),
        "tictactoe": "no loss",
        "checkers": "no loss and 70%",
        "mancala:capture=nonempty": "95% first and 40% second",
    }


@pytest.mark.slow
def test_real_levels_play_a_match(tmp_path):
    path = tmp_path / "figures.json"
    games.main(["domineering:size=5", "--figure", "levels", "--games", "4", "--json", str(path)])
    results = json.loads(path.read_text())["results"]
    assert [result["label"].split()[0] for result in results] == ["Knight", "Bishop", "Rook"]
    assert all(result["wins"] + result["losses"] == 4 for result in results)


def test_the_mobility_counter_plays_minimax():
    def value(position, depth):
        if depth and position.codes:
            return max(-value(position.after(move), depth - 1) for move in position.codes)
        return mobility.evaluate(position.state) if position.codes else -1000 - depth

    positions = [each for each in sample("domineering:size=5", 25) if 0 < len(each.codes) < 11]
    assert positions
    for position in positions:
        chosen = position.play(mobility.choose(position))
        assert -value(chosen, mobility.DEPTH - 1) == value(position, mobility.DEPTH)
