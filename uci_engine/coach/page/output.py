"""The page's file: its frame and script, and each game as JSON that the script shows as text."""

import base64
import hashlib
import re
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from string import Template
from typing import IO, Any

import msgspec

from movegen.position import Position
from uci_engine.coach.batch import ReviewedGame
from uci_engine.coach.coaching import counted, positions_along
from uci_engine.coach.outputs import Output
from uci_engine.coach.page.drawing import Drawing, Stamp
from uci_engine.coach.player import PlayerReview
from uci_engine.coach.printing import game_table, no_mistake, player_headline, player_tables
from uci_engine.coach.results import MoveReview
from uci_engine.formats.notation import Notation, notation_of
from uci_engine.formats.record import NULL_MOVE
from uci_engine.formats.text import Skipped

_LINE_PLIES = 8
_COMMAND = re.compile(r"\[%[^]]*]")
"""What programs leave for each other in comments."""


class PageOutput(Output):
    def __init__(self, path: Path, file: IO[bytes]) -> None:
        super().__init__(path, file)
        self._stamps: dict[Stamp, int] = {}
        """Their numbers. All games share them, and a kind of game has only so many."""
        self._script = _asset("page.js")

    def begin(self) -> None:
        digest = base64.b64encode(hashlib.sha256(self._script.encode()).digest()).decode()
        self.write(Template(_asset("page.html")).substitute(style=_asset("page.css"), hash=digest))

    def add(self, game: ReviewedGame) -> None:
        review, notation = game.review, notation_of(game.record.game)
        start = Position.parse(notation.rules, review.start)
        before = first = _drawing(start)
        steps, shown = [], first.stamps
        as_written = (move for move in game.record.moves if move.move != NULL_MOVE)
        for played, move, written in zip(game.steps, review.moves, as_written, strict=True):
            position, after = played.position, played.position.play(played.move)
            before = _drawing(position) if played.follows_jump else before
            drawing, gestures = _drawing(after), before.scene.gestures
            stamps = drawing.stamps | drawing.trace(gestures[move.move])
            lines = {}
            if move.is_error:
                stamps |= drawing.advice(gestures[move.best])
                lines = {
                    "Better": self._line(notation, position, before, move.line, stamps),
                    "The reply": self._line(notation, after, drawing, move.refutation, stamps),
                }
            step = self._step(move.move_text + move.mark, drawing, notation, shown ^ stamps)
            comment = _COMMAND.sub(
                "", f"{written.preface} {written.comment} {written.afterword}"
            ).strip()
            steps.append(step | _verdict(move) | {"comment": comment, "lines": lines})
            before, shown = drawing, stamps
        opening = self._step("", first, notation, first.stamps)
        near = first.scene.near_player
        data = {
            "title": game.heading,
            "about": " · ".join(filter(None, (game.occasion, review.opening))),
            "players": game.players,
            "colours": first.scene.colours,
            "viewBox": first.view_box,
            "canTurn": near is not None,
            "isTurned": near is not None and game.side not in (None, near),
            "table": game_table(game),
            "graph": review.graph,
            "turningPoints": review.turning_points,
            "remarks": [no_mistake(game)] * (not review.turning_points) + game.left_out,
            "start": opening | {"comment": _COMMAND.sub("", game.record.comment).strip()},
            "moves": steps,
        }
        title = escape(f"{game.heading}  {game.date}".strip())
        self._write_data(f'class="game" data-title="{title}"', data)

    def end(self, skipped: Sequence[Skipped], player: PlayerReview | None, unreached: int) -> None:
        pictures: dict[str, int] = {}
        stamps = [
            (it.layer, pictures.setdefault(it.svg, len(pictures)), it.place, it.turned_place)
            for it in self._stamps
        ]
        data = {
            "stamps": stamps,
            "pictures": list(pictures),
            "skipped": [f"Skipped at line {each.line}: {each.cause}" for each in skipped]
            + [f"The review was stopped, with {counted(unreached, 'game')} left."]
            * (unreached > 0),
            "headline": player_headline(player) if player else [],
            "tables": player_tables(player) if player else [],
        }
        self._write_data('id="file"', data)
        self.write(f'<script type="module">{self._script}</script>\n')

    def _line(
        self,
        notation: Notation,
        position: Position,
        before: Drawing,
        moves: Sequence[str],
        shown: frozenset[Stamp],
    ) -> list[dict[str, Any]]:
        """Play from a position whose drawing is `before`, while the board shows `shown`."""
        steps, moves = [], moves[:_LINE_PLIES]
        reached = positions_along(position, moves)[1:]
        for move, text, after in zip(moves, notation.spell(position, moves), reached, strict=False):
            drawing = _drawing(after)
            stamps = drawing.stamps | drawing.trace(before.scene.gestures[move])
            steps.append(self._step(text, drawing, notation, shown ^ stamps))
            before, shown = drawing, stamps
        return steps

    def _step(
        self, text: str, drawing: Drawing, notation: Notation, changed: Iterable[Stamp]
    ) -> dict[str, Any]:
        """`changed` are the stamps that come or go."""
        scene, numbers = drawing.scene, self._stamps
        tallies = zip(notation.rules.players, scene.tallies or (), strict=False)
        return {
            "text": text,
            "changes": [numbers.setdefault(stamp, len(numbers)) for stamp in sorted(changed)],
            "caption": " · ".join([*(f"{name} {n}" for name, n in tallies), *scene.notes]),
        }

    def _write_data(self, attributes: str, data: object) -> None:
        # With no `<` in it, no name or comment can end the element.
        text = msgspec.json.encode(data).decode().replace("<", r"\u003c")
        self.write(f'<script type="application/json" {attributes}>{text}</script>\n')


def _verdict(move: MoveReview) -> dict[str, Any]:
    return {
        "label": move.label,
        "mover": move.mover,
        "grade": move.grade,
        "verdict": move.text,
        "swing": move.swing if move.is_error else "",
    }


def _drawing(position: Position) -> Drawing:
    return Drawing(position.rules.scene(position.state))


def _asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")
