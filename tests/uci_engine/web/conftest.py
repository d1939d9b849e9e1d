from contextlib import closing

import pytest

from tests.uci_engine.web.driving import DESKTOP, PHONE, Person
from tests.uci_engine.web.serving import Server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with closing(Server(tmp_path_factory.mktemp("served"))) as server:
        yield server


@pytest.fixture
def serve(tmp_path):
    """Starts a server with options of its own."""
    servers = []

    def started(**options):
        servers.append(Server(tmp_path / "data", **options))
        return servers[-1]

    yield started
    for server in servers:
        server.close()


@pytest.fixture
def visit(browser, server):
    """Each call is another person. A test fails if any of their pages met an error."""
    people = []

    def visitor(device=DESKTOP, at=server, **options):
        options = {"reduced_motion": "reduce"} | options
        people.append(Person(browser, at.address, device, **options))
        return people[-1]

    yield visitor
    for person in people:
        person.context.close()
    assert not [fault for person in people for fault in person.faults]


@pytest.fixture(params=[PHONE, DESKTOP], ids=["touch", "mouse"])
def device(request):
    return request.param


@pytest.fixture
def axe(request):
    """The path of axe-core's script."""
    path = request.config.rootpath / "node_modules" / "axe-core" / "axe.min.js"
    if not path.exists():
        pytest.skip("axe-core is absent: run npm install")
    return path
