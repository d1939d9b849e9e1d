"""The Generic Game Format for reversi: as NBoard hands a game over, and in files of games."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from movegen.errors import InputError, quoted
from uci_engine.formats.record import Outcome
from uci_engine.formats.text import TextFile
from uci_engine.formats.tokens import GameText, Token

_TAG = re.compile(r"([A-Z]{1,8})\[([^\[\]]*)\]")
_TIME = re.compile(r"(?:(?:(\d{1,9}):)?(\d{1,9}):)?(\d{1,9}(?:\.\d*)?)")
_USUAL_START = f"{'-' * 27}OX------XO{'-' * 27} X"
_COLOURS = "BW"
_TAG_NAMES = {"PC": "Site", "PB": "Black", "PW": "White", "RB": "BlackElo", "RW": "WhiteElo"}
_RESULT = re.compile(r"([-+]?\d+(?:\.\d*)?)(?::(\w))?")
_ENDINGS = {"r": "resigned", "t": "lost on time", "s": "agreed on the score"}


@dataclass(frozen=True)
class Turn:
    move: str
    """In the engine's notation."""
    seconds: float = 0.0
    player: int | None = None


@dataclass
class Record:
    start: str | None = None
    """A position's text, or None for the usual one."""
    turns: list[Turn] = field(default_factory=list)
    clocks: tuple[float, float] = (0.0, 0.0)
    """Each player's seconds at the start; 0 is no clock."""
    increments: tuple[float, float] = (0.0, 0.0)


def game_texts(file: TextFile) -> Iterator[GameText]:
    """An archive has one or two games on a line, after their count. A game may also be wrapped."""
    parts, first = list[str](), 0
    for number, line in file.lines:
        for part in re.split(r"(\(;|;\))", line):
            if part in ("(;", ";)"):
                if first:
                    yield _game_text(" ".join(parts), first, is_closed=part == ";)")
                parts, first = [], number * (part == "(;")
            elif first:
                parts.append(part)
    if first:
        yield _game_text("", first, is_closed=False)


def _game_text(text: str, line: int, is_closed: bool) -> GameText:
    given = dict(_TAG.findall(text))
    tags = {name: given[tag] for tag, name in _TAG_NAMES.items() if given.get(tag)}
    try:
        if not is_closed:
            raise InputError("the game is never closed by ;)")
        if given.get("GM", "othello").lower() not in ("othello", "reversi"):
            raise InputError(f"GGF is read for Othello, not for {quoted(given['GM'])}")
        record = read_record(text)
    except InputError as error:
        return GameText(line, tags, fault=(line, str(error)))
    tags |= {"Variant": "Othello", "FEN": record.start or _USUAL_START}
    if date := re.match(r"\d{4}\D\d\d\D\d\d", given.get("DT", "")):
        tags["Date"] = re.sub(r"\D", ".", date[0])
    if result := _RESULT.fullmatch(given.get("RE", "").strip()):
        lead = float(result[1])
        tags["Result"] = Outcome.win_for(int(lead < 0) if lead else None)
        tags["Score"] = f"{lead:+g}"
        if result[2] in _ENDINGS:
            tags["TerminationDetails"] = _ENDINGS[result[2]]
    words = [Token("word", turn.move, line) for turn in record.turns]
    return GameText(line, tags, words, is_numbered=True)


def read_record(text: str) -> Record:
    pairs = _TAG.findall(text)
    tags = dict(pairs)
    side, _, board = " ".join(tags.get("BO", "").split()).partition(" ")
    if side != "8":
        raise InputError(f"a game is GGF with an 8x8 board, BO[8 ...], not {quoted(text)}")
    if re.search("[aA]", tags.get("TY", "")):
        raise InputError("anti-reversi is not played")
    black, white = (_read_clock(tags.get(f"T{c}", tags.get("TI", ""))) for c in _COLOURS)
    turns = [read_turn(value, _COLOURS.index(tag)) for tag, value in pairs if tag in ("B", "W")]
    return Record(board, turns, (black[0], white[0]), (black[1], white[1]))


def read_turn(text: str, player: int | None = None) -> Turn:
    """`MOVE/EVALUATION/TIME`, of which the last two may be blank or missing."""
    move, _, time, *_ = [*text.strip().lower().split("/"), "", ""]
    return Turn("pass" if move == "pa" else move, _read_time(time), player)


def write_record(record: Record) -> str:
    """The players share a clock, in whole seconds: some engines take a point there for days."""
    board = (record.start or _USUAL_START).upper().replace("X", "*")
    clock = f"{math.ceil(record.clocks[0])}/{math.floor(record.increments[0])}/0"
    turns = "".join(
        f"{_COLOURS[turn.player or 0]}[{write_moves([turn.move])}//{turn.seconds:.3f}]"
        for turn in record.turns
    )
    time = f"TI[{clock}]" if record.clocks[0] else ""
    return f"(;GM[Othello]{time}TY[8]BO[8 {board}]{turns};)"


def write_moves(moves: Sequence[str]) -> str:
    return "".join("PA" if move == "pass" else move.upper() for move in moves)


def _read_clock(text: str) -> tuple[float, float]:
    """`TIME/INCREMENT/GRACE`. Needing the grace period forfeits a win, so it is left alone."""
    time, increment, *_ = [*text.split("/"), ""]
    return _read_time(time), _read_time(increment)


def _read_time(text: str) -> float:
    if not (match := _TIME.fullmatch(text.strip() or "0")):
        raise InputError(f"a time is [[HOURS:]MINUTES:]SECONDS, not {quoted(text)}")
    hours, minutes, seconds = map(float, match.groups("0"))
    return 3600 * hours + 60 * minutes + seconds
