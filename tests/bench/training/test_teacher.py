import io
import re
import subprocess

import numpy as np
import pytest

from bench.training.chess.samples import examples_of, fields_of
from bench.training.chess.stockfish import TeacherError
from bench.training.chess.teacher import NetworkTeacher
from bench.training.chess.teacher_file import _packed_array
from tests.bench.training.samples import board_of, walked


def test_walks_give_legal_quiet_and_new_positions():
    first, second = ([board_of(sample) for sample in fields_of(walked(16, s))] for s in (1, 2))
    assert all(board.is_valid() and not board.is_check() for board in first)
    fens = {board.fen() for board in first}
    assert len(fens) > 0.9 * len(first) > 300
    assert len(fens & {board.fen() for board in second}) < 0.25 * len(first)


def pawn_of(release, board):
    """What Stockfish's `eval` prints as 1.00. In 17.1 it depends on the material."""
    if release == "15.1":
        return 361
    material = sum((0, 1, 3, 3, 5, 9, 0)[piece.piece_type] for piece in board.piece_map().values())
    return np.polyval([-13.5003, 40.92781, -36.82754, 386.83004], np.clip(material, 17, 78) / 58)


def test_the_teacher_says_what_stockfish_does(program):
    teacher, samples = NetworkTeacher.of_program(program("stockfish")), walked(16)
    ours = teacher.outputs(teacher.planner(), examples_of(samples))[::5]
    boards = [board_of(sample) for sample in fields_of(samples)[::5]]
    commands = "".join(f"position fen {board.fen()}\neval\n" for board in boards)
    printed = subprocess.run(program("stockfish"), input=commands, text=True, capture_output=True)
    theirs = re.findall(r"NNUE evaluation +([-+]\S+)", printed.stdout)
    for board, our, their in zip(boards, ours, theirs, strict=True):
        pawns = (our if board.turn else -our) / pawn_of(teacher.release.name, board)
        assert pawns == pytest.approx(float(their), abs=0.0051)


def packed(numbers):
    """Signed LEB128, as DWARF's standard defines it."""
    data = bytearray()
    for number in numbers:
        while not -64 <= number < 64:
            data.append(number & 127 | 128)
            number >>= 7
        data.append(number & 127)
    return b"COMPRESSED_LEB128" + len(data).to_bytes(4, "little") + data


def test_packed_numbers_are_read_and_damage_is_refused():
    numbers = [0, 63, 64, -64, -65, 8191, -8193, 2**31 - 1, -(2**31)]
    assert _packed_array(io.BytesIO(packed(numbers)), "<i4", 9).tolist() == numbers
    for data, cause in ((packed(numbers)[:-1], "cut short"), (packed(numbers[1:]), "damaged")):
        with pytest.raises(ValueError, match=cause):
            _packed_array(io.BytesIO(data), "<i4", 9)


@pytest.mark.parametrize("data", [b"", b"x" * 99, bytes.fromhex("202ff37af22e101c00000000") * 9])
def test_another_file_is_no_teacher(data):
    with pytest.raises(TeacherError, match="not Stockfish"):
        NetworkTeacher(data)
