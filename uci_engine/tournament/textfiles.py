"""Text files as people save them: in any usual encoding, with any line ends, perhaps packed."""

import codecs
import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from uci_engine.tournament.errors import TournamentError

_CHESS_SUFFIXES = (".epd", ".fen", ".pgn")
_COMMENT_MARKS = ("#", ";", "%", "//")
# Byte-order marks turn up in mid-file when files are joined, and DOS editors end with Ctrl-Z.
# The rest is what word processors and web pages make of spaces, hyphens and quotation marks.
_PLAIN = str.maketrans(
    dict.fromkeys("\ufeff\u200b\x1a")
    | dict.fromkeys("\u00a0\u202f", " ")
    | dict.fromkeys("\u2010\u2011\u2013\u2014\u2212", "-")
    | dict.fromkeys("\u201c\u201d", '"')
)


class TextFile(NamedTuple):
    name: str
    """For messages: the path, followed by the member's name if it is in an archive."""
    text: str
    """With `\\n` between lines."""

    def entries(self) -> Iterator[tuple[int, str]]:
        """The numbered lines that are neither blank nor comments."""
        for number, line in enumerate(self.text.split("\n"), 1):
            line = line.strip()
            if line and not line.startswith(_COMMENT_MARKS):
                yield number, line

    def error(self, line: int, cause: object) -> TournamentError:
        return TournamentError(f"{self.name}:{line}: {cause}")


def read_text_files(path: Path) -> list[TextFile]:
    """The file's text; or if it is a zip archive, that of each chess file inside."""
    try:
        data = path.read_bytes()
        if data.startswith(b"\x1f\x8b"):
            data = gzip.decompress(data)
        if not data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            return [decode_text(str(path), data)]
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return [decode_text(f"{path}/{name}", archive.read(name)) for name in _members(archive)]
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise TournamentError(f"cannot read {path}: {cause}") from None


def _members(archive: zipfile.ZipFile) -> list[str]:
    # macOS adds a hidden twin of each file, and books often come with a README.
    names = [
        name
        for name in sorted(archive.namelist())
        if not name.endswith("/") and not PurePosixPath(name).name.startswith(".")
    ]
    return [name for name in names if name.lower().endswith(_CHESS_SUFFIXES)] or names


def decode_text(name: str, data: bytes) -> TextFile:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        encoding = "utf-32"
    elif data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif b"\0" in data[:2]:
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    else:
        encoding = "utf-8"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        # What Windows calls Latin-1.
        text = data.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace")
    if "\0" in text:
        raise TournamentError(f"{name} is not a text file")
    return TextFile(name, re.sub(r"\r+\n|\r", "\n", text).translate(_PLAIN))
