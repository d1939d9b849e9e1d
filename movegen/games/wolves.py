"""Wolves and sheep, also known as fox and hounds.

A position is written `e1 b8,d8,f8,h8 sheep`: the sheep, the wolves, and who moves.
"""

from movegen.contract import Header, MoveList
from movegen.errors import PositionError, quoted
from movegen.jit import U64, inline, kernel, u64
from movegen.jit.intrinsics import bit, lowest, scramble, without_lowest
from movegen.rules import Rules
from movegen.scene import BLACK, WHITE, Gesture, Piece, Scene, cell_name, coordinates, grid

SHEEP, WOLVES = 0, 1
PACK_SIZE = 4
LAST_RANK = u64(0xFF << 56)
_NOT_FILE_A = u64(0xFEFEFEFEFEFEFEFE)
_NOT_FILE_H = u64(0x7F7F7F7F7F7F7F7F)

_NAMES = [cell_name(square % 8, square // 8) for square in range(64)]
_MOVERS = ("sheep", "wolves")
_SHEEP_SPRITE = (".....##", ".######", "######.", "######.", ".#..#..", ".#..#..")
_WOLF_SPRITE = ("#.....#", "##...##", "#######", "#.###.#", "#######", "..###..")
_SHEEP_PICTURE = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">
<path fill="#fff" stroke="#2b2b30" stroke-width="3" stroke-linejoin="round" d="M39 17
a13 13 0 0 1 22 0a13 13 0 0 1 18 13a13 13 0 0 1 6 21a13 13 0 0 1-6 20a13 13 0 0 1-18 12
a13 13 0 0 1-22 0a13 13 0 0 1-18-12a13 13 0 0 1-6-20a13 13 0 0 1 6-21a13 13 0 0 1 18-13z"/>
<path fill="#4a4148" d="M36 38c-9-3-17 1-19 8c7 4 14 3 18-1c-1 18 5 31 15 31s16-13 15-31
c4 4 11 5 18 1c-2-7-10-11-19-8z"/>
<g fill="#fff"><circle cx="40" cy="35" r="7"/><circle cx="50" cy="35" r="8"/>
<circle cx="60" cy="35" r="7"/><circle cx="43" cy="52" r="4.5"/><circle cx="57" cy="52" r="4.5"/>
</g><circle cx="43.5" cy="52.5" r="2.2"/><circle cx="56.5" cy="52.5" r="2.2"/>
<path fill="#f2a7b3" d="M45 64h10l-5 6z"/></svg>"""
_WOLF_PICTURE = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">
<path fill="#565e6b" stroke="#16181d" stroke-width="3" stroke-linejoin="round"
d="M20 9l19 17h22l19-17l3 33l8 15l-10 3l3 8l-20 10l-7 12h-14l-7-12l-20-10l3-8l-10-3l8-15z"/>
<path fill="#2a2e36" d="M24 18l11 11l-12 9zM76 18l-11 11l12 9z"/>
<path fill="#dfe3e9" d="M19 61l19-2l8-11h8l8 11l19 2l1 6l-19 10l-7 11h-12l-7-11l-19-10z"/>
<path fill="#ffcf40" d="M28 43l14 5l-8 5zM72 43l-14 5l8 5z"/>
<g fill="#16181d"><circle cx="35" cy="48.5" r="2.2"/><circle cx="65" cy="48.5" r="2.2"/>
<path d="M42 70q8-4 16 0q-1 9-8 10q-7-1-8-10z"/></g></svg>"""
_SHEEP_PIECE = Piece(SHEEP, "S", sprites=(_SHEEP_SPRITE,), name="sheep", picture=_SHEEP_PICTURE)
_WOLF_PIECE = Piece(WOLVES, "W", sprites=(_WOLF_SPRITE,), name="wolf", picture=_WOLF_PICTURE)


class Pasture(Header):
    sheep: U64
    wolves: U64


@inline
def steps_down(squares: U64) -> U64:
    return (squares & _NOT_FILE_A) >> 9 | (squares & _NOT_FILE_H) >> 7


@inline
def steps_up(squares: U64) -> U64:
    return (squares & _NOT_FILE_A) << 7 | (squares & _NOT_FILE_H) << 9


@kernel
def refresh(position: Pasture) -> None:
    """Fill in the header from the pieces and the mover."""
    # With the sheep shifted onto a light square, one word holds the position exactly.
    pieces = position.wolves | bit(lowest(position.sheep) ^ 1)
    position.key = scramble(~pieces if position.mover else pieces)
    position.over = (position.sheep & LAST_RANK) != 0


@kernel
def legal_moves(position: Pasture, moves: MoveList) -> int:
    """A move is `origin << 6 | target`."""
    if position.over:
        return 0
    empty = ~(position.sheep | position.wolves)
    pieces = position.wolves if position.mover == WOLVES else position.sheep
    count = 0
    while pieces:
        origin = lowest(pieces)
        pieces = without_lowest(pieces)
        targets = steps_down(bit(origin))
        if position.mover == SHEEP:
            targets |= steps_up(bit(origin))
        targets &= empty
        while targets:
            moves.moves[count] = origin << 6 | lowest(targets)
            count += 1
            targets = without_lowest(targets)
    return count


@kernel
def play(parent: Pasture, child: Pasture, move: int) -> None:
    path = bit(move >> 6 & 63) | bit(move & 63)
    child.sheep = parent.sheep ^ path if parent.mover == SHEEP else parent.sheep
    child.wolves = parent.wolves ^ path if parent.mover == WOLVES else parent.wolves
    child.mover = 1 - parent.mover
    child.reversible_plies = child.drawn = child.threatened = 0
    child.structure_keys[0] = child.structure_keys[1] = child.structure_keys[2] = 0
    refresh(child)


@kernel
def outcome(position: Pasture) -> int:
    """The mover is stuck, or is the pack that the sheep has just escaped."""
    return -1


class Wolves(Rules[Pasture]):
    name = "wolves"
    title = "Wolves and sheep"
    players = ("Sheep", "Wolves")
    tagline = "Slip the sheep past four wolves"
    how_to_play = (
        "One player is the sheep, and goes first. The other has the four wolves.\n"
        "The sheep steps one square slantwise, in any direction.\n"
        "A wolf steps one square slantwise too, but only forward, never back. Nothing jumps and "
        "nothing is captured.\n"
        "The sheep wins by reaching the row where the wolves began. A side that cannot move "
        "loses."
    )
    example = "e1d2 b8c7 d2e3 h8g7 e3d4 d8e7"
    solvability = (
        "Solved strongly. The wolves never retreat, so no position recurs, and only 895,280 can "
        "arise. The wolves win in 44 plies, though one careless step can let the sheep through."
    )

    state = Pasture
    legal_moves = legal_moves
    play = play
    outcome = outcome

    @property
    def favoured_side(self) -> int:
        return WOLVES

    def start(self) -> Pasture:
        return self.parse("e1 b8,d8,f8,h8 sheep")

    def parse(self, text: str) -> Pasture:
        words = text.lower().replace(",", " ").split()
        if not 3 <= len(words) <= PACK_SIZE + 2 or words[-1] not in _MOVERS:
            raise PositionError(
                f"a position is the sheep's square, 1 to {PACK_SIZE} wolves' squares, and sheep or "
                f"wolves to move, as in 'e1 b8,d8,f8,h8 sheep', not {quoted(text)}"
            )
        sheep, *wolves = squares = [_dark_square(word) for word in words[:-1]]
        if len(set(squares)) < len(squares):
            raise PositionError(f"each piece needs a square of its own, unlike in {quoted(text)}")
        state = Pasture.new()
        state.sheep = 1 << sheep
        state.wolves = sum(1 << wolf for wolf in wolves)
        state.mover = _MOVERS.index(words[-1])
        refresh(state)
        if state.over and state.mover == SHEEP:
            raise PositionError("a sheep on rank 8 has just won, so the mover must be wolves")
        return state

    def format(self, state: Pasture) -> str:
        return f"{_listed(state.sheep)} {_listed(state.wolves)} {_MOVERS[state.mover]}"

    def move_text(self, state: Pasture, move: int) -> str:
        return _NAMES[move >> 6 & 63] + _NAMES[move & 63]

    def ending(self, state: Pasture) -> str:
        if state.over:
            return "the sheep got through"
        return "the sheep is trapped" if state.mover == SHEEP else "the wolves cannot move"

    def refusal(self, state: Pasture, origin: str | None, target: str) -> str:
        if origin is None:
            return ""
        if state.mover == SHEEP:
            return "The sheep steps one square slantwise, to an empty square."
        return "A wolf steps one square slantwise to an empty square, and never back."

    def arrange(self, scene: Scene, mover: int) -> str:
        sheep, wolves = (
            [cell.name for cell in scene.cells if cell.piece == piece] for piece in scene.kit
        )
        if len(sheep) != 1:
            raise PositionError(f"there must be one sheep, not {len(sheep)}")
        return f"{sheep[0]} {','.join(wolves)} {_MOVERS[mover]}"

    def scene(self, state: Pasture) -> Scene:
        def piece_at(file: int, rank: int) -> Piece | None:
            square = 1 << 8 * rank + file
            if state.sheep & square:
                return _SHEEP_PIECE
            return _WOLF_PIECE if state.wolves & square else None

        texts = [self.move_text(state, move) for move in self.moves(state)]
        sheep = [_listed(state.sheep)]
        return Scene(
            grid(8, 8, piece_at),
            {text: Gesture(text[2:], text[:2]) for text in texts},
            colours=(WHITE, BLACK),
            winning=sheep if state.over else (),
            alerts=sheep if not texts and state.mover == SHEEP else (),
            near_player=SHEEP,
            kit=(_SHEEP_PIECE, _WOLF_PIECE),
            **coordinates(8, 8),
        )


def _dark_square(name: str) -> int:
    square = _NAMES.index(name) if name in _NAMES else None
    if square is None or (square + square // 8) % 2:
        raise PositionError(f"pieces stand on dark squares, such as a1 or b8, not {quoted(name)}")
    return square


def _listed(squares: int) -> str:
    return ",".join(name for square, name in enumerate(_NAMES) if squares >> square & 1)
