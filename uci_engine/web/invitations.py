"""Links that each give one seat in one game, to the first other browser that accepts."""

import secrets

import msgspec

from movegen.errors import InputError
from uci_engine.table import Library

_TOKEN_BYTES = 18
_REMEMBERED = 50
"""How many of a guest's invitations the home page looks through."""
_VERSION = 1


class Invitation(msgspec.Struct):
    token: str
    owner: str
    """The visitor in whose library the game is. A visitor's name is a secret, and is never sent."""
    game: int
    side: int
    """The seat that it gives."""
    guest: str | None = None


class Invitations:
    """Kept in the host's library, so that they outlast the server. Any thread may use it."""

    def __init__(self, library: Library, *, at_home: bool) -> None:
        self._library, self._at_home = library, at_home

    def make(self, owner: str, game: int, side: int, guest: str | None = None) -> Invitation:
        """Or find the one that the game has."""
        with self._library.transaction():
            if invitation := self.to_game(owner, game):
                return invitation
            invitation = Invitation(secrets.token_urlsafe(_TOKEN_BYTES), owner, game, side, guest)
            self._library.remember(self._game_key(owner, game), invitation.token)
            self._keep(invitation)
        return invitation

    def to_game(self, owner: str, game: int) -> Invitation | None:
        token = self._library.recall(self._game_key(owner, game), str, "")
        return self.find(token) if token else None

    def to_rematch(self, invitation: Invitation, game: int) -> Invitation:
        return self.make(invitation.owner, game, 1 - invitation.side, invitation.guest)

    def find(self, token: str) -> Invitation:
        invitation: Invitation | None = self._library.recall(self._key(token), Invitation, None)
        if not invitation:
            raise InputError("There is no such invitation. Check that the link is whole.")
        return invitation

    def accept(self, token: str, visitor: str) -> Invitation:
        """The owner's own browser leaves the seat free."""
        with self._library.transaction():
            invitation = self.find(token)
            if invitation.guest is None and visitor != invitation.owner:
                invitation.guest = visitor
                self._keep(invitation)
        if visitor not in (invitation.owner, invitation.guest):
            raise InputError("Somebody else has already accepted this invitation.")
        return invitation

    def accepted_by(self, guest: str) -> list[Invitation]:
        """The latest first."""
        return [self.find(token) for token in self._tokens_of(guest)]

    def _keep(self, invitation: Invitation) -> None:
        self._library.remember(self._key(invitation.token), invitation)
        if guest := invitation.guest:
            tokens = [invitation.token, *self._tokens_of(guest)][:_REMEMBERED]
            self._library.remember(self._key(f"guest {guest}"), tokens)

    def _tokens_of(self, guest: str) -> list[str]:
        return self._library.recall(self._key(f"guest {guest}"), list[str], list[str]())

    def _game_key(self, owner: str, game: int) -> str:
        return self._key(f"game {game}" if self._at_home else f"game {game} of {owner}")

    def _key(self, name: str) -> str:
        """A game's number is one in the host's library if visitors are at home, and else not."""
        return f"invitation {_VERSION} {'host' if self._at_home else 'guests'} {name}"
