"""The files of a review. Each takes one game at a time, and appears whole at the end."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import msgspec

from movegen.files import spooling, writing
from uci_engine.coach.annotation import annotated
from uci_engine.coach.batch import ReviewedGame
from uci_engine.coach.player import PlayerReview
from uci_engine.formats.colours import by_colour
from uci_engine.formats.games import format_game
from uci_engine.formats.record import Record, line_of
from uci_engine.formats.text import Skipped

_VERSION = 1
_ORIGIN_TAGS = ("Site", "Date", "White", "Black", "FirstPlayer")


class Output:
    def __init__(self, path: Path, file: IO[bytes]) -> None:
        self._path, self._file = path, file
        self._separator = ""

    def begin(self) -> None:
        pass

    def add(self, game: ReviewedGame) -> None:
        raise NotImplementedError

    def end(self, skipped: Sequence[Skipped], player: PlayerReview | None, unreached: int) -> None:
        """`unreached` counts the games that a review which was stopped never came to."""

    def write(self, text: str) -> None:
        with writing(self._path):
            self._file.write(text.encode(errors="replace"))

    def write_item(self, item: object) -> None:
        """The next in a JSON list."""
        self.write(f"{self._separator}\n{_json(item)}")
        self._separator = ","


@contextmanager
def opened(kind: type[Output], path: Path) -> Iterator[Output]:
    with spooling(path) as file:
        output = kind(path, file)
        output.begin()
        yield output


class PgnOutput(Output):
    def add(self, game: ReviewedGame) -> None:
        self.write(format_game(annotated(game.record, game.review)))


class JsonOutput(Output):
    def begin(self) -> None:
        self.write(f'{{"version": {_VERSION}, "games": [')

    def add(self, game: ReviewedGame) -> None:
        origin = {"file": game.file, "line": game.line}
        about = origin | {"players": game.players, "result": game.result}
        setups = {at: str(step.position) for at, step in enumerate(game.steps) if step.follows_jump}
        rest = {"tags": by_colour(game.review.tags), "setups": setups, "left_out": game.left_out}
        self.write_item(about | msgspec.structs.asdict(game.review) | rest)

    def end(self, skipped: Sequence[Skipped], player: PlayerReview | None, unreached: int) -> None:
        causes = [each._asdict() for each in skipped]
        self.write(f'\n],\n"skipped": {_json(causes)},\n"unreached": {unreached},')
        self.write(f'\n"player": {_json(player)}}}\n')


class PuzzleOutput(Output):
    """As games, which other programs open, unless the file's name asks for JSON."""

    @property
    def _is_json(self) -> bool:
        return self._path.suffix.lower() == ".json"

    def begin(self) -> None:
        self.write(f'{{"version": {_VERSION}, "puzzles": [' * self._is_json)

    def add(self, game: ReviewedGame) -> None:
        if not self._is_json:
            return self.write("".join(map(format_game, _puzzle_records(game))))
        for index, puzzle in game.puzzles.items():
            self.write_item({"line": game.line, "ply": index + 1} | msgspec.structs.asdict(puzzle))
        return None

    def end(self, skipped: Sequence[Skipped], player: PlayerReview | None, unreached: int) -> None:
        self.write("\n]}\n" * self._is_json)


def _puzzle_records(game: ReviewedGame) -> Iterator[Record]:
    """Each starts at its position, with the goal as a comment and the solution as its moves."""
    for index, puzzle in game.puzzles.items():
        missed, moves = game.review.moves[index], line_of(puzzle.solution)
        moves[0].comment = f"The game went {missed.label} {missed.move_text}{missed.mark}"
        tags = {"Event": f"Puzzle from {game.title}, move {missed.number}"}
        tags |= {tag: it for tag, it in game.record.tags.items() if tag in _ORIGIN_TAGS}
        tags |= {"Themes": ", ".join(puzzle.themes)} if puzzle.themes else {}
        yield Record(puzzle.game, puzzle.position, moves, None, tags, puzzle.goal)


def _json(value: Any) -> str:
    return msgspec.json.encode(value).decode()
