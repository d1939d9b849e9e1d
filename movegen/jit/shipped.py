"""The compiled code that the download comes with. A checkout or a wheel has none."""

from pathlib import Path

FOLDER = Path(__file__).with_name("compiled")
"""It has a folder of object files for each processor."""

_V2 = frozenset({"cx16", "sahf", "popcnt", "sse3", "ssse3", "sse4.1", "sse4.2"})
_V3 = _V2 | {"avx", "avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe", "xsave"}
_V4 = _V3 | {"avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl"}

X86_64 = {"x86-64-v4": _V4, "x86-64-v3": _V3, "x86-64": frozenset[str]()}
"""LLVM's names for the processors, the fastest first, and the features that each one needs."""
APPLE = {"apple-m1": frozenset[str]()}


def best_processor(features: str) -> tuple[str, str] | None:
    """As `target.processor`, for a host with these features, which are listed as `+avx,-sha`."""
    present = {feature[1:] for feature in features.split(",") if feature.startswith("+")}
    for name, needed in (X86_64 | APPLE).items():
        if needed <= present and (FOLDER / name).is_dir():
            return name, ""
    return None
