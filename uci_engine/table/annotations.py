"""What a person writes and draws on a move, as PGN keeps it: words, glyphs, arrows and circles.

Arrows and circles are the commands `[%cal Ge2e4]` and `[%csl Rd5]` in the move's comment. Cells
that are not named by a letter and a number are quoted, and joined by a hyphen: `[%cal G11-15]`.
"""

import re
from collections.abc import Iterable, Sequence
from typing import Literal, TypeAlias, cast
from urllib.parse import quote, unquote

import msgspec

from movegen.errors import InputError
from uci_engine.library.scoresheet import Node

Colour: TypeAlias = Literal["G", "R", "B", "Y"]

LONGEST_COMMENT = 10_000
JUDGEMENTS = {
    3: "Brilliant move",
    1: "Good move",
    5: "Interesting move",
    6: "Dubious move",
    2: "Mistake",
    4: "Blunder",
}
"""The marks of which a move has only one, by their numbers in PGN."""

_MOST_EARLIER_COMMENTS = 20
_MOST_SHAPES = 100
_MOST_NAGS, _HIGHEST_NAG = 16, 255
_GLYPHS = {
    **dict(enumerate(("!", "?", "!!", "??", "!?", "?!", "□"), 1)),
    **{10: "=", 11: "=", 12: "=", 13: "∞", 14: "+=", 15: "=+", 16: "±", 17: "∓"},
    **{18: "+−", 19: "−+", 20: "+−", 21: "−+", 140: "∆", 146: "N"},
    # Each of these is one number for White and the next for Black.
    **{
        nag + side: glyph
        for nag, glyph in {22: "⊙", 32: "↻", 36: "↑", 40: "→", 44: "=∞", 132: "⇆", 138: "⊕"}.items()
        for side in (0, 1)
    },
}
_COMMAND = re.compile(r" ?\[%[^\[\]]*\]")
_SHAPES = re.compile(r" ?\[%(cal|csl)\s([^\[\]]*)\]")
_ARROW = re.compile(r"([a-z][0-9]+)([a-z][0-9]+)|([^-]+)-([^-]+)")


class Shape(msgspec.Struct, frozen=True):
    """An arrow, or a circle if both its ends are one cell."""

    colour: Colour
    origin: str
    target: str


def words_in(comment: str) -> str:
    """Without the commands, such as `[%eval 0.3]`, that are for programs."""
    return _COMMAND.sub("", comment).strip() if "[%" in comment else comment


def shapes_in(comment: str) -> tuple[Shape, ...]:
    """What cannot be read is passed over."""
    shapes = []
    for command, listed in _SHAPES.findall(comment):
        for item in re.findall(r"\b[GRBY][^\s,]+", listed):
            colour, cells = cast(Colour, item[0]), item[1:]
            if command == "csl":
                shapes.append(Shape(colour, unquote(cells), unquote(cells)))
            elif arrow := _ARROW.fullmatch(cells):
                shapes.append(Shape(colour, *map(unquote, filter(None, arrow.groups()))))
    return tuple(shapes[:_MOST_SHAPES])


def glyphs_of(nags: Sequence[int]) -> tuple[str, str]:
    """The one that judges the move, and those that follow it: `!?` and `± →`."""
    judging = (_GLYPHS[nag] for nag in nags if nag in JUDGEMENTS)
    others = (_GLYPHS.get(nag, f"${nag}") for nag in nags if nag and nag not in JUDGEMENTS)
    return next(judging, ""), " ".join(others)


def write(node: Node, text: str, was: str | None) -> None:
    """Replace the words, and keep the commands. If the words are no longer those that the writer
    saw, both texts are kept."""
    if len(text) > LONGEST_COMMENT:
        raise InputError(f"A comment has at most {LONGEST_COMMENT} characters.")
    had = [each.strip() for each in _COMMAND.findall(node.remarks)]
    commands = list(dict.fromkeys([*had, *(each.strip() for each in _COMMAND.findall(text))]))
    old, text = words_in(node.remarks), words_in(text.strip())
    if was is not None and words_in(was) != old and old not in text:
        both = old if text in old else f"{old}\n\n{text}"
        text = both if len(both) <= LONGEST_COMMENT else text
    if (text, commands) != (old, had):
        earlier = [each for each in (*node.earlier_comments, old) if each not in text]
        node.earlier_comments = earlier[-_MOST_EARLIER_COMMENTS:]
        node.preface, node.comment = "", " ".join([*commands, text]).strip()


def sketch(node: Node, shape: Shape | None) -> None:
    """Draw a shape, or rub it out if it is there in that colour. None rubs out all."""
    shapes = []
    if shape:
        old, ends = shapes_in(node.remarks), (shape.origin, shape.target)
        shapes = [it for it in old if (it.origin, it.target) != ends] + [shape] * (shape not in old)
    if len(shapes) > _MOST_SHAPES:
        raise InputError(f"A move has at most {_MOST_SHAPES} arrows and circles.")
    listed = {
        "csl": [it.colour + _quoted(it.target) for it in shapes if it.origin == it.target],
        "cal": [it.colour + _arrow(it) for it in shapes if it.origin != it.target],
    }
    commands = [f"[%{name} {','.join(items)}]" for name, items in listed.items() if items]
    node.preface = _SHAPES.sub("", node.preface).strip()
    node.comment = " ".join([_SHAPES.sub("", node.comment), *commands]).strip()


def mark(node: Node, nags: Iterable[int]) -> None:
    nags = sorted(set(nags))
    if len(nags) > _MOST_NAGS or not all(0 < nag <= _HIGHEST_NAG for nag in nags):
        raise InputError(f"A move has at most {_MOST_NAGS} marks, numbered 1 to {_HIGHEST_NAG}.")
    node.nags = nags


def _arrow(shape: Shape) -> str:
    ends = shape.origin, shape.target
    is_plain = all(re.fullmatch("[a-z][0-9]+", end) for end in ends)
    return ("" if is_plain else "-").join(map(_quoted, ends))


def _quoted(cell: str) -> str:
    return quote(cell, safe="").replace("-", "%2D")
