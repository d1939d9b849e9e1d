"""Calling a kernel by its address, where `intrinsics.call` has too few arguments."""

# mypy: disable-error-code="empty-body"

from movegen.jit.functions import intrinsic


@intrinsic("""
    %f = inttoptr i64 %kernel to ptr
    %r = call i64 %f(i64 %a, i64 %b, i64 %c, i64 %d, i64 %e)
    ret i64 %r""")
def call_five(kernel: int, a: int, b: int, c: int, d: int, e: int) -> int:
    """Pass 0 for the parameters that it lacks."""
