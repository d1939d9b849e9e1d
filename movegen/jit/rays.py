"""Runs of set bits along the eight directions of an 8x8 bitboard, four directions at a time.

Each lane of a vector holds one line through a square: a rank, a file or a diagonal. Shifting left
follows it one way and shifting right the other.
"""

# mypy: disable-error-code="empty-body"

from movegen.jit.functions import intrinsic
from movegen.jit.memory import U64

_LANES = "<4 x i64>"
_STEP = "<i64 1, i64 8, i64 7, i64 9>"
_TWO_STEPS = "<i64 2, i64 16, i64 14, i64 18>"
_INNER_FILES = 0x7E7E7E7E7E7E7E7E
_SHIFTS = ("shl", "lshr")


def _spread(name: str) -> str:
    return f"""
        %{name}.lane = insertelement {_LANES} poison, i64 %{name}, i32 0
        %{name}.all = shufflevector {_LANES} %{name}.lane, {_LANES} poison,
            <4 x i32> zeroinitializer"""


def _follow(shift: str) -> str:
    """Defines `SHIFT.run`, the unbroken `through` bits next to `start`, and `SHIFT.next`, which
    is that run moved one step on. A run has at most six bits, so doubling reaches its end."""
    return f"""
        %{shift}.a = {shift} {_LANES} %start.all, {_STEP}
        %{shift}.one = and {_LANES} %{shift}.a, %inner
        %{shift}.b = {shift} {_LANES} %{shift}.one, {_STEP}
        %{shift}.c = and {_LANES} %{shift}.b, %inner
        %{shift}.two = or {_LANES} %{shift}.c, %{shift}.one
        %{shift}.d = {shift} {_LANES} %inner, {_STEP}
        %{shift}.pairs = and {_LANES} %{shift}.d, %inner
        %{shift}.e = {shift} {_LANES} %{shift}.two, {_TWO_STEPS}
        %{shift}.f = and {_LANES} %{shift}.e, %{shift}.pairs
        %{shift}.four = or {_LANES} %{shift}.f, %{shift}.two
        %{shift}.g = {shift} {_LANES} %{shift}.four, {_TWO_STEPS}
        %{shift}.h = and {_LANES} %{shift}.g, %{shift}.pairs
        %{shift}.run = or {_LANES} %{shift}.h, %{shift}.four
        %{shift}.next = {shift} {_LANES} %{shift}.run, {_STEP}"""


def _keep_if_closed(shift: str) -> str:
    return f"""
        %{shift}.end = and {_LANES} %{shift}.next, %ends.all
        %{shift}.open = icmp eq {_LANES} %{shift}.end, zeroinitializer
        %{shift}.kept = select <4 x i1> %{shift}.open, {_LANES} zeroinitializer,
            {_LANES} %{shift}.run"""


def _union(name: str) -> str:
    return f"""
        %both = or {_LANES} %shl.{name}, %lshr.{name}
        %union = call i64 @llvm.vector.reduce.or.v4i64({_LANES} %both)
        ret i64 %union"""


# A run that moves sideways must not wrap round the board, so it keeps off the outer files.
_RUNS = f"""
    {_spread("start")}
    {_spread("through")}
    %inner = and {_LANES} %through.all,
        <i64 {_INNER_FILES}, i64 -1, i64 {_INNER_FILES}, i64 {_INNER_FILES}>
    {"".join(map(_follow, _SHIFTS))}"""


@intrinsic(_RUNS + _union("next"))
def past_runs(start: U64, through: U64) -> U64:
    """Every square reached from `start` in a straight line over one or more of `through`."""


@intrinsic(_RUNS + _spread("ends") + "".join(map(_keep_if_closed, _SHIFTS)) + _union("kept"))
def closed_runs(start: U64, through: U64, ends: U64) -> U64:
    """The runs of `through` that lead straight from the one square `start` to one of `ends`."""
