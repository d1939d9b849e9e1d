"""The search compiled again for one game, from the same source."""

from dataclasses import astuple
from functools import cache

from eval.knowledge import Knowledge, KnowledgeTable
from eval.margins import Margins
from movegen.jit import Kernel, target
from movegen.jit.specialising import Specialised, Word
from search.alphabeta.root import search_root
from search.alphabeta.state import knowledge_of, margins_of, rules_of


def root_search(knowledge: Knowledge) -> Kernel:
    """`search_root`, or a faster kernel that does the same with this knowledge."""
    kind, rules = type(knowledge), knowledge.rules
    if target.BOUNDS_CHECKS or not (kind.has_own_search and knowledge.margins == kind.margins):
        return search_root
    # Tables come and go, so the search always asks the worker for `probe`.
    entries = {**knowledge.kernels(), "probe": 0}
    return _specialised(
        kind.__name__,
        kind.margins,
        tuple(entries.get(name, 0) for name in KnowledgeTable.dtype.names or ()),
        tuple(rules.entries().values()),
    )


@cache
def _specialised(
    name: str, margins: Margins, knowledge: tuple[Word, ...], rules: tuple[Word, ...]
) -> Kernel:
    records = {margins_of: astuple(margins), knowledge_of: knowledge, rules_of: rules}
    return Specialised(search_root, name, records)
