"""UCI and UGI, which differ in a few words: what happens at once. `handler.py` has the rest."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from movegen.errors import InputError
from search.limits import Control
from uci_engine.options import LOG_OPTION, Option
from uci_engine.protocols.lines import InputLine
from uci_engine.protocols.openers import UCI_COMMANDS
from uci_engine.protocols.session import Command, Protocol, Session
from uci_engine.protocols.words import Go, error_line, greeting, parse_setoption, unknown_command

if TYPE_CHECKING:
    from uci_engine.protocols.handler import Handler

_LOG_SETTING = re.compile(r"name\s+(?i:debug\s+log\s+file)(\s+value(?!\S)|$)")


class Uci(Protocol):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._has_queued = False
        self._is_position_refused = False

    def receive(self, line: InputLine) -> None:
        session, command = self.session, _parse(line)
        match "" if command.refusal else command.name:
            case "quit":
                session.quit()
            case "stop":
                session.stop()
            case "ponderhit":
                for pending in session.long_work:
                    if pending.control.pondering:
                        pending.control.ponderhit()
                        if not Go.parse(pending.arguments).infinite:
                            pending.released.set()
            case "isready" if (
                session.long_work and not session.long_work[-1].control.stopped.is_set()
            ):
                session.say("readyok")
            case "uci" | "ugi" as protocol if not self._has_queued:
                # The first greeting does not wait for the engine to load.
                session.say(*greeting(protocol, session.options))
                self._enqueue(Command("adopt", protocol))
            case "setoption" if _LOG_SETTING.match(command.arguments):
                # At once, or the lines that are already waiting would be missing from the log.
                try:
                    name = Option(LOG_OPTION, "string").read(parse_setoption(command.arguments)[1])
                    session.log.move_to(str(name))
                except InputError as error:
                    self._enqueue(Command(command.name, refusal=str(error)))
            case _:
                self._enqueue(command)

    def obey(self, command: Command) -> Iterable[str]:
        if command.name == "go" and self._is_position_refused:
            # A move for the position before would be illegal in the client's game.
            raise InputError("there is nothing to search, since the last position was refused")
        lines = self._handler.obey(command)
        if self._handler.is_position_set_by(command):
            self._is_position_refused = False
        return lines

    def refuse(self, command: Command, cause: str) -> Iterable[str]:
        match command.name:
            case "position":
                self._is_position_refused = True
            case "isready":
                return [error_line(cause), "readyok"]
            case "go":
                self.session.say(error_line(cause))
                if not command.refusal and (
                    command.control.pondering or Go.parse(command.arguments).infinite
                ):
                    command.released.wait()
                return ["bestmove (none)"]
        return [error_line(cause)]

    @cached_property
    def _handler(self) -> "Handler":
        from uci_engine.protocols.handler import Handler

        return Handler(self.session)

    def _enqueue(self, command: Command) -> None:
        self._has_queued |= not command.refusal
        self.session.enqueue(command)


def _parse(line: InputLine) -> Command:
    """UCI has unknown words before a command skipped."""
    words = re.finditer(r"\S+", line.text)
    if not (word := next((word for word in words if word[0] in UCI_COMMANDS), None)):
        return Command("", refusal=line.refusal or unknown_command(line.text))
    name, arguments = word[0], line.text[word.end() :].strip()
    if name == "go" and "perft" in arguments.split():
        name = "perft"
    if line.refusal:
        return Command(name, refusal=line.refusal)
    if name == "go":
        go = Go.parse(arguments)
        control = Control(ponder=go.ponder)
        return Command(name, arguments, is_long=True, is_endless=not go.is_bounded, control=control)
    is_count = name in ("perft", "bench")
    return Command(name, arguments, is_long=is_count or name == "solve", outlasts_quit=is_count)
