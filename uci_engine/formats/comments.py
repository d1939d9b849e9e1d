"""Long comments are wrapped when written, and have to come back as their writer typed them.

A line break counts as wrapping if the next word had no room. To show that a break is the writer's
own, the line after it is indented.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

LINE_WIDTH = 79

# A command such as `[%clk 0:03:00]` stays whole, and no line may begin as a tag or an escape does.
_WORD = re.compile(r"(?:\[%[^\[\]]{0,60}\]|[^ ]| (?![^ %\[])|(?<= ) )+")


def words_of(line: str) -> list[str]:
    """The pieces between which a line may be broken. Single spaces join them again."""
    return _WORD.findall(line)


def unwrap(lines: Sequence[tuple[str, int]]) -> str:
    """A comment from its part of each line, with the length of that whole line."""
    pieces = [lines[0][0].strip()]
    for (above, width), (text, _) in pairwise(lines):
        joint = " " if _is_wrapped(above.strip(), width, text) else "\n"
        pieces += joint, text.strip()
    return "".join(pieces)


def _is_wrapped(above: str, width: int, text: str) -> bool:
    if not above or not text[:1].strip():
        return False
    # Other programs wrap at 80. A line that is longer still, and not one word, was never wrapped.
    if width > LINE_WIDTH + 1 and len(words_of(above)) > 1:
        return False
    return width + 1 + len(words_of(text)[0]) > LINE_WIDTH
