"""What the owner sees of the libraries, in Chromium."""

import os
import sqlite3
from contextlib import closing

import pytest

from tests.uci_engine.web.serving import SECRET
from tests.uci_engine.web.test_owner import PRIVATE
from uci_engine.web.identity import COOKIE


@pytest.mark.slow
def test_the_owner_lists_takes_in_removes_and_restores_guests(visit, serve):
    server = serve()
    gus, person = visit(at=server), visit(at=server)
    gus.ask("PATCH", "settings", {"name": "Gus"})
    gus.ask("POST", "library", PRIVATE)
    person.page.goto(f"/library?owner={SECRET}")
    person.press("Guests’ libraries", "link")
    assert gus.context.cookies()[0]["value"] not in str(person.ask("GET", "guests"))
    for news in ("1 game copied", "all of those games already"):
        person.press("Take in")
        person.sees(news)
    assert person.ask("GET", "session")["settings"]["name"] == ""
    person.press("Remove Gus")
    person.press("Remove")
    person.sees("No guest has stored anything")
    assert [each.ask("GET", "library")["total"] for each in (gus, person)] == [0, 1]
    gus.ask("POST", "library", "1. d4 *")
    (removed,) = server.folder.glob("removed-guests/*")
    (removed / "library-damaged.sqlite").write_text("precious")
    person.press("Removed", "link")
    person.press("Bring back Gus")
    person.sees("No library has been removed")
    assert gus.ask("GET", "library")["total"] == 2
    assert [it.read_text() for it in server.folder.rglob("library-damaged.*")] == ["precious"]
    (entry,) = person.ask("GET", "guests")["entries"]
    person.ask("DELETE", f"guests/{entry['id']}")
    (entry,) = person.ask("GET", "guests?removed=true")["entries"]
    person.ask("POST", f"guests/{entry['id']}/erase")
    assert not list(server.folder.glob("*guests/*"))


def test_damage_is_told_until_it_is_dismissed(visit, serve, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "library.sqlite").write_text("precious " * 100)
    person = visit(at=serve(secret=None))
    for address in ("/", "/library"):
        person.page.goto(address)
        person.sees("The library was damaged")
    person.press("Dismiss")
    person.page.locator("#notices").wait_for(state="hidden")
    assert not person.ask("GET", "session")["damage"]


@pytest.mark.slow
def test_an_invited_friend_is_not_sent_what_the_inviter_deleted(visit):
    host, friend = visit(), visit()
    host.start("tictactoe", invite=1)
    friend.page.goto(f"/invite/{host.table['invitation']}")
    friend.until("table.guest")
    comments = ({"type": "comment", "node": 0, "text": text} for text in ("Rude", "Kind"))
    for command in ({"type": "resign"}, *comments):
        host.page.evaluate("(command) => socket.send(JSON.stringify(command))", command)
    host.until("table.deleted.length")
    friend.sees("Kind")
    assert friend.table["deleted"] == []


@pytest.mark.parametrize(("news", "version"), [("damage", None), ("fault", 999)])
def test_only_the_owner_is_told_where_a_library_is(visit, serve, tmp_path, news, version):
    name, folder = "c0ffee00" * 4, tmp_path / "data"
    for library in (folder / "library.sqlite", folder / "guests" / name / "library.sqlite"):
        library.parent.mkdir(parents=True)
        if version:
            with closing(sqlite3.connect(library)) as db:
                db.execute(f"PRAGMA user_version = {version}")
        else:
            library.write_text("precious " * 100)
    (library.parent / "settings.json").write_text("An older release's, and unreadable")
    server = serve()
    guest, owner = visit(at=server), visit(at=server)
    guest.context.add_cookies([{"name": COOKIE, "value": name, "url": server.address}])
    session = guest.ask("GET", "session")
    assert f"…{os.sep}library" in session[news] and "settings.json" in session["warnings"][0]
    assert tmp_path.name not in str(session)
    owner.context.request.get(f"/?owner={SECRET}")
    assert str(folder / "library") in owner.ask("GET", "session")[news]


def test_a_guest_is_not_told_where_the_hosts_engine_was(visit, serve, tmp_path):
    server = serve()
    server.site.host.change_settings(engines={"Gone": str(tmp_path / "my engines" / "gone")})
    guest = visit(at=server)
    guest.start("chess", seats=[{"kind": "engine", "name": "Gone"}, {}])
    guest.until("table.trouble")
    assert f"'…{os.sep}gone' was not found" in guest.table["trouble"]
