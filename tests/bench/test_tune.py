import json
import random
import re
import time
from dataclasses import asdict, replace

import pytest

from bench.tune import __main__ as command
from bench.tune import games, playing
from bench.tune.games import Conditions, play_pair
from bench.tune.parameters import Parameter
from bench.tune.runs import Request, Switching, Tuning, load
from eval.margins import Margins
from uci_engine import load_game
from uci_engine.tournament import DrawRule, ResignRule, TimeControl
from uci_engine.tournament.records import Opening
from uci_engine.tournament.statistics import expected_score

QUICK = ["--game", "connect4", "--nodes", "400", "--hash", "1", "--plies", "2"]
BLIND = "quiescence_plies=0,reverse_futility_depth=99,reverse_futility_margin=-9000"


def tune(capsys, *words, status=0):
    assert command.main([*QUICK, *map(str, words)]) == status
    return "".join(capsys.readouterr())


def test_it_finds_the_peak_of_a_known_curve_and_keeps_to_its_bounds():
    parameters = [Parameter.around("a", 100), Parameter.around("b", -60), Parameter.around("c", 3)]
    parameters.append(Parameter("d", 10, 5, 12, 1))
    peaks, dice = {"a": 160, "b": -30, "c": 5, "d": 20}, random.Random(1)
    request = Request(Conditions("none"), None, None, 0, (), (), (), 0.005, None)
    starts = [parameter.start for parameter in parameters]
    run = Tuning(request=request, pairs=8000, fixed={}, parameters=parameters, values=starts)

    def elo(values):
        assert all(p.low <= values[p.name] <= p.high for p in parameters)
        return -3 * sum(((values[p.name] - peaks[p.name]) / p.step) ** 2 for p in parameters)

    while not run.is_over:
        first, second = run.players(run.played)
        chance = expected_score(elo(first) - elo(second))
        run.learn((2 * (dice.random() < chance), 2 * (dice.random() < chance)))
    assert run.tuned == pytest.approx({**peaks, "d": 12}, rel=0.2)


def test_equal_margins_split_a_pair_and_the_rules_end_games_early():
    rooks = Opening("4k3/8/8/8/8/8/8/RR2K3 w - - 0 1")
    conditions = Conditions("chess", nodes=300, hash=1, resign=ResignRule(1, 300))
    assert play_pair(conditions, rooks, {}, {}) == (2, 0)
    conditions = Conditions("chess", nodes=300, hash=1, draw=DrawRule(0, 1, 30000))
    assert play_pair(conditions, rooks, {}, {}) == (1, 1)


def test_a_player_who_oversteps_the_clock_loses(monkeypatch):
    search = games._Player.search
    monkeypatch.setattr(games._Player, "search", lambda *given: replace(search(*given), seconds=2))
    conditions = Conditions("connect4", nodes=50, tc=TimeControl(5), hash=1)
    assert play_pair(conditions, Opening(), {}, {}) == (0, 2)


def test_a_match_finds_the_stronger_set_and_an_sprt_ends_it(capsys, tmp_path):
    files = "--checkpoint", tmp_path / "match.json", "--plot", tmp_path / "match.svg"
    rules = "--game", "chess", "--resign", "--sprt", "elo0=0", "elo1=100"
    text = tune(capsys, "--match", BLIND, "default", *files, *rules)
    tally = load(tmp_path / "match.json").tally
    assert "H0 accepted" in text and tally.losses > 2 * tally.wins and tally.pairs < 30
    assert (tmp_path / "match.svg").stat().st_size


def test_balanced_openings_are_the_ones_played(capsys, monkeypatch):
    monkeypatch.setattr(command, "_BALANCED_OPENINGS", 3)
    assert "after its 3 openings" in tune(capsys, "--balanced", "--match", "default", "default")


def test_the_default_margins_are_those_that_matter_and_the_result_can_be_pasted(capsys, tmp_path):
    text = tune(capsys, "--pairs", 2, "--checkpoint", tmp_path / "run.json", "--except", "hist*")
    margins, tuned = load_game("connect4").knowledge.margins, load(tmp_path / "run.json").tuned
    pasted = eval("dict({})".format("".join(re.findall(r"(?m)^    .*,$", text))))
    assert pasted == tuned and isinstance(replace(margins, **pasted), Margins)
    assert "reduction_base" in tuned and "history_bonus" not in tuned
    assert all(asdict(margins)[name] for name in tuned)
    assert margins.probcut_margin and not margins.probcut_depth and "probcut_margin" not in tuned
    assert "Games  2" in tune(capsys, "--match", tmp_path / "run.json", "default", "--pairs", 1)


def test_an_interrupted_run_resumes_to_the_same_values(capsys, tmp_path, monkeypatch):
    words = "reduction_base", "tempo=0,0,60", "--pairs", 8, "--rate", 0.5, "--checkpoint"
    whole, parted = tmp_path / "whole.json", tmp_path / "parted.json"

    def higher_wins(conditions, opening, first, second, abandon):
        return 2 * (first["reduction_base"] > second["reduction_base"]), int(opening.moves[0]) % 3

    monkeypatch.setattr(playing, "play_pair", higher_wins)
    tune(capsys, *words, whole)
    players = Tuning.players

    def interrupt(run, number):
        if number == 4:
            raise KeyboardInterrupt
        return players(run, number)

    with monkeypatch.context() as patch:
        patch.setattr(Tuning, "players", interrupt)
        assert "--resume" in tune(capsys, *words, parted, status=130)
    assert load(parted).played == 4
    assert "already exists" in tune(capsys, *words, parted, status=2)
    assert "seed 0, not 1" in tune(capsys, *words, parted, "--resume", "--seed", 1, status=2)
    tune(capsys, *words, parted, "--resume", "--plot", tmp_path / "run.png")
    assert load(parted) == load(whole)
    assert load(whole).values[0] > load(whole).parameters[0].start
    assert (tmp_path / "run.png").read_bytes().startswith(b"\x89PNG")

    newer = json.dumps(json.loads(whole.read_text()) | {"version": 3})
    for content, cause in ((newer, "newer format"), (newer[:99], "not a checkpoint")):
        parted.write_text(content)
        assert cause in tune(capsys, *words, parted, "--resume", status=2)
        assert parted.read_text() == content


def test_threads_and_a_cluster_play_the_same_match(capsys, monkeypatch):
    monkeypatch.setattr(playing, "_POLL_SECONDS", 0.0003)  # So that results come as waits end.
    distributed = pytest.importorskip("distributed")
    words = "--match", "reduction_base=2000", "default", "--pairs", 4
    alone = tune(capsys, *words)
    assert tune(capsys, *words, "--concurrency", 3) == alone
    settings = {"host": "127.0.0.1", "dashboard_address": None, "protocol": "tcp://"}
    with distributed.LocalCluster(n_workers=1, processes=False, **settings) as cluster:
        assert alone in tune(capsys, *words, "--scheduler", cluster.scheduler_address)


@pytest.mark.parametrize(
    "words, cause",
    [
        ("futilty_margin", "did you mean futility_margin?"),
        ("probcut_depth", "START,LOW,HIGH"),
        ("tempo=5,10,20", "START between"),
        ("tempo=5,1,20,x", "STEP"),
        ("tempo=1.5", "whole number"),
        ("null_move_depth_divisor=3,0,9", "above 0"),
        ("probcut_*", "none of those"),
        ("--match default nothing.json", "cannot read nothing.json"),
        ("--sprt", "--match"),
        ("--resume", "--checkpoint"),
    ],
)
def test_a_mistake_is_named(capsys, words, cause):
    assert cause in tune(capsys, *words.split(), status=2)


def test_switching_finds_each_terms_worth_within_its_margin():
    worths, dice = {"a": 40, "b": 0, "c": -25}, random.Random(1)
    request = Request(Conditions("none"), None, None, 0, (), (), (), 0.005, None)
    terms, fixed = [{name: 1} for name in worths], dict.fromkeys(worths, 0)
    run = Switching(request=request, pairs=4000, fixed=fixed, terms=terms)
    assert run.effects() == []
    while not run.is_over:
        first, second = run.players(run.played)
        chance = expected_score(sum(worths[name] * (first[name] - second[name]) for name in worths))
        run.learn((2 * (dice.random() < chance), 2 * (dice.random() < chance)))
    for (elo, margin), worth in zip(run.effects(), worths.values(), strict=True):
        # With no draws, a game's score has a deviation of 0.5.
        assert margin == pytest.approx(1.96 * 695 * 0.5 / 8000**0.5, rel=0.05)
        assert elo == pytest.approx(worth, abs=margin)


@pytest.mark.slow
def test_switching_ranks_a_ruinous_term_last_and_resumes(tmp_path, capsys):
    words = "--switch", BLIND, "history_bonus=210", "--checkpoint", tmp_path / "run.json"
    words += "--game", "chess", "--resign"
    assert "too few" in tune(capsys, *words, "--pairs", 5)
    printed = tune(capsys, *words, "--pairs", 14, "--resume", "--plot", tmp_path / "terms.png")
    elo, _, margin, term = printed.splitlines()[-1].split()
    assert term == BLIND and float(elo) + float(margin) < 0
    assert load(tmp_path / "run.json").played == 14 and (tmp_path / "terms.png").exists()
    assert "two terms change tempo" in tune(capsys, "--switch", "tempo=1", "tempo=2", status=2)


def test_a_clock_that_counts_nodes_gives_the_same_game_however_long_it_takes(monkeypatch, capsys):
    conditions = Conditions("connect4", tc=TimeControl(2), hash=1, speed=5000)
    search, games_played = games._Player.search, []

    def recorded(*given):
        time.sleep(0.002 * (len(games_played) - 1))
        games_played[-1].append((best := search(*given)).nodes)
        return best

    monkeypatch.setattr(games._Player, "search", recorded)
    for _ in range(2):
        games_played.append([])
        assert sum(play_pair(conditions, Opening(), {}, {})) == 2
    assert games_played[0] == games_played[1]
    assert 2 * 5000 < sum(games_played[0]) <= 4 * 2 * 5000
    assert "--speed needs" in tune(capsys, "--speed", 5000, status=2)
