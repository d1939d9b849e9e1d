"""Studying a game in a browser: lines, marks, comments, arrows, tags and downloads."""

import re

import pytest

from tests.uci_engine.web.driving import IN_SIGHT, LAPTOP
from tests.uci_engine.web.serving import SECRET

GAME = """[Event "Club night"]
[Date "2026.12.26"]
[White "Bo"]
[Black "Lee, Ann"]
[BlackElo "1640"]
[Result "1-0"]

1. e4 e5 2. Bc4 $5 {Aims at f7. [%cal Gc4f7]} Nc6 (2... Nf6) (2... Ba3) 3. Qh5 Nf6 {Or g6.}
4. Qxf7# 1-0
"""


def open_game(person, view):
    (id,) = person.ask("POST", "library", GAME)["first"]
    person.page.goto(f"/game/{id}/{view}")
    person.page.wait_for_selector("[data-board]")
    return lambda: " ".join(person.context.request.get(f"/api/games/{id}/download").text().split())


def until_stored(person, stored, text):
    for _ in range(200):
        if text in stored():
            return
        person.page.wait_for_timeout(25)
    assert text in stored()


def drawn(person, kind):
    person.page.wait_for_selector(f"[data-board] .drawn.{kind}", state="attached")


@pytest.mark.slow
def test_an_engine_line_is_previewed_and_played_to_any_move(visit, device):
    person = visit(device)
    page = person.page
    person.start("chess", moves=["e2e4"], analysis=True)
    person.until("table.analysis.length == 3 && table.analysis[0].moves.length > 3")
    third = page.locator(".variations > div").first.locator(".quoted").nth(2)
    # Once it is pointed at, the line stays as it is.
    third.dispatch_event("pointermove")
    page.get_by_role("img", name="The board after that move").wait_for()
    texts = page.locator(".variations > div").first.locator(".quoted").all_text_contents()
    assert [text[:2] for text in texts[:2]] == ["1…", "2."] and person.table["cursor"] == 1
    third.tap() if person.is_touch else third.click()
    person.until("table.line.indexOf(table.cursor) == 3")
    assert (
        page.locator(".moves [aria-current]")
        .get_attribute("aria-label")
        .startswith(f"2… {texts[2]}")
    )
    assert not page.locator(".glimpse svg").count()
    person.sees(re.compile(rf"{re.escape(texts[2])}\S* is "))


@pytest.mark.slow
def test_a_move_is_marked_commented_promoted_and_deleted(visit, device):
    person = visit(device)
    page, stored = person.page, open_game(person, "game#3")
    for fact in ("Club night · 26 December 2026", "1640 · Black", "Bc4!?", "Aims at f7."):
        person.sees(fact)

    def menu(move):
        entry = page.get_by_role("button", name=move)
        if not person.is_touch:
            return entry.click(button="right")
        if not entry.get_attribute("aria-current"):
            entry.tap()
            page.locator(f'[aria-current][aria-label^="{move}"]').wait_for()
        return entry.tap()

    person.until("table.cursor == 3")
    menu("2. Bc4")
    person.press("! Good move")
    page.get_by_label("2. Bc4!, White").wait_for()
    page.locator(".comment").first.click()
    comment = page.locator(".moves").get_by_role("textbox", name="Comment")
    assert comment.input_value() == "Aims at f7."
    comment.fill("<b>Watch</b> f7")
    person.press("Save")
    person.sees("<b>Watch</b> f7")
    menu("2… Ba3")
    person.press("Promote this variation")
    until_stored(
        person, stored, "Bc4 $1 {[%cal Gc4f7] <b>Watch</b> f7} 2... Nc6 ( 2... Ba3 ) ( 2... Nf6 )"
    )
    page.evaluate("DataTransfer.prototype.setData = (_, text) => { window.copied = text; }; 0")
    menu("2… Nf6")
    person.press("Copy the moves up to here")
    assert page.evaluate("copied") == "1. e4 e5 2. Bc4 Nf6"
    menu("2… Nf6")
    person.press("Delete this move and what follows")
    until_stored(person, stored, "( 2... Ba3 ) 3. Qh5")
    person.press("Undo")
    until_stored(person, stored, "( 2... Nf6 )")

    person.press("More")
    person.press("Comment on this move")
    comment.fill("Left unsaved")
    page.reload()
    person.sees("Left unsaved")


@pytest.mark.slow
def test_arrows_and_circles_are_drawn_and_kept(visit, device):
    person = visit(device)
    page, stored = person.page, open_game(person, "game#3")
    drawn(person, "G")
    if person.is_touch:
        person.press("Annotate")
        person.press("Draw arrows and circles")
        person.press("Red", "radio")
        page.evaluate("scrollTo(0, 0)")
        person.drag("d1", "h5")
        person.tap("f7")
        person.press("Done")
    else:
        page.keyboard.down("Control")
        for origin, target in (("d1", "h5"), ("f7", "f7")):
            page.mouse.move(*person.place(origin))
            page.mouse.down(button="right")
            page.mouse.move(*person.place(target), steps=2)
            page.mouse.up(button="right")
        page.keyboard.up("Control")
    until_stored(person, stored, "[%csl Rf7] [%cal Gc4f7,Rd1h5]")
    page.reload()
    drawn(person, "R .circled")
    person.play("d7d6")
    page.locator(".drawn").first.wait_for(state="detached")


@pytest.mark.slow
def test_a_refused_tag_loses_nothing(visit):
    person = visit()
    page, stored = person.page, open_game(person, "game")
    person.press("Edit the tags")
    page.get_by_label("White", exact=True).fill("Bo Dahl")
    page.get_by_label("Date").fill("Boxing Day")
    person.press("Save")
    person.sees("A date is year, month and day")
    page.get_by_label("Date").fill("2027-01-05")
    person.press("Save")
    page.locator("dialog").wait_for(state="detached")
    person.sees("5 January 2027")
    assert page.locator(".player b").last.text_content() == "Bo Dahl" and "Bo Dahl" in stored()


@pytest.mark.slow
def test_a_review_keeps_ones_own_answer_until_it_is_asked_for(visit):
    person = visit(LAPTOP)
    page = person.page
    person.ask("PATCH", "settings", {"name": "Ann Lee"})
    person.ask("POST", "repertoires/import?file=r.pgn&side=1", b"1. e4 e5 2. Bc4 Nc6 3. Qh5 g6 *")
    open_game(person, "review#0")
    person.sees("You left")
    person.until("table.review?.summary && !table.review.side_moves")
    best = person.table["review"]["summary"]["moves"][5]["best_text"]
    page.get_by_label(re.compile("2… Ba3, Black, (mistake|blunder)")).wait_for()
    for name in ("Try the mistakes again", "Next mistake", "Next move", "More"):
        assert page.get_by_role("button", name=name, exact=True).evaluate(IN_SIGHT), name

    page.get_by_label("3… Nf6, Black, blunder").click()
    person.sees("allows mate")
    assert best not in page.locator(".grades").inner_text()
    assert not page.locator(".arrow.best, .arrow.chance").count()
    person.press("Try again")
    person.sees("Find a better move")
    person.until_live()
    person.tap("a7", "a6")
    person.sees("a6 is not it")
    assert not {best, "g6"} & {*re.findall(r"\w+", page.locator("main").inner_text())}
    person.press("Done")

    page.get_by_label("3… Nf6, Black, blunder").click()
    person.press("Show the answer")
    page.wait_for_selector(".arrow.best")
    line = page.locator(".better", has_text=f"3… {best}")
    line.locator(".quoted").nth(1).click()
    page.locator(".variation [aria-current]", has_text="4. ").wait_for()
    assert not line.count() and len(person.table["main_line"]) == 7


@pytest.mark.slow
def test_a_download_is_named_and_has_the_review_if_asked(visit):
    person = visit()
    open_game(person, "review")
    with person.page.expect_download() as download:
        person.press("Download with the review", "link")
    assert download.value.suggested_filename == "2026-12-26_chess_Bo_vs_Lee-Ann_review.pgn"
    assert "Nf6 $4" in " ".join(download.value.path().read_text().split())


@pytest.mark.slow
def test_only_a_guests_analysis_is_cut_short_and_it_is_there_next_time(visit, serve, monkeypatch):
    monkeypatch.setattr("uci_engine.web.routes.table.LONGEST_STUDY", 0.5)
    server = serve()
    owner, guest = visit(at=server), visit(at=server)
    owner.context.request.get(f"/?owner={SECRET}")
    owner.start("chess", analysis=True)
    guest.start("chess", analysis=True)
    guest.sees("stopped")
    (depth, *_) = (line["depth"] for line in guest.table["analysis"])
    owner.until(f"table.analysis[0]?.depth > {depth} && table.depth !== null")
    owner.page.close()
    guest.page.add_init_script("""window.WebSocket = class extends WebSocket {
      constructor(address) {
        super(address);
        this.addEventListener("message", ({ data }) => {
          window.first ??= JSON.parse(data).changes?.analysis?.[0];
        });
      }
    };""")
    guest.page.reload()
    guest.until("window.first")
    assert guest.page.evaluate("first.depth") >= depth
