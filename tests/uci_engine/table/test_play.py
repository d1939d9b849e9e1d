"""A game at the table, with no screen."""

from itertools import count

import msgspec
import pytest

from movegen.errors import InputError
from tests.uci_engine.table.playing import (
    BISHOP,
    engines_running,
    join,
    on_board,
    play,
    scripted_engine,
    sit,
    wait,
    when,
)
from uci_engine import Engine, Limits
from uci_engine.library.scoresheet import Offer
from uci_engine.library.seats import ADAPTIVE, HUMAN, Seat
from uci_engine.table import state
from uci_engine.table.commands import (
    Command,
    Comment,
    Decline,
    GoTo,
    Hint,
    OfferDraw,
    Pause,
    Play,
    PlayBest,
    Promote,
    Prune,
    Redo,
    Rematch,
    Reseat,
    Resign,
    Restore,
    Step,
    TakeBack,
    Try,
)

ANNOTATED = """[Event "Paris Opera"]
[Date "1858.11.02"]
[White "Morphy"]
[Black "Duke, Count"]
[Result "1-0"]
[ECO "C41"]

{Before} 1. e4 $1 {[%clk 0:05:00]} e5 (1... c5 {Sicilian} 2. Nf3 (2. c3)) 2. Nf3 {a} d6 1-0
"""


def movetext(profile, view):
    return " ".join(profile.export(view.snapshot().id)[1].split("\n\n")[1].split())


def against_script(profile, behaviour):
    profile.change_settings(engines={"Script": scripted_engine(behaviour)}, move_time=600)
    view = sit(profile, "chess", (HUMAN, Seat("engine", "Script")))
    play(view, "e4")
    return view


def test_the_engine_replies_to_a_move_that_is_taken_back_and_played_again(profile):
    view = sit(profile, "connect4", (HUMAN, BISHOP))
    for _ in range(3):
        play(view, "4")
        snapshot = when(view, lambda s: s.playable)
        assert len(on_board(snapshot)) == 2 and snapshot.reports[1].depth == 3
        view.send(TakeBack())
        assert view.snapshot().head == 0


def test_a_move_after_a_take_back_is_the_main_one_and_the_old_line_stays(profile):
    view = sit(profile, "chess")
    play(view, "e4", "e5")
    view.send(TakeBack())
    view.send(Redo())
    assert view.snapshot().head == 2
    view.send(TakeBack())
    play(view, "c5")
    assert movetext(profile, view) == "1. e4 c5 ( 1... e5 ) *"


def test_a_click_in_a_loaded_game_adds_a_variation_and_loses_nothing(profile):
    (id,) = profile.import_games(ANNOTATED).ids
    view, original = join(profile, id), profile.record(id)
    assert profile.import_games(profile.export(id)[1]).skipped == []
    view.send(Step(-2))
    snapshot = play(view, "Nc3", "Nc6")
    assert (snapshot.outcome.winner, snapshot.result) == (0, None)
    record = profile.record(id)
    assert [move.move for move in record.moves[2].variations.pop()] == ["b1c3", "b8c6"]
    assert record == original
    text = profile.export(id)[1]
    for kept in ('Event "Paris Opera"', "1858.11.02", "C41", "Before", "$1", "Sicilian", "2. c3"):
        assert kept in text
    assert "[%clk 0:05:00]" in text


def test_analysis_goes_on_past_a_recorded_resignation(profile):
    (id,) = profile.import_games("1. e4 e5 0-1").ids
    view = join(profile, id)
    snapshot = play(view, "Ke2")
    assert (snapshot.line, snapshot.main_line) == ([1, 2, 3], [1, 2])
    assert movetext(profile, view) == "1. e4 e5 ( 1... e5 2. Ke2 ) 0-1"


def test_variations_are_promoted_pruned_and_commented(profile):
    view = sit(profile, "chess", moves=["e2e4", "e7e5"], analysis=True)
    view.send(GoTo(1))
    side_line = play(view, "c5", "Nf3").moves[-2].id
    view.send(Promote(side_line))
    view.send(Comment(1, "Best by test"))
    with pytest.raises(InputError, match="Only a variation"):
        view.send(Prune(0))
    view.send(GoTo(2))
    view.send(Prune(2))
    assert view.snapshot().cursor == 1
    assert movetext(profile, view) == "1. e4 {Best by test} 1... c5 2. Nf3 *"


def test_a_refused_move_says_why_and_a_double_tap_plays_once(profile):
    view = sit(profile, "nim:piles=5")
    view.send(Play("1:1", at=0))
    with pytest.raises(InputError, match="board has changed"):
        view.send(Play("1:1", at=0))
    with pytest.raises(InputError, match="illegal move"):
        view.send(Play("1:9"))
    assert on_board(play(view, "1:4")) == ["1:1", "1:4"]
    with pytest.raises(InputError, match="game is over"):
        view.send(Play("1:1"))


def test_a_finished_game_stays_finished_and_opens_at_its_end(profile):
    id = profile.new_game("tictactoe", moves=["b2", "a1"])
    one, other = (join(profile, id, side=side, studies=True) for side in (0, 1))
    one.send(Resign())
    one.send(TakeBack())
    assert (one.snapshot().cursor, other.snapshot().cursor) == (1, 2)
    terminal = join(profile, id)
    terminal.send(TakeBack())
    assert play(terminal, "c3").outcome.winner == 1 and other.snapshot().cursor == 2
    for view in (one, other, terminal):
        view.leave()
    assert on_board(join(profile, id).snapshot()) == profile.record(id).main_line == ["b2", "a1"]


def test_of_two_people_at_one_screen_it_must_be_said_who_resigns(profile):
    view = sit(profile, "tictactoe", moves=["b2"])
    with pytest.raises(InputError, match="which side"):
        view.send(Resign())
    view.send(Resign(0))
    assert view.snapshot().outcome.text == "A win for O: X resigned."
    with pytest.raises(InputError, match="your own side"):
        sit(profile, "tictactoe", (HUMAN, BISHOP)).send(Resign(1))


@pytest.mark.parametrize("studies", [False, True])
def test_analysis_leaves_a_record_with_no_result_as_it_is(profile, studies):
    text = "1. e4 e5 2. Bc4 Nc6 3. Qh5 *"
    (id,) = profile.import_games(text).ids
    view = join(profile, id, studies=studies)
    snapshot = play(view, "Nf6", "Qxf7#")
    assert snapshot.outcome is None and "promote" not in snapshot.can
    assert movetext(profile, view) == "1. e4 e5 2. Bc4 Nc6 3. Qh5 ( 3. Qh5 Nf6 4. Qxf7# ) *"
    assert (profile.library.entry(id).plies, profile.import_games(text).duplicates) == (5, 1)


def test_a_deleted_variation_and_a_replaced_comment_come_back(profile):
    (id,) = profile.import_games(ANNOTATED).ids
    view, original = join(profile, id), profile.record(id)
    sicilian = next(move.id for move in view.snapshot().moves if move.comment == "Sicilian")
    view.send(Prune(sicilian))
    view.send(Comment(0, ""))
    variation, comment = view.snapshot().deleted
    assert (variation.title, comment.title) == ("1… c5 Nf3", "On the start: Before")
    view.send(Restore(variation.node))
    view.send(Comment(comment.node, comment.comment))
    assert profile.record(id) == original and not view.snapshot().deleted
    with pytest.raises(InputError, match="no such deleted"):
        view.send(Restore(sicilian))


def test_a_comment_from_an_older_dialog_keeps_both_texts(profile):
    view = sit(profile, "nim")
    for text in ("First", "Second", "Second", ""):
        view.send(Comment(0, text, was=""))
    assert view.snapshot().moves[0].comment == "First\n\nSecond"


def test_an_offer_of_a_draw_stands_over_its_makers_move_and_a_refusal_is_shown(profile):
    id = profile.new_game("tictactoe")
    host, friend = (join(profile, id, side=side) for side in (0, 1))
    host.send(OfferDraw())
    assert play(host, "a1").offer == Offer("draw", 0)
    refused = play(friend, "b1")
    assert (refused.offer, refused.declined) == (None, Offer("draw", 0))
    assert play(host, "c1").declined is None


def test_a_pause_locks_the_board(profile):
    view = sit(profile, "tictactoe", clock="60", moves=["a1", "b1"])
    view.send(Pause())
    for command in (Play("c1"), PlayBest(), TakeBack()):
        with pytest.raises(InputError, match="paused"):
            view.send(command)
    view.send(Pause(False))
    assert play(view, "c1").head == 3


def test_a_try_is_graded_and_changes_nothing(profile):
    view = sit(profile, "tictactoe", moves=["b2"])
    stored = profile.library.sheet(view.snapshot().id)
    for move, is_good in (("b1", False), ("a1", True)):
        view.send(Try(move))
        assert when(view, lambda s: s.attempt.mark).attempt.is_good == is_good
    assert profile.library.sheet(view.snapshot().id) == stored


def test_a_rematch_starts_where_the_game_did(profile):
    view = sit(profile, "nim", start="2-3 1")
    view.send(Rematch())
    assert join(profile, view.snapshot().rematch).snapshot().position == "2-3 1"


def test_a_game_that_is_given_up_unplayed_moves_no_rating(profile):
    before = profile.rating("tictactoe")
    sit(profile, "tictactoe", (HUMAN, ADAPTIVE)).send(Resign())
    assert profile.rating("tictactoe") == before


def test_browsing_does_not_stop_the_game_and_two_tabs_show_one(profile):
    view = sit(profile, "tictactoe")
    tab = join(profile, play(view, "a1").id)
    play(view, "b1")
    assert on_board(tab.snapshot()) == ["a1", "b1"]
    tab.send(Step(-9))
    play(view, "c1")
    assert (tab.snapshot().cursor, tab.snapshot().head) == (0, 3)


def test_invited_friends_move_only_their_own_side_and_must_agree(profile):
    id = profile.new_game("tictactoe")
    host, friend = (join(profile, id, side=side) for side in (0, 1))
    for command in (Play("a1"), Hint(), Pause(), Reseat((BISHOP, HUMAN)), Rematch()):
        with pytest.raises(InputError):
            friend.send(command)
    play(host, "a1")
    play(friend, "b1")
    host.send(TakeBack())
    assert (friend.snapshot().offer, friend.snapshot().head) == (Offer("take_back", 0), 2)
    friend.send(TakeBack())
    assert host.snapshot().cursor == friend.snapshot().cursor == 0
    host.send(OfferDraw())
    host.send(OfferDraw())
    friend.send(Decline())
    friend.send(OfferDraw())
    assert host.snapshot().outcome is None
    host.send(OfferDraw())
    assert friend.snapshot().outcome.text == "Draw: by agreement."
    friend.send(Rematch())
    host.send(Decline())
    assert (friend.snapshot().declined, friend.snapshot().rematch) == (Offer("rematch", 1), None)
    assert profile.library.page().total == 1
    friend.send(Rematch())
    host.send(Rematch())
    rematch = host.snapshot().rematch
    friend.send(Rematch())
    assert id != rematch == friend.snapshot().rematch and not host.snapshot().offer
    friend.leave()
    assert host.snapshot().present == (True, False)


def test_an_engine_takes_a_draw_only_when_it_is_worse(profile):
    for side, start in ((0, "w"), (1, "b")):
        seats = (BISHOP, HUMAN) if side == 0 else (HUMAN, BISHOP)
        view = sit(profile, "chess", seats, start=f"4k3/pppp4/8/8/8/8/8/QQ2K3 {start} - - 0 1")
        when(view, lambda s: s.playable)
        if side:
            view.send(OfferDraw())
            assert view.snapshot().outcome.winner is None
        else:
            with pytest.raises(InputError, match="Zermelo Bishop declines"):
                view.send(OfferDraw())


def test_engines_play_each_other_and_a_take_back_pauses_them(profile):
    view = sit(profile, "tictactoe", (Seat("level", "Max"), Seat("level", "Max")))
    assert when(view, lambda s: s.outcome).outcome.winner is None
    view.send(TakeBack())
    assert view.snapshot().paused and view.snapshot().thinking is None
    view.send(Pause(False))
    when(view, lambda s: s.outcome)
    assert not engines_running()


def test_the_adaptive_opponent_follows_each_result_once(profile, open_profile):
    first = profile.rating("tictactoe")
    view = sit(profile, "tictactoe", (HUMAN, ADAPTIVE))
    assert view.snapshot().seats[1].title == f"Zermelo {first}"
    play(view, "b2")
    when(view, lambda s: s.playable)
    view.send(Resign())
    lower = open_profile().rating("tictactoe")
    assert lower < first == profile.rating("nim")
    view.send(TakeBack())
    assert view.snapshot().outcome and profile.rating("tictactoe") == lower
    view.send(Rematch())
    rematch = join(profile, view.snapshot().rematch).snapshot()
    assert rematch.seats == (Seat("adaptive", str(lower)), HUMAN)


def test_an_outside_engine_reports_is_hurried_and_leaves_with_the_last_view(profile):
    view = against_script(profile, "waits")
    report = when(view, lambda s: s.reports[1]).reports[1]
    assert (report.texts, report.own_label, report.label) == (("e5", "Nf3"), "-M3", "+M3")
    with pytest.raises(InputError, match="not your turn"):
        view.send(Play("e5"))
    view.send(PlayBest())
    assert on_board(when(view, lambda s: s.playable)) == ["e2e4", "e7e5"]
    view.leave()
    wait(lambda: not engines_running())


@pytest.mark.parametrize(
    ("behaviour", "cause"), [("dies", "status 3"), ("cheats", "played the illegal move '[/]'")]
)
def test_a_failing_engine_stops_the_game_with_its_cause(profile, behaviour, cause):
    view = against_script(profile, behaviour)
    assert cause in when(view, lambda s: s.paused).trouble
    view.send(Reseat((HUMAN, BISHOP)))
    assert when(view, lambda s: s.playable).trouble == ""


def test_commands_and_snapshots_are_json(profile):
    view = sit(profile, "tictactoe")
    view.send(msgspec.json.decode('{"type": "play", "move": "b2", "at": 0}', type=Command))
    data = msgspec.json.decode(msgspec.json.encode(view.snapshot()))
    assert data["moves"][1]["text"] == "b2" and "take_back" in data["can"]
    seats = '[{"kind": "level", "name": "King"}, {}]'
    with pytest.raises(msgspec.ValidationError, match="the levels are"):
        msgspec.json.decode(f'{{"type": "reseat", "seats": {seats}}}', type=Command)


def test_a_name_cannot_command_the_terminal():
    assert Seat("human", "a\x1b[2J\n[b").title == "a [2J [b"


def test_a_level_opens_as_freely_in_its_tenth_game_as_in_its_first(profile, monkeypatch):
    monkeypatch.setattr(state, "fresh_seed", count(1).__next__)
    profile.change_settings(pace=0, grades=False, evaluation=False)
    for seed, move in enumerate(profile.usual_game("chess").position().moves[:10], 1):
        view = sit(profile, "chess", (HUMAN, BISHOP))
        play(view, move)
        fresh = Engine()
        for name, value in {**BISHOP.options, "Seed": seed, "Hash": 2}.items():
            fresh.set_option(name, value)
        fresh.set_position(None, [move])
        assert on_board(when(view, lambda s: s.playable)) == [move, fresh.search(Limits()).move]


def test_a_game_with_a_take_back_moves_no_rating(profile):
    before, view = profile.rating("tictactoe"), sit(profile, "tictactoe", (HUMAN, ADAPTIVE))
    play(view, "b2")
    view.send(TakeBack())
    play(view, "a1")
    view.send(Resign())
    assert view.snapshot().outcome and profile.rating("tictactoe") == before
