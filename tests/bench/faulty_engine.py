"""A chess engine whose perft has the fault that its argument names."""

import sys

import chess

FAULT = sys.argv[1]


def moves(board):
    legal = list(board.legal_moves)
    if FAULT == "no en passant":
        return [move for move in legal if not board.is_en_passant(move)]
    if FAULT == "pinned pieces move":
        pinned = (m for m in board.pseudo_legal_moves if board.is_pinned(board.turn, m.from_square))
        return legal + [move for move in pinned if move not in legal]
    if FAULT == "castles twice":
        return legal + [move for move in legal if board.is_castling(move)]
    return legal


def push(board, move):
    board.push(move)
    if FAULT == "forgets the passed square":
        board.ep_square = None


def count(board, depth):
    if not depth:
        return 1
    return sum(leaves for _, leaves in divide(board, depth))


def divide(board, depth):
    for move in moves(board):
        push(board, move)
        is_stale = FAULT == "stale hash" and depth == 2 and move.uci() == "a2a3"
        leaves = count(board, depth - 1) + is_stale
        board.pop()
        yield move, leaves


for line in sys.stdin:
    match line.split():
        case ["uci"]:
            print("uciok")
        case ["isready"]:
            print("readyok")
        case ["position", *_]:
            start, _, played = line.removeprefix("position ").partition(" moves ")
            board = chess.Board(start[4:] if start.startswith("fen") else chess.STARTING_FEN)
            for word in played.split():
                push(board, chess.Move.from_uci(word))
        case ["go", "perft", depth]:
            if FAULT == "crash" and depth == "2":
                sys.exit(3)
            counts = list(divide(board, int(depth)))
            total = sum(leaves for _, leaves in counts) + (FAULT == "wrong total")
            print(*(f"{move}: {n}" for move, n in counts), f"\nNodes searched: {total}", sep="\n")
        case ["divide", depth]:
            counts = list(divide(board, int(depth)))
            print(*(f"{move} - {n}" for move, n in counts), sep="\n")
            print(f"Total: {sum(leaves for _, leaves in counts):,}\nTime: 5")
        case ["perft", depth]:
            print(count(board, int(depth)))
        case ["quit"]:
            break
    sys.stdout.flush()
