"""Tests on a whole array at once, with the answers as a bitboard."""

# mypy: disable-error-code="empty-body"

from movegen.jit.functions import intrinsic
from movegen.jit.memory import U64


@intrinsic("""
    %p = inttoptr i64 %address to ptr
    %items = load <64 x i32>, ptr %p, align 4
    %narrow = trunc i64 %mask to i32
    %first = insertelement <64 x i32> poison, i32 %narrow, i32 0
    %masks = shufflevector <64 x i32> %first, <64 x i32> poison, <64 x i32> zeroinitializer
    %common = and <64 x i32> %items, %masks
    %found = icmp ne <64 x i32> %common, zeroinitializer
    %bits = bitcast <64 x i1> %found to i64
    ret i64 %bits""")
def matching(address: int, mask: int) -> U64:
    """Which of 64 consecutive 32-bit numbers have a bit in common with `mask`."""
