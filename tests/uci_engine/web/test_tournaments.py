"""Stopping, resuming and deleting a tournament on the page."""

import re

import pytest


@pytest.mark.slow
def test_a_tournament_is_resumed_after_a_restart_and_deleted_for_good(visit, serve):
    server = serve(secret=None)
    person = visit(at=server)
    page = person.page

    def confirm(name):
        person.press(name)
        page.get_by_role("dialog").get_by_role("button", name=name).click()

    def stop_after(games):
        page.wait_for_function(f"() => window.table?.played > {games}")
        confirm("Stop")
        person.sees("Stopped")
        return person.ask("GET", "tournaments")[0]["games"]

    page.goto("/tournaments")
    page.get_by_label("Game").first.select_option("tictactoe")
    person.press("Rook", "checkbox")
    person.press("Pawn", "checkbox")
    page.get_by_label("Rounds").fill("5000")
    person.press("Start the tournament")
    earlier = stop_after(2)
    server.stop()
    server.start()
    page.reload()
    person.press("Resume")
    played = stop_after(earlier + 2)

    assert sum(map(float, page.locator("td b").all_text_contents())) == played
    games = page.request.get("/api/tournaments/1/download").text()
    rounds = [f"{number // 2 + 1}.{number % 2 + 1}" for number in range(played)]
    assert re.findall(r'\[Round "(.*)"\]', games) == rounds

    confirm("Delete")
    confirm("Delete for good")
    page.get_by_role("heading", name="Deleted").wait_for(state="detached")
    assert person.ask("GET", "tournaments") == person.ask("GET", "tournaments?deleted=true") == []
