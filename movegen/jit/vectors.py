"""Values that hold many numbers at once. `+`, `-` and `*` work on them lane by lane.

They are wider than any register, which unrolls the loops that use them. LLVM splits them into what
the processor has, so the integer results are the same everywhere.
"""

# mypy: disable-error-code="empty-body"

from movegen.jit.functions import intrinsic
from movegen.jit.memory import U64, Vector

SHORT_LANES = 128
FLOAT_LANES = 64

_SHORTS = f"<{SHORT_LANES} x i16>"
_WIDENED = f"<{SHORT_LANES} x i32>"
_SUMS = f"<{SHORT_LANES // 2} x i32>"
_FLOATS = f"<{FLOAT_LANES} x float>"


class ShortVector(Vector):
    llvm = "i16", SHORT_LANES


class SumVector(Vector):
    llvm = "i32", SHORT_LANES // 2


class FloatVector(Vector):
    llvm = "float", FLOAT_LANES


def load_ir(kind: str) -> str:
    return f"%p = inttoptr i64 %address to ptr %v = load {kind}, ptr %p, align 2 ret {kind} %v"


def store_ir(kind: str) -> str:
    return f"%p = inttoptr i64 %address to ptr store {kind} %lanes, ptr %p, align 2 ret void"


def spread_ir(kind: str, item: str, lanes: int) -> str:
    """Defines `%all`, with `%item` in every lane."""
    return f"""
    %first = insertelement {kind} poison, {item} %item, i64 0
    %all = shufflevector {kind} %first, {kind} poison, <{lanes} x i32> zeroinitializer"""


def picks_ir(lanes: range) -> str:
    """The last operand of a `shufflevector`."""
    return f"<{len(lanes)} x i32> <{', '.join(f'i32 {lane}' for lane in lanes)}>"


_EVEN, _ODD = (picks_ir(range(first, SHORT_LANES, 2)) for first in range(2))


@intrinsic(load_ir(_SHORTS))
def load_shorts(address: int) -> ShortVector: ...


@intrinsic(store_ir(_SHORTS))
def store_shorts(address: int, lanes: ShortVector) -> None: ...


@intrinsic(f"""
    %item = trunc i64 %limit to i16 {spread_ir(_SHORTS, "i16", SHORT_LANES)}
    %raised = call {_SHORTS} @llvm.smax.v{SHORT_LANES}i16(
        {_SHORTS} %lanes, {_SHORTS} zeroinitializer)
    %r = call {_SHORTS} @llvm.smin.v{SHORT_LANES}i16({_SHORTS} %raised, {_SHORTS} %all)
    ret {_SHORTS} %r""")
def clip_shorts(lanes: ShortVector, limit: int) -> ShortVector:
    """Into the range from 0 to `limit`."""


@intrinsic(f"ret {_SUMS} zeroinitializer")
def no_sums() -> SumVector: ...


@intrinsic(f"""
    %wide_a = sext {_SHORTS} %a to {_WIDENED}
    %wide_b = sext {_SHORTS} %b to {_WIDENED}
    %products = mul {_WIDENED} %wide_a, %wide_b
    %even = shufflevector {_WIDENED} %products, {_WIDENED} poison, {_EVEN}
    %odd = shufflevector {_WIDENED} %products, {_WIDENED} poison, {_ODD}
    %r = add {_SUMS} %even, %odd
    ret {_SUMS} %r""")
def paired_products(a: ShortVector, b: ShortVector) -> SumVector:
    """The products in 32 bits, neighbours added: one instruction on x86."""


@intrinsic(f"""
    %total = call i32 @llvm.vector.reduce.add.v{SHORT_LANES // 2}i32({_SUMS} %lanes)
    %r = sext i32 %total to i64
    ret i64 %r""")
def total_of_sums(lanes: SumVector) -> int: ...


@intrinsic("""
    %p = inttoptr i64 %first to ptr
    %q = inttoptr i64 %second to ptr
    %a = load <64 x i16>, ptr %p, align 2
    %b = load <64 x i16>, ptr %q, align 2
    %differ = icmp ne <64 x i16> %a, %b
    %r = bitcast <64 x i1> %differ to i64
    ret i64 %r""")
def differing_shorts(first: int, second: int) -> U64:
    """A bit for each of the 64 numbers at two addresses."""


@intrinsic(load_ir(_FLOATS))
def load_floats(address: int) -> FloatVector: ...


@intrinsic(store_ir(_FLOATS))
def store_floats(address: int, lanes: FloatVector) -> None: ...


@intrinsic(f"""
    %item = fptrunc double %value to float {spread_ir(_FLOATS, "float", FLOAT_LANES)}
    ret {_FLOATS} %all""")
def all_floats(value: float) -> FloatVector: ...


@intrinsic(f"""
    %raised = call fast {_FLOATS} @llvm.maxnum.v{FLOAT_LANES}f32({_FLOATS} %lanes, {_FLOATS} %low)
    %r = call fast {_FLOATS} @llvm.minnum.v{FLOAT_LANES}f32({_FLOATS} %raised, {_FLOATS} %high)
    ret {_FLOATS} %r""")
def clip_floats(lanes: FloatVector, low: FloatVector, high: FloatVector) -> FloatVector: ...


@intrinsic(f"""
    %root = call fast {_FLOATS} @llvm.sqrt.v{FLOAT_LANES}f32({_FLOATS} %square)
    %r = fdiv fast {_FLOATS} %lanes, %root
    ret {_FLOATS} %r""")
def over_root(lanes: FloatVector, square: FloatVector) -> FloatVector: ...


@intrinsic(f"""
    %rounded = call {_FLOATS} @llvm.rint.v{FLOAT_LANES}f32({_FLOATS} %lanes)
    %whole = fptosi {_FLOATS} %rounded to <{FLOAT_LANES} x i32>
    %narrow = trunc <{FLOAT_LANES} x i32> %whole to <{FLOAT_LANES} x i16>
    %p = inttoptr i64 %address to ptr
    store <{FLOAT_LANES} x i16> %narrow, ptr %p, align 2
    ret void""")
def store_rounded_shorts(address: int, lanes: FloatVector) -> None: ...
