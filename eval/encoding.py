"""A game as a learner meets it: a fixed number for each move, and an array for each position."""

# mypy: disable-error-code="empty-body"

from collections.abc import Sequence
from typing import Any, ClassVar

from movegen.contract import NOISY, Header
from movegen.jit import U64, Bytes, Kernel, Record, address_of, inline, intrinsic, kernel, u64
from movegen.rules import Rules


class Size(Record):
    """The last two numbers of an observation's shape."""

    height: int
    width: int


@kernel
def move_itself(position: Header, move: int) -> int:
    return move & ~NOISY


class Encoding:
    """A subclass sets whatever it can do better than the defaults, which are worked out from seeded
    random games. A kernel may leave out its last parameters."""

    actions = 0
    """Actions are numbered below this. By default it is the power of two above every move seen."""
    action: ClassVar[Kernel] = move_itself
    """`(position, move, data) -> action`, which differs for each legal move of a position."""
    observe: ClassVar[Kernel | None] = None
    """`(position, Bytes, player, data)`: fill zeroed bytes with what that player sees. By default
    there is one for each bit, or each value, of each field of the position's record."""
    shape: tuple[int, ...] = ()
    """Of what `observe` fills."""
    largest = 1
    """No byte of an observation is above this."""
    has_own_loop: ClassVar[bool] = False
    """Whether to compile the loop that steps games again, with this game's kernels inside it. That
    pays only if they are so small that calling them is much of the work."""

    def __init__(self, rules: Rules[Any]) -> None:
        self.rules = rules

    def data(self) -> Record:
        size = Size.new()
        size.height, size.width = (1, 1, *self.shape)[-2:]
        return size

    def starts(self) -> list[str]:
        """The positions that a game may begin from, if there are several."""
        return []


def plane_ir(bits: Sequence[int]) -> str:
    """For an intrinsic `(address, bits)` that writes a byte for each of these bits, in order."""
    kind, picks = f"<{len(bits)} x i8>", ", ".join(f"i32 {bit}" for bit in bits)
    return f"""
    %flags = bitcast i64 %bits to <64 x i1>
    %bytes = zext <64 x i1> %flags to <64 x i8>
    %plane = shufflevector <64 x i8> %bytes, <64 x i8> poison, <{len(bits)} x i32> <{picks}>
    %to = inttoptr i64 %address to ptr
    store {kind} %plane, ptr %to, align 1
    ret void"""


@intrinsic(plane_ir(range(64)))
def _write_plane(address: int, bits: U64) -> None: ...


@inline
def see_bitboard(out: Bytes, plane: int, bits: U64) -> None:
    """For planes of 8 by 8."""
    _write_plane(address_of(out) + 64 * plane, bits)


@inline
def see_number(out: Bytes, plane: int, number: int) -> None:
    """Fill a plane of 8 by 8."""
    for cell in range(64):
        out[64 * plane + cell] = number


@inline
def see_corner(out: Bytes, plane: int, bits: U64, size: Size) -> None:
    """For a smaller board in the low corner of a bitboard."""
    for row in range(size.height):
        first = (plane * size.height + row) * size.width
        for column in range(size.width):
            out[first + column] = bits >> u64(8 * row + column) & u64(1)
