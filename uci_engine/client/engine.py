"""One running engine, whichever protocol it speaks."""

import time
from collections.abc import Callable, Sequence
from typing import NamedTuple, Self

from movegen.errors import InputError
from search.limits import Limits
from search.report import Report
from uci_engine.catalogue.manifest import resolve
from uci_engine.catalogue.registry import DEFAULT_GAME
from uci_engine.client.clock import Allowance, Clock
from uci_engine.client.connection import Connection
from uci_engine.client.dialect import Dialect, Division, Question
from uci_engine.client.errors import EngineFailure, Termination
from uci_engine.client.programs import resolve_command
from uci_engine.client.spec import PROTOCOLS, EngineSpec
from uci_engine.options import Option

# In seconds.
STOP_TIME = 2.0
_QUIT_TIME = 2.0

PERFT_COMMAND = "go perft"


class Reply(NamedTuple):
    """The outcome of a search. The moves have not been checked, and may be illegal."""

    move: str
    ponder: str | None
    info: Report
    seconds: float


class EngineClient:
    """One engine process. `interrupt` and `stop` are for any thread, the rest for one at a time.

    `on_line(text, sent)` sees the whole conversation and `on_info` each report on the best line.
    Both may be called on a reader thread, and should return quickly.
    """

    def __init__(
        self,
        spec: EngineSpec,
        game: str = DEFAULT_GAME,
        *,
        on_line: Callable[[str, bool], None] | None = None,
        on_info: Callable[[Report], None] | None = None,
    ) -> None:
        self.spec = spec
        self.game = game
        self.protocol = spec.protocol_for(game)
        self.searching = False
        self._pipe = Connection(self._show)
        self._dialect: Dialect = resolve(PROTOCOLS[self.protocol])(self._pipe, spec, game)
        self._search_began_at = 0.0
        self.on_line = on_line
        self.on_info = on_info

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def on_info(self) -> Callable[[Report], None] | None:
        return self._dialect.on_info

    @on_info.setter
    def on_info(self, listener: Callable[[Report], None] | None) -> None:
        self._dialect.on_info = listener

    @property
    def identity(self) -> str:
        """What the engine calls itself."""
        return self._dialect.identity

    @property
    def options(self) -> dict[str, Option]:
        """What it declares, by name in lower case."""
        return self._dialect.options

    @property
    def variations(self) -> list[list[str]]:
        """The principal variations that it has reported in its latest search, unchecked."""
        return self._dialect.variations

    @property
    def alive(self) -> bool:
        process = self._pipe.process
        return bool(process and not self._pipe.failure and not process.has_exited())

    def start(self) -> None:
        """Launch the engine, set its options and warm it up, or raise `InputError`."""
        spec = self.spec
        self._dialect.check()
        arguments = [*resolve_command(spec.command, spec.directory), *spec.arguments]
        self._pipe.open(arguments, spec.directory, self._dialect.takes)
        try:
            self._dialect.set_up()
        except BaseException as error:
            self.kill()
            if isinstance(error, EngineFailure):
                raise InputError(f"{spec.name} did not start: it {error}") from None
            raise

    def close(self) -> None:
        """Ask the engine to quit, and see to it that it does."""
        if self._pipe.failure:
            self.kill()
        elif self._pipe.process:
            lines = self._dialect.stop_line if self.searching else None, self._dialect.quit_line
            self._pipe.process.close(self._pipe.joined(*filter(None, lines)), _QUIT_TIME)

    def kill(self) -> None:
        if self._pipe.process:
            self._pipe.process.close()

    def option_commands(self, spec: EngineSpec) -> list[str]:
        """The lines that would set this program up as `spec`; raises if it has no such options."""
        return self._dialect.option_commands(spec)

    def set_option(self, name: str, value: str = "") -> None:
        """In UCI, raises `InputError` unless the engine declares the option and takes the value."""
        self._dialect.set_option(name, value)

    def choose_game(self, game: str) -> None:
        """Change to another spec of the same game. Raises `InputError` if the engine cannot."""
        self._dialect.choose(game)

    def new_game(self, game: str | None = None) -> None:
        """Of the client's own game, unless another spec of it is given."""
        self.choose_game(game or self.game)
        self._dialect.new_game()

    def go(
        self,
        start: str | None,
        moves: Sequence[str] = (),
        limits: Allowance | Limits | None = None,
        clocks: Sequence[Clock | None] = (None, None),
        mover: int = 0,
        *,
        ponder: bool = False,
    ) -> None:
        """Begin a search of `moves` from the position `start`, None being the game's usual one.

        `limits` default to the engine's own. `clocks` are the first and second player's, and
        `mover` is an index into them.
        """
        limits = limits or self.spec.limits
        if isinstance(limits, Allowance):
            limits = limits.limits()
        if own := clocks[mover]:
            limits = own.applied_to(limits)
        question = Question(start, moves, limits, mover, clocks[1 - mover], ponder)
        lines = self._dialect.prepare(question)
        self.searching = True
        self._search_began_at = time.perf_counter()
        self.send(*lines)

    def ponder_hit(self) -> None:
        """Turn a search begun with `ponder=True` into the real one. Its time counts from now."""
        self._search_began_at = time.perf_counter()
        self.send("ponderhit")

    def wait_for_move(self, timeout: float | None = None) -> Reply | None:
        """The result of the search, or None if it is still running after `timeout` seconds."""
        line = self._pipe.wait_for(self._dialect.is_answer, timeout)
        if line is None:
            return None
        self.searching = False
        seconds = max(line.arrived_at - self._search_began_at, 0.0)
        return Reply(*self._dialect.read_answer(line.text), seconds)

    def stop(self) -> None:
        """Ask for the move now, if the protocol can; `wait_for_move` returns it."""
        if self._dialect.stop_line:
            self.send(self._dialect.stop_line)

    def abandon_search(self) -> None:
        """End the search, if there is one, and discard its move. If the protocol has no way to
        stop a search, that ends the engine too."""
        if self.searching and not self._dialect.stop_line:
            self._pipe.fail(EngineFailure(Termination.CRASH, "was ended during a search"))
            self.kill()
            self.searching = False
        elif self.searching:
            self.stop()
            if self.wait_for_move(STOP_TIME) is None:
                raise self._pipe.fail(EngineFailure(Termination.HANG, "hung, and ignored stop"))

    def interrupt(self) -> None:
        """Make the present wait for this engine, or else the next, raise `Interrupted`."""
        self._pipe.interrupt()

    def forget_interrupts(self) -> None:
        """Withdraw an `interrupt` that no wait has noticed yet."""
        self._pipe.is_interrupted = False

    def perft(self, start: str | None, depth: int, timeout: float) -> int:
        """The engine's count of the move sequences of length `depth`."""
        return self.divide(start, (), depth, timeout).total

    def divide(
        self,
        start: str | None,
        moves: Sequence[str],
        depth: int,
        timeout: float,
        command: str = PERFT_COMMAND,
    ) -> Division:
        """As `perft`, after some moves, and with the count of each move."""
        return self._dialect.divide(start, moves, f"{command} {depth}", timeout)

    def synchronize(self) -> None:
        """Wait until the engine has dealt with all that it was sent."""
        self._dialect.synchronize()

    def send(self, *lines: str) -> None:
        self._pipe.send(*lines)

    def _show(self, text: str, sent: bool) -> None:
        if self.on_line:
            self.on_line(text, sent)
