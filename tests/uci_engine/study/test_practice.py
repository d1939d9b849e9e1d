import time

import pytest

from movegen.errors import InputError
from uci_engine.library.seats import HUMAN, Seat
from uci_engine.study.practice import INTERVALS
from uci_engine.table import GoTo, Play

# X fails to block at a3, and loses.
LOST = ["a1", "b2", "b1", "c1", "a2", "a3"]
ENGINE = Seat("level", "Pawn")


def searched(club):
    while entries := club.practice.unsearched():
        club.practice.search(entries[0]).result()
    return club.practice.due()


def solve(practice, card):
    played = 0
    while not (answer := practice.answer(card.id, played, card.puzzle.solution[played])).solved:
        played += len(answer.moves)


def test_only_a_persons_own_finished_games_give_puzzles_and_each_only_once(club):
    club.new_game("tictactoe", (ENGINE, HUMAN), moves=LOST)
    club.new_game("tictactoe", moves=LOST[:-1])
    assert searched(club) == []
    for _ in range(2):
        club.new_game("tictactoe", (HUMAN, ENGINE), moves=LOST)
    (card,) = searched(club)
    assert (card.played, card.puzzle.solution[0]) == ("a2", "a3")
    solve(club.practice, card)
    assert club.practice.card(card.id).due is None
    with pytest.raises(InputError, match="no such move"):
        club.practice.answer(card.id, -1, "a3")


def test_a_failed_puzzle_comes_back_until_it_is_learned(open_club, monkeypatch):
    club, now = open_club(), time.time()
    monkeypatch.setattr(time, "time", lambda: now)
    club.new_game("tictactoe", moves=LOST)
    (card,) = searched(club)
    assert not club.practice.answer(card.id, 0, "c3").right
    practice = open_club().practice
    for interval in INTERVALS:
        solve(practice, card)
        now += interval - 1
        assert not practice.due()
        now += 1
        assert [each.id for each in practice.due()] == [card.id]
    solve(practice, card)
    assert practice.card(card.id).due is None


def test_a_finished_game_is_studied_without_the_engine_answering(club):
    view = club.table(club.new_game("tictactoe", (HUMAN, ENGINE), moves=LOST)).join(
        lambda: None, studies=True
    )
    for command in (GoTo(4), Play("a3"), Play("a2")):
        view.send(command)
    seen = view.snapshot()
    assert (seen.cursor, seen.head, seen.end, seen.thinking) == (8, 6, 6, None)
    assert seen.outcome.winner == 1


def test_puzzles_follow_the_persons_name_and_go_with_their_game(club):
    tags = '[Variant "tictactoe"]\n[White "Bo"]\n[Black "Lee, Ann"]'
    (id,) = club.import_games(f"{tags}\n\n{' '.join(LOST)}").ids
    for name, puzzles in (("Ann Lee", 0), ("bo", 1), ("ann lée", 0), ("Bo", 1)):
        club.change_settings(name=name)
        assert len(searched(club)) == puzzles
    club.delete(id)
    assert searched(club) == []
    club.library.restore(id)
    assert len(searched(club)) == 1
