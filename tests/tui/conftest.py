import asyncio
import inspect

import pytest

from uci_engine.tui.storage import Storage


def pytest_pyfunc_call(pyfuncitem):
    """Textual's pilot needs an event loop."""
    test = pyfuncitem.obj
    if not inspect.iscoroutinefunction(test):
        return None
    asyncio.run(
        test(**{name: pyfuncitem.funcargs[name] for name in inspect.signature(test).parameters})
    )
    return True


@pytest.fixture
def storage(tmp_path):
    """Two people at one keyboard, with nothing thinking in the background."""
    storage = Storage(tmp_path / "data")
    vars(storage.settings).update(mode="two", grades=False, pace=0.0, move_time=0.05)
    return storage
