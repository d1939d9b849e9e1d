"""One page's place at a table: commands in, snapshots out."""

import asyncio
import math
from contextlib import suppress
from typing import Any, TypedDict

import msgspec
from aiohttp import web

from movegen.errors import InputError
from movegen.scene import Scene
from uci_engine.coach.advice import plays_perfectly
from uci_engine.drawing.scenes import gesture_json, scene_json
from uci_engine.formats.notation import notation_of
from uci_engine.formats.writer import format_tags
from uci_engine.library.merging import mirror
from uci_engine.profile.profile import Profile
from uci_engine.table import commands as c
from uci_engine.table.adviser import LONGEST_STUDY
from uci_engine.table.commands import Command
from uci_engine.table.snapshot import Snapshot
from uci_engine.table.table import Table
from uci_engine.table.view import View
from uci_engine.web.channel import Channel, converses
from uci_engine.web.invitations import Invitation
from uci_engine.web.limits import Busy, Places
from uci_engine.web.site import Call, Json, decode

_REST_SECONDS = 0.02
_OWNERS_ONLY = (
    *(c.Reseat, c.Promote, c.Raise, c.Prune, c.Restore),
    *(c.Comment, c.Annotate, c.Sketch, c.Retag),
)
_COMMAND: Any = Command

routes = web.RouteTableDef()


class SnapshotExtras(TypedDict):
    start: str | None
    game_tags: str
    """What must stand before this game's moves, if they are to be read as a file."""
    favoured_side: int
    solved: bool
    guest: bool
    queued: str
    """Why a search or a review is waiting for its turn."""
    invitation: str | None
    """The token of one that nobody has accepted."""
    rematch_address: str | None


@routes.get("/ws/game/{id}")
@converses
async def own_game(call: Call, channel: Channel) -> None:
    site, visitor = call.site, call.visitor.identity
    entry = await asyncio.to_thread(call.profile.library.entry, call.id)
    invitation = await asyncio.to_thread(site.invitations.to_game, entry.key)
    if invitation and invitation.is_friend(visitor):
        is_shared = not invitation.is_copied
        if is_shared or (entry.in_progress and await _is_there(call, invitation)):
            await channel.say(moved=f"/invite/{invitation.token}")
            return
    if invitation and visitor.library != invitation.inviter.library:
        invitation = None
    await _Sitting(call, channel, call.profile, invitation, is_guest=False).sit(call.id)


@routes.get("/ws/invite/{token}")
@converses
async def friends_game(call: Call, channel: Channel) -> None:
    site, visitor, token = call.site, call.visitor.identity, call.request.match_info["token"]
    invitation = await asyncio.to_thread(site.invitations.find, token)
    async with site.visitors.visit(invitation.inviter) as inviter:
        id = await asyncio.to_thread(invitation.game_in, inviter.profile.library)
        invitation = await asyncio.to_thread(site.invitations.accept, token, visitor)
        is_guest = invitation.is_friend(visitor)
        await _Sitting(call, channel, inviter.profile, invitation, is_guest).sit(id)


async def _is_there(call: Call, invitation: Invitation) -> bool:
    async with call.site.visitors.visit(invitation.inviter) as inviter:
        with suppress(InputError):
            return bool(await asyncio.to_thread(invitation.game_in, inviter.profile.library))
    return False


class _Sitting:
    _table: Table
    _view: View

    def __init__(
        self,
        call: Call,
        channel: Channel,
        profile: Profile,
        invitation: Invitation | None,
        is_guest: bool,
    ) -> None:
        self._site, self._visitor, self._channel = call.site, call.visitor, channel
        self._profile, self._invitation, self._is_guest = profile, invitation, is_guest
        self._scene: Scene | None = None
        self._nodes: list[object] = []
        self._queued: dict[type, tuple[Command, str]] = {}
        """The commands that wait for a place, and why."""
        self._was_over: bool | None = None
        self._copied: object = None
        """How the game stood when the friend's copy was last brought up to date."""

    async def sit(self, id: int) -> None:
        site, channel = self._site, self._channel
        await site.catalogue.games()
        self._table = await asyncio.to_thread(self._profile.table, id)
        if not await site.catalogue.is_ready(self._table.game):
            title = self._table.game.rules.heading
            await channel.say(waiting=f"Getting {title} ready. Only the first time takes so long.")
        await site.catalogue.prepare(self._table.game)
        await asyncio.to_thread(self._join)
        try:
            async with channel.showing(self._look, _REST_SECONDS):
                async for message in channel.messages():
                    try:
                        self._visitor.pace.spend()
                        await self._obey(command := decode(message, _COMMAND))
                        await self._confirm(command)
                        channel.wake()
                    except InputError as error:
                        await channel.say(refused=str(error))
        finally:
            for places in (site.searches, site.reviews):
                places.waiting.discard(channel.wake)
                places.release(self)
            await asyncio.to_thread(self._view.leave)

    def _join(self) -> None:
        side, invitation = None, self._invitation
        if invitation:
            side = invitation.side if self._is_guest else 1 - invitation.side
            if self._is_guest:
                self._table.sign(side, self._visitor.profile.settings.name)
        # An exact grade costs next to nothing, and any other must be asked for.
        self._is_solved = plays_perfectly(self._table.game)
        start, tags = self._table.start, notation_of(self._table.game).game_tags()
        tags |= {"SetUp": "1", "FEN": start} if start else {}
        self._game_tags = format_tags(tags) if tags else ""
        longest = math.inf if self._visitor.at_home else LONGEST_STUDY
        self._view = self._table.join(
            self._channel.wake, side, grades=self._is_solved, studies=True, longest_study=longest
        )

    async def _obey(self, command: Command) -> None:
        if self._is_guest and isinstance(command, _OWNERS_ONLY):
            raise InputError("Only the player who sent the invitation can do that.")
        site, view = self._site, self._view
        self._queued.pop(type(command), None)
        if places := self._places_for(command):
            try:
                places.take(self, self._visitor.name)
            except Busy as error:
                self._queued[type(command)] = command, f"{error} This one starts when another ends."
                places.waiting.add(self._channel.wake)
                return
        try:
            await asyncio.to_thread(view.send, command)
        finally:
            if not (view.lines or view.wants_values or (view.wants_grades and not self._is_solved)):
                site.searches.release(self)
            if not view.wants_review:
                site.reviews.release(self)

    async def _confirm(self, command: Command) -> None:
        if isinstance(command, c.Retag):
            await self._channel.say(taken={})
        elif isinstance(command, c.Rematch):
            address = await asyncio.to_thread(lambda: self._rematch_address(self._view.snapshot()))
            await self._channel.say(taken={"address": address})

    def _places_for(self, command: Command) -> Places | None:
        match command:
            case c.Analyse(on) | c.ShowValues(on) if on:
                return self._site.searches
            case c.ShowGrades(True) if not self._is_solved:
                return self._site.searches
            case c.Review(True):
                return self._site.reviews
        return None

    async def _look(self) -> Json:
        for kind in list(self._queued):
            if waiting := self._queued.get(kind):
                with suppress(InputError):
                    await self._obey(waiting[0])
        queued = next((why for _, why in self._queued.values()), "")
        state = await asyncio.to_thread(self._describe, queued)
        if (review := state["review"]) and review.done == review.total and not review.side_moves:
            self._site.reviews.release(self)
        await self._copy_for_friend(state)
        return state

    async def _copy_for_friend(self, state: Json) -> None:
        """Whichever player is there does it, so that the copy gets its result."""
        invitation, stands = self._invitation, [state[key] for key in ("head", "seats", "outcome")]
        if self._was_over is None:
            self._was_over = state["outcome"] is not None
        if not (invitation and invitation.friend and invitation.is_copied):
            return
        # To look at an old game must not give the friend back a copy that they have erased.
        if (self._was_over and not self._is_guest) or stands == self._copied:
            return
        is_first, self._copied = self._copied is None, stands
        try:
            async with self._site.visitors.visit(invitation.friend) as friend:
                sheet = await asyncio.to_thread(self._profile.library.sheet, self._table.id)
                library = friend.profile.library
                await asyncio.to_thread(mirror, sheet, invitation.game, invitation.side, library)
        except InputError as error:
            if self._is_guest and is_first:
                await self._channel.say(refused=f"Your library cannot keep this game: {error}")

    def _describe(self, queued: str) -> Json:
        """The scene and the moves are large, so they are left out unless they have changed."""
        if not self._table.has(self._view):
            raise InputError("This game has been deleted.")
        snapshot = self._view.snapshot()
        state = msgspec.structs.asdict(snapshot)
        del state["scene"], state["moves"]
        if snapshot.scene is not self._scene:
            self._scene, state["scene"] = snapshot.scene, scene_json(snapshot.scene)
        known, self._nodes = self._nodes, list(snapshot.moves)
        if nodes := [m for m in snapshot.moves if m.id >= len(known) or m != known[m.id]]:
            state["nodes"] = nodes
        if invitation := self._invitation:
            invitation = self._invitation = self._site.invitations.find(invitation.token)
        extras = SnapshotExtras(
            start=self._table.start,
            game_tags=self._game_tags,
            favoured_side=self._table.game.rules.favoured_side,
            solved=self._is_solved,
            guest=self._is_guest,
            queued=queued,
            invitation=invitation.token if invitation and not invitation.friend else None,
            rematch_address=self._rematch_address(snapshot),
        )
        return state | {
            "last": gesture_json(snapshot.last),
            "better": gesture_json(snapshot.better),
            "deleted": [] if self._is_guest else snapshot.deleted,
            **extras,
        }

    def _rematch_address(self, snapshot: Snapshot) -> str | None:
        try:
            entry = self._profile.library.entry(snapshot.rematch) if snapshot.rematch else None
        except InputError:  # It has been deleted.
            return None
        if not (entry and entry.in_progress):
            return None
        if self._invitation:
            token = self._site.invitations.to_rematch(self._invitation, entry.key).token
            if self._is_guest:
                return f"/invite/{token}"
        return f"/game/{snapshot.rematch}"
