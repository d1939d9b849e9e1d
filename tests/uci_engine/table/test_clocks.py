from types import SimpleNamespace

import pytest

from movegen.errors import InputError
from tests.uci_engine.table.playing import BISHOP, join, play, sit, when
from uci_engine.library.seats import HUMAN
from uci_engine.table import state
from uci_engine.table.commands import Pause, Play, TakeBack


@pytest.fixture
def now(monkeypatch):
    now = SimpleNamespace(seconds=0.0)
    monkeypatch.setattr(state, "time", SimpleNamespace(monotonic=lambda: now.seconds))
    return now


def left(view):
    return view.snapshot().clocks.remaining


def test_time_is_charged_after_the_first_moves_and_the_increment_is_added(profile, now):
    view = sit(profile, "chess", clock="1:00+2")
    for move, seconds in (("e4", 500), ("e5", 500), ("Nf3", 10), ("Nc6", 1)):
        now.seconds += seconds
        play(view, move)
    now.seconds += 5
    assert (left(view), view.snapshot().clocks.running) == ((47, 61), 0)
    assert "Nf3 {[%clk 0:00:52]}" in profile.export(view.snapshot().id)[1]
    view.send(TakeBack())
    assert left(view) == (52, 60)


def test_the_clock_stands_while_paused_and_while_nobody_is_there(profile, open_profile, now):
    view = sit(profile, "tictactoe", clock="60")
    id = play(view, "a1", "b1").id
    now.seconds += 10
    view.send(Pause())
    now.seconds += 1000
    view.send(Pause(False))
    now.seconds += 5
    view.leave()
    now.seconds += 1000
    assert left(join(open_profile(), id)) == (45, 60)


def test_a_player_loses_on_time_unasked_and_cannot_move_in_the_meantime(profile, now):
    idle, late = (sit(profile, "tictactoe", clock="60+5") for _ in range(2))
    for view in (idle, late):
        play(view, "a1", "b1")
    now.seconds += 61
    with pytest.raises(InputError, match="over"):
        late.send(Play("c1"))
    for view in (idle, late):
        snapshot = when(view, lambda s: s.outcome)
        assert snapshot.outcome.text == "A win for O: X ran out of time."
        assert (snapshot.clocks.remaining, profile.library.entry(snapshot.id).result) == (
            (0, 60),
            "0-1",
        )


def test_a_bare_king_does_not_win_on_time(profile, now):
    view = sit(profile, "chess", clock="60", start="4k3/8/8/8/8/8/8/Q3K3 w - - 0 1")
    play(view, "Qa2", "Kd8")
    now.seconds += 61
    assert when(view, lambda s: s.outcome).outcome.winner is None


def test_an_engine_plays_on_its_clock(profile):
    view = sit(profile, "connect4", (HUMAN, BISHOP), clock="3600")
    for move in "17":
        play(view, move)
        snapshot = when(view, lambda s: s.playable)
    assert snapshot.moves[2].clock == 3600 >= snapshot.moves[4].clock > 0


@pytest.mark.parametrize("clock", ["soon", "0", "40/60", "9" * 400])
def test_a_bad_clock_is_refused(profile, clock):
    with pytest.raises(InputError, match=r"time control|clock"):
        profile.new_game("nim", clock=clock)
