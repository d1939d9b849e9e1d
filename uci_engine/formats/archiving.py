"""What a library knows of one game beyond its rules. A game's notation may name a subclass."""

# mypy: disable-error-code="empty-body"

from collections.abc import Callable
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

from movegen.errors import InputError
from movegen.jit import Array, Kernel, intrinsic, kept_property
from uci_engine.catalogue.manifest import resolve
from uci_engine.formats.notation import Notation, notation_of

if TYPE_CHECKING:
    from movegen.rules import Rules


@intrinsic("""
    %f = inttoptr i64 %kernel to ptr
    %r = call i64 %f(i64 %a, i64 %b, i64 %c, i64 %d)
    ret i64 %r""")
def call_with_four(kernel: int, a: int, b: int, c: int, d: int) -> int:
    """As `call`, for `read_move` and `write_move`."""


class Archiving:
    """The defaults suit any game: its files are read and written in Python."""

    read_move: Kernel | None = None
    """`(position, text, length, scratch MoveList) -> move`, or at most 0 for bytes that are not a
    legal move. With it the game's plain records are scanned by compiled code. No tag but `Variant`
    may name the game, and a move's text in the protocol must not depend on the position."""
    write_move: Kernel | None = None
    """`(position, child, move, text) -> length`, of at most ten bytes. It goes with `read_move`."""

    def __init__(self, rules: "Rules[Any]") -> None:
        self.rules = rules

    def material(self, text: str) -> tuple[Kernel, tuple[int, int]]:
        """A kernel of a position, and the values that it has for the material that is described."""
        raise InputError(f"games of {self.rules.title} cannot be searched by material")

    def book_key(self) -> Kernel:
        """It gives the number by which a Polyglot book knows a position."""
        raise InputError(f"a Polyglot book cannot hold games of {self.rules.title}")

    def book_moves(self, codes: Array) -> Array:
        """As the book has them, in 16 bits each."""
        raise NotImplementedError

    @kept_property
    def move_text(self) -> Callable[[int], str]:
        """For a game that has `read_move`."""
        start = self.rules.start()
        return cache(lambda code: self.rules.move_text(start, code))


def archiving_of(spec: str) -> Archiving:
    return _archiving(notation_of(spec, files=False))


@lru_cache(maxsize=64)
def _archiving(notation: Notation) -> Archiving:
    archiving: Archiving = resolve(notation.archiving)(notation.rules)
    return archiving
