import time

import pytest

from movegen.errors import InputError
from uci_engine.library.seats import HUMAN, Seat
from uci_engine.study.practice import INTERVALS
from uci_engine.table.commands import GoTo, Play

# X fails to block at a3, and loses.
LOST = ["a1", "b2", "b1", "c1", "a2", "a3"]
ENGINE = Seat("level", "Pawn")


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
    for interval in INTERVALS:
        solve(practice, card)
        now += interval - 1
        assert not practice.due()
        now += 1
        assert [each.id for each in practice.due()] == [card.id]
    solve(practice, card)
    assert practice.card(card.id).due is None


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
