"""Turning what a user calls a program into something that can be started."""

import os
import shlex
import shutil
import subprocess
import sysconfig
from collections.abc import Sequence
from pathlib import Path

from movegen.errors import InputError

# Debian installs chess engines here, and leaves these off many a PATH.
_GAMES_FOLDERS = ("/usr/games", "/usr/local/games")


def find_program(name: str, directory: str | None = None) -> str | None:
    """The absolute path of a program, or None.

    A bare name is sought in `directory`, on PATH, beside this Python's scripts and in Debian's
    games folders. A relative path is tried from `directory`, then from the working directory.
    """
    name = os.path.expanduser(name)
    folders = [os.environ.get("PATH", os.defpath), sysconfig.get_path("scripts"), *_GAMES_FOLDERS]
    candidates = [os.path.join(directory, name), name] if directory else [name]
    for candidate in candidates:
        if found := shutil.which(candidate, path=os.pathsep.join(folders)):
            return os.path.abspath(found)
    return None


def split_command(command: str, system: str = os.name) -> list[str]:
    """Windows knows only double quotes: its paths are full of backslashes and apostrophes."""
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if system == "nt":
        words.quotes, words.escape = '"', ""
    return list(words)


def join_command(words: Sequence[str]) -> str:
    """A command line for this system's shell, or for `split_command`."""
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def resolve_command(command: str, directory: str | None = None) -> list[str]:
    """The argument list for a program's name, its path (spaces and all) or a command line."""
    if directory and not Path(directory).is_dir():
        raise InputError(f"the engine directory {directory!r} does not exist")
    if program := find_program(command, directory):
        return [program]
    try:
        words = split_command(command)
    except ValueError as error:
        raise InputError(f"cannot read the command {command!r}: {error}") from None
    if words and (program := find_program(words[0], directory)):
        return [program, *words[1:]]

    path = Path(directory or "", os.path.expanduser(command))
    if path.is_file() and os.access(path, os.X_OK):
        raise InputError(f"{command!r} is not on PATH; write ./{command} for the file here")
    if path.exists():
        raise InputError(f"the engine {command!r} is not an executable file")
    raise InputError(f"the engine {command!r} was not found")
