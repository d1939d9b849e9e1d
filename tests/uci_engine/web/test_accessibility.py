"""axe-core, and the size of what is touched, in every view."""

import pytest

from tests.uci_engine.web.driving import DESKTOP, PHONE
from tests.uci_engine.web.serving import SECRET
from tests.uci_engine.web.test_annotating import GAME

FAULTS = """async () => {
  const { violations } = await axe.run({ resultTypes: ["violations"] });
  return violations
    .filter(({ impact }) => impact == "serious" || impact == "critical")
    .map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
}"""
SMALL = """() => [...document.querySelectorAll("a, button, select, input, summary")]
  .filter((it) => it.checkVisibility())
  .filter((it) => {
    const { width, height } = (it.closest("label") ?? it).getBoundingClientRect();
    return Math.min(width, height) < 43.5;
  })
  .map((it) => it.outerHTML.slice(0, 120))"""
LOST = ["a1", "b2", "b1", "c1", "a2", "a3"]


@pytest.mark.parametrize(("device", "scheme"), [(PHONE, "light"), (DESKTOP, "dark")])
@pytest.mark.slow
def test_every_view(visit, serve, device, scheme, axe):
    server = serve()
    visit(at=server).ask("PATCH", "settings", {"name": "Gus"})
    person = visit(device, at=server, color_scheme=scheme)
    person.context.request.get(f"/?owner={SECRET}")
    person.context.add_init_script(path=axe)
    lost = person.ask("POST", "games", {"game": "tictactoe", "seats": [{}, {}], "moves": LOST})[
        "id"
    ]
    wish = {"game": "chess", "clock": "300", "invite": 1, "moves": ["e2e4"]}
    invited = person.ask("POST", "games", wish)["id"]
    plan = {
        "game": "nim",
        "pairs": 200,
        "clock": "10",
        "seats": [{"kind": "level", "name": "Pawn"}, {"kind": "level", "name": "Rook"}],
    }
    contest = person.ask("POST", "tournaments", plan)["id"]
    person.ask("POST", f"tournaments/{contest}/stop")
    views = {
        "/": "Carry on playing",
        "/new/mancala": "Start the game",
        "/rules/chess": "How to play",
        f"/game/{invited}": "Send this link",
        f"/game/{lost}": "Rematch",
        f"/game/{lost}/review#5": "Accuracy",
        f"/game/{lost}/analysis#2": "Depth",
        "/puzzles": "Show the move",
        "/editor/chess": "Empty board",
        "/tournaments": "A new tournament",
        f"/tournaments/{contest}": "Stopped",
        "/settings": "Your name",
        "/guests": "Take in",
        "/library?deleted=true": "No game has been deleted",
        "/library": "2 games",
    }
    faults = []

    def check(name):
        found = person.page.evaluate(FAULTS) + (
            person.page.evaluate(SMALL) if person.is_touch else []
        )
        faults.extend(f"{name}: {fault}" for fault in found)

    person.page.goto("/")
    for address, text in views.items():
        person.follow(address)
        person.sees(text)
        check(address)
    person.press("Import")
    person.sees("Choose a file")
    check("the dialog")
    person.follow(f"/game/{person.ask('POST', 'library', GAME)['first'][0]}/review")
    person.page.get_by_label("3… Nf6, Black, blunder").click()
    person.sees("Better:")
    person.sees("allows mate")
    check("a mistake")
    for names in (["Annotate"], ["Comment on this move"], ["Annotate", "Draw arrows and circles"]):
        for name in names:
            person.press(name)
        check(names[-1])
    person.press("Edit the tags")
    check("the tags")
    person.start("chess", start="4k3/1P6/8/8/8/8/8/4K3 w - - 0 1", seats=[{}, plan["seats"][0]])
    person.press("Hint")
    person.sees("Show the numbers")
    person.tap("b7", "b8")
    check("a promotion")
    person.press("Queen")
    person.until("table.cursor == 2")
    person.press("Resign")
    person.press("Resign")
    person.sees("Play again")
    check("a loss")
    assert not faults, "\n".join(faults)
