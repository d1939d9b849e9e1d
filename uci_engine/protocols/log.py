"""`Debug Log File`: both sides of the conversation, marked as Stockfish marks them."""

from contextlib import suppress
from os.path import expanduser
from pathlib import Path
from typing import TextIO

from movegen.files import writing
from uci_engine.system.streams import complain

RECEIVED, SENT = ">>", "<<"


class Log:
    def __init__(self) -> None:
        self._file: TextIO | None = None

    def move_to(self, name: str) -> None:
        """Append to this file from now on; to none if it is empty. Raises `FileError`."""
        file = None
        if name:
            with writing(path := Path(expanduser(name))):
                file = path.open("a", buffering=1, encoding="utf-8", errors="backslashreplace")
        self._close()
        self._file = file

    def write(self, mark: str, text: str) -> None:
        if self._file:
            try:
                self._file.write("".join(f"{mark} {line}\n" for line in text.split("\n")))
            except OSError as error:
                # A full disk should not cost the client its game.
                complain(f"cannot write {self._file.name}: {error.strerror}; the log ends here")
                self._close()

    def _close(self) -> None:
        if self._file:
            with suppress(OSError):
                self._file.close()
        self._file = None
