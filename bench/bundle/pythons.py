"""A Python from conda-forge with a virtual environment, for this system or for Windows under wine.

conda-forge's needs no installer, brings every library that it uses with that library's licence, and
on Linux asks only for an old glibc.
"""

import asyncio
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from movegen.errors import InputError

_VERSION = "python 3.11.*"
"""Python 3.12 calls functions that wine 8 lacks."""

# numpy calls functions that only Microsoft's ucrtbase has; the other overrides keep dialogs away.
# Python cannot start when wine hands it a Unix file as a stream, so both outputs become pipes.
# Without its cache of bytecode, every start takes several times as long.
_WINE_LAUNCHER = """\
#!/bin/bash
export WINEPREFIX={prefix} WINEPATH={path} WINEDEBUG=-all
export WINEDLLOVERRIDES='mscoree,mshtml=;ucrtbase=n,b;winedbg.exe=d'
unset PYTHONDONTWRITEBYTECODE
[ -p /dev/stdout ] || exec > >(cat)
[ -p /dev/stderr ] || exec 2> >(cat >&2)
exec wine {program} "$@"
"""


class Python:
    """All of it is kept in the folder `home`."""

    def __init__(self, home: Path, *, wine: bool) -> None:
        self.home, self.wine = home, wine
        self.is_windows = wine or sys.platform == "win32"
        self.base, self.venv = home / "cpython", home / "venv"
        if self.is_windows:
            self._programs = self.base / "python.exe", self.venv / "Scripts" / "python.exe"
            self._libraries = [self.base, self.base / "Library" / "bin"]
            self.packages = self.venv / "Lib" / "site-packages"
        else:
            self._programs = self.base / "bin" / "python", self.venv / "bin" / "python"
            self._libraries = [self.base / "lib"]
            self.packages = self.venv / "lib" / "python3.11" / "site-packages"

    def set_up(self) -> None:
        if self.wine and not shutil.which("wine"):
            raise InputError("wine is not installed. On Debian: sudo apt install wine wine64")
        stamp = self.home / "ready"
        if not stamp.exists():
            asyncio.run(self._fetch())
            if self.wine:
                wine = self.launcher("wine")
                run(wine, "wineboot", "--init")
                run(wine, "winecfg", "-v", "win10")
                # Where Windows 10 has it. A frozen program has loaded this one before its own.
                system = self.home / "prefix" / "drive_c" / "windows" / "system32"
                shutil.copy(self.base / "ucrtbase.dll", system)
            self._run(self._programs[0], "-I", "-m", "venv", self.path(self.venv))
            stamp.touch()

    def run(self, *arguments: str) -> None:
        """Run the virtual environment's Python."""
        self._run(self._programs[1], *arguments)

    def path(self, path: Path) -> str:
        """As this Python names it."""
        return "Z:" + str(path).replace("/", "\\") if self.wine else str(path)

    def launcher(self, name: str, program: Path | None = None, *, bare: bool = False) -> Path:
        """Write a script that starts a Windows program from Linux; if `bare`, with nothing of this
        Python on its PATH."""
        script = self.home / name
        text = _WINE_LAUNCHER.format(
            prefix=shlex.quote(str(self.home / "prefix")),
            path=shlex.quote("" if bare else ";".join(map(self.path, self._libraries))),
            program=shlex.quote(str(program)) if program else "",
        )
        script.write_text(text, encoding="utf-8")
        script.chmod(0o755)
        return script

    def _run(self, program: Path, *arguments: str) -> None:
        if self.wine:
            run(self.launcher("python", program), *arguments)
            return
        # PyInstaller takes each library from where the system would, and must find these first.
        variable = "PATH" if self.is_windows else "LD_LIBRARY_PATH"
        folders = filter(None, [*map(str, self._libraries), os.environ.get(variable)])
        run(program, *arguments, environment={**os.environ, variable: os.pathsep.join(folders)})

    async def _fetch(self) -> None:
        import rattler

        platform = rattler.Platform("win-64") if self.wine else rattler.Platform.current()
        if self.wine:
            name, version = rattler.PackageName("__win"), rattler.Version("10")
            system = [rattler.GenericVirtualPackage(name, version, rattler.BuildString("0"))]
        else:
            system = [package.into_generic() for package in rattler.VirtualPackage.detect()]
        # Wheels count on the system for the C++ library, and ours may be newer than a player's.
        wanted = [_VERSION, "libstdcxx"] if platform.is_linux else [_VERSION]
        packages = await rattler.solve(
            ["conda-forge"], wanted, platforms=[platform, "noarch"], virtual_packages=system
        )
        await rattler.install(packages, self.base, platform=platform, show_progress=False)


def run(*command: str | Path, environment: dict[str, str] | None = None) -> None:
    line = shlex.join(map(str, command))
    print("+", line, flush=True)
    if status := subprocess.run(command, input=b"", env=environment).returncode:
        raise InputError(f"{line} ended with status {status}")
