"""Sixteen lanes at a time: the arithmetic of a network's small layers.

The integer results are the same on every processor, though the instructions differ.
"""

# mypy: disable-error-code="empty-body"

from movegen.jit.functions import intrinsic
from movegen.jit.memory import U64, Vector
from movegen.jit.target import processor
from movegen.jit.vectors import SHORT_LANES, ShortVector, load_ir, picks_ir, spread_ir, store_ir

LANES = 16

_INTS, _FLOATS, _BYTES = "<16 x i32>", "<16 x float>", "<64 x i8>"
_SHORTS, _NARROW = f"<{SHORT_LANES} x i16>", f"<{SHORT_LANES} x i8>"


class Ints16(Vector):
    llvm = "i32", LANES


class Floats16(Vector):
    llvm = "float", LANES


def _avx2_dots() -> str:
    """Bytes are multiplied and added in pairs, and then the pairs, half of the lanes at a time."""
    narrow, pairs, sums = "<32 x i8>", "<16 x i16>", "<8 x i32>"
    halves = "".join(
        f"""
    %x{n} = shufflevector {_BYTES} %x, {_BYTES} poison, {picks_ir(range(32 * n, 32 * n + 32))}
    %w{n} = shufflevector {_BYTES} %w, {_BYTES} poison, {picks_ir(range(32 * n, 32 * n + 32))}
    %pairs{n} = call {pairs} @llvm.x86.avx2.pmadd.ub.sw({narrow} %x{n}, {narrow} %w{n})
    %sums{n} = call {sums} @llvm.x86.avx2.pmadd.wd({pairs} %pairs{n}, {pairs} splat (i16 1))"""
        for n in range(2)
    )
    return f"""{halves}
    %dots = shufflevector {sums} %sums0, {sums} %sums1, {picks_ir(range(LANES))}
    %r = add {_INTS} %totals, %dots"""


def _dots() -> str:
    """Defines `%r` from `%totals`, the unsigned bytes `%x` and the signed bytes `%w`."""
    features = processor()[1].split(",")
    if "+avx512vnni" in features:
        operands = f"{_INTS} %totals, {_BYTES} %x, {_BYTES} %w"
        return f"%r = call {_INTS} @llvm.x86.avx512.vpdpbusd.512({operands})"
    if "+avx2" in features:
        return _avx2_dots()
    quarters = "".join(
        f"\n%q{n} = shufflevector <64 x i32> %all4, <64 x i32> poison, {picks_ir(range(n, 64, 4))}"
        for n in range(4)
    )
    return f"""
    %wide_x = zext {_BYTES} %x to <64 x i16>
    %wide_w = sext {_BYTES} %w to <64 x i16>
    %products = mul <64 x i16> %wide_x, %wide_w
    %all4 = sext <64 x i16> %products to <64 x i32> {quarters}
    %low = add {_INTS} %q0, %q1
    %high = add {_INTS} %q2, %q3
    %dots = add {_INTS} %low, %high
    %r = add {_INTS} %totals, %dots"""


@intrinsic(f"""
    %at_inputs = inttoptr i64 %inputs to ptr
    %item = load i32, ptr %at_inputs, align 1 {spread_ir(_INTS, "i32", LANES)}
    %x = bitcast {_INTS} %all to {_BYTES}
    %at_weights = inttoptr i64 %weights to ptr
    %w = load {_BYTES}, ptr %at_weights, align 1
    {_dots()}
    ret {_INTS} %r""")
def add_dots(totals: Ints16, inputs: int, weights: int) -> Ints16:
    """Add to each lane four bytes at `inputs`, each from 0 to 128, times the lane's own four
    signed bytes at `weights`: one instruction with VNNI."""


@intrinsic(f"""
    %p = inttoptr i64 %address to ptr
    %narrow = load {_NARROW}, ptr %p, align 1
    %r = sext {_NARROW} %narrow to {_SHORTS}
    ret {_SHORTS} %r""")
def load_signed_bytes(address: int) -> ShortVector: ...


@intrinsic(f"""
    %item = trunc i64 %bias to i16 {spread_ir(_SHORTS, "i16", SHORT_LANES)}
    %products = mul {_SHORTS} %a, %b
    %biased = add {_SHORTS} %products, %all
    %scaled = lshr {_SHORTS} %biased, splat (i16 7)
    %narrow = trunc {_SHORTS} %scaled to {_NARROW}
    %p = inttoptr i64 %address to ptr
    store {_NARROW} %narrow, ptr %p, align 1
    ret void""")
def store_products(address: int, a: ShortVector, b: ShortVector, bias: int) -> None:
    """Write `(a * b + bias) // 128` as bytes, for lanes from 0 to 128."""


@intrinsic(f"""
    %p = inttoptr i64 %address to ptr
    %bytes = load {_BYTES}, ptr %p, align 1
    %found = icmp ne {_BYTES} %bytes, zeroinitializer
    %r = bitcast <64 x i1> %found to i64
    ret i64 %r""")
def nonzero_bytes(address: int) -> U64:
    """A bit for each of 64 bytes."""


@intrinsic(f"""
    %p = inttoptr i64 %address to ptr
    %lanes = load {_INTS}, ptr %p, align 1
    %found = icmp ne {_INTS} %lanes, zeroinitializer
    %bits = bitcast <16 x i1> %found to i16
    %r = zext i16 %bits to i64
    ret i64 %r""")
def nonzero_ints(address: int) -> U64:
    """A bit for each of 16 groups of four bytes."""


@intrinsic(f"""
    %item = trunc i64 %amount to i16 {spread_ir("<8 x i16>", "i16", 8)}
    %from = inttoptr i64 %source to ptr
    %lanes = load <8 x i16>, ptr %from, align 2
    %raised = add <8 x i16> %lanes, %all
    %to = inttoptr i64 %address to ptr
    store <8 x i16> %raised, ptr %to, align 2
    ret void""")
def copy_8_shorts_plus(address: int, source: int, amount: int) -> None: ...


@intrinsic(load_ir(_INTS))
def load_ints(address: int) -> Ints16: ...


@intrinsic(store_ir(_INTS))
def store_ints(address: int, lanes: Ints16) -> None: ...


@intrinsic(f"""
    %narrow = trunc {_INTS} %lanes to <16 x i8>
    %p = inttoptr i64 %address to ptr
    store <16 x i8> %narrow, ptr %p, align 1
    ret void""")
def store_as_bytes(address: int, lanes: Ints16) -> None: ...


@intrinsic(f"%item = trunc i64 %value to i32 {spread_ir(_INTS, 'i32', LANES)} ret {_INTS} %all")
def all_ints(value: int) -> Ints16: ...


@intrinsic(f"""
    %item = trunc i64 %places to i32 {spread_ir(_INTS, "i32", LANES)}
    %r = ashr {_INTS} %lanes, %all
    ret {_INTS} %r""")
def shift_down(lanes: Ints16, places: int) -> Ints16: ...


@intrinsic(f"""
    %item = trunc i64 %limit to i32 {spread_ir(_INTS, "i32", LANES)}
    %raised = call {_INTS} @llvm.smax.v16i32({_INTS} %lanes, {_INTS} zeroinitializer)
    %r = call {_INTS} @llvm.smin.v16i32({_INTS} %raised, {_INTS} %all)
    ret {_INTS} %r""")
def clip_ints(lanes: Ints16, limit: int) -> Ints16:
    """Into the range from 0 to `limit`."""


@intrinsic(f"""
    %total = call i32 @llvm.vector.reduce.add.v16i32({_INTS} %lanes)
    %r = sext i32 %total to i64
    ret i64 %r""")
def total_of_ints(lanes: Ints16) -> int: ...


@intrinsic(f"""
    %p = inttoptr i64 %address to ptr
    %narrow = load <16 x i16>, ptr %p, align 2
    %r = sext <16 x i16> %narrow to {_INTS}
    ret {_INTS} %r""")
def load_shorts_as_ints(address: int) -> Ints16: ...


@intrinsic(f"%r = sitofp {_INTS} %lanes to {_FLOATS} ret {_FLOATS} %r")
def as_floats(lanes: Ints16) -> Floats16: ...


@intrinsic(load_ir(_FLOATS))
def load_16_floats(address: int) -> Floats16: ...


@intrinsic(store_ir(_FLOATS))
def store_16_floats(address: int, lanes: Floats16) -> None: ...


@intrinsic(f"""
    %item = fptrunc double %value to float {spread_ir(_FLOATS, "float", LANES)}
    ret {_FLOATS} %all""")
def all_16_floats(value: float) -> Floats16: ...


@intrinsic(f"""
    %item = trunc i64 %limit to i32 {spread_ir(_INTS, "i32", LANES)}
    %lowered = sub {_INTS} %gauge, splat (i32 1)
    %highest = sub {_INTS} %all, splat (i32 1)
    %is_inside = icmp ult {_INTS} %lowered, %highest
    %r = select <16 x i1> %is_inside, {_FLOATS} %lanes, {_FLOATS} zeroinitializer
    ret {_FLOATS} %r""")
def where_unclipped(lanes: Floats16, gauge: Ints16, limit: int) -> Floats16:
    """Lanes become 0 unless their `gauge` is above 0 and below `limit`."""


@intrinsic(f"""
    %sizes = call {_FLOATS} @llvm.fabs.v16f32({_FLOATS} %lanes)
    %largest = call fast float @llvm.vector.reduce.fmax.v16f32({_FLOATS} %sizes)
    %r = fpext float %largest to double
    ret double %r""")
def largest_size(lanes: Floats16) -> float: ...


@intrinsic(f"%r = fptosi {_FLOATS} %lanes to {_INTS} ret {_INTS} %r")
def truncated(lanes: Floats16) -> Ints16: ...
