"""Games in which Black moves first, though a record here has player 1 under `White`.

Other programs name the players of reversi and gomoku by their colours. Such a game's tags are
swapped when it is read, and marked so that they are swapped back wherever they are given out.
"""

from collections.abc import Mapping

_MARK, _BLACK = "FirstPlayer", "Black"
_COLOURS = ("White", "Black")


def is_marked(tags: Mapping[str, str]) -> bool:
    return tags.get(_MARK) == _BLACK


def by_player(tags: Mapping[str, str]) -> dict[str, str]:
    """A record's tags, from those of a file that goes by colour."""
    return swapped(tags) | {_MARK: _BLACK}


def by_colour(tags: Mapping[str, str]) -> dict[str, str]:
    """A record's tags as its file had them."""
    return swapped(tags) if is_marked(tags) else dict(tags)


def swapped(tags: Mapping[str, str]) -> dict[str, str]:
    """`WhiteElo` and the like go with their player."""
    return {_other(tag): value for tag, value in tags.items()}


def _other(tag: str) -> str:
    for colour, other in (_COLOURS, _COLOURS[::-1]):
        if tag.startswith(colour):
            return other + tag.removeprefix(colour)
    return tag
