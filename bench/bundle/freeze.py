"""Freeze this Python and the Zermelo that is installed in it: `freeze WORK CACHE`.

The result is WORK/zermelo. Compiled kernels are kept in CACHE for the next time.
"""

import os
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path

from bench.bundle import frozen
from movegen.jit import shipped
from uci_engine.catalogue.precompile import download_plan, module_name, precompile

_PROJECT = "zermelo-engine"
_LAZY_IMPORTERS = ("rich", "textual")
_UNUSED = (
    "bench.bundle",
    "numba.np.ufunc.omppool",
    "numba.np.ufunc.tbbpool",
    "numpy.f2py",
    "pip",
    "setuptools",
    "tkinter",
)


def main(work: Path) -> None:
    import PyInstaller.__main__

    precompile(work / "compiled", download_plan())
    options = [
        *(f"--{kind}path={work}" for kind in ("dist", "spec")),
        f"--workpath={work / 'pyinstaller'}",
        "--name=zermelo",
        "--log-level=ERROR",
        "--noupx",
        f"--recursive-copy-metadata={_PROJECT}",
        *(f"--collect-submodules={name}" for name in _LAZY_IMPORTERS),
        *(f"--exclude-module={name}" for name in _UNUSED),
        *_contents(work / "compiled"),
    ]
    if sys.platform == "win32":
        options.append(f"--icon={Path(__file__).with_name('zermelo.ico')}")
    PyInstaller.__main__.run([*options, frozen.__file__])
    _finish(work / "zermelo")


def _finish(folder: Path) -> None:
    (program,) = folder.glob("zermelo*")
    program.with_name(f"pbrain-{program.name}").hardlink_to(program)
    if sys.platform == "linux":
        # numpy's libraries were patched in a way that some versions of strip ruin.
        found = [*folder.rglob("*.so"), *folder.glob("*/*.so.*")]
        libraries = [
            path
            for path in found
            if not path.is_symlink() and "numpy" not in str(path.relative_to(folder))
        ]
        subprocess.run(["strip", "--strip-unneeded", *libraries], check=True)


def _contents(compiled: Path) -> list[str]:
    """All that the wheel has, with its sources: some go into the names of object files."""
    project = distribution(_PROJECT)
    home = Path(str(project.locate_file("")))
    options = [f"--add-data={compiled}:{shipped.FOLDER.relative_to(home)}"]
    for file in project.files or ():
        if (home / file.parts[0] / "__init__.py").exists() and file.suffix != ".pyc":
            options.append(f"--add-data={home / file}:{file.parent}")
            if file.suffix == ".py" and not module_name(file).startswith(_UNUSED):
                options.append(f"--hidden-import={module_name(file)}")
    return options


if __name__ == "__main__":
    os.environ["ZERMELO_CACHE_DIR"] = sys.argv[2]
    main(Path(sys.argv[1]))
