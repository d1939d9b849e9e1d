"""Using the page as a person does: by touch on a phone, or by mouse at a desk."""

import math

from movegen.scene import Ground

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
SIDEWAYS = PHONE | {"viewport": {"width": 844, "height": 390}}
LAPTOP = {"viewport": {"width": 1366, "height": 650}}
DESKTOP = {"viewport": {"width": 1366, "height": 800}}
PATIENCE = 60_000
"""Milliseconds."""
IN_SIGHT = """(it) => {
  const { left, top, right, bottom } = it.getBoundingClientRect();
  const corners = [[left + 6, top + 6], [right - 6, bottom - 6]];
  return it.scrollWidth <= it.clientWidth
    && corners.every(([x, y]) => it.contains(document.elementFromPoint(x, y)));
}"""
"""Whether an element is wholly on the screen, under nothing else, and wide enough for its words."""

_PAST_DOUBLE_TAP, _NEARBY = 350, 45
"""Milliseconds and pixels."""
_FOLLOW = """(address) => {
  history.pushState(null, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
}"""
# Keeps the table's latest snapshot where a test can read it.
_LISTEN = """
window.WebSocket = class extends WebSocket {
  constructor(address) {
    super(address);
    const table = (window.table = {});
    window.socket = this;
    this.addEventListener("message", ({ data }) => Object.assign(table, JSON.parse(data).changes));
  }
};
"""


class Person:
    """One browser, with a cookie of its own."""

    def __init__(self, browser, address, device, **options):
        self.is_touch = device.get("has_touch", False)
        self.context = browser.new_context(base_url=address, **device, **options)
        self.context.set_default_timeout(PATIENCE)
        self.context.add_init_script(_LISTEN)
        self.faults = []
        self.context.on("weberror", lambda error: self.faults.append(error.error.stack))
        self.context.on("console", self._hear)
        self.page = self.context.new_page()
        self._last_tap = (0, 0)

    def _hear(self, message):
        if "Content Security Policy" in message.text or "Error: <" in message.text:
            self.faults.append(message.text)

    def ask(self, method, path, body=None):
        if not self.context.cookies():
            self.context.request.get("/")
        response = self.context.request.fetch(f"/api/{path}", method=method, data=body)
        assert response.ok, response.text()
        return response.json()

    def start(self, game, **wish):
        """By default both seats are this person's."""
        wish = {"game": game, "seats": [{}, {}], **wish}
        id = self.ask("POST", "games", wish)["id"]
        if self.page.url == "about:blank":
            self.page.goto(f"/game/{id}")
        else:
            self.follow(f"/game/{id}")
        self.until(f"table.id == {id}")
        self.page.wait_for_selector("[data-board]")
        self._last_tap = (0, 0)

    def follow(self, address):
        """As a link does, without loading the page again."""
        self.page.evaluate(_FOLLOW, address)

    @property
    def table(self):
        return self.page.evaluate("window.table")

    def until(self, condition):
        self.page.wait_for_function(f"() => window.table?.scene && ({condition})", polling=10)

    def press(self, name, role="button"):
        control = self.page.get_by_role(role, name=name, exact=True).last
        control.tap() if self.is_touch else control.click()

    def sees(self, text):
        self.page.get_by_text(text).locator("visible=true").first.wait_for()

    def label(self, cell):
        return self.page.get_attribute(f'[data-cell="{cell}"]', "aria-label")

    def place(self, cell):
        return self.page.evaluate(
            """(name) => {
              const box = document.querySelector(`[data-cell="${name}"]`).getBoundingClientRect();
              return [box.x + box.width / 2, box.y + box.height / 2];
            }""",
            cell,
        )

    def tap(self, *cells):
        for cell in cells:
            point = self.page.touchscreen.tap if self.is_touch else self.page.mouse.click
            self._last_tap = self.place(cell)
            point(*self._last_tap)

    def drag(self, origin, target):
        self.slide(self.place(origin), self.place(target))

    def slide(self, start, end, held=0.0):
        """From one point to another. A touch first stays for `held` seconds, by its own clock."""
        (x, y), (to_x, to_y) = start, end
        if not self.is_touch:
            self.page.mouse.move(x, y)
            self.page.mouse.down()
            self.page.mouse.move(to_x, to_y, steps=3)
            self.page.mouse.up()
            return
        screen = self.context.new_cdp_session(self.page)
        steps = [("Start", x, y), ("Move", (x + to_x) / 2, (y + to_y) / 2), ("Move", to_x, to_y)]
        now = self.page.evaluate("Date.now() / 1000")
        for (kind, across, down), moment in zip(steps, (-held - 0.1, -0.05, 0), strict=True):
            touch = {"type": f"touch{kind}", "touchPoints": [{"x": across, "y": down}]}
            screen.send("Input.dispatchTouchEvent", touch | {"timestamp": now + moment})
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        screen.detach()

    def until_live(self):
        self.page.wait_for_selector("[data-live]")

    def send(self, type, **fields):
        """A command to the table, with no control for it being pressed."""
        self.page.evaluate("(it) => socket.send(JSON.stringify(it))", {"type": type, **fields})

    def play(self, *moves):
        """Each by tapping, and confirmed by the server."""
        for move in moves:
            cursor, gesture = self.page.wait_for_function(
                "(move) => document.querySelector('[data-live]')"
                " && [table.cursor, table.scene.gestures[move]]",
                arg=move,
                polling=10,
            ).json_value()
            cells = [gesture[end] for end in ("origin", "target") if end in gesture]
            if cells and math.dist(self._last_tap, self.place(cells[0])) < _NEARBY:
                self.page.wait_for_timeout(_PAST_DOUBLE_TAP)
            self.tap(*cells)
            if "label" in gesture and self.page.locator(".prompt button").count():
                self.press(gesture["label"])
            elif self.page.get_by_role("button", name="Stop here").count():
                self.press("Stop here")
            self.until(f"table.cursor != {cursor}")

    def shows(self, position):
        """Wait until exactly the position's pieces are drawn."""
        cells = position.rules.scene(position.state).cells
        cells = [cell for cell in cells if cell.stock or cell.ground is not Ground.POCKET]
        wanted = sorted(cell.name for cell in cells if cell.piece or cell.count is not None)
        self.page.wait_for_function(
            """(wanted) => [...document.querySelectorAll("[data-on]")]
                 .map((it) => it.dataset.on).sort().join() == wanted.join()""",
            arg=wanted,
        )
