"""Text files as people save them: in any usual encoding, with any line ends, perhaps packed."""

import codecs
import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain, pairwise
from pathlib import Path, PurePosixPath
from typing import NamedTuple, TypeAlias, cast

from bs4.dammit import UnicodeDammit

from movegen.errors import FileError, excerpt, quoted

LARGEST_FILE = 250_000_000
"""Bytes, both as stored and unpacked."""
LONGEST_LINE = 16_000_000
"""Characters."""
COMMENT_MARKS = ("#", ";", "%", "//")
"""At the start of a line."""

USUAL_CODE_PAGE = "Windows-1252"
CODE_PAGES = {
    USUAL_CODE_PAGE: "Western European",
    "Windows-1250": "Central European",
    "Windows-1251": "Cyrillic",
    "Windows-1253": "Greek",
    "Windows-1254": "Turkish",
    "Windows-1255": "Hebrew",
    "Windows-1256": "Arabic",
    "Windows-1257": "Baltic",
    "ISO-8859-2": "Central European, Unix",
    "KOI8-R": "Cyrillic, Unix",
    "CP850": "Western European, DOS",
    "CP866": "Cyrillic, DOS",
    "GB18030": "Chinese, simplified",
    "Big5": "Chinese, traditional",
    "CP932": "Japanese",
    "CP949": "Korean",
}
"""Those that the interfaces offer, each with its script."""

# Files in different encodings get joined, so each game is decoded by itself. One begins at the
# first of its tags, at move 1, at a position or at a byte-order mark. Inside UTF-16 none of these
# can be seen, and that text stays in one piece.
_BEFORE_GAME = re.compile(
    rb"""[\r\n]\0? (?= (?:\xef\xbb\xbf)? (?: \[[A-Za-z]+\ | 1\.[ -~]{3} | [!-~]{15} )
                      | \xff\xfe | \xfe\xff )
         (?: (?!\[) | (?<!\]\n)(?<!\]\r)(?<!\]\r\n) )""",
    re.VERBOSE,
)
_LINE = re.compile(r"(?!\Z)([^\r\n]*)(?:\r\r\n|\r\n|\r|\n|\Z)")
# Byte-order marks turn up in mid-file when files are joined, and DOS editors end with Ctrl-Z.
_INVISIBLE = re.compile("[\ufeff\u200b\x1a]")
_GAME_SUFFIXES = (".epd", ".fen", ".pdn", ".pgn")
# What word processors and web pages make of spaces, hyphens and quotation marks.
_PLAIN = str.maketrans(
    dict.fromkeys("\u00a0\u202f", " ")
    | dict.fromkeys("\u2010\u2011\u2013\u2014\u2212", "-")
    | dict.fromkeys("\u201c\u201d\u201e", '"')
)


class Upload(NamedTuple):
    """A file that is not on the disk."""

    name: str
    data: bytes


Source: TypeAlias = Path | Upload
DoubtListener: TypeAlias = Callable[[str], object]


class TextFile(NamedTuple):
    name: str
    """For messages: the path, followed by the member's name if it is in an archive."""
    lines: Iterator[tuple[int, str]]
    """Numbered from 1, and without their ends."""

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name.lower().removesuffix(".gz")).suffix

    def entries(self) -> Iterator[tuple[int, str]]:
        """The lines that are neither blank nor comments, stripped and made `plain`."""
        for number, line in self.lines:
            if (line := plain(line).strip()) and not line.startswith(COMMENT_MARKS):
                yield number, line

    def read(self) -> str:
        return "\n".join(line for _, line in self.lines)


class Skipped(NamedTuple):
    """A game or position that could not be read. The rest of its file could."""

    file: str
    line: int
    cause: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.cause}"


class BadEntry(FileError):
    """One game or position is at fault, and not the whole file."""

    def __init__(self, file: str, line: int, cause: object) -> None:
        self.skipped = Skipped(file, line, excerpt(str(cause), 400))
        super().__init__(*self.skipped)

    def __str__(self) -> str:
        return str(self.skipped)


def uploaded(name: str, data: bytes) -> Upload:
    return Upload(excerpt(name, 200), data)


def pasted(text: str) -> Upload:
    return Upload("the pasted text", text.replace("\0", "").encode(errors="replace"))


def plain(text: str) -> str:
    """Notation as it was before a word processor saw it, offset for offset."""
    return text if text.isascii() else text.translate(_PLAIN)


def read_text(source: Source, largest: int = LARGEST_FILE) -> str:
    text = "\n".join(file.read() for file in text_files(source, largest))
    if "\0" in text:
        raise not_text(name_of(source))
    return text


def name_of(source: Source) -> str:
    return source.name if isinstance(source, Upload) else str(source)


def not_text(name: str) -> FileError:
    return FileError(f"cannot read {name}: it has zero bytes, so is damaged or not a text file")


def text_files(
    source: Source,
    largest: int = LARGEST_FILE,
    *,
    encoding: str | None = None,
    on_doubt: DoubtListener | None = None,
) -> Iterator[TextFile]:
    """The file; or if it is a zip archive, each file of games inside. Raises `FileError`.

    `encoding` is that of any text that is not Unicode. Without it Windows-1252 is assumed, and
    `on_doubt` hears of the first line that rests on this. A file's lines can be read until the next
    file is asked for.
    """
    name = name_of(source)
    reader = _Reader(name, largest, encoding, on_doubt)
    with reader:
        stream = io.BufferedReader(
            io.BytesIO(source.data) if isinstance(source, Upload) else io.FileIO(source)
        )
    with reader, stream:
        reader.check_size(len(source.data) if isinstance(source, Upload) else source.stat().st_size)
        if stream.peek(2).startswith(b"\x1f\x8b"):
            yield TextFile(name, reader.lines(gzip.GzipFile(fileobj=stream)))
        elif stream.peek(4).startswith((b"PK\x03\x04", b"PK\x05\x06")):
            with zipfile.ZipFile(stream) as archive:
                for member in _members(archive):
                    with archive.open(member) as unpacked:
                        lines = reader.lines(cast(zipfile.ZipExtFile, unpacked))
                        yield TextFile(f"{name}/{excerpt(member.filename, 200)}", lines)
        else:
            yield TextFile(name, reader.lines(stream))


class _Reader:
    """Counts the bytes of one file. As a context, it names the file in whatever goes wrong."""

    def __init__(
        self, name: str, largest: int, encoding: str | None, on_doubt: DoubtListener | None
    ) -> None:
        self._name, self._largest, self._size = name, largest, 0
        self._encodings = ["utf-8", encoding or USUAL_CODE_PAGE]
        self._on_doubt = None if encoding else on_doubt

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        troubles = OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error
        if isinstance(error, troubles) and not isinstance(error, FileError):
            cause = getattr(error, "strerror", None) or str(error) or "it is cut short"
            raise FileError(f"cannot read {self._name}: {excerpt(cause, 200)}") from None

    def check_size(self, size: int) -> None:
        if size > self._largest:
            raise ValueError(f"it holds more than {self._largest / 1e6:g} MB")

    def lines(self, stream: io.BufferedIOBase) -> Iterator[tuple[int, str]]:
        """A packed file that is cut short gives its whole lines, and fails only then."""
        with self:
            data, is_whole = self._read(stream)
            data = _mend_last_character(data)
            cuts = chain([0], (cut.end() for cut in _BEFORE_GAME.finditer(data)), [len(data)])
            games = (self._decode(data[start:end]) for start, end in pairwise(cuts) if end)
            for number, line in enumerate(chain.from_iterable(map(_LINE.finditer, games)), 1):
                if line.end(1) - line.start() > LONGEST_LINE:
                    raise ValueError(f"line {number} has more than {LONGEST_LINE} characters")
                yield number, _INVISIBLE.sub("", line[1])
            if not is_whole:
                raise EOFError

    def _decode(self, game: bytes) -> str:
        reading = UnicodeDammit(game, user_encodings=self._encodings)
        text, encoding = reading.unicode_markup or "", reading.original_encoding
        if self._on_doubt and encoding and not encoding.startswith("utf"):
            sample = next((line for line in text.splitlines() if not line.isascii()), "")
            self._on_doubt(
                f"{self._name} has text that is not Unicode. Its encoding was taken to be "
                f"{encoding}, which gives {quoted(sample.strip())}."
            )
            self._on_doubt = None
        return text

    def _read(self, stream: io.BufferedIOBase) -> tuple[bytes, bool]:
        """Neither a pipe nor a packed file tells its true size beforehand."""
        data = io.BytesIO()
        try:
            while block := stream.read1(1 << 20):
                self._size += data.write(block)
                self.check_size(self._size)
        except EOFError:
            return data.getvalue().rpartition(b"\n")[0], False
        return data.getvalue(), True


def _mend_last_character(data: bytes) -> bytes:
    """UTF-8 that is cut short in mid-character is still UTF-8. Only its earlier characters can
    tell it from a code page's text that ends in an accented letter."""
    if not data[-1:].isascii():
        with suppress(UnicodeDecodeError):
            text, length = codecs.utf_8_decode(data)
            if length < len(data) and not text.isascii():
                return data[:length] + "\N{REPLACEMENT CHARACTER}".encode()
    return data


def _members(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    # macOS adds a hidden twin of each file, and books often come with a README.
    names = [
        name
        for name in sorted(archive.namelist())
        if not name.endswith("/") and not PurePosixPath(name).name.startswith(".")
    ]
    wanted = [name for name in names if name.lower().endswith(_GAME_SUFFIXES)] or names
    members = list(map(archive.getinfo, wanted))
    for member in members:
        # zipfile puts no bound on what the other methods unpack in one step.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("it is not packed with Deflate, as is usual; unpack it first")
        if member.flag_bits & 1:
            raise ValueError("it needs a password; unpack it first")
    return members
