"""Build the download for this system into dist/, and try it out."""

import argparse
import os
import platform
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

from bench.bundle import licences
from bench.bundle.pythons import Python, run
from bench.bundle.trial import Trial
from bench.support.environment import NOT_COMPILING
from movegen.errors import InputError
from movegen.jit import cache, shipped
from uci_engine import __version__
from uci_engine.system.streams import run_command

_ROOT = Path(__file__).resolve().parents[2]
_MOST_BYTES = 120_000_000
# From 2.4 on, numpy's wheels do not run on plain x86-64.
_REQUIREMENTS = ("pyinstaller>=6.10,<7", "numpy<2.4")
_SYSTEMS = {"linux": "linux", "darwin": "macos", "win32": "windows"}


def main() -> int:
    parser = argparse.ArgumentParser(prog="./engine.sh bundle", description=__doc__)
    parser.add_argument("--windows", action="store_true", help="build the Windows one, under wine")
    arguments = parser.parse_args()
    system = _SYSTEMS.get("win32" if arguments.windows else sys.platform)
    if not (system and shipped.builds()):
        raise InputError(f"there is no download for {sys.platform} on {platform.machine()}")
    if not (_ROOT / "pyproject.toml").exists():
        raise InputError("the download is built from a checkout")
    python = Python(_ROOT / "build" / system, wine=arguments.windows and sys.platform != "win32")
    python.set_up()
    work = python.home / "work"
    shutil.rmtree(work, ignore_errors=True)
    _install(python, work)
    kept = cache.folder() / f"download-{system}"
    python.run("-I", "-m", "bench.bundle.freeze", python.path(work), python.path(kept))
    _add_papers(python, work / "zermelo")

    machine = platform.machine().lower().replace("amd64", "x86_64")
    archive = _pack(work / "zermelo", f"zermelo-{__version__}-{system}-{machine}", python)
    size = archive.stat().st_size
    if size > _MOST_BYTES:
        raise InputError(f"{archive} has {size:,} bytes, and the most allowed is {_MOST_BYTES:,}")
    _try_out(archive, python)
    (_ROOT / "dist").mkdir(exist_ok=True)
    print(f"{archive.replace(_ROOT / 'dist' / archive.name)}: {size / 1e6:.0f} MB")
    return 0


def _install(python: Python, work: Path) -> None:
    """From a wheel, so that the download holds just what a wheel does. Its code is compiled later,
    by the Python that is frozen."""
    build = sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", work, _ROOT
    run(*build, environment={**os.environ, **NOT_COMPILING})
    (wheel,) = map(python.path, work.glob("*.whl"))
    pip = "-I", "-m", "pip", "install", "--quiet", "--no-compile", "--disable-pip-version-check"
    python.run(*pip, "--force-reinstall", "--no-deps", wheel)
    python.run(*pip, wheel, *_REQUIREMENTS)


def _add_papers(python: Python, folder: Path) -> None:
    shutil.copyfile(_ROOT / "LICENSE", folder / "LICENSE.txt")
    shutil.copyfile(Path(__file__).with_name("README.txt"), folder / "README.txt")
    licences.gather(python, folder / "licences")


def _pack(folder: Path, name: str, python: Python) -> Path:
    if python.is_windows:
        stem = str(folder.with_name(name))
        return Path(shutil.make_archive(stem, "zip", folder.parent, folder.name))

    def ownerless(member: tarfile.TarInfo) -> tarfile.TarInfo:
        return member.replace(uid=0, gid=0, uname="", gname="", deep=False)

    archive = folder.with_name(f"{name}.tar.gz")
    with tarfile.open(archive, "w:gz", compresslevel=6) as tar:
        tar.add(folder, folder.name, filter=ownerless)
    return archive


def _try_out(archive: Path, python: Python) -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        place = Path(scratch, "Jeux d'échecs")
        shutil.unpack_archive(archive, place)
        Trial(python, place / "zermelo", Path(scratch)).run()


if __name__ == "__main__":
    sys.exit(run_command("bundle", main))
