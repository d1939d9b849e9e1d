import asyncio
import inspect

import pytest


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
def profile(profile):
    """Two people at one keyboard."""
    profile.change_settings(mode="two")
    return profile
