import pytest

from uci_engine.library import import_games, open_library


@pytest.fixture
def library(tmp_path):
    with open_library(tmp_path / "data") as library:
        yield library


@pytest.fixture
def take(library, tmp_path):
    """Imports some text, or bytes, as a file."""

    def imported(data, name="games.pgn", **options):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return import_games(library, tmp_path / name, **options)

    return imported
