"""What the training commands share: progress bars, and refusing to mix two jobs in one folder."""

import json
from collections.abc import Mapping
from pathlib import Path

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TimeElapsedColumn

from movegen.errors import InputError

_RECORD_VERSION = 1


def progress_bar() -> Progress:
    columns = *Progress.get_default_columns(), MofNCompleteColumn(), TimeElapsedColumn()
    return Progress(*columns, console=Console(stderr=True, markup=False), refresh_per_second=1)


def claim(folder: Path, settings: Mapping[str, object]) -> None:
    """Record the settings that fill a folder, or check that a resumed job has the same."""
    folder.mkdir(parents=True, exist_ok=True)
    record, wanted = folder / "settings.json", {"version": _RECORD_VERSION, **settings}
    if not record.exists():
        record.write_text(json.dumps(wanted, indent=1) + "\n", encoding="utf-8")
        return
    try:
        earlier = dict(json.loads(record.read_bytes()))
    except (TypeError, ValueError) as error:
        raise InputError(f"{record} is damaged: {error}") from None
    for name, value in wanted.items():
        if earlier.get(name) != value:
            raise InputError(
                f"{folder} was begun with {name} {earlier.get(name)}, not {value}; "
                "resume with the same settings, or name another folder"
            )
