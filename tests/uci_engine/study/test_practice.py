import shutil
import time
from itertools import pairwise
from pathlib import Path

import pytest
from msgspec.structs import replace

from movegen.errors import InputError
from uci_engine.coach import Puzzle
from uci_engine.library.seats import HUMAN, Seat
from uci_engine.study.deck import Card, load_deck, save_deck
from uci_engine.study.schedule import DAY, after_answer
from uci_engine.table.commands import GoTo, Play

# X fails to block at a3, and loses.
LOST = ["a1", "b2", "b1", "c1", "a2", "a3"]
ENGINE = Seat("level", "Pawn")
RELEASED = Path(__file__).with_name("released")
"""Written by the last release whose puzzles came back at fixed intervals. It has a new card, a
learned one, and four that were failed and then solved from 0 to 3 times."""


def searched(profile):
    while entries := profile.practice.unsearched():
        profile.practice.search(entries[0]).result()
    return profile.practice.due()


def solve(practice, card):
    played = 0
    while not (answer := practice.answer(card.id, played, card.puzzle.solution[played])).solved:
        played += len(answer.moves)


def test_only_a_persons_own_finished_games_give_puzzles_and_each_only_once(profile):
    profile.new_game("tictactoe", (ENGINE, HUMAN), moves=LOST)
    profile.new_game("tictactoe", moves=LOST[:-1])
    assert searched(profile) == []
    for _ in range(2):
        profile.new_game("tictactoe", (HUMAN, ENGINE), moves=LOST)
    (card,) = searched(profile)
    assert (card.played, card.puzzle.solution[0]) == ("a2", "a3")
    solve(profile.practice, card)
    assert profile.practice.card(card.id).due is None
    with pytest.raises(InputError, match="no such move"):
        profile.practice.answer(card.id, -1, "a3")


def test_a_failed_puzzle_comes_back_until_it_is_learned(open_profile, monkeypatch):
    profile, now = open_profile(), time.time()
    monkeypatch.setattr(time, "time", lambda: now)
    profile.new_game("tictactoe", moves=LOST)
    (card,) = searched(profile)
    assert not profile.practice.answer(card.id, 0, "c3").right
    practice = open_profile().practice
    intervals = []
    while due := practice.card(card.id).due:
        intervals.append(due - now)
        now = due - 1
        solve(practice, card)
        assert not practice.due()
        now = due
        assert [each.id for each in practice.due()] == [card.id]
        solve(practice, card)
    assert intervals[:2] == pytest.approx([600, DAY]) and 4 <= len(intervals) <= 10
    assert all(one < other for one, other in pairwise(intervals))


def test_only_the_first_wrong_try_counts_and_a_lapse_shortens_the_interval():
    failed = after_answer(None, 0, right=False)
    assert after_answer(failed, 5, right=False) == failed
    known = after_answer(None, 0, right=True)
    known = after_answer(known, known.due, right=True)
    lapsed = after_answer(known, known.due - DAY, right=False)
    assert lapsed.due == known.due - DAY + 600 and lapsed.stability < known.stability / 2


def test_the_releases_puzzles_keep_their_progress(tmp_path, open_profile, monkeypatch):
    shutil.copytree(RELEASED, tmp_path / "data")
    practice = open_profile().practice
    dates = 1790434430, 1790520230, 1790692425, 1790951015
    assert [card.due for card in practice.cards()] == [0, None, *dates]
    assert not practice.unsearched()
    stabilities = [card.memory.stability for card in practice.cards()[2:]]
    assert stabilities == sorted(set(stabilities))
    for card, date, days in zip(practice.cards()[2:], dates, (1, 2, 5, 14), strict=True):
        monkeypatch.setattr(time, "time", lambda date=date: date)
        solve(practice, card)
        assert open_profile().practice.card(card.id).due >= date + days * DAY
    assert [card.due for card in open_profile().practice.cards()[:2]] == [0, None]


def test_puzzles_are_chosen_by_theme(tmp_path, open_profile):
    shutil.copytree(RELEASED, tmp_path / "data")
    profile = open_profile()
    deck = load_deck(profile.library)
    for card, themes in zip(deck.cards, [("fork",), ("fork",), ("pin", "fork")], strict=False):
        card.puzzle = replace(card.puzzle, themes=themes)
    save_deck(profile.library, deck)
    due = [[card.id for card in profile.practice.due(theme)] for theme in ("fork", "pin", "shot")]
    assert due == [[3, 1], [3], []]
    assert profile.practice.themes() == [("fork", 2), ("pin", 1)]
    assert profile.practice.themes(but=3) == [("fork", 1)]


def test_a_puzzle_that_was_stored_without_themes_has_those_of_its_solution():
    puzzle = Puzzle(
        game="chess",
        position="r3k3/7p/8/3N4/8/8/7P/4K3 w - - 0 1",
        goal="Find the winning move",
        solution=("d5c7", "e8d7", "c7a8"),
        solution_text=(),
        played="h2h3",
    )
    assert Card(1, puzzle, 1, 1, "h3").themes == ("fork",)


def test_a_finished_game_is_studied_without_the_engine_answering(profile):
    view = profile.table(profile.new_game("tictactoe", (HUMAN, ENGINE), moves=LOST)).join(
        lambda: None, studies=True
    )
    for command in (GoTo(4), Play("a3"), Play("a2")):
        view.send(command)
    seen = view.snapshot()
    assert (seen.cursor, seen.head, seen.end, seen.thinking) == (8, 6, 6, None)
    assert seen.outcome.winner == 1


def test_puzzles_follow_the_persons_name_and_go_with_their_game(profile):
    tags = '[Variant "tictactoe"]\n[White "Bo"]\n[Black "Lee, Ann"]'
    (id,) = profile.import_games(f"{tags}\n\n{' '.join(LOST)}").ids
    for name, puzzles in (("Ann Lee", 0), ("bo", 1), ("ann lée", 0), ("Bo", 1)):
        profile.change_settings(name=name)
        assert len(searched(profile)) == puzzles
    profile.delete(id)
    assert searched(profile) == []
    profile.library.restore(id)
    assert len(searched(profile)) == 1
