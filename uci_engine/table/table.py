"""A game in progress.

Two rules keep it sound. Every change is made inside a transaction, to the latest stored scoresheet,
and is committed before anybody can see it: so nothing that was shown is lost, even to another
process. And no command starts or stops a search; after each change `_drive` makes the work in hand
match what the state calls for: so no sequence of commands can leave the game waiting.
"""

import math
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import msgspec

from movegen.errors import InputError, MoveError, excerpt
from uci_engine.coach import MoveReview
from uci_engine.formats.record import Outcome
from uci_engine.library.library import Library, Stamp
from uci_engine.library.scoresheet import START, Scoresheet
from uci_engine.library.seats import HUMAN, Seat
from uci_engine.library.settings import SettingsStore
from uci_engine.system.workers import Workers
from uci_engine.table import commands, conduct, describe
from uci_engine.table.adviser import LONGEST_STUDY, Adviser
from uci_engine.table.grader import Grader
from uci_engine.table.opponents import LineListener, Turn
from uci_engine.table.snapshot import Line, Progress, Snapshot
from uci_engine.table.state import State
from uci_engine.table.tags import editable_tags
from uci_engine.table.view import View

_TICK_SECONDS = 0.5
"""Between looks at what other processes have done to the game."""
_ANNOTATING = commands.Comment, commands.Sketch, commands.Retag


class Table:
    """Any thread may use it, and it has none of its own. `Profile.table` makes one."""

    def __init__(
        self, id: int, library: Library, settings_store: SettingsStore, workers: Workers
    ) -> None:
        self.id = id
        self._library, self._settings_store, self._workers = library, settings_store, workers
        self._stamp = library.stamp(id)
        self.key = self._stamp.key
        self._state = State(library.sheet(id))
        self._stored = msgspec.json.encode(self._state.sheet)
        self.game, self.start = self._state.game, self._state.sheet.start
        self._lock = threading.RLock()
        self._views: list[View] = []
        self._grader = Grader(workers, self._graded)
        self._turn: Turn | None = None
        self._reports: list[Line | None] = [None, None]
        self._progress: tuple[object, Progress] | None = None
        self._token = object()
        """Marks this table's outside engines in the pool."""
        self._trouble = ""
        self._is_ticking = False

    def join(
        self,
        on_change: Callable[[], object],
        side: int | None = None,
        on_line: LineListener | None = None,
        *,
        grades: bool | None = None,
        paced: bool = True,
        studies: bool = False,
        longest_study: float = math.inf,
    ) -> View:
        """`on_change` is called on any thread, and should only arrange to take a snapshot.

        With a `side`, the view commands that seat alone, against somebody at another view.
        `grades` is as for `ShowGrades`. A view that is not `paced` gets an engine's reply to a
        person at once, and not after the time in the settings. Once the game is over, one that
        `studies` moves for both sides, and no engine answers. `longest_study` is the seconds for
        which its analysis may search one position.
        """
        with self._lock:
            self._catch_up()
            sheet = self._state.sheet
            if sheet.is_fixed and sheet.head != sheet.last and not self._views:
                # A recorded game opens at its end, wherever the last visitor left it.
                with suppress(InputError), self._changing():
                    self._state.move_head(sheet.last)
            sheet = self._state.sheet
            node = sheet.last if studies and sheet.is_fixed else sheet.head
            view = View(self, self._adviser_at(node), node, side, on_change, on_line)
            view.wants_grades, view.is_paced, view.studies = grades, paced, studies
            view.longest_study = longest_study
            self._views.append(view)
            self._drive()
            if not self._is_ticking:
                self._is_ticking = True
                self._workers.later(0, self._tick)
        self._announce()
        return view

    def has(self, view: View) -> bool:
        return view in self._views

    def sign(self, side: int, name: str) -> None:
        """Name the person who has taken a nameless seat, unless the opponent has that name."""
        with self._changing():
            seats = list(self._state.sheet.seats)
            if self._state.is_contested and seats[side] == HUMAN and name != seats[1 - side].name:
                seats[side] = Seat(name=name)
                self._state.name_players((seats[0], seats[1]))

    def close(self) -> None:
        """Send everybody away."""
        for view in list(self._views):
            self.part(view)
            view.on_change()

    # What a view calls

    def obey(self, view: View, command: commands.Command) -> None:
        with self._lock:
            if view not in self._views:
                raise InputError("This table has been closed.")
            # A flag that has fallen stays down, even if the command is then refused.
            self._check_flag()
            with self._changing(view):
                if cause := conduct.refusal(self._state, view, type(command)):
                    raise InputError(cause)
                self._carry_out(view, command)

    def show(self, view: View) -> Snapshot:
        with self._lock:
            state, sheet, adviser = self._state, self._state.sheet, view.adviser
            picture, last, better = describe.picture(state, view)
            can, failures = conduct.accepted(state, view), self._grader.failures
            thinking = self._turn.position.mover if self._turn else None
            reports = list(self._reports)
            if self._turn and self._turn.report:
                reports[self._turn.position.mover] = self._turn.report
            is_reviewing = view.wants_review and not conduct.is_rival(state, view)
            sides = {each.side for each in self._views}
            own = (
                state.own_side(self._settings_store.settings.name)
                if view.side is None
                else view.side
            )
            is_over = sheet.outcome or state.is_aborted
            snapshot = Snapshot(
                id=self.id,
                key=self.key,
                game=sheet.game,
                title=state.rules.heading,
                roles=state.rules.players,
                solitaire=state.rules.is_solitaire,
                source=sheet.source,
                tags=editable_tags(state),
                ratings=describe.ratings(state),
                seats=sheet.seats,
                side=view.side,
                own=own,
                present=(bool(sides & {None, 0}), bool(sides & {None, 1})),
                moves=describe.moves(state, failures, graded=not conduct.is_rival(state, view)),
                cursor=view.cursor,
                head=sheet.head,
                end=sheet.last,
                line=[*sheet.path(view.cursor), *sheet.onward(view.cursor)],
                main_line=sheet.onward(START),
                deleted=describe.deleted(state),
                sets_aside=conduct.plies_set_aside(state, view),
                position=str(adviser.position),
                mover=adviser.position.mover,
                scene=picture.scene,
                last=last,
                better=None if conduct.is_rival(state, view) else better,
                material=picture.material,
                opening=picture.opening,
                news=describe.news(state, view, own),
                playable="play" in can,
                terminal=adviser.position.result is not None,
                result=describe.ending(state, view, state.ending(view.cursor)),
                outcome=describe.ending(state, view, state.ending(sheet.last) if is_over else None),
                aborted=state.is_aborted,
                clocks=describe.clocks(state, view),
                paused=sheet.paused or bool(self._trouble),
                trouble=self._trouble,
                thinking=thinking,
                reports=(reports[0], reports[1]),
                offer=sheet.offer,
                declined=sheet.declined,
                rematch=sheet.rematch,
                hint=adviser.hint,
                awaiting_hint=adviser.awaiting_hint,
                attempt=adviser.attempt,
                values=adviser.values,
                analysis=adviser.analysis,
                depth=adviser.depth,
                review=self._review() if is_reviewing else None,
                can=can,
            )
        return describe.with_outlook(snapshot)

    def part(self, view: View) -> None:
        with self._lock:
            if view not in self._views:
                return
            self._views.remove(view)
            view.adviser.close()
            with suppress(InputError), self._changing():
                pass
            if not self._views:
                self._trouble = ""
                self._workers.submit("outside", lambda _: self._dismiss_engines())

    # Changes

    def _carry_out(self, view: View, command: commands.Command) -> None:
        state, sheet = self._state, self._state.sheet
        match command:
            case commands.Reseat(seats):
                state.seat(self._settings_store.seated(state.rules.name, seats))
                self._reports, self._trouble = [None, None], ""
            case commands.Rematch() if view.side is None:
                sheet.rematch = self._rematch(command)
            case commands.Rematch():
                if not self._open_rematch() and conduct.is_agreed(state, view, "rematch"):
                    sheet.rematch, sheet.offer = self._rematch(commands.Rematch()), None
            case commands.Hint():
                view.adviser.ask_for_hint()
            case commands.PlayBest() if not conduct.has_move(state, view):
                if self._turn:
                    self._turn.job.hurry()
            case commands.PlayBest():
                view.plays_hint = True
                view.adviser.ask_for_hint()
                self._play_hint(view)
            case _:
                if isinstance(command, _ANNOTATING):
                    self._library.check_room()
                conduct.obey(state, view, command, self._reports)
                if isinstance(command, commands.Pause | commands.Play):
                    self._trouble = ""

    def _open_rematch(self) -> int | None:
        """The game that was made before, unless it has been deleted or is over too."""
        id = self._state.sheet.rematch
        with suppress(InputError):
            return id if id and self._library.entry(id).in_progress else None
        return None

    def _rematch(self, wish: commands.Rematch) -> int:
        sheet, opponent = self._state.sheet, wish.opponent
        if opponent and opponent.kind not in ("level", "rating"):
            raise InputError("The opponent in a rematch is a level or a rating.")
        first, second = (it if it.is_human else opponent or it for it in sheet.seats)
        seats = (second, first) if wish.swaps else (first, second)
        seats = self._settings_store.seated(self.game.rules.name, seats)
        if (id := self._open_rematch()) and self._library.sheet(id).seats == seats:
            return id
        start = sheet.start if sheet.is_set_up else None
        rematch = State.new(self.game, seats, sheet.clock, start).sheet
        rematch.own = None if sheet.own is None else sheet.own ^ wish.swaps
        return self._library.add(rematch)

    def _play_hint(self, view: View) -> None:
        if view.plays_hint and (hint := view.adviser.hint):
            view.plays_hint = False
            if hint.move and not conduct.refusal(self._state, view, commands.Play):
                conduct.play(self._state, view, hint.move)

    @contextmanager
    def _changing(self, actor: View | None = None) -> Iterator[None]:
        """If the change cannot be stored, it is undone."""
        with self._lock:
            state = self._state
            cursors = [(view, view.cursor) for view in self._views]
            try:
                with self._library.transaction():
                    self._catch_up()
                    cursors = [(view, view.cursor) for view in self._views]
                    before = state.sheet.head, state.sheet.outcome
                    followers = self._followers(actor)
                    yield
                    self._follow(followers)
                    state.run_clock(self._is_live)
                    self._count_result()
                    stored, stamp = self._store(before != (state.sheet.head, state.sheet.outcome))
                self._stored, self._stamp = stored, stamp
            except BaseException:
                state.adopt(msgspec.json.decode(self._stored, type=Scoresheet))
                for view, cursor in cursors:
                    view.cursor = cursor
                raise
            finally:
                self._drive()
                self._announce()

    def _store(self, moved: bool) -> tuple[bytes, Stamp]:
        state = self._state
        if (stored := msgspec.json.encode(state.sheet)) != self._stored:
            position = str(state.position(state.sheet.head))
            self._library.save(self.id, state.sheet, position, moved=moved)
        return stored, self._library.stamp(self.id)

    def _catch_up(self) -> bool:
        """With what another process has done. A move made there is in the tree here too."""
        if (stamp := self._library.stamp(self.id)) == self._stamp:
            return False
        if stamp.key != self.key:
            raise InputError("This game is no longer in the library.")
        followers = self._followers(None)
        self._state.adopt(self._library.sheet(self.id))
        self._stored, self._stamp = msgspec.json.encode(self._state.sheet), stamp
        self._follow(followers)
        self._drive()
        return True

    def _followers(self, actor: View | None) -> list[View]:
        """Whoever was watching the game goes on watching it."""
        state = self._state
        watching = (view for view in self._views if view.cursor == state.sheet.head)
        return [it for it in watching if it is not actor and not conduct.is_studying(state, it)]

    def _follow(self, followers: list[View]) -> None:
        sheet = self._state.sheet
        for view in self._views:
            view.cursor = sheet.nearest(sheet.head if view in followers else view.cursor)

    def _count_result(self) -> None:
        """A game says nothing of the person's strength if it is given up before they have moved,
        or if a move was taken back, which leaves that move in the tree beside the main line."""
        state, sheet = self._state, self._state.sheet
        if sheet.counts and sheet.outcome:
            (person,), line = state.people, sheet.onward(START)
            has_moved = any(state.places[node].mover == person for node in line)
            if has_moved and len(line) == len(sheet.nodes) - 1:
                points = Outcome.win_for(sheet.outcome.winner).half_points(person)
                self._settings_store.count(self.game.rules.name, points / 2)
            sheet.counts = False

    def _check_flag(self) -> None:
        state = self._state
        if state.running is not None and state.remaining(state.running) <= 0:
            with self._changing():
                state.check_flag()

    # The work that the state calls for

    @property
    def _is_live(self) -> bool:
        return bool(self._views) and not self._state.sheet.paused and not self._trouble

    def _drive(self) -> None:
        state, sheet, settings = self._state, self._state.sheet, self._settings_store.settings
        state.run_clock(self._is_live)

        position = state.position(sheet.head)
        seat = sheet.seats[position.mover]
        is_due = self._is_live and not seat.is_human and not position.result
        is_due = is_due and not (sheet.source == "played" and state.ending(sheet.head))
        if self._turn and (not is_due or (self._turn.node, self._turn.seat) != (sheet.head, seat)):
            self._turn.job.cancel()
            self._turn = None
        if is_due and not self._turn:
            if state.people and not any(view.is_paced for view in self._views):
                settings = msgspec.structs.replace(settings, pace=0)
            listeners = self._announce, self._pass_on, self._answered
            longest = self._settings_store.longest_move
            self._turn = Turn(state, settings, longest, self._workers, self._token, *listeners)

        is_contested = state.is_contested
        for view in self._views:
            has_ended, view.was_contested = view.was_contested and not is_contested, is_contested
            if has_ended or view.adviser.position is not state.position(view.cursor):
                view.adviser.close()
                view.adviser, view.plays_hint = self._adviser_at(view.cursor), False
            is_open = not view.adviser.position.result and not conduct.is_rival(state, view)
            seconds = view.longest_study if view.goes_deep else LONGEST_STUDY
            view.adviser.want(is_open and view.wants_values, view.lines * is_open, seconds)
        self._grader.drive(state, self._views, settings)

    def _adviser_at(self, node: int) -> Adviser:
        position, number = self._state.position(node), self._state.number_after(node)
        return Adviser(self.game, position, number, self._library, self._workers, self._advised)

    def _dismiss_engines(self) -> None:
        self._workers.processes.discard(lambda key: key[0] is self._token)

    def _review(self) -> Progress:
        key = self._stamp, len(self._grader.failures)
        if not self._progress or self._progress[0] != key:
            self._progress = key, describe.progress(self._state, self._grader.failures)
        return self._progress[1]

    # What other threads call

    @contextmanager
    def _unattended(self) -> Iterator[None]:
        """Nobody is waiting to hear that this failed, so the game stops and says why."""
        with self._lock:
            try:
                yield
            except InputError as error:
                if self._trouble != str(error):
                    self._trouble = str(error)
                    self._drive()
                    self._announce()

    def _answered(self, turn: Turn) -> None:
        with self._unattended():
            if turn is not self._turn:
                return
            self._check_flag()
            with self._changing():
                if turn is not self._turn:
                    return
                self._turn, self._reports[turn.position.mover] = None, turn.report
                self._trouble = turn.failure or self._try_move(turn)

    def _try_move(self, turn: Turn) -> str:
        try:
            self._state.play(turn.node, turn.move)
        except MoveError as error:
            if turn.move in turn.position.moves:
                return str(error)
            return f"{turn.seat.title} played the illegal move {excerpt(turn.move, 20)!r}"
        return ""

    def _graded(self, node: int, review: MoveReview | None) -> None:
        with self._lock:
            if not self._views:
                return
            try:
                with self._changing():
                    self._state.sheet.nodes[node].review = review
            except InputError as error:
                self._grader.failures[node] = str(error)
            self._grader.release()
            self._drive()

    def _advised(self) -> None:
        for view in list(self._views):
            if view.plays_hint and view.adviser.hint:
                with self._unattended(), self._changing(view):
                    self._play_hint(view)
        self._announce()

    def _tick(self) -> None:
        with self._lock:
            self._is_ticking = bool(self._views)
            if not self._is_ticking:
                return
            with self._unattended():
                if self._catch_up():
                    self._announce()
                self._check_flag()
            side = self._state.running
            left = _TICK_SECONDS if side is None else self._state.remaining(side)
            self._workers.later(min(left, _TICK_SECONDS), self._tick)

    def _pass_on(self, text: str, sent: bool) -> None:
        for view in list(self._views):
            if view.on_line:
                view.on_line(text, sent)

    def _announce(self) -> None:
        for view in list(self._views):
            view.on_change()
