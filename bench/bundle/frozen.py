"""Where the download's two programs begin. PyInstaller runs this file as a script."""

import ctypes
import multiprocessing
import os
import runpy
import stat
import sys
from importlib.util import find_spec
from pathlib import Path

from movegen.errors import InputError, quoted
from uci_engine import cli
from uci_engine.system.streams import run_command


def main() -> int:
    multiprocessing.freeze_support()
    arguments = sys.argv[1:]
    if arguments[:1] in (["-P"], ["-m"]):
        return run_command("zermelo", lambda: _act_as_python(arguments))
    if Path(sys.executable).name.lower().startswith("pbrain"):
        return cli.pbrain()
    if arguments or _has_client():
        return cli.main()
    from uci_engine.web.desktop import open_games

    return run_command("zermelo", open_games)


def _has_client() -> bool:
    """A program talks through a pipe, a socket or a file. A double-click leaves a console, the null
    device or nothing as the input."""
    return sys.stdin is not None and not stat.S_ISCHR(os.fstat(sys.stdin.fileno()).st_mode)


def _act_as_python(arguments: list[str]) -> int:
    """Zermelo starts its workers as `sys.executable -P ...`, and `bench` is run with `-m`."""
    match arguments[arguments[0] == "-P" :]:
        case ["-m", module, *rest]:
            try:
                spec = find_spec(module)
            except ImportError:
                spec = None
            if not spec:
                raise InputError(f"there is no module {quoted(module)} in the download")
            sys.argv[:] = [module, *rest]
            runpy.run_module(module, run_name="__main__", alter_sys=True)
        case ["-c", code]:
            exec(code, {"__name__": "__main__"})
        case [script] if not script.startswith("-"):
            runpy.run_path(script, run_name="__main__")
        case _:
            raise InputError("-m needs the name of a module, such as bench.match")
    return 0


def _keep_libraries_private() -> None:
    """PyInstaller has the system look among our libraries first. A browser or another engine would
    inherit that, and might find one that does not suit it."""
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # Our own workers then see to themselves.
    if sys.platform == "win32":
        os.add_dll_directory(sys.prefix)
        ctypes.windll.kernel32.SetDllDirectoryW(None)
    elif sys.platform == "linux":
        del os.environ["LD_LIBRARY_PATH"]
        if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", ""):
            os.environ["LD_LIBRARY_PATH"] = original


if __name__ == "__main__":
    _keep_libraries_private()
    sys.exit(main())
