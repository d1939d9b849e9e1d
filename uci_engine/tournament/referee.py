"""One game between two running engines."""

import contextlib
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from movegen.errors import MoveError, excerpt
from movegen.position import Position
from uci_engine.client.clock import Clock
from uci_engine.client.engine import STOP_TIME, EngineClient, EngineSpec, Reply
from uci_engine.client.errors import EngineFailure, Interrupted, Termination
from uci_engine.formats.record import Outcome
from uci_engine.tournament.adjudication import Adjudication, Adjudicator
from uci_engine.tournament.conventions import conventions_of
from uci_engine.tournament.events import Clocks, GameStarted, Listener, MovePlayed
from uci_engine.tournament.records import GameRecord, Opening, PlayedMove, Verdict
from uci_engine.tournament.variations import first_illegal


@dataclass(frozen=True)
class Assignment:
    """All that it takes to play one game, on this machine or another."""

    number: int
    players: tuple[int, int]
    engines: tuple[EngineSpec, EngineSpec]
    game: str
    opening: Opening
    adjudication: Adjudication
    options: tuple[Mapping[str, str], Mapping[str, str]] = ({}, {})
    """Set before this game, without a restart. They stay set afterwards."""


class Referee:
    def __init__(
        self, assignment: Assignment, engines: list[EngineClient], listener: Listener | None
    ) -> None:
        self._assignment = assignment
        self._engines = engines
        self._listener = listener
        self._conventions = conventions = conventions_of(assignment.opening.game or assignment.game)
        self._board = conventions.arbiter(assignment.opening.start)
        self._moves: list[PlayedMove] = []
        self._history: list[str] = []
        for move in assignment.opening.moves:
            self._record(PlayedMove(*self._board.play(move)))
        self._adjudicator = Adjudicator(assignment.adjudication, self._board, conventions)
        controls = [spec.limits.time_control for spec in assignment.engines]
        self._clocks = [Clock(control) if control else None for control in controls]
        self._pondering_on: list[str | None] = [None, None]
        self._ruling: Verdict | None = None
        # The side whose engine is being dealt with, and so is to blame for a failure.
        self._side = 0

    def play(self) -> GameRecord:
        """Raises `Interrupted` if an engine is interrupted other than by `adjudicate`."""
        started = datetime.now().astimezone().isoformat(timespec="seconds")
        try:
            verdict = self._play_to_the_end()
        except EngineFailure as failure:
            verdict = self._forfeit(failure)
        except Interrupted:
            if self._ruling is None:
                raise
            verdict = self._ruling
        for engine in self._engines:
            # An engine that fails now loses nothing. It is replaced before its next game.
            with contextlib.suppress(EngineFailure, Interrupted):
                engine.abandon_search()
        game, verdict = self._assignment, self._ruling or verdict
        return GameRecord(
            game.number, game.players, game.opening, tuple(self._moves), verdict, started
        )

    def adjudicate(self, result: Outcome) -> None:
        """End the game from another thread."""
        self._ruling = Verdict(result, "Decided by hand", Termination.ADJUDICATION)
        for engine in self._engines:
            engine.interrupt()

    def _play_to_the_end(self) -> Verdict:
        game, board = self._assignment, self._board
        if self._listener:
            self._listener(
                GameStarted(
                    game.number, game.players, game.opening, board.position(), self._times()
                )
            )
        for side, engine in enumerate(self._engines):
            self._side = side
            for name, value in game.options[side].items():
                engine.set_option(name, value)
            engine.new_game(game.opening.game)

        guess = None
        while not (verdict := self._verdict()):
            if guess:
                self._ponder(guess)
            self._side = board.mover
            reply = self._think()
            self._make(reply)
            guess = reply.ponder
        return verdict

    def _think(self) -> Reply:
        side = self._side
        engine, clock = self._engines[side], self._clocks[side]
        limits = self._assignment.engines[side].limits
        if engine.searching and self._pondering_on[side] == self._history[-1]:
            engine.ponder_hit()
        else:
            engine.abandon_search()
            engine.go(self._assignment.opening.start, self._history, limits, self._clocks, side)

        allowance = clock.remaining if clock else limits.move_time
        if allowance is None:
            if reply := engine.wait_for_move(limits.timeout):
                return reply
            if not limits.bounded:
                # After `go infinite` an engine is right to wait until it is told.
                engine.stop()
                if reply := engine.wait_for_move(STOP_TIME):
                    return reply
            raise EngineFailure(Termination.HANG, f"made no move in {limits.timeout:g} s")
        reply = engine.wait_for_move(allowance + limits.margin)
        if reply is None or reply.seconds > allowance + limits.margin:
            # This raises if the engine has hung, rather than merely being slow.
            engine.abandon_search()
            raise EngineFailure(Termination.TIME, "ran out of time")
        return reply

    def _make(self, reply: Reply) -> None:
        time_left, illegal_pv = None, self._illegal_pv()
        if clock := self._clocks[self._side]:
            time_left = round(clock.remaining - reply.seconds, 4)
            clock.charge(reply.seconds)
        try:
            ply = self._board.play(reply.move)
        except MoveError:
            message = f"played the illegal move '{excerpt(reply.move, 20)}'"
            raise EngineFailure(Termination.ILLEGAL_MOVE, message) from None
        move = PlayedMove(*ply, reply.info, round(reply.seconds, 4), time_left, illegal_pv)
        self._record(move)
        self._adjudicator.observe(move)
        if self._listener:
            number = self._assignment.number
            self._listener(MovePlayed(number, move, self._board.position(), self._times()))

    def _illegal_pv(self) -> str:
        if not (variations := self._engines[self._side].variations):
            return ""
        position = Position.parse(self._conventions.notation.rules, self._board.position())
        return first_illegal(position, variations)

    def _ponder(self, guess: str) -> None:
        side, game = self._side, self._assignment
        spec = game.engines[side]
        if spec.ponder and self._can_ponder(guess):
            self._pondering_on[side] = guess
            moves = [*self._history, guess]
            self._engines[side].go(
                game.opening.start, moves, spec.limits, self._clocks, side, ponder=True
            )

    def _can_ponder(self, guess: str) -> bool:
        """Whether `guess` is legal and leaves a position to think about."""
        try:
            self._board.play(guess)
        except MoveError:
            return False
        goes_on = not self._board.ending()
        self._board.undo()
        return goes_on

    def _verdict(self) -> Verdict | None:
        ending = self._board.ending()
        return Verdict(*ending) if ending else self._adjudicator.verdict()

    def _forfeit(self, failure: EngineFailure) -> Verdict:
        culprit, opponent = self._side, 1 - self._side
        reason = f"{self._board.side_names[culprit]} {failure}"
        if failure.kind is not Termination.TIME:
            self._engines[culprit].kill()
            self._engines[culprit].searching = False
        elif not self._board.can_win(opponent):
            reason += f", but {self._board.side_names[opponent]} cannot win"
            return Verdict(Outcome.DRAW, reason, failure.kind, culprit)
        return Verdict(Outcome.win_for(opponent), reason, failure.kind, culprit)

    def _record(self, move: PlayedMove) -> None:
        self._moves.append(move)
        self._history.append(move.move)

    def _times(self) -> Clocks:
        first, second = (clock.remaining if clock else None for clock in self._clocks)
        return first, second
