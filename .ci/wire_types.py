"""Write TypeScript's declarations of what Python sends to a browser. `npm run check` does so
each time, so they cannot be stale."""

import json
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, NewType, Union, get_args, get_origin, get_type_hints

from msgspec import Struct, structs

from uci_engine.coach.page.output import FileData, GameData
from uci_engine.drawing.scenes import GestureJson, SceneJson
from uci_engine.library import Entry, Explored, PlayerReport
from uci_engine.profile.tournaments import TournamentSnapshot
from uci_engine.table.snapshot import Snapshot
from uci_engine.web.catalogue import GameJson
from uci_engine.web.guests import GuestEntry
from uci_engine.web.routes.library.exploring import SeasonNews
from uci_engine.web.routes.positions import Described, Glimpse
from uci_engine.web.routes.preparation import DrillAnswer, DrillStanding
from uci_engine.web.routes.repertoires import ListedRepertoire, RepertoirePosition
from uci_engine.web.routes.settings import Session
from uci_engine.web.routes.table import SnapshotExtras
from uci_engine.web.routes.tournaments import ListedTournament

SENT = (
    SceneJson, GestureJson, GameJson, Session, Described, Glimpse, Entry, GuestEntry, Snapshot,
    SnapshotExtras, ListedTournament, TournamentSnapshot, FileData, GameData,
    ListedRepertoire, RepertoirePosition, DrillStanding, DrillAnswer, Explored, PlayerReport,
    SeasonNews,
)  # fmt: skip

PLAIN = {NoneType: "null", bool: "boolean", int: "number", float: "number", str: "string"}


class Declarations:
    """`XJson` is how `X` is sent, and must be met first. `XExtras` are more fields of `X`."""

    def __init__(self) -> None:
        self.interfaces: dict[str, str] = {}

    def spell(self, kind: Any) -> str:
        origin, arguments = get_origin(kind), get_args(kind)
        if isinstance(kind, NewType):
            return self.spell(kind.__supertype__)
        if origin is None:
            return PLAIN.get(kind) or self._declare(kind)
        if origin is Literal:
            return " | ".join(map(json.dumps, arguments))
        if origin in (Union, UnionType):
            return " | ".join(map(self.spell, arguments))
        if issubclass(origin, Mapping):
            return f"Record<string, {self.spell(arguments[1])}>"
        if origin is tuple and ... not in arguments:
            return f"[{', '.join(map(self.spell, arguments))}]"
        if issubclass(origin, Sequence):
            return f"({self.spell(arguments[0])})[]"
        raise TypeError(f"TypeScript has no name for {kind}")

    def _declare(self, record: type) -> str:
        key = record.__name__.removesuffix("Json")
        name = key.removesuffix("Extras")
        if key not in self.interfaces:
            self.interfaces[key], optional = "", _optional(record)
            fields = "".join(
                f"  {field}?: {self.spell(kind).removesuffix(' | null')};\n"
                if field in optional
                else f"  {field}: {self.spell(kind)};\n"
                for field, kind in get_type_hints(record).items()
            )
            self.interfaces[key] = f"interface {name} {{\n{fields}}}\n"
        return name


def _optional(record: type) -> set[str]:
    if issubclass(record, Struct) and record.__struct_config__.omit_defaults:
        return {field.name for field in structs.fields(record) if not field.required}
    return set(getattr(record, "__optional_keys__", ()))


if __name__ == "__main__":
    declarations, path = Declarations(), Path(sys.argv[1])
    for kind in SENT:
        declarations.spell(kind)
    path.parent.mkdir(exist_ok=True)
    path.write_text("\n".join(declarations.interfaces.values()), encoding="utf-8")
