"""Listing, importing, downloading and building the visitor's repertoires."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, Literal, TypedDict

import msgspec
from aiohttp import web

from movegen.errors import InputError
from movegen.position import Position
from uci_engine.catalogue.registry import load_game
from uci_engine.coach.results import GradeName
from uci_engine.drawing.scenes import GestureJson, SceneJson, gesture_json, picture_of
from uci_engine.formats.text import uploaded
from uci_engine.library import Filter, explore
from uci_engine.study.chapters import file_name, format_repertoire, read_chapters
from uci_engine.study.drill import Drill
from uci_engine.study.repertoire import Branch, Line, Repertoire
from uci_engine.study.repertoires import Repertoires, note_key
from uci_engine.study.soundness import Check, Unsound
from uci_engine.table.annotations import LONGEST_COMMENT, Shape, glyphs_of, shapes_in, words_in
from uci_engine.web.site import Call, Handler, answers, download, performs

_PLIES_AHEAD = 6
_MOST_SHOWN = 20
"""Of faults, deletions and the library's moves."""

routes = web.RouteTableDef()


class _Wish(msgspec.Struct, frozen=True):
    game: str
    side: Literal[0, 1]
    name: str = ""


class _Upload(msgspec.Struct, frozen=True):
    file: str
    into: int | None = None
    name: str = ""
    game: str = ""
    side: Literal[0, 1] | None = None


class _Name(msgspec.Struct, frozen=True):
    name: str


class _Edit(msgspec.Struct, frozen=True):
    action: Literal["add", "delete", "promote", "comment", "restore"]
    line: Line = Line()
    text: Annotated[str, msgspec.Meta(max_length=LONGEST_COMMENT)] = ""
    deletion: int = 0


class ListedRepertoire(TypedDict):
    id: int
    name: str
    game: str
    side: int
    about: str
    moves: int
    due: int
    new: int


class ShownPosition(TypedDict):
    position: str
    mover: int
    scene: SceneJson
    last: GestureJson | None


class PreparedMove(TypedDict):
    move: str
    label: str
    comment: str
    onward: str
    """The main moves that follow, or the line into which it transposes."""
    grade: GradeName | None
    verdict: str


class RepertoirePosition(TypedDict):
    start: str | None
    moves: tuple[str, ...]
    texts: list[str]
    """Each of the moves, with its number where one is written."""
    kept: list[bool]
    """Whether the repertoire has each."""
    is_known: bool
    """Whether it has the position, by any order of moves."""
    comment: str
    shapes: tuple[Shape, ...]
    written: str
    """Both of those, as a file has them."""
    shown: ShownPosition
    branches: list[PreparedMove]
    starts: list[tuple[str | None, str]]
    deletions: list[tuple[int, str]]


def works(work: Callable[[Call], object]) -> Handler:
    """Makes a handler of work that may block, and that needs the games."""

    async def handle(call: Call) -> object:
        await call.site.catalogue.games()
        return await asyncio.to_thread(work, call)

    return answers(handle)


_ONE = "/api/repertoires/{id}"
routes.get(_ONE)(works(lambda call: _listed(call.profile.repertoires, call.id)))
routes.delete(_ONE)(performs(lambda call: call.profile.repertoires.delete(call.id)))
routes.post(f"{_ONE}/restore")(performs(lambda call: call.profile.repertoires.restore(call.id)))
routes.post(f"{_ONE}/erase")(performs(lambda call: call.profile.repertoires.erase(call.id)))


@routes.get("/api/repertoires")
@works
def listing(call: Call) -> object:
    repertoires, listed = call.profile.repertoires, []
    for title in repertoires.titles():
        with suppress(InputError):  # Its game is no longer installed.
            listed.append(_listed(repertoires, title.id))
    return {"listed": listed, "deleted": repertoires.titles(deleted=True)}


@routes.post("/api/repertoires")
@answers
async def create(call: Call) -> object:
    wish, repertoires = await call.body(_Wish), call.profile.repertoires
    await call.site.catalogue.games()
    repertoire = await asyncio.to_thread(Repertoire.empty, wish.game, wish.side)
    return {"id": await asyncio.to_thread(repertoires.add, wish.name, repertoire)}


@routes.post("/api/repertoires/import")
@answers
async def upload(call: Call) -> object:
    """The body is the file, or the pasted text in UTF-8."""
    query, site = call.query(_Upload), call.site
    async with site.imports.held(call.visitor.name):
        data = await call.request.clone(client_max_size=site.options.limits.upload_bytes).read()
        await site.catalogue.games()
        return await asyncio.to_thread(_import, call.profile.repertoires, query, data)


@routes.patch(_ONE)
@answers
async def rename(call: Call) -> object:
    name = (await call.body(_Name)).name
    await asyncio.to_thread(call.profile.repertoires.rename, call.id, name)
    return {}


@routes.get(f"{_ONE}/download")
@works
def own_download(call: Call) -> object:
    title = call.profile.repertoires.title(call.id)
    repertoire = call.profile.repertoires.open(call.id)
    return download(file_name(repertoire, title.name), format_repertoire(repertoire, title.name))


@routes.post(f"{_ONE}/position")
@answers
async def position(call: Call) -> object:
    line = await call.body(Line)
    return await asyncio.to_thread(_position, call.profile.repertoires, call.id, line)


@routes.post(f"{_ONE}/played")
@answers
async def played(call: Call) -> object:
    """The moves that the library's games have made there."""
    return await asyncio.to_thread(
        _played, call.profile.repertoires, call.id, await call.body(Line)
    )


@routes.post(f"{_ONE}/edit")
@answers
async def edit(call: Call) -> object:
    return await asyncio.to_thread(_edit, call.profile.repertoires, call.id, await call.body(_Edit))


def shown_after(repertoire: Repertoire, line: Line) -> ShownPosition:
    position, last = repertoire.position(line), None
    if line.moves:
        before = repertoire.position(line.before)
        move = before.move_text(before.parse_move(line.moves[-1]))
        last = gesture_json(before.rules.scene(before.state).gestures.get(move))
    scene = picture_of(position, playable=True)
    return {"position": str(position), "mover": position.mover, "scene": scene, "last": last}


def _listed(repertoires: Repertoires, id: int) -> ListedRepertoire:
    title, drill = repertoires.title(id), Drill(repertoires, id)
    standing = drill.standing()
    return {
        "id": id,
        "name": title.name,
        "game": title.game,
        "side": title.side,
        "about": drill.repertoire.about,
        "moves": drill.repertoire.size,
        "due": len(standing.due),
        "new": len(standing.new),
    }


def _import(repertoires: Repertoires, query: _Upload, data: bytes) -> object:
    into = None if query.into is None else repertoires.title(query.into)
    game = into.game if into else query.game and load_game(query.game, files=False).rules.spec
    chapters = read_chapters(uploaded(query.file, data), game or None, only=bool(into))
    id, added = repertoires.keep(chapters, query.into, query.name, query.side)
    return {"id": id, "added": added, "faults": chapters.faults[:_MOST_SHOWN]}


def _edit(repertoires: Repertoires, id: int, edit: _Edit) -> object:
    line, deletion = edit.line, None
    with repertoires.editing(id) as repertoire:
        match edit.action:
            case "add":
                repertoire.add_line(line)
            case "delete":
                deletion = repertoire.delete(line)
            case "promote":
                repertoire.promote(line)
            case "comment":
                repertoire.add_line(line)
                repertoire.comment(line, edit.text)
            case "restore":
                line = repertoire.restore(edit.deletion)
    return {"line": line, "deletion": deletion}


def _position(repertoires: Repertoires, id: int, line: Line) -> RepertoirePosition:
    check = Check(repertoires, id)
    repertoire, verdicts = check.repertoire, check.verdicts()
    shown, starts = shown_after(repertoire, line), repertoire.starts
    position = repertoire.position(Line(line.start))
    node, branches, moves = repertoire.find(position), [], []
    comment = next((start.comment for start in starts if start.node == node), "")
    for text in line.moves:
        moves.append(position.move_text(code := position.parse_move(text)))
        branches.append(branch := repertoire.branch(node, moves[-1]))
        position, comment = position.after(code), branch.remarks if branch else ""
        node = repertoire.find(position)

    def prepared(node: int, branch: Branch, label: str) -> PreparedMove:
        review = verdicts.get(note_key(node, branch.move))
        return {
            "move": branch.move,
            "label": label + " ".join(glyphs_of(branch.nags)).rstrip(),
            "comment": words_in(branch.remarks),
            "onward": _onward(repertoire, line, position, branch),
            "grade": review.grade if review else None,
            "verdict": Unsound(line, review).text if review else "",
        }

    onward = [] if node is None else repertoire.branches(node)
    labels = repertoire.labels(line, [branch.move for branch in onward])
    deletions = list(repertoire.deletions.items())[:_MOST_SHOWN]
    return {
        "start": line.start,
        "moves": tuple(moves),
        "texts": _numbered(repertoire, line),
        "kept": [branch is not None for branch in branches],
        "is_known": node is not None,
        "comment": words_in(comment),
        "shapes": shapes_in(comment),
        "written": comment,
        "shown": shown,
        "branches": [prepared(node or 0, *each) for each in zip(onward, labels, strict=True)],
        "starts": [(it.position, it.tags.get("Event", "").strip("?")) for it in starts],
        "deletions": [(number, repertoire.text(deleted)) for number, deleted in deletions],
    }


def _numbered(repertoire: Repertoire, line: Line) -> list[str]:
    """Each move of a line, of which only the first in a turn of both players has its number."""
    board, texts, before = repertoire.notation.board(line.start), [], None
    for move in line.moves:
        number, ply = board.number, board.play(move)
        prefix = f"{number}{'...' if ply.side else '.'} " * (number != before)
        texts.append(prefix + ply.text)
        before = number
    return texts


def _onward(repertoire: Repertoire, line: Line, position: Position, branch: Branch) -> str:
    node = repertoire.find(position)
    if node is not None and repertoire.transposes(node, branch):
        return f"Transposes to {repertoire.text(repertoire.line(branch.to)) or 'the start'}"
    known, line = len(line.moves) + 1, line.then(branch.move)
    for _ in range(_PLIES_AHEAD):
        if onward := repertoire.branches(branch.to):
            line = line.then((branch := onward[0]).move)
    return " ".join(_numbered(repertoire, line)[known:])


def _played(repertoires: Repertoires, id: int, line: Line) -> object:
    repertoire = repertoires.open(id)
    position = repertoire.position(line)
    moves = explore(repertoires.library, Filter(), position, examples=0).moves
    total = sum(each.games for each in moves)
    return [
        {
            "move": each.move,
            "text": each.text,
            "games": each.games,
            "share": each.games / total,
            "is_known": repertoire.find(position.play(each.move)) is not None,
        }
        for each in moves[:_MOST_SHOWN]
    ]
