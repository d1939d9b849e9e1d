"""Using a finished download as a player would, so that a broken one is never handed out."""

import json
import os
import re
import subprocess
import sys
from http.cookiejar import CookieJar
from pathlib import Path
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

from bench.bundle.pythons import Python
from movegen.errors import InputError
from movegen.jit import shipped, target
from uci_engine.catalogue.discovery import built_in

_PATIENCE = 600
"""Seconds."""
_BENCH = ("bench", "8")


class Trial:
    """Of the download that was unpacked in `folder`. Whatever it writes goes to `scratch`."""

    def __init__(self, python: Python, folder: Path, scratch: Path) -> None:
        self._path, self._scratch = python.path, scratch
        (self._file,) = folder.glob("zermelo*")
        self._zermelo, self._pbrain = (
            python.launcher(program.stem, program, bare=True) if python.wine else program
            for program in (self._file, folder / f"pbrain-{self._file.name}")
        )
        self._variables = {
            **{k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "NUMBA"))},
            "ZERMELO_CACHE_DIR": python.path(scratch / "cache"),
            "ZERMELO_DATA_DIR": python.path(scratch / "data"),
            "BROWSER": "cmd /c rem %s" if python.is_windows else "true",
        }

    def run(self) -> None:
        """Raises `InputError` at the first thing that is wrong."""
        self._try_builds()
        self._try_protocols()
        self._try_commands()
        self._try_double_click()
        if compiled := sorted(path.name for path in self._scratch.glob("cache/*.object")):
            raise InputError(f"the download had to compile {', '.join(compiled)}")

    def _try_protocols(self) -> None:
        self._expect("(?s)uciok.*info depth 6 .*bestmove", text="uci\ngo depth 6\n")
        turns = "".join(f"setoption name Game value {game}\ngo nodes 500\n" for game in built_in())
        output = self._expect("ugiok", text=f"ugi\n{turns}")
        if "string error" in output or output.count("bestmove") != len(built_in()):
            raise InputError(f"the download did not play every game:\n{output}")
        opening = "START 15\nINFO timeout_turn 100\nBEGIN\n"
        self._expect(r"(?ms)^OK.*^\d+,\d+", text=opening, program=self._pbrain)

    def _try_builds(self) -> None:
        """Each one that this machine can run, as if its processor had no more than that needs."""
        checkout = _output([sys.executable, "-P", "-m", "uci_engine", *_BENCH])
        present = set(target.processor()[1].split(","))
        for build in shipped.builds():
            if all(f"+{feature}" in present for feature in build.needs):
                self._variables["NUMBA_CPU_FEATURES"] = build.processor[1] or "+sse2"
                self._expect(f"came compiled for {build.title};", "warmup")
                self._expect(f"(?m)^{checkout.splitlines()[-1].split()[0]} nodes", *_BENCH)
                del self._variables["NUMBA_CPU_FEATURES"]

    def _try_commands(self) -> None:
        self._expect("(?i)draw", "solve", "tictactoe")
        games = self._path(self._scratch / "games.pgn")
        engines = ["--engine", "name=A", "--engine", "name=B"]
        engines += ["--each", f"cmd={self._path(self._file)}", "depth=2"]
        self._expect("Elo", "-m", "bench.match", *engines, "--pairs", "1", "--pgn", games)
        self._expect("(?i)accuracy", "review", games, "--nodes", "500")

    def _try_double_click(self) -> None:
        print("Trying a double-click", flush=True)
        browser = build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar()))
        with subprocess.Popen(
            [self._zermelo], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, env=self._variables
        ) as first:
            try:
                assert first.stdout
                line = first.stdout.readline().decode(errors="replace")
                if not (found := re.search(r"http://\S+", line)):
                    raise InputError(f"the download gave no address, but {line!r}")

                def fetch(path: str, body: bytes | None = None) -> bytes:
                    with browser.open(found[0] + path, body, _PATIENCE) as answer:
                        return bytes(answer.read())

                fetch("")
                if [game["name"] for game in json.loads(fetch("api/catalogue"))] != [*built_in()]:
                    raise InputError("the download's page does not offer every game")
                self._expect(f"already running, at {re.escape(found[0])}", text=None)
                fetch("api/quit", b"")
                if status := first.wait(_PATIENCE):
                    raise InputError(f"the download quit with status {status}")
            finally:
                first.kill()

    def _expect(
        self, wanted: str, *arguments: str, text: str | None = "", program: Path | None = None
    ) -> str:
        command = [str(program or self._zermelo), *arguments]
        print("Trying", Path(command[0]).name, *arguments, repr((text or "")[:20]), flush=True)
        output = _output(command, text, self._variables)
        if not re.search(wanted, output):
            raise InputError(f"the download did not say {wanted!r}, but:\n{output}")
        return output


def _output(
    command: list[str], text: str | None = "", variables: dict[str, str] | None = None
) -> str:
    """With no `text`, the input is not a pipe."""
    done = subprocess.run(
        command,
        stdin=subprocess.DEVNULL if text is None else None,
        input=None if text is None else text.encode(),
        capture_output=True,
        env=variables,
        timeout=_PATIENCE,
    )
    output = (done.stderr + done.stdout).decode(errors="replace")
    if done.returncode:
        raise InputError(f"{' '.join(command)} ended with status {done.returncode}:\n{output}")
    return output
