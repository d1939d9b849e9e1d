"""Deep analysis, which the command and the boards keep for each other."""

import json

import chess
import pytest

from search.report import Info
from tests.uci_engine.table.playing import join, sit, when
from uci_engine.catalogue.registry import load_game
from uci_engine.cli import main
from uci_engine.library.analyses import Analysis, Finding, merged
from uci_engine.table.commands import Analyse


@pytest.fixture
def analyse(profile, monkeypatch, capsys):
    monkeypatch.setenv("ZERMELO_DATA_DIR", str(profile.folder))

    def run(words):
        options = ["--json", "--threads", "1", "--megabytes", "4"]
        assert main(["analyse", *options, *words.split()]) == 0
        return json.loads(capsys.readouterr().out)["lines"]

    return run


def keep(profile, moves, depth, line):
    game = load_game("chess")
    analysis = Analysis(profile.library, game, game.position().play(*moves.split()))
    analysis.hear(Info(depth=depth, score=25, pv=tuple(line.split())), 1)
    analysis.keep()


def test_lines_are_numbered_kept_and_found_by_any_order_of_moves(analyse):
    first = analyse("--moves e4 e5 Nf3 --lines 2 --seconds 0.05")
    board = chess.Board("rnbqkbnr/pppp1ppp/8/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R b KQkq - 1 2")
    assert len({line["move"] for line in first}) == 2
    for line in first:
        text = board.variation_san(map(chess.Move.from_uci, line["pv"]))
        assert line["text"].split() == text.replace("...", "… ").split() and not line["kept"]
    again = analyse("--moves g1f3,e7e5,e2e4 --lines 2 --seconds 0")
    assert again == [line | {"kept": True} for line in first]
    assert analyse("--game chess:chess960=true --moves e4 e5 Nf3 --seconds 0") == []


def test_a_deeper_line_stands_here_and_on_a_board(profile, analyse):
    keep(profile, "e2e4", 99, "a7a6 d2d4")
    view = sit(profile, "chess", moves=["e2e4"], analysis=True)
    view.send(Analyse(2))
    best = view.snapshot().analysis[0]
    assert (best.numbered, best.label, best.is_kept) == (("1… a6", "2. d4"), "-0.25", True)
    first, second = when(view, lambda s: s.depth > 2).analysis
    view.leave()
    assert first == best and second.depth < 99 and not second.is_kept
    (line,) = analyse("--moves e4 --seconds 0.01")
    assert (line["move"], line["depth"], line["score"]) == ("a7a6", 99, -25)


def test_a_board_keeps_its_lines_and_stops_only_if_it_has_a_limit(profile, analyse):
    view = join(profile, profile.new_game("chess", analysis=True), longest_study=0.35)
    view.send(Analyse(1))
    (shown,) = when(view, lambda s: s.depth is None).analysis
    (line,) = analyse("--seconds 0")
    assert (line["depth"], tuple(line["pv"])) == (shown.depth, shown.moves)


def test_lines_of_a_position_that_may_be_repeated_are_its_own(profile, analyse):
    keep(profile, "g1f3 g8f6 f3g1 f6g8", 99, "g1f3")
    assert analyse("--seconds 0") == []
    assert analyse("--moves Nf3 Nf6 Ng1 Ng8 --seconds 0")[0]["depth"] == 99


@pytest.mark.parametrize(
    ("new", "old", "best"),
    [
        ("b21 a21 d21", "a30 b20 c20", "a30 b21 d21"),
        ("c25", "a20 b20 c20", "c25 a20 b20"),
        ("a30", "b29", "a30"),
        ("a9 b9", "b30", "b30 a9"),
        ("M5", "a30", "M5"),
    ],
)
def test_each_place_goes_to_the_deeper_search(new, old, best):
    def read(text):
        return [Finding(int(it[1:]), 0, 2 if "M" in it else None, (it[0],)) for it in text.split()]

    assert merged(read(new), read(old)) == read(best)


@pytest.mark.parametrize(
    ("words", "cause"),
    [("--moves e5", "illegal"), ("--moves f3 e5 g4 Qh4", "the game is over: checkmate")],
)
def test_what_cannot_be_analysed_is_refused(words, cause, capsys):
    assert main(["analyse", *words.split()])
    assert cause in capsys.readouterr().err
