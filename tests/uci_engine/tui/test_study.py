"""Variations, comments, the review and the analysis."""

import random

import pytest

from tests.uci_engine.table.playing import sit
from tests.uci_engine.tui.driving import (
    begin,
    choose_from_menu,
    click_text,
    moves,
    open_game,
    reach,
    running,
    shows,
    until,
    visible_text,
)
from uci_engine.formats.games import read_games
from uci_engine.formats.text import pasted
from uci_engine.library.scoresheet import Scoresheet
from uci_engine.library.seats import HUMAN
from uci_engine.table.commands import Play, Step
from uci_engine.tui.dialogs import Ask, Confirm
from uci_engine.tui.play import PlayScreen
from uci_engine.tui.review import Graph

BRANCHING = (
    "1. e4 e5 (1... c5 {[b]Sharp [%eval 0.3]} 2. Nf3 (2. c3 d5) d6 3. d4 cxd4 4. Nxd4 Nf6 5. Nc3)"
    " (1... e6) 2. Nf3 *"
)
# O's first move loses, and X's third lets the win go.
ERRING = ["b2", "b1", "a1", "c3", "c1", "a3", "b3", "a2"]


def move_list(app):
    widget = app.screen.query_one("MoveList")
    return [widget.render_line(y).text.rstrip() for y in range(widget.virtual_size.height)]


@pytest.mark.slow
async def test_variations_are_listed_entered_promoted_and_deleted(profile):
    async with running(profile) as pilot:
        (record,) = read_games(pasted(BRANCHING))
        analysis = Scoresheet.of(record, (HUMAN, HUMAN), "analysis")
        screen = await open_game(pilot, profile.library.add(analysis))
        await until(lambda: move_list(pilot.app)[0] == "  1. e4           e5")
        assert move_list(pilot.app)[1:] == [
            " └ 1…c5¶ 2.Nf3",
            "  └ 2.c3 d5",
            "   2…d6 3.d4 cxd4 4.Nxd4 Nf6",
            "   5.Nc3",
            " └ 1…e6",
            "  2.▸Nf3",
        ]
        await pilot.press("shift+down")
        await shows(pilot, "[b]Sharp")
        assert moves(screen) == ["e2e4", "c7c5"] and "%eval" not in visible_text(pilot.app)
        await pilot.press("shift+down", "delete")
        await reach(pilot, Confirm)
        await pilot.press("enter")
        await click_text(pilot, "d5")
        await choose_from_menu(pilot, "study", "promote")
        await choose_from_menu(pilot, "study", "comment")
        await reach(pilot, Ask)
        await pilot.press("o", "k", "enter")
        await until(lambda: screen.shown.moves[screen.shown.cursor].comment)
        assert not screen.offers("prune")
        text = " ".join(profile.export(screen.table.id)[1].split())
        await choose_from_menu(pilot, "study", "restore")
        await click_text(pilot, "1… e6")
        await until(lambda: moves(screen) == ["e2e4", "e7e6"])
        await choose_from_menu(pilot, "study", "play_on")
        game = await reach(pilot, PlayScreen, screen)
        assert (game.shown.source, moves(game)) == ("played", ["e2e4", "e7e6"])
    assert "( 1... e5 2. Nf3 ) 2. c3 ( 2. Nf3 d6" in text and "d5 {ok} *" in text
    assert "e6" not in text


async def test_every_move_of_a_tangled_game_has_one_place_in_the_list(profile):
    view, dice = sit(profile, "mancala", analysis=True), random.Random(1)
    for _ in range(150):
        view.send(Step(-dice.choice((0, 0, 0, 0, 1, 5))))
        view.send(Play(dice.choice(view.position().moves)))
    async with running(profile) as pilot:
        screen = await open_game(pilot, view.snapshot().id)
        listed = [entry[-1] for row in screen.query_one("MoveList")._rows for entry in row.entries]
        assert sorted(listed) == list(range(1, len(screen.shown.moves)))
        assert "▸" in visible_text(pilot.app)


async def test_the_review_has_a_graph_and_a_key_for_each_mistake(profile, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with running(profile) as pilot:
        screen = await begin(pilot, "tictactoe", moves=ERRING)
        await pilot.press(">")
        await until(lambda: moves(screen) == ERRING[:2])
        await shows(pilot, "Accuracy")
        await shows(pilot, "The better move is starred")
        assert screen.board.hint.target in ("a1", "a3", "c1", "c3")

        graph = screen.query_one(Graph)
        top, _, _, bottom, marks = graph.render().plain.splitlines()
        # Three columns to a move: X is winning from the second move to the fourth.
        assert (top.rstrip(), bottom.strip()) == ("   " + "█" * 9, "")
        assert (marks[3], marks[12]) == ("▲", "‼")
        for key, plies in ((">", 5), ("<", 2)):
            await pilot.press(key)
            assert moves(screen) == ERRING[:plies]
        await pilot.click(graph, offset=(19, 1))
        assert moves(screen) == ERRING[:7]

        await choose_from_menu(pilot, "study", "save_review")
        await reach(pilot, Ask)
        await pilot.press("enter")
        await until(lambda: any(tmp_path.glob("*_tictactoe_*review.pgn")))
        assert "b1 $4" in next(tmp_path.glob("*_review.pgn")).read_text()
        await pilot.press("ctrl+t")
        assert "Accuracy" not in visible_text(pilot.app)


async def test_the_analysis_and_the_values_follow_the_board(profile):
    async with running(profile) as pilot:
        screen = await begin(pilot, "nim:piles=1-2", moves=["1:1"])
        await pilot.press("ctrl+t", "ctrl+u")
        await shows(pilot, "2:2 wins in 1 move")
        await pilot.press("pageup")
        await shows(pilot, "2:1 wins in 2 moves")
        await pilot.press("ctrl+u", "ctrl+k")
        await until(lambda: len(screen.shown.analysis) == 3)
        await shows(pilot, f"{screen.shown.analysis[0].label} 1. 2:1")


async def test_a_small_window_has_room_for_every_panel_beside_a_running_clock(profile):
    async with running(profile) as pilot:
        screen = await begin(pilot, "tictactoe", clock="3600", moves=ERRING[:2])
        for key, text in (("ctrl+t", "Best was"), ("ctrl+u", "wins in")):
            await pilot.press(key)
            await shows(pilot, text)
            await pilot.pause()
            side = screen.query_one("#side")
            assert all(each.region in side.region for each in side.displayed_children)
            assert "X 1:00:00" in visible_text(pilot.app)
