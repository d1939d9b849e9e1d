"""Results on disk, in a form that survives a kill at any moment.

The journal is the truth: a line of settings, then a line for each game, synced as the game ends.
The PGN and the JSON follow from it, so a resume can mend whichever of them was cut short.
"""

import contextlib
import json
import os
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from operator import attrgetter
from pathlib import Path
from typing import IO, Any

import filelock

from movegen.errors import FileError, InputError, excerpt
from movegen.files import replacing, write_file, writing
from search.report import Report
from uci_engine.client.errors import Termination
from uci_engine.formats.record import Outcome
from uci_engine.tournament.pgn import game_to_pgn, pgn_versions
from uci_engine.tournament.records import GameRecord, Opening, PlayedMove, Verdict
from uci_engine.tournament.report import summary
from uci_engine.tournament.settings import Tournament
from uci_engine.tournament.standings import Standings

_JOURNAL_FORMAT = "zermelo-journal"
_JOURNAL_VERSION = 1
_HEADER = {"format": _JOURNAL_FORMAT, "version": _JOURNAL_VERSION}
_LINE_ENDS = b"\n", b"\r"
_LARGEST_FIGURE = 1e21
LONGEST_RECORD = 16_000_000
"""Bytes in a line of the journal, or in the JSON."""


@dataclass(frozen=True)
class Outputs:
    """The files that a tournament writes. With none, it cannot be resumed."""

    pgn: Path | None = None
    json: Path | None = None
    journal: Path | None = None
    """By default the name of the PGN, or else of the JSON, with `.journal` added."""
    resume: bool = False

    @property
    def journal_path(self) -> Path | None:
        beside = self.pgn or self.json
        return self.journal or (Path(f"{beside}.journal") if beside else None)

    def earlier_settings(self) -> dict[str, Any]:
        """The `description` of the tournament that is being resumed, as far as there is one."""
        journal = self.journal_path
        is_readable = self.resume and journal and journal.is_file() and _has_content(journal)
        settings = _header_of(journal).get("settings") if journal and is_readable else None
        return settings if isinstance(settings, dict) else {}


class Archive:
    """The open files of one tournament: `open`, drain `earlier_games`, `begin`, then `add`."""

    def __init__(self, tournament: Tournament, outputs: Outputs) -> None:
        self._tournament = tournament
        self._outputs = outputs
        self._files = contextlib.ExitStack()
        self._journal: IO[bytes] | None = None
        self._pgn: IO[bytes] | None = None
        self._is_extended = False

    def open(self) -> None:
        """Claim the files, but create none yet: a match that fails to start leaves nothing."""
        outputs, journal = self._outputs, self._outputs.journal_path
        if journal is None:
            if outputs.resume:
                raise InputError("to resume, name the match's files with --pgn or --json")
            return
        paths = [path for path in (outputs.pgn, outputs.json, journal) if path]
        if len({path.resolve() for path in paths}) < len(paths):
            raise InputError("the PGN, the JSON and the journal must be different files")
        for path in paths:
            check_writable(path)
        self._lock(journal)
        if outputs.resume:
            self._check_resumable(journal)
            return
        for path in paths:
            if _has_content(path) and not (path == journal and _is_unbegun(journal)):
                raise InputError(
                    f"{path} already exists and is not overwritten; "
                    "carry on with --resume, or choose another name"
                )

    def earlier_games(self) -> Iterator[GameRecord]:
        """The games of the run that is being resumed. Brings the PGN level with them."""
        journal_path, pgn_path = self._outputs.journal_path, self._outputs.pgn
        if not journal_path or not self._outputs.resume:
            return
        self._open_files()
        assert self._journal
        unchecked = self._pgn.tell() if self._pgn else 0
        intact, is_ended = 0, True
        with open(pgn_path or os.devnull, "rb") as old_pgn:
            for line_number, line in _journal_lines(journal_path):
                data = _json_object(line)
                if not data and not line.endswith(_LINE_ENDS):
                    break
                intact, is_ended = intact + len(line), line.endswith(_LINE_ENDS)
                if line_number == 1 or line.isspace():
                    continue
                try:
                    record = _decode(data, self._tournament)
                    text = game_to_pgn(record, self._tournament).encode()
                except (ValueError, TypeError, LookupError, AttributeError, OverflowError):
                    place = f"{journal_path}:{line_number}"
                    raise InputError(f"{place}: the journal is damaged") from None
                unchecked -= self._complete_game(old_pgn, unchecked, record, text)
                yield record
        if unchecked:
            raise self._foreign_pgn()
        # A last line that breaks off is a game that the kill caught half written. It is replayed.
        with _saving(journal_path):
            self._journal.truncate(intact)
        if not is_ended:
            _append(self._journal, b"\n")

    def begin(self) -> None:
        """Create the files, so that even a run killed in its first game can be resumed."""
        if journal := self._outputs.journal_path:
            self._open_files()
            if self._is_extended:
                self._replace_header(journal)

    def add(self, record: GameRecord) -> None:
        if self._journal:
            _write_line(self._journal, _encode(record))
        if self._pgn:
            self._append_pgn(game_to_pgn(record, self._tournament).encode())

    def write_summary(self, standings: Standings) -> None:
        if self._outputs.json:
            with _saving(self._outputs.json):
                write_json(self._outputs.json, summary(self._tournament, standings))

    def close(self) -> None:
        self._files.close()

    def _open_files(self) -> None:
        if self._journal:
            return
        journal, pgn = self._outputs.journal_path, self._outputs.pgn
        assert journal
        self._journal = self._open(journal, "wb" if _is_unbegun(journal) else "ab")
        if self._journal.tell() == 0:
            _write_line(self._journal, self._header)
        if pgn:
            self._pgn = self._open(pgn, "ab")

    @property
    def _header(self) -> dict[str, Any]:
        return _HEADER | {"settings": self._tournament.description}

    def _replace_header(self, journal: Path) -> None:
        assert self._journal
        self._journal.close()
        with replacing(journal) as draft, draft.open("wb") as new, journal.open("rb") as old:
            old.seek(len(next(_journal_lines(journal))[1]))
            new.write(_encode_line(self._header))
            shutil.copyfileobj(old, new)
        self._journal = self._open(journal, "ab")

    def _open(self, path: Path, mode: str) -> IO[bytes]:
        # With no buffer, a write that failed is not tried again when the file is closed.
        with _saving(path):
            return self._files.enter_context(path.open(mode, buffering=0))

    def _complete_game(self, pgn: IO[bytes], left: int, record: GameRecord, text: bytes) -> int:
        """Add what the PGN's last `left` bytes lack of this game, and say how many it had."""
        place = pgn.tell()
        older = islice(pgn_versions(record, self._tournament), 1, None)
        for version in chain([text], map(str.encode, older)):
            pgn.seek(place)
            if version.startswith(present := pgn.read(min(len(version), left))):
                self._append_pgn(version[len(present) :])
                return len(present)
        raise self._foreign_pgn()

    def _append_pgn(self, text: bytes) -> None:
        if self._pgn:
            _append(self._pgn, text)

    def _lock(self, journal: Path) -> None:
        path = Path(f"{journal}.lock")
        try:
            self._files.enter_context(filelock.FileLock(path, timeout=0))
        except filelock.Timeout:
            raise InputError(f"another match is writing to {journal}") from None
        except OSError as error:
            raise FileError(f"cannot write {path}: {error.strerror or error}") from None
        self._files.callback(_remove_quietly, path)

    def _check_resumable(self, journal: Path) -> None:
        if not journal.exists():
            raise InputError(f"there is nothing to resume: {journal} is missing")
        if not _is_unbegun(journal):
            self._check_header(journal)
        if self._outputs.json:
            check_json_output(self._outputs.json, self._tournament.description)

    def _check_header(self, journal: Path) -> None:
        header = _header_of(journal)
        if header.get("format") != _JOURNAL_FORMAT:
            raise InputError(f"{journal} is not the journal of a match")
        if header.get("version") != _JOURNAL_VERSION:
            raise InputError(
                f"{journal} has version {excerpt(repr(header.get('version')))} of the format, "
                f"and this Zermelo reads version {_JOURNAL_VERSION}"
            )
        settings = self._tournament.description
        self._is_extended = header.get("settings") != settings
        if changes := list(_changes(header.get("settings"), settings)):
            listed = "; ".join(excerpt(change, 200) for change in changes[:4])
            raise InputError(f"cannot resume with other settings: {listed}")

    def _foreign_pgn(self) -> InputError:
        return InputError(
            f"{self._outputs.pgn} is not as this match left it; "
            "move it away, and it will be written again from the journal"
        )


def check_writable(path: Path) -> None:
    """Find out before the games, not after them, that a result has nowhere to go."""
    if not path.parent.is_dir():
        raise InputError(f"cannot write {path}: the folder {path.parent} does not exist")
    if path.exists() and not path.is_file():
        raise InputError(f"cannot write {path}: it is not an ordinary file")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise InputError(f"cannot write {path}: permission denied")


def check_json_output(path: Path, resumed_settings: dict[str, Any] | None = None) -> None:
    """Refuse to replace a file, unless it holds earlier figures of the run that is resumed."""
    check_writable(path)
    if not _has_content(path):
        return
    if resumed_settings is None:
        raise InputError(f"{path} already exists and is not overwritten")
    earlier = _json_object(path.read_bytes()) if path.stat().st_size <= LONGEST_RECORD else {}
    if any(_changes(earlier.get("settings"), resumed_settings)):
        raise InputError(f"{path} is from a run with other settings, and is not overwritten")


def write_json(path: Path, data: dict[str, Any]) -> None:
    """Replace the file in one step, so that no reader ever sees half of it."""
    write_file(path, json.dumps(data, indent=2, allow_nan=False) + "\n")


@contextlib.contextmanager
def _saving(path: Path) -> Iterator[None]:
    try:
        with writing(path):
            yield
    except FileError as error:
        raise FileError(
            f"{error}. Put that right, then run the same command with --resume"
        ) from None


def _append(file: IO[bytes], data: bytes, sync: bool = False) -> None:
    with _saving(Path(file.name)):
        while data:
            data = data[file.write(data) :]
        if sync:
            os.fsync(file.fileno())


def _is_unbegun(journal: Path) -> bool:
    """Whether it is absent, or broke off within its first line and so holds no game."""
    if not _has_content(journal):
        return True
    line, opening = next(_journal_lines(journal))[1], _encode_line(_HEADER)[:-2]
    is_ours = opening.startswith(line[: len(opening)])
    return is_ours and not line.endswith(_LINE_ENDS) and not _json_object(line)


def _remove_quietly(path: Path) -> None:
    # Windows does not delete an open file. There filelock does it, once it has let go.
    with contextlib.suppress(OSError):
        path.unlink()


def _has_content(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0


def _journal_lines(path: Path) -> Iterator[tuple[int, bytes]]:
    # Text mode knows every kind of line end, and Latin-1 gives the bytes back as they were.
    with path.open(encoding="latin-1", newline="") as file:
        for number, line in enumerate(iter(lambda: file.readline(LONGEST_RECORD + 1), ""), 1):
            if len(line) > LONGEST_RECORD:
                raise InputError(f"{path}:{number}: a line has at most {LONGEST_RECORD} bytes")
            yield number, line.encode("latin-1")


def _header_of(journal: Path) -> dict[str, Any]:
    return _json_object(next(_journal_lines(journal))[1])


def _json_object(text: bytes) -> dict[str, Any]:
    with contextlib.suppress(ValueError, RecursionError):
        if isinstance(data := json.loads(text), dict):
            return data
    return {}


def _write_line(journal: IO[bytes], data: dict[str, Any]) -> None:
    _append(journal, _encode_line(data), sync=True)


def _encode_line(data: dict[str, Any]) -> bytes:
    return json.dumps(data, separators=(",", ":")).encode() + b"\n"


def _changes(old: Any, new: dict[str, Any]) -> Iterator[str]:
    """Those that forbid a resume. More pairs do not, since the earlier ones stay the same."""
    pairs = old.get("pairs") if isinstance(old, dict) else None
    if type(pairs) is int and pairs < new["pairs"]:
        new = new | {"pairs": pairs}
    return _differences(old, new, "")


def _differences(old: Any, new: Any, where: str) -> Iterator[str]:
    if isinstance(old, list) and isinstance(new, list):
        if len(old) != len(new):
            yield f"there were {len(old)} {where} and now there are {len(new)}"
            return
        old, new = dict(enumerate(old, 1)), dict(enumerate(new, 1))
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from _differences(old.get(key), new.get(key), f"{where}.{key}".lstrip("."))
    elif old != new:
        yield f"{where} was {json.dumps(old)} and is now {json.dumps(new)}"


def _encode(record: GameRecord) -> dict[str, Any]:
    # Principal variations would be most of the file, and nothing is rebuilt from them.
    figures = attrgetter("depth", "score", "mate", "nodes", "nps")
    moves = [
        (move.side, move.move, move.notation, move.info and figures(move.info), move.seconds)
        for move in record.moves
    ]
    clocks = [move.time_left for move in record.moves]
    faults = {ply: move.illegal_pv for ply, move in enumerate(record.moves) if move.illegal_pv}
    data = vars(record) | {"opening": record.opening.stored, "moves": moves}
    data |= {"time_left": clocks} if set(clocks) - {None} else {}
    return data | ({"illegal_pvs": faults} if faults else {})


def _is_sound(move: PlayedMove) -> bool:
    """Whether the standings can add it up."""
    info = move.info or Report()
    figures = info.depth, info.nodes, info.nps, move.time_left
    is_finite = all(abs(each) < _LARGEST_FIGURE for each in figures if each is not None)
    return is_finite and abs(move.seconds) < _LARGEST_FIGURE and repr(move.side) in ("0", "1")


def _decode(data: dict[str, Any], tournament: Tournament) -> GameRecord:
    number = data["number"]
    first, second = data["players"]
    start, opening_moves, _ = data["opening"]
    result, reason, termination, culprit = data["verdict"]
    if not (
        all(type(each) is int for each in (number, first, second))
        and 1 <= number <= tournament.total_games
        and (min(first, second), max(first, second)) in tournament.encounters
        and (culprit is None or (type(culprit) is int and culprit in (0, 1)))
    ):
        raise ValueError("not a game of this tournament")
    clocks, faults = data.get("time_left", [None] * len(data["moves"])), data.get("illegal_pvs", {})
    moves = tuple(
        PlayedMove(
            side, move, text, info and Report(*info), seconds, left, faults.get(str(ply), "")
        )
        for ply, ((side, move, text, info, seconds), left) in enumerate(
            zip(data["moves"], clocks, strict=True)
        )
    )
    if not all(map(_is_sound, moves)):
        raise ValueError("not a move's figures")
    return GameRecord(
        number=number,
        players=(first, second),
        opening=Opening(start, tuple(opening_moves), tournament.opening((number + 1) // 2).game),
        moves=moves,
        verdict=Verdict(Outcome(result), reason, Termination(termination), culprit),
        started=data["started"],
    )
