"""Copying games from one library to another. Doing it again adds only what is new."""

import hashlib
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache

import msgspec
import numpy as np
from msgspec.structs import replace

from movegen.errors import FileError
from uci_engine.formats.packed import Batches
from uci_engine.library.intake import Intake
from uci_engine.library.library import Library, Row
from uci_engine.library.scoresheet import Scoresheet
from uci_engine.library.volumes import seal

_BATCH = 100
"""Games copied in one transaction, during which every table of the library waits."""
_PERSONAL = "setting ", "rating "
_HOSTS_ALONE = "setting engines"


def copy_games(source: Library, target: Library) -> tuple[dict[int, int], int]:
    """With their tournaments. Returns each game's number in the target, and how many are new."""
    games, numbers, added = source.all_rows(), dict[int, int](), 0
    intakes = cache(lambda collection: Intake(target, [collection], restores=False))
    tournaments = _copy_tournaments(source, target)
    for start in range(0, len(games), _BATCH):
        batch = []
        for row in games[start : start + _BATCH]:
            with suppress(FileError):  # It stays in the source, and costs no other game.
                batch.append((row, source.sheet(row.id)))
        for collection in {row.collection for row, it in batch if it.source == "imported"}:
            intakes(collection).catch_up()
        with target.transaction():
            for row, sheet in batch:
                row = row._replace(tournament=tournaments.get(row.tournament or 0))
                numbers[row.id], is_new = _copy_game(row, sheet, intakes(row.collection))
                added += is_new and row.deleted is None
    added += _copy_packed(source, intakes, numbers)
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


def _copy_packed(source: Library, intakes: Callable[[str], Intake], numbers: dict[int, int]) -> int:
    """Those that have no rows. It adds to `numbers`, and returns how many are new."""
    added = 0
    for volume, deleted in list(source.shelf.volumes("NOT is_copy")):
        batches, ids, is_deleted = Batches(), list[int](), list[bool]()
        for game, moment in zip(source.shelf.games_of(volume), deleted.tolist(), strict=True):
            if moment >= 0 and game.number not in numbers:
                batches.add(volume.game, game._replace(number=len(ids), updated=time.time()))
                ids.append(game.number)
                is_deleted.append(moment > 0)
        intake = intakes(volume.collection)
        with intake.library.transaction():
            stored, is_new = intake.store([seal(batch) for batch in batches], volume.collection)
            intake.library.delete_many(stored[is_new & np.array(is_deleted, bool)])
        numbers.update(zip(ids, stored.tolist(), strict=True))
        added += int(np.count_nonzero(is_new & ~np.array(is_deleted, bool)))
    return added


def _copy_game(row: Row, sheet: Scoresheet, intake: Intake) -> tuple[int, bool]:
    sheet.rematch, target = None, intake.library
    if sheet.source == "imported":
        # If the target was once a copy of the source, one of its packed games has this key.
        row = row._replace(key=_new_key(row.key.encode()))
    if known := target.find(key=row.key, fingerprint=row.fingerprint):
        if target.holds(known.id, sheet):
            return known.id, False
        # Each has something of its own, so both are kept.
        key = _new_key(row.key.encode() + msgspec.json.encode(sheet))
        row = row._replace(key=key, fingerprint=None)
        if known := target.find(key=row.key):
            return known.id, False
    elif sheet.source == "imported" and row.deleted is None and (id := intake.holder(sheet)):
        return id, False
    return target.add(sheet, **row._asdict() | {"id": None}), True


def _new_key(seed: bytes) -> str:
    return hashlib.blake2b(seed, digest_size=16).hexdigest()
