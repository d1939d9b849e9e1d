"""The compiled code that a wheel or the download comes with. A checkout has none."""

import platform
from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).with_name("compiled")


class Build(NamedTuple):
    title: str
    cpu: str
    """LLVM's name for it."""
    needs: tuple[str, ...] = ()

    @property
    def processor(self) -> tuple[str, str]:
        """The features are spelled out, since `layers.py` chooses its instructions by them."""
        return self.cpu, ",".join(f"+{feature}" for feature in self.needs)


_V2 = "cx16", "sahf", "popcnt", "sse3", "ssse3", "sse4.1", "sse4.2"
_V3 = *_V2, "avx", "avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe", "xsave"
_V4 = *_V3, "avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl"

X86_64 = (
    Build("AVX-512", "x86-64-v4", (*_V4, "avx512vnni")),
    Build("AVX2", "x86-64-v3", _V3),
    Build("plain x86-64", "x86-64"),
)
_APPLE = (Build("Apple's processors", "apple-m1"),)


def builds() -> tuple[Build, ...]:
    """Those for this kind of machine, the fastest first."""
    return {"x86_64": X86_64, "AMD64": X86_64, "arm64": _APPLE}.get(platform.machine(), ())


def best_build(features: str) -> Build | None:
    """For a host with these features, which are listed as `+avx,-sha`."""
    present = {feature[1:] for feature in features.split(",") if feature.startswith("+")}
    return next((build for build in builds() if present >= {*build.needs}), None)


def best_processor(features: str) -> tuple[str, str] | None:
    """As `target.processor`, if any code was shipped."""
    build = best_build(features) if FOLDER.is_dir() else None
    return build.processor if build else None
