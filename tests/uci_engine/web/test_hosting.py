"""What the owner sees of the libraries, in Chromium."""

from tests.uci_engine.web.serving import SECRET
from tests.uci_engine.web.test_owner import PRIVATE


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
