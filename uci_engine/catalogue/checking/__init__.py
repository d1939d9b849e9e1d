"""The game contract as tests that any game can be put to, in the order in which they are run."""

from uci_engine.catalogue.checking import encoding, knowledge, rules, searches, text
from uci_engine.catalogue.checking.trial import Requirement

REQUIREMENTS: tuple[Requirement, ...] = tuple(
    value
    for module in (rules, text, knowledge, encoding, searches)
    for value in vars(module).values()
    if isinstance(value, Requirement)
)
