"""Making room in a full tree: little-visited nodes lose their children, and the rest close up.

One pass in address order does it, with no memory besides. Children always lie after their parent,
so a parent that has been moved leaves its new index with its first child, which tells the parent
its own new index when its turn comes. Meanwhile the parent holds the field that this displaces.
"""

from movegen.jit import Record, address_of, kernel
from movegen.jit.intrinsics import copy_bytes
from search.mcts.tree import Node, Tree, node_at

_NODE_BYTES = Node.dtype.itemsize


class Sweep(Record):
    """A pass in progress. Until it ends, the tree cannot be read."""

    least_visits: int
    read: int
    written: int
    siblings_left: int


@kernel
def prune(tree: Tree, sweep: Sweep, count: int) -> bool:
    """Pass over up to `count` more nodes. True when the pass is complete."""
    end = min(tree.used, sweep.read + count)
    for index in range(sweep.read, end):
        node = node_at(tree, index)
        if index == 0:
            sweep.siblings_left = 1
        elif node.kept:
            parent = node_at(tree, node.first_child)
            node.kept, node.first_child = 0, parent.first_child
            parent.first_child, sweep.siblings_left = sweep.written, parent.children
        if sweep.siblings_left == 0:
            continue
        moved = node_at(tree, sweep.written)
        if sweep.written != index:
            copy_bytes(address_of(moved), address_of(node), _NODE_BYTES)
        if moved.children and (index == 0 or moved.visits >= sweep.least_visits):
            eldest = node_at(tree, moved.first_child)
            moved.first_child = eldest.first_child
            eldest.kept, eldest.first_child = 1, sweep.written
        else:
            moved.children = 0
        sweep.written += 1
        sweep.siblings_left -= 1
    sweep.read = end
    if end < tree.used:
        return False
    tree.used = sweep.written
    return True
