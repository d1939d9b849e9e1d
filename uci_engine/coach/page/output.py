"""The page's file: its frame and script, and each game as JSON that the script shows as text."""

import base64
import hashlib
import re
from collections.abc import Sequence
from html import escape
from pathlib import Path
from string import Template
from typing import IO, TypedDict

import msgspec

from movegen.position import Position
from movegen.scene import Gesture, Scene
from uci_engine import drawing
from uci_engine.coach.batch import ReviewedGame
from uci_engine.coach.coaching import counted, positions_along
from uci_engine.coach.outputs import Output
from uci_engine.coach.player import PlayerReview
from uci_engine.coach.printing import game_table, no_mistake, player_headline, player_tables
from uci_engine.coach.results import Highlight, MoveReview, Phrase
from uci_engine.drawing.scenes import PICTURES, gesture_json, scene_json
from uci_engine.formats.notation import Notation, notation_of
from uci_engine.formats.record import NULL_MOVE
from uci_engine.formats.text import Skipped

_FOLDER = Path(__file__).parent
_STYLES = drawing.FOLDER / "theme.css", drawing.FOLDER / "drawing.css", _FOLDER / "page.css"
_IMPORT = re.compile(r'^import (\{[^}]*\}) from "(.+)";', re.MULTILINE)
_EXPORT = re.compile(r"^export (\w+ (\w+))", re.MULTILINE)
_LINE_PLIES = 8
_BETTER, _REPLY = "Better", "The reply"
_COMMAND = re.compile(r"\[%[^]]*]")
"""What programs leave for each other in comments."""


class Ply(TypedDict):
    text: str
    changes: list[int]
    """The numbers of the parts that come or go."""


class Wording(TypedDict):
    """A part of a verdict. If it is a move, it leads so far along one of the `lines`."""

    text: str
    line: str
    depth: int


class GradedPly(Ply):
    label: str
    mover: int
    grade: str
    verdict: list[Wording]
    swing: str
    comment: str
    lines: dict[str, list[Ply]]


class GameData(TypedDict):
    title: str
    about: str
    roles: tuple[str, str]
    side: int | None
    table: Sequence[Sequence[str]]
    graph: list[float]
    turning_points: Sequence[int]
    remarks: list[str]
    start: list[int]
    comment: str
    moves: list[GradedPly]


class FileData(TypedDict):
    parts: list[str]
    """What a board is made of, each as JSON: a cell and its index, or another field and its name.
    All games share them, and two positions differ in few."""
    pictures: dict[str, str]
    skipped: list[str]
    headline: Sequence[str]
    tables: Sequence[Sequence[Sequence[str]]]


class PageOutput(Output):
    def __init__(self, path: Path, file: IO[bytes]) -> None:
        super().__init__(path, file)
        self._parts: dict[bytes, int] = {}
        self._pictures: set[str] = set()
        self._script = _joined(_FOLDER / "page.js")

    def begin(self) -> None:
        digest = base64.b64encode(hashlib.sha256(self._script.encode()).digest()).decode()
        style = "".join(map(_read, _STYLES))
        self.write(Template(_read(_FOLDER / "page.html")).substitute(style=style, hash=digest))

    def add(self, game: ReviewedGame) -> None:
        review, notation = game.review, notation_of(game.record.game)
        before = _scene(Position.parse(notation.rules, review.start))
        start = shown = self._board(before)
        moves: list[GradedPly] = []
        as_written = (move for move in game.record.moves if move.move != NULL_MOVE)
        for played, move, written in zip(game.steps, review.moves, as_written, strict=True):
            position, after = played.position, played.position.play(played.move)
            before = _scene(position) if played.follows_jump else before
            scene, better = _scene(after), before.gestures[move.best] if move.is_error else None
            board = self._board(scene, before.gestures[move.move], better, move.highlights)
            lines = self._lines(notation, move, position, board) if move.is_error else {}
            ply = GradedPly(
                text=move.move_text + move.mark,
                changes=sorted(shown ^ board),
                label=move.label,
                mover=move.mover,
                grade=move.grade,
                verdict=[_wording(move, it) for it in move.phrases or [Phrase(move.text)]],
                swing=move.swing if move.is_error else "",
                comment=_prose(f"{written.preface} {written.comment} {written.afterword}"),
                lines=lines,
            )
            moves.append(ply)
            before, shown = scene, board
        data = GameData(
            title=game.heading,
            about=" · ".join(filter(None, (game.occasion, review.opening))),
            roles=notation.rules.players,
            side=game.side,
            table=game_table(game),
            graph=review.graph,
            turning_points=review.turning_points,
            remarks=[no_mistake(game)] * (not review.turning_points) + game.left_out,
            start=sorted(start),
            comment=_prose(game.record.comment),
            moves=moves,
        )
        title = escape(f"{game.heading}  {game.date}".strip())
        self._write_data(f'class="game" data-title="{title}"', data)

    def end(self, skipped: Sequence[Skipped], player: PlayerReview | None, unreached: int) -> None:
        data = FileData(
            parts=[part.decode() for part in self._parts],
            pictures={address: PICTURES[address] for address in sorted(self._pictures)},
            skipped=[f"Skipped at line {each.line}: {each.cause}" for each in skipped]
            + [f"The review was stopped, with {counted(unreached, 'game')} left."]
            * (unreached > 0),
            headline=player_headline(player) if player else [],
            tables=player_tables(player) if player else [],
        )
        self._write_data('id="file"', data)
        self.write(f'<script type="module">{self._script}</script>\n')

    def _lines(
        self, notation: Notation, move: MoveReview, position: Position, shown: set[int]
    ) -> dict[str, list[Ply]]:
        """Each goes at least as far as the verdict quotes it. The board shows `shown`."""
        highlights = {it.moves: it.highlights for it in move.phrases if it.highlights}
        lines = {}
        for name, first, moves in (
            (_BETTER, 1, move.line),
            (_REPLY, 2, (move.move, *move.refutation)),
        ):
            quoted = (len(it.moves) for it in move.phrases if it.moves[:1] == moves[:1])
            moves = moves[: max([first + _LINE_PLIES - 1, *quoted])]
            scenes = [*map(_scene, positions_along(position, moves))]
            texts, last = notation.spell(position, moves), shown
            lines[name] = list[Ply]()
            for ply in range(first, len(moves) + 1):
                gesture = scenes[ply - 1].gestures[moves[ply - 1]]
                board = self._board(scenes[ply], gesture, None, highlights.get(moves[:ply], ()))
                lines[name].append(Ply(text=texts[ply - 1], changes=sorted(last ^ board)))
                last = board
        return lines

    def _board(
        self,
        scene: Scene,
        last: Gesture | None = None,
        better: Gesture | None = None,
        highlights: Sequence[Highlight] = (),
    ) -> set[int]:
        """The numbers of its parts."""
        fields = msgspec.structs.asdict(scene_json(scene, playable=False))
        fields |= {
            "last": gesture_json(last),
            "better": gesture_json(better),
            "highlights": highlights,
        }
        self._pictures.update(piece.picture for piece in fields["pieces"] if piece.picture)
        parts = map(msgspec.json.encode, [*enumerate(fields.pop("cells")), *fields.items()])
        return {self._parts.setdefault(part, len(self._parts)) for part in parts}

    def _write_data(self, attributes: str, data: object) -> None:
        # With no `<` in it, no name or comment can end the element.
        text = msgspec.json.encode(data).decode().replace("<", r"\u003c")
        self.write(f'<script type="application/json" {attributes}>{text}</script>\n')


def _joined(main: Path) -> str:
    """A module and all that it imports as one script, in which each keeps its own scope."""
    scopes: dict[Path, str] = {}

    def include(path: Path) -> str:
        def bind(match: re.Match[str]) -> str:
            return f"const {match[1]} = {include((path.parent / match[2]).resolve())};"

        name = f"{path.stem}_module"
        if path not in scopes:
            source = _IMPORT.sub(bind, _read(path))
            exports = ", ".join(name for _, name in _EXPORT.findall(source))
            body = _EXPORT.sub(r"\1", source)
            scopes[path] = f"const {name} = (() => {{\n{body}return {{ {exports} }};\n}})();\n"
        return name

    include(main)
    return "".join(scopes.values())


def _wording(move: MoveReview, phrase: Phrase) -> Wording:
    if phrase.moves[:1] == (move.move,):
        return Wording(text=phrase.text, line=_REPLY, depth=len(phrase.moves) - 1)
    return Wording(text=phrase.text, line=_BETTER * bool(phrase.moves), depth=len(phrase.moves))


def _prose(comment: str) -> str:
    return _COMMAND.sub("", comment).strip()


def _scene(position: Position) -> Scene:
    return position.rules.scene(position.state)


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")
