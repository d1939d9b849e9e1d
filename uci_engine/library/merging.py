"""Copying games from one library to another. Doing it again adds only what is new."""

import hashlib
from contextlib import suppress

import msgspec
from msgspec.structs import replace

from movegen.errors import FileError
from uci_engine.library.library import Library, Row
from uci_engine.library.scoresheet import Scoresheet

_BATCH = 100
"""Games copied in one transaction, during which every table of the library waits."""
_PERSONAL = "setting ", "rating "
_HOSTS_ALONE = "setting engines"


def copy_games(source: Library, target: Library) -> tuple[dict[int, int], int]:
    """With their tournaments. Returns each game's number in the target, and how many are new."""
    games, numbers, added = source.all_games(), dict[int, int](), 0
    tournaments = _copy_tournaments(source, target)
    for start in range(0, len(games), _BATCH):
        batch = []
        for row in games[start : start + _BATCH]:
            with suppress(FileError):  # It stays in the source, and costs no other game.
                batch.append((row, source.sheet(row.id)))
        with target.transaction():
            for row, sheet in batch:
                row = row._replace(tournament=tournaments.get(row.tournament or 0))
                numbers[row.id], is_new = _copy_game(row, sheet, target)
                added += is_new and row.deleted is None
    for entry in source.tournaments():
        if id := tournaments.get(entry.id):
            kept = (game for game in entry.latest if game.id in numbers)
            latest = tuple(replace(game, id=numbers[game.id]) for game in kept)
            if len(target.games_of(id)) <= entry.games:
                target.keep_tournament(replace(entry, id=id, latest=latest))
    return numbers, added


def copy_choices(source: Library, target: Library) -> None:
    """The settings and ratings of which the target has none."""
    for prefix in _PERSONAL:
        for key in {*source.remembered(prefix)} - {*target.remembered(prefix), _HOSTS_ALONE}:
            target.remember(key, source.recall(key, object, None))


def mirror(sheet: Scoresheet, key: str, side: int, target: Library) -> None:
    """Keep a copy of a game that is being played in another library, for the player of `side`.

    The copy follows the game until it has a result, or until its owner goes on with it alone."""
    sheet = replace(sheet, own=side, rematch=None, offer=None, declined=None)
    with target.transaction():
        if not (row := target.find(key=key)):
            target.add(sheet, key=key)
            return
        copy = target.sheet(row.id)
        kept, played = ([(it.parent, it.move) for it in each.nodes] for each in (copy, sheet))
        is_annotated = any(node.comment for node in copy.nodes)
        if not (copy.outcome or is_annotated) and copy != sheet and kept == played[: len(kept)]:
            target.save(row.id, sheet, None, moved=True)


def _copy_tournaments(source: Library, target: Library) -> dict[int, int]:
    """One that was copied before is known by its games."""
    numbers = {}
    for entry in source.tournaments():
        if games := source.games_of(entry.id):
            known = target.find(key=games[0].key)
            numbers[entry.id] = (known and known.tournament) or target.keep_tournament(
                replace(entry, id=0, latest=())
            )
    return numbers


def _copy_game(row: Row, sheet: Scoresheet, target: Library) -> tuple[int, bool]:
    sheet.rematch = None
    if known := target.find(key=row.key, fingerprint=row.fingerprint):
        if target.holds(known.id, sheet):
            return known.id, False
        # Each has something of its own, so both are kept.
        key = hashlib.blake2b(row.key.encode() + msgspec.json.encode(sheet), digest_size=16)
        row = row._replace(key=key.hexdigest(), fingerprint=None)
        if known := target.find(key=row.key):
            return known.id, False
    elif (known := target.holder(sheet, None)) and row.deleted is None:
        return known.id, False
    return target.add(sheet, **row._asdict() | {"id": None}), True
