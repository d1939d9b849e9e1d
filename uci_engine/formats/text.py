"""Text files as people save them: in any usual encoding, with any line ends, perhaps packed."""

import codecs
import gzip
import io
import re
import shutil
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain, pairwise
from pathlib import Path, PurePosixPath
from typing import NamedTuple, TypeAlias, cast

from movegen.errors import FileError, excerpt, quoted

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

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
_INVISIBLE = "\ufeff\u200b\x1a"
_GAME_SUFFIXES = (".epd", ".fen", ".pdn", ".pgn")
_PACKING = re.compile(r"\.(gz|zst)$")
# lichess's files begin with a frame that holds only the length of the next.
_ZSTD = re.compile(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18")
_WIDE_ENCODINGS = "utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be"
# Both in bytes.
_BLOCK = 1 << 20
_USUAL_GAME = 8192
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


class Stream(NamedTuple):
    """A file that is open already, such as standard input. It is read once, and left open."""

    name: str
    file: io.BufferedReader


def standard_input() -> Stream:
    return Stream("standard input", cast(io.BufferedReader, sys.stdin.buffer))


Source: TypeAlias = Path | Upload
DoubtListener: TypeAlias = Callable[[str], object]


class TextFile(NamedTuple):
    name: str
    """For messages: the path, followed by the member's name if it is in an archive."""
    lines: Iterator[tuple[int, str]]
    """Numbered from 1, and without their ends."""
    blocks: Iterable[bytes] = ()
    """The same text as UTF-8, many whole lines at a time. Only one of the two can be read."""

    @classmethod
    def of(cls, name: str, blocks: Iterable[bytes], first_line: int = 1) -> "TextFile":
        return cls(name, _lines(name, blocks, first_line), blocks)

    @property
    def suffix(self) -> str:
        return suffix_of(self.name)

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


def name_of(source: Source | Stream) -> str:
    return source.name if isinstance(source, Upload | Stream) else str(source)


def suffix_of(name: str) -> str:
    """That of the file once it is unpacked."""
    return PurePosixPath(_PACKING.sub("", name.lower())).suffix


def not_text(name: str) -> FileError:
    return FileError(f"cannot read {name}: it has zero bytes, so is damaged or not a text file")


@contextmanager
def opened(path: Path) -> Iterator[Stream]:
    """Raises `FileError`."""
    with _Reader(str(path), 0, None, None):
        file = path.open("rb")
    with file:
        yield Stream(str(path), file)


def text_files(
    source: Source | Stream,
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
    with reader, ExitStack() as stack:
        if isinstance(source, Stream):
            stream = source.file
        elif isinstance(source, Upload):
            stream = io.BufferedReader(io.BytesIO(source.data))
            reader.check_size(len(source.data))
        else:
            stream = stack.enter_context(source.open("rb"))
            reader.check_size(source.stat().st_size)
        signature = stream.peek(4)
        if signature.startswith(b"\x1f\x8b"):
            yield TextFile.of(name, reader.blocks(gzip.GzipFile(fileobj=stream)))
        elif _ZSTD.match(signature):
            yield TextFile.of(name, reader.blocks(zstd.ZstdFile(stream)))
        elif signature.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            # An archive's list of contents is at its end.
            whole = stream if stream.seekable() else stack.enter_context(tempfile.TemporaryFile())
            if whole is not stream:
                shutil.copyfileobj(stream, whole)
            with zipfile.ZipFile(whole) as archive:
                for member in _members(archive):
                    with archive.open(member) as unpacked:
                        blocks = reader.blocks(cast(zipfile.ZipExtFile, unpacked))
                        yield TextFile.of(f"{name}/{excerpt(member.filename, 200)}", blocks)
        else:
            yield TextFile.of(name, reader.blocks(stream))


def _lines(name: str, blocks: Iterable[bytes], first: int) -> Iterator[tuple[int, str]]:
    lines = chain.from_iterable(_LINE.finditer(block.decode()) for block in blocks)
    for number, line in enumerate(lines, first):
        if line.end(1) - line.start() > LONGEST_LINE:
            cause = f"line {number} has more than {LONGEST_LINE} characters"
            raise FileError(f"cannot read {name}: {cause}")
        yield number, line[1]


class _Reader:
    """Counts the bytes of one file. As a context, it names the file in whatever goes wrong."""

    def __init__(
        self, name: str, largest: int, encoding: str | None, on_doubt: DoubtListener | None
    ) -> None:
        self._name, self._largest, self._size = name, largest, 0
        self._encodings = ["utf-8", encoding or USUAL_CODE_PAGE]
        self._on_doubt = None if encoding else on_doubt
        self._has_accents = False
        """Whether a block was UTF-8, and not just ASCII."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        damage = zipfile.BadZipFile, zlib.error, zstd.ZstdError
        troubles = OSError, EOFError, RuntimeError, ValueError, *damage
        if isinstance(error, troubles) and not isinstance(error, FileError):
            cause = getattr(error, "strerror", None) or str(error) or "it is cut short"
            raise FileError(f"cannot read {self._name}: {excerpt(cause, 200)}") from None

    def check_size(self, size: int) -> None:
        if size > self._largest:
            raise ValueError(f"it holds more than {self._largest / 1e6:g} MB")

    def blocks(self, stream: io.BufferedIOBase) -> Iterator[bytes]:
        """A packed file that is cut short gives its whole lines, and fails only then."""
        with self:
            data, enough = bytearray(), _BLOCK
            try:
                while more := stream.read1(_BLOCK):
                    # Neither a pipe nor a packed file tells its true size beforehand.
                    self._size += len(more)
                    self.check_size(self._size)
                    if len(data) >= enough and (block := _take_block(data)):
                        yield self._as_utf_8(block)
                    elif len(data) > 4 * LONGEST_LINE:
                        raise ValueError(f"a line has more than {LONGEST_LINE} characters")
                    enough = max(enough, 2 * len(data)) if len(data) >= enough else enough
                    data += more
            except EOFError:
                yield self._as_utf_8(bytes(data).rpartition(b"\n")[0])
                raise EOFError from None
            yield self._as_utf_8(_mend_last_character(bytes(data), self._has_accents))

    def _as_utf_8(self, block: bytes) -> bytes:
        if block.isascii():
            return block.replace(b"\x1a", b"")
        try:
            text = block.decode()
        except UnicodeDecodeError:
            cuts = chain([0], (cut.end() for cut in _BEFORE_GAME.finditer(block)), [len(block)])
            text = "".join(self._decode(block[start:end]) for start, end in pairwise(cuts))
        else:
            self._has_accents = True
            if not any(letter in text for letter in _INVISIBLE):
                return block
        for letter in _INVISIBLE:
            text = text.replace(letter, "")
        return text.encode(errors="replace")

    def _decode(self, game: bytes) -> str:
        if game.isascii():
            return game.decode()
        from bs4.dammit import UnicodeDammit  # It is slow to load, and seldom needed.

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


def _take_block(data: bytearray) -> bytes:
    """Removes all that is before the last game; or if none can be seen, before the last line."""
    for start in (len(data) - _USUAL_GAME, 0):
        if cuts := [cut.end() for cut in _BEFORE_GAME.finditer(data, start)]:
            return _take(data, cuts[-1])
    wide = next((it for it in _WIDE_ENCODINGS if data.startswith("\ufeff".encode(it))), None)
    for letter in "\n\r":
        line_end, at = letter.encode(wide or "ascii"), len(data) - 1
        while (at := data.rfind(line_end, 0, at)) > 0:
            if at % len(line_end) == 0:
                block = _take(data, at + len(line_end))
                data[:0] = "\ufeff".encode(wide) if wide else b""
                return block
    return b""


def _take(data: bytearray, length: int) -> bytes:
    block = bytes(memoryview(data)[:length])
    del data[:length]
    return block


def _mend_last_character(data: bytes, has_accents: bool) -> bytes:
    """UTF-8 that is cut short in mid-character is still UTF-8. Only its earlier characters can
    tell it from a code page's text that ends in an accented letter."""
    if not data[-1:].isascii():
        with suppress(UnicodeDecodeError):
            text, length = codecs.utf_8_decode(data)
            if length < len(data) and (has_accents or not text.isascii()):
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
