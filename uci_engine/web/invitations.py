"""Links that each give one seat in one game, to the first other browser that accepts."""

import secrets
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress

import msgspec

from movegen.errors import InputError
from uci_engine.library.library import Library
from uci_engine.library.merging import mirror
from uci_engine.library.seats import HUMAN
from uci_engine.profile.profile import Profile
from uci_engine.web.identity import HOST, Identity

_TOKEN_BYTES = 18
_BY_TOKEN, _BY_GAME = "invitation 2 token ", "invitation 2 game "
_VERSION_1 = "invitation 1 "


class Invitation(msgspec.Struct):
    token: str
    inviter: Identity
    """The game is in their library."""
    game: str
    """Its key. A number would go to another game if the library were lost."""
    side: int
    """The seat that it gives."""
    friend: Identity | None = None

    @property
    def is_copied(self) -> bool:
        """Whether the friend has another library, which gets a copy of the game."""
        return self.friend is not None and self.friend.library != self.inviter.library

    def is_friend(self, visitor: Identity) -> bool:
        if self.friend is None:
            return False
        has_the_copy = self.is_copied and visitor.library == self.friend.library
        return has_the_copy or visitor.browser == self.friend.browser

    def is_player(self, visitor: Identity) -> bool:
        return visitor.browser == self.inviter.browser or self.is_friend(visitor)

    def game_in(self, library: Library) -> int:
        """Its number in the inviter's library."""
        row = library.find(key=self.game)
        if not row or row.deleted is not None:
            raise InputError("The game of this invitation is not there any more.")
        return row.id


class _Numbered(msgspec.Struct):
    """An invitation of version 1."""

    token: str
    owner: str
    game: int
    side: int
    guest: str | None = None


class Invitations:
    """Kept in the host's library, so that they outlast the server. Any thread may use it."""

    def __init__(self, library: Library) -> None:
        self._library = library

    def make(
        self, inviter: Identity, game: str, side: int, friend: Identity | None = None
    ) -> Invitation:
        """Or find the one that the game has."""
        with self._library.transaction():
            token = secrets.token_urlsafe(_TOKEN_BYTES)
            return self.to_game(game) or self._keep(Invitation(token, inviter, game, side, friend))

    def to_game(self, game: str) -> Invitation | None:
        return self._recall(self._library.recall(_BY_GAME + game, str, ""))

    def to_rematch(self, invitation: Invitation, game: str) -> Invitation:
        return self.make(invitation.inviter, game, 1 - invitation.side, invitation.friend)

    def find(self, token: str) -> Invitation:
        if not (invitation := self._recall(token)):
            raise InputError("There is no such invitation. Check that the link is whole.")
        return invitation

    def accept(self, token: str, visitor: Identity) -> Invitation:
        """The inviter's own browser leaves the seat free."""
        with self._library.transaction():
            invitation = self.find(token)
            if invitation.friend is None and not invitation.is_player(visitor):
                invitation.friend = visitor
                self._keep(invitation)
        if not invitation.is_player(visitor):
            raise InputError("Somebody else has already accepted this invitation.")
        return invitation

    def rehouse(self, old: str, new: str) -> None:
        """The games of one library have moved to another."""

        def moved(player: Identity) -> Identity:
            return Identity(player.browser, new) if player.library == old else player

        with self._library.transaction():
            for key in self._library.remembered(_BY_TOKEN):
                if it := self._recall(key.removeprefix(_BY_TOKEN)):
                    it.inviter, it.friend = moved(it.inviter), it.friend and moved(it.friend)
                    self._keep(it)

    def upgrade(self, profile_of: Callable[[str], AbstractContextManager[Profile]]) -> None:
        """Tie each invitation of version 1 to the game that has its number, if that could be it."""
        for key in self._library.remembered(_VERSION_1):
            with suppress(InputError):
                if old := self._library.recall(key, _Numbered, None):
                    self._upgrade(old, key.startswith(f"{_VERSION_1}host"), profile_of)
            self._library.forget(key)

    def _upgrade(
        self,
        old: _Numbered,
        at_home: bool,
        profile_of: Callable[[str], AbstractContextManager[Profile]],
    ) -> None:
        def player(name: str) -> Identity:
            return Identity(name, HOST if at_home else name)

        inviter, friend = player(old.owner), player(old.guest) if old.guest else None
        with profile_of(inviter.library) as profile:
            sheet, entry = profile.library.sheet(old.game), profile.library.entry(old.game)
            is_between_people = (
                sheet.seats[old.side] == HUMAN and sheet.seats[1 - old.side].is_human
            )
            if sheet.source != "played" or not is_between_people:
                return
            sheet.own = 1 - old.side
            profile.library.save(old.game, sheet, entry.position, moved=False)
        self._keep(Invitation(old.token, inviter, entry.key, old.side, friend))
        if friend and not at_home:
            with profile_of(friend.library) as profile:
                mirror(sheet, entry.key, old.side, profile.library)

    def _recall(self, token: str) -> Invitation | None:
        return self._library.recall(_BY_TOKEN + token, Invitation, None)

    def _keep(self, invitation: Invitation) -> Invitation:
        self._library.remember(_BY_TOKEN + invitation.token, invitation)
        self._library.remember(_BY_GAME + invitation.game, invitation.token)
        return invitation
