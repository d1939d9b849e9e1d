"""Between a game's moves and positions, and the numbers and arrays that a learner takes."""

import math
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eval.encoding import Encoding
from eval.nnue.fields import FieldFeatures
from movegen.contract import MAX_MOVES
from movegen.errors import GameError, InputError, MoveError, wrong_type
from movegen.jit import Array, Kernel, Record, address_of, start_of
from movegen.position import AnyMove, AnyPosition, Position
from uci_engine.catalogue.checking.trial import Trial
from uci_engine.catalogue.encodings import encoding_of
from uci_engine.catalogue.registry import AnyGame, game_of
from uci_engine.engine.arguments import require_number
from uci_engine.env import stepping
from uci_engine.env.stepping import Coder, Fields, Lists

_MOST_GUESSED_ACTIONS = 1 << 16
_MOST_HASH_BITS = 7
_ADVICE = "give its manifest an encoding= that has {}, as docs/environments.md shows"


class Encoder:
    """One game's actions, which are numbered below `actions`, and its observations, which have
    the `shape` and are bytes from 0 to `largest`."""

    def __init__(self, game: AnyGame) -> None:
        self.game = game_of(game)
        self._encoding = encoding = encoding_of(self.game)
        self.actions: int = encoding.actions or self._guess_actions(encoding)
        self.shape: tuple[int, ...] = encoding.shape
        self.largest: int = encoding.largest
        self._data = self._observer_data = encoding.data()
        if not encoding.observe:
            self._observer_data = self._fields()
        self.coder = coder = Coder.new()
        coder.rules.assign(self.game.rules.table)
        coder.action, coder.action_data = encoding.action.address, self._data.address
        coder.observe = (encoding.observe or stepping.observe_fields).address
        coder.observe_data = self._observer_data.address
        coder.action_count, coder.observation_bytes = self.actions, math.prod(self.shape)

    def stepper(self) -> Kernel:
        rules, encoding = self.game.rules, self._encoding
        if not encoding.has_own_loop:
            return stepping.step_all
        return stepping.specialised_step(rules.name, (*rules.entries().values(), encoding.action))

    def __reduce__(self) -> tuple[Any, ...]:
        return Encoder, (self.game,)

    def __repr__(self) -> str:
        return f"<Encoder {self.game.rules.spec}: {self.actions} actions, shape {self.shape}>"

    def action(self, position: AnyPosition, move: AnyMove) -> int:
        here = self.game.position(position)
        return self._numbered(here)[here.read_move(move)]

    def move(self, position: AnyPosition, action: int) -> str:
        """The legal move that has this number; raises `MoveError` if there is none."""
        if not isinstance(action, Integral):
            given = np.asarray(action)
            if given.dtype.kind not in "iu" or given.size != 1:
                raise wrong_type("an action is a whole number", action)
        here = self.game.position(position)
        for code, number in self._numbered(here).items():
            if number == action:
                return here.move_text(code)
        raise MoveError(f"action {action} is not legal in {here}")

    def mask(self, position: AnyPosition) -> NDArray[np.bool_]:
        """Which actions are legal: none, once the game has ended."""
        here, mask = self.game.position(position), np.zeros(self.actions, np.bool_)
        mask[[] if here.result else list(self._numbered(here).values())] = True
        return mask

    def observe(self, position: AnyPosition, player: int | None = None) -> NDArray[np.uint8]:
        """What a player sees: by default, the one who is to move."""
        here = self.game.position(position)
        return np.reshape(self.observe_states(here.state.address, 1, player), self.shape)

    def observe_states(self, address: int, count: int, player: int | None = None) -> Array:
        require_number("a player", player, whole=True)
        if player not in (None, 0, 1):
            raise InputError(f"a player is 0 or 1, not {player!r}")
        out = np.zeros((count, *self.shape), np.uint8)
        viewer = -1 if player is None else int(player)
        stepping.observe_all(self.coder, address, count, viewer, start_of(out) if count else 0)
        return out

    def starts(self) -> list[Position]:
        return list(map(self.game.position, self._encoding.starts())) or [self.game.position()]

    def stray(self, move: int) -> GameError:
        spec, advice = self.game.rules.spec, _ADVICE.format("enough actions")
        return GameError(
            f"{spec} has {self.actions} actions, and none for the move {move}; {advice}"
        )

    def _numbered(self, position: Position) -> dict[int, int]:
        number, numbered = self._encoding.action, {}
        for code in position.codes:
            arguments = position.state.address, code, self._data.address
            numbered[code] = number(*arguments[: len(number.parameters)])
            if not 0 <= numbered[code] < self.actions:
                raise self.stray(code)
        return numbered

    def _guess_actions(self, encoding: Encoding) -> int:
        data, number = encoding.data(), encoding.action
        highest = max(
            number(*(position.state, code, data)[: len(number.parameters)])
            for positions in Trial(self.game).games
            for position in positions
            for code in position.codes
        )
        if highest >= _MOST_GUESSED_ACTIONS:
            advice = _ADVICE.format("an action kernel")
            raise GameError(
                f"{self.game.rules.name}'s moves are numbered up to {highest}; {advice}"
            )
        return 1 << int(highest).bit_length()

    def _fields(self) -> Record:
        try:
            features = FieldFeatures(self.game.rules)
        except GameError:
            advice = _ADVICE.format("an observe kernel")
            raise GameError(
                f"{self.game.rules.name}'s board is too large to guess; {advice}"
            ) from None
        fields = Fields.new()
        fields.count, fields.slots, self.shape = (
            features.count,
            features.slots,
            (features.count + 1,),
        )
        fields.layout.assign(features.data())
        return fields


class Listing:
    """The legal moves of so many positions, with their actions."""

    def __init__(self, encoder: Encoder, count: int) -> None:
        self._encoder, self._count = encoder, count
        self.starts = np.zeros(count + 1, np.int64)
        # The system gives memory only to the part that is used.
        self.moves = np.empty(count * MAX_MOVES, np.uint32)
        self.actions = np.empty(count * MAX_MOVES, np.int32)
        hash_bits = min(_MOST_HASH_BITS, encoder.actions.bit_length())
        self._places = np.zeros(count << hash_bits, np.uint8)
        self.lists = lists = Lists.new()
        lists.starts, lists.moves = address_of(self.starts), address_of(self.moves)
        lists.actions, lists.places = address_of(self.actions), address_of(self._places)
        lists.hash_mask = (1 << hash_bits) - 1

    def new_masks(self) -> Array:
        """Those that the next listing will fill."""
        masks = np.zeros((self._count, self._encoder.actions), np.bool_)
        self.lists.masks = start_of(masks) if self._count else 0
        return masks

    def fill(self, address: int) -> Array:
        """Returns the masks."""
        self.lists.stray_move, masks = 0, self.new_masks()
        stepping.list_all(self._encoder.coder, self.lists, address, self._count)
        self.check()
        return masks

    def check(self) -> None:
        if self.lists.stray_move:
            raise self._encoder.stray(self.lists.stray_move)
