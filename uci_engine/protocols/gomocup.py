"""The Gomocup protocol, which Piskvork and other managers speak to a gomoku "brain"."""

import re
import time
from collections.abc import Iterable
from functools import cached_property

import psutil

from movegen.diagram import EMPTY, SIDES, write_grid
from movegen.errors import InputError, MoveError, PositionError, quoted
from search.limits import Control, Limits
from search.report import Info
from uci_engine import __version__
from uci_engine.options import OptionError, find_option
from uci_engine.protocols.lines import InputLine, whole_number
from uci_engine.protocols.loading import LoadingEngine
from uci_engine.protocols.points import EXACTLY_FIVE, GAME, Point, point_of, read_point
from uci_engine.protocols.session import Command, Protocol, Session

_UNLIMITED = 2**31 - 1
_TURN_WITH_NO_CLOCK = 5000
"""Milliseconds."""
_DEFAULTS = {
    "timeout_turn": _UNLIMITED,
    "timeout_match": 0,
    "time_left": _UNLIMITED,
    "max_memory": 0,
    "rule": 0,
    # Not in the specification, but managers that limit a search in these ways agree on them.
    "max_depth": 0,
    "max_node": 0,
    "thread_num": 0,
}
_OTHER_RULES = {2: "the continuous game", 4: "renju", 8: "caro"}
_SPARE_MEGABYTES = 24
"""For each thread's stacks and histories."""
_USEFUL_HASH = 16
"""Megabytes. No further thread is worth a smaller table."""
_LISTS = ("BOARD", "SWAP2BOARD", "YXBOARD")
"""The commands whose lines go on until `DONE`."""
_OWN, _THEIRS = 1, 2


class Gomocup(Protocol):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._listing: Command | None = None
        self._listed: list[str] = []
        self._info = dict(_DEFAULTS)
        self._bad_info: dict[str, str] = {}
        """A manager does not read while it sends `INFO`, so these wait for the next move."""
        self._size: int | None = None
        self._stones: dict[Point, int] = {}
        self._spec = ""
        self._spent = round(1000 * (time.perf_counter() - session.greeted))
        """Milliseconds of the match's time, which includes loading the program."""

    def receive(self, line: InputLine) -> None:
        word, *rest = line.text.split(maxsplit=1)
        name = word.upper()
        if name == "END":
            self.session.quit()
        elif self._listing and name != "DONE":
            self._listed.append(line.text)
        elif self._listing:
            self._listing.arguments = "\n".join(self._listed)
            self.session.enqueue(self._listing)
            self._listing, self._listed = None, []
        elif name in _LISTS:
            self._listing = Command(name, is_long=True)
        else:
            # A move's time starts when the long work before it ends, and so leaves out the start.
            is_long = name in ("BEGIN", "TURN", "START", "RECTSTART", "RESTART")
            self.session.enqueue(Command(name, "".join(rest), line.refusal, is_long=is_long))

    def obey(self, command: Command) -> Iterable[str]:
        text = command.arguments
        match command.name:
            case "START":
                self._start(whole_number("START", text), command.control)
            case "RECTSTART":
                width, height = read_point(text)
                if width != height:
                    raise InputError(f"the board must be square, not {width} by {height}")
                self._start(width, command.control)
            case "RESTART":
                self._start(self._side, command.control)
            case "TAKEBACK":
                if not self._stones.pop(read_point(text), None):
                    raise MoveError(f"there is no stone at {quoted(text)}")
            case "INFO":
                self._take_note(*[*text.lower().split(maxsplit=1), "", ""][:2])
                return []
            case "BEGIN":
                return self._move(self._stones, command.control)
            case "TURN":
                return self._move(self._with(self._stones, text, _THEIRS), command.control)
            case "BOARD":
                return self._move(self._read_board(text), command.control)
            case "PLAY":
                self._stones = self._with(self._stones, text, _OWN)
                return [text]
            case "ABOUT":
                author = "the Zermelo developers"
                return [f'name="Zermelo", version="{__version__}", author="{author}"']
            case _:
                return [f"UNKNOWN command {quoted(command.name)}"]
        return ["OK"]

    def refuse(self, command: Command, cause: str) -> Iterable[str]:
        return [f"ERROR {cause}"]

    @cached_property
    def _loading(self) -> LoadingEngine:
        loading = LoadingEngine(self.session, GAME, lambda t: self.session.say(f"MESSAGE {t}"))
        if (name := loading.engine.game.rules.name) != GAME:
            raise InputError(f"Gomocup plays {GAME}, not {name}")
        self._wanted_hash = int(loading.engine.option("Hash"))
        self._wanted_threads = int(loading.engine.option("Threads"))
        # The command line may choose the rule, for a manager that does not.
        if loading.engine.game.rules.settings["exact"] == "true":
            self._info["rule"] |= EXACTLY_FIVE
        return loading

    @property
    def _side(self) -> int:
        if self._size is None:
            raise InputError("START must come first")
        return self._size

    def _start(self, size: int, control: Control) -> None:
        """Its time counts against the match but not against a turn, so it is here that the
        compiler is waited for."""
        self._choose_game(size)
        self._loading.ready().new_game()
        if self._size is not None:
            self._spent = 0
        self._size, self._stones = size, {}
        self._set_clock()
        self._charge(control)

    def _set_clock(self) -> None:
        """For a manager that does not send `time_left`."""
        match = self._info["timeout_match"]
        self._info["time_left"] = match - self._spent if match else _UNLIMITED

    def _charge(self, control: Control) -> None:
        used = round(1000 * control.clock_used)
        self._spent += used
        if self._info["time_left"] < _UNLIMITED:
            self._info["time_left"] -= used

    def _choose_game(self, size: int) -> None:
        loading = self._loading
        spec = f"{GAME}:size={size},exact={bool(self._info['rule'] & EXACTLY_FIVE)}"
        if spec != self._spec:
            loading.set_option("Game", spec)
            self._spec = spec

    def _take_note(self, key: str, value: str) -> None:
        if key not in self._info:
            return
        try:
            self._info[key] = whole_number(key, value)
        except InputError as error:
            self._bad_info[key] = str(error)
            return
        self._bad_info.pop(key, None)
        if key == "timeout_match":
            self._set_clock()

    def _with(self, stones: dict[Point, int], text: str, owner: int) -> dict[Point, int]:
        point = read_point(text)
        if not all(0 <= along < self._side for along in point):
            raise MoveError(f"{quoted(text)} is off the board, which is 0 to {self._side - 1}")
        if point in stones:
            raise MoveError(f"there is already a stone at {quoted(text)}")
        return {**stones, point: owner}

    def _read_board(self, text: str) -> dict[Point, int]:
        stones: dict[Point, int] = {}
        for line in text.splitlines():
            if not (match := re.fullmatch(r"(.*),\s*([12])", line)):
                raise PositionError(f"a line of BOARD is X,Y,1 or X,Y,2, not {quoted(line)}")
            stones = self._with(stones, match[1], int(match[2]))
        return stones

    def _move(self, stones: dict[Point, int], control: Control) -> list[str]:
        self._keep_to_info()
        engine, info = self._loading.ready(), self._info
        engine.set_position(self._diagram(stones))
        if result := engine.position.result:
            raise MoveError(f"the game is over: {result.reason}")
        has_limit = min(info["timeout_turn"], info["time_left"]) < _UNLIMITED
        limits = Limits(
            movetime=max(0, info["timeout_turn"] if has_limit else _TURN_WITH_NO_CLOCK) / 1000,
            clock=max(0, info["time_left"]) / 1000,
            depth=max(0, info["max_depth"]) or None,
            nodes=max(0, info["max_node"]) or None,
        )
        control.begin()
        best = engine.search(limits, None, control)
        point = point_of(best.pv[0])
        self._stones = {**stones, point: _OWN}
        self._charge(control)
        return [_message(best), "{},{}".format(*point)]

    def _diagram(self, stones: dict[Point, int]) -> str:
        """The protocol does not say who began, but the counts do."""
        own = sum(owner == _OWN for owner in stones.values())
        side = len(stones) - 2 * own
        if side not in (0, 1):
            theirs = len(stones) - own
            raise PositionError(f"it cannot be my turn with {own} stones against {theirs}")
        letters = {_OWN: SIDES[side], _THEIRS: SIDES[1 - side], None: EMPTY}
        along = range(self._side)
        return write_grid([letters[stones.get((x, y))] for y in along for x in along], self._side)

    def _keep_to_info(self) -> None:
        for cause in self._bad_info.values():
            raise InputError(cause)
        rule = self._info["rule"]
        if rule not in (0, EXACTLY_FIVE):
            name = next((name for bit, name in _OTHER_RULES.items() if rule & bit), f"rule {rule}")
            raise InputError(f"{name} is not supported; the rules are 0, five or more, and 1, five")
        self._choose_game(self._side)
        threads, megabytes = self._threads_and_hash()
        self._loading.set_option("Threads", threads)
        self._loading.set_option("Hash", megabytes)

    def _threads_and_hash(self) -> tuple[int, int]:
        """As many as are wanted and fit. The solver may take as much again as the table."""
        threads = max(0, self._info["thread_num"]) or self._wanted_threads
        threads = min(threads, find_option("Threads", self._loading.engine.options).maximum or 1)
        if self._info["max_memory"] <= 0:
            return threads, self._wanted_hash
        limit = self._info["max_memory"] >> 20
        if limit < (least := self._program_megabytes + _SPARE_MEGABYTES + 2):
            raise OptionError(f"max_memory must be at least {least} MB, not {limit} MB")
        free = limit - self._program_megabytes
        fitting = (free - 2 * min(self._wanted_hash, _USEFUL_HASH)) // _SPARE_MEGABYTES
        threads = max(1, min(threads, fitting))
        return threads, min(self._wanted_hash, (free - threads * _SPARE_MEGABYTES) // 2)

    @cached_property
    def _program_megabytes(self) -> int:
        """Measured once, since a table that changed size with each move would be emptied too."""
        used = psutil.Process().memory_info().rss >> 20
        return max(0, used - int(self._loading.engine.option("Hash")))


def _message(info: Info) -> str:
    score = info.score if info.mate is None else info.score_text
    line = " ".join("{},{}".format(*point_of(move)) for move in info.pv)
    milliseconds = round(1000 * info.seconds)
    return f"MESSAGE depth {info.depth} eval {score} nodes {info.nodes} ms {milliseconds} pv {line}"
