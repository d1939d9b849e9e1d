"""What the interface remembers: settings, and the game in progress of each kind."""

import json
import os
from contextlib import suppress
from dataclasses import asdict, dataclass, fields
from dataclasses import field as attribute
from itertools import count
from pathlib import Path
from typing import Any

import platformdirs

from movegen.errors import InputError, quoted
from uci_engine.registry import game_names
from uci_engine.tournament import TournamentError
from uci_engine.tournament.textfiles import TextFile, read_text_files
from uci_engine.tui.record import VERSION, FileError, GameRecord, Seat, field, versioned

MODES = ("one", "two", "watch")
DEFAULT_OPPONENT = Seat("level", "Knight")
SHORTEST_MOVE_TIME, LONGEST_MOVE_TIME = 0.01, 3600.0
LONGEST_PACE = 10.0
LARGEST_FILE = 50_000_000
"""Bytes, both as stored and unpacked."""


@dataclass
class Settings:
    game: str = "chess"
    specs: dict[str, str] = attribute(default_factory=dict)
    """Each game's parameters as last chosen, by its name."""
    mode: str = "one"
    side: int = 0
    opponent: Seat = DEFAULT_OPPONENT
    rival: Seat = DEFAULT_OPPONENT
    """The opponent's opponent, when engines play each other."""
    move_time: float = 1.0
    pace: float = 0.5
    """The least time between an engine's moves, so that they can be followed. Both in seconds."""
    grades: bool = True
    evaluation: bool = True
    engine_lines: bool = True
    """Show them unasked, when the window is large."""
    sprites: bool = True
    engines: dict[str, str] = attribute(default_factory=dict)
    """The commands of outside chess engines, by name."""
    entrants: list[str] = attribute(default_factory=lambda: ["Zermelo Rook", "Zermelo Queen"])
    pairs: int = 5
    time_control: str = "10+0.1"

    @classmethod
    def from_json(cls, file: TextFile) -> "Settings":
        data, settings = versioned(file, "settings file"), cls()
        for name in (each.name for each in fields(cls) if each.name in data):
            kind = type(getattr(settings, name))
            value = Seat.read(data[name]) if kind is Seat else field(data, name, kind)
            setattr(settings, name, value)
        texts = [*settings.specs.values(), *settings.engines.values(), *settings.entrants]
        sound = {
            "a name or command": all(isinstance(text, str) and "\0" not in text for text in texts),
            "'game'": settings.game in game_names(),
            "'mode'": settings.mode in MODES,
            "'side'": settings.side in (0, 1),
            "'move_time'": SHORTEST_MOVE_TIME <= settings.move_time <= LONGEST_MOVE_TIME,
            "'pace'": 0 <= settings.pace <= LONGEST_PACE,
        }
        for what, holds in sound.items():
            if not holds:
                raise FileError(f"{what} has a value that it cannot take")
        return settings


def default_folder() -> Path:
    chosen = os.environ.get("ZERMELO_DATA_DIR")
    return Path(chosen) if chosen else platformdirs.user_data_path("zermelo", appauthor=False)


class Storage:
    """Trouble with these files never stops play: it is collected in `warnings`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.warnings: list[str] = []
        self._unwritable: set[Path] = set()
        self.settings: Settings = self._read(folder / "settings.json", Settings) or Settings()

    def save_settings(self) -> None:
        text = json.dumps({"version": VERSION, **asdict(self.settings)}, indent=2)
        self._write(self.folder / "settings.json", text + "\n")

    def game_in_progress(self, name: str) -> GameRecord | None:
        record: GameRecord | None = self._read(self._game_path(name), GameRecord)
        return record if record and not record.finished and record.moves else None

    def keep(self, name: str, record: GameRecord) -> None:
        self._write(self._game_path(name), record.to_json())

    def keep_tournament(self, pgn: str) -> None:
        self._write(self.folder / "last-tournament.pgn", pgn)

    def retire(self, name: str) -> None:
        """Make way for a new game. One that was unfinished can still be opened."""
        if self.game_in_progress(name):
            with suppress(OSError):
                path = self._game_path(name)
                path.replace(path.with_suffix(".previous.json"))

    def _game_path(self, name: str) -> Path:
        return self.folder / "games" / f"{name}.json"

    def _read(self, path: Path, kind: Any) -> Any:
        if not os.path.exists(path):
            return None
        try:
            return kind.from_json(read_file(path))
        except InputError as error:
            names = (path.with_name(f"{path.name}.damaged-{number}") for number in count(1))
            aside = next(name for name in names if not os.path.exists(name))
            try:
                path.rename(aside)
                fate = f"It has been set aside as {aside.name}."
            except OSError:
                self._unwritable.add(path)
                fate = "It has been left alone."
            self.warnings.append(f"{path} could not be used: {error}. {fate}")
            return None

    def _write(self, path: Path, text: str) -> None:
        if path in self._unwritable:
            return
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
        try:
            write_file(path, text)
        except FileError as error:
            warning = f"Nothing is being remembered: {error}."
            if warning not in self.warnings:
                self.warnings.append(warning)


def typed_path(text: str) -> Path:
    """A path as people give one: perhaps in quotation marks, perhaps from `~`."""
    text = text.strip().strip("\"'")
    if not text or "\0" in text:
        raise FileError("give the name of a file")
    return Path(os.path.expanduser(text))


def read_file(path: Path) -> TextFile:
    if not os.path.isfile(path):
        raise FileError(f"there is no file {quoted(str(path))}")
    try:
        files = read_text_files(path, LARGEST_FILE)
    except TournamentError as error:
        raise FileError(str(error)) from None
    text = "\n".join(file.text for file in files)
    return TextFile(path.name, text, "\n".join(file.verbatim for file in files))


def write_file(path: Path, text: str) -> None:
    """Whole or not at all."""
    unfinished = path.parent / f".{path.name}.{os.getpid()}.part"
    try:
        with unfinished.open("w", encoding="utf-8", errors="replace") as file:
            file.write(text)
        unfinished.replace(path)
    except OSError as error:
        with suppress(OSError):
            unfinished.unlink()
        raise FileError(f"cannot write {path}: {error.strerror or error}") from None
