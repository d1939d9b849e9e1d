"""Caches for memory whose address is lent to compiled code.

When two threads fill one of `functools`' caches at once, the later value replaces the earlier,
which is then freed while a search may still be reading it. In these the first value stays.

They also take no lock. Python 3.11's `cached_property` has one for all the instances of a class,
which a fork can leave locked for ever.
"""

from collections.abc import Callable
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Any, TypeVar, TypeVarTuple

_Arguments = TypeVarTuple("_Arguments")
_Value = TypeVar("_Value")


def kept(make: Callable[[*_Arguments], _Value]) -> Callable[[*_Arguments], _Value]:
    """In place of `cache`."""
    values: dict[Any, _Value] = {}

    @wraps(make)
    def get(*arguments: *_Arguments) -> _Value:
        if arguments not in values:
            values.setdefault(arguments, make(*arguments))
        return values[arguments]

    return get


if TYPE_CHECKING:
    kept_property = cached_property
else:

    class kept_property(cached_property):
        def __get__(self, instance: Any, owner: type | None = None) -> Any:
            if instance is None:
                return self
            return vars(instance).setdefault(self.attrname, self.func(instance))
