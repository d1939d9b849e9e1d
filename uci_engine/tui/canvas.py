"""A picture made of terminal cells, each of which is two square pixels or one character."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region
from textual.strip import Strip

from uci_engine.tui.palette import PANEL, blend, ink_on
from uci_engine.tui.shapes import Block


class _Letter(NamedTuple):
    text: str
    ink: str
    bold: bool
    ruled: bool


class Canvas:
    """Pixels have (x, y); characters have (x, row), where row = y // 2. Overflow is clipped."""

    def __init__(self, width: int, rows: int) -> None:
        self.width, self.rows = width, rows
        self._pixels = [[PANEL] * width for _ in range(2 * rows)]
        self._letters: dict[tuple[int, int], _Letter] = {}

    def fill(self, area: Region, colour: str, share: float = 1.0) -> None:
        """Paint pixels, behind any characters there."""
        area = area.intersection(Region(0, 0, self.width, 2 * self.rows))
        for line in self._pixels[area.y : area.bottom]:
            line[area.x : area.right] = (
                [colour] * area.width
                if share >= 1
                else [blend(under, colour, share) for under in line[area.x : area.right]]
            )

    def write(
        self,
        x: int,
        row: int,
        text: str,
        colour: str = "",
        *,
        bold: bool = False,
        ruled: bool = False,
    ) -> None:
        """Without a colour, the text takes one that stands out. `ruled` underlines it."""
        for column, letter in enumerate(text, x):
            if self._holds(column, 2 * row):
                ink = colour or ink_on(self._pixels[2 * row][column])
                self._letters[column, row] = _Letter(letter, ink, bold, ruled)

    def stamp(self, area: Region, blocks: Iterable[Block], colour: str, paper: str) -> None:
        """Draw a shape in an area that starts on a whole row."""
        for across, down, letter, inverted in blocks:
            x, row = area.x + across, area.y // 2 + down
            self.fill(Region(x, 2 * row, 1, 2), colour if inverted else paper)
            self.write(x, row, letter, paper if inverted else colour)

    def strips(self) -> list[Strip]:
        return [
            Strip(
                [
                    Segment("".join(letter for letter, _ in run), _style(*look))
                    for look, run in groupby(self._row(row), key=lambda cell: cell[1])
                ],
                self.width,
            )
            for row in range(self.rows)
        ]

    def _row(self, row: int) -> Iterator[tuple[str, tuple[str, str, bool, bool]]]:
        upper, lower = self._pixels[2 * row : 2 * row + 2]
        for x, (top, bottom) in enumerate(zip(upper, lower, strict=True)):
            if letter := self._letters.get((x, row)):
                yield letter.text, (letter.ink, top, letter.bold, letter.ruled)
            else:
                yield " " if top == bottom else "▄", (bottom, top, False, False)

    def _holds(self, x: int, y: int) -> bool:
        return 0 <= x < self.width and 0 <= y < 2 * self.rows


@lru_cache(maxsize=4096)
def _style(ink: str, paper: str, bold: bool, ruled: bool) -> Style:
    return Style(color=ink, bgcolor=paper, bold=bold, underline=ruled)
