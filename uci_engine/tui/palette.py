"""Every colour of the interface."""

from functools import lru_cache

from textual.color import Color
from textual.theme import Theme

from movegen.scene import Ground

SLATE = "#171c24"
PANEL = "#1f2630"
RAISED = "#2c3644"
BORDER = "#4a586c"
TEXT = "#dde3ec"
FAINT = "#94a1b3"
ACCENT = "#6cb6ff"
GOOD = "#7ed491"
CAUTION = "#f2c55c"
BAD = "#ff7b72"
INK = "#101318"

GROUNDS = {
    Ground.LIGHT: "#cfaf80",
    Ground.DARK: "#966540",
    Ground.FELT: "#2f8552",
    Ground.TILE: "#3a4658",
    Ground.POINT: "#c79d5c",
    Ground.HOLE: "#2456b8",
    Ground.PIT: "#38241a",
    Ground.NODE: "#c79d5c",
    Ground.HEXAGON: "#c79d5c",
    Ground.POCKET: "#7f8a99",
}
"""The other grounds show the panel through."""
GOAL = "#e8b400"
WOOD = "#6b452b"
WOOD_LINE = "#7d5a2c"
WOOD_SHADE = "#a87a3e"
STONE = "#efe6d2"
PALE_TARGET = "#b4f07a"
DEEP_TARGET = "#1c5c2e"
MATCH_WOOD = "#e8cf9a"
MATCH_HEAD = "#e5484d"

THEME = Theme(
    name="slate",
    primary=ACCENT,
    secondary=BORDER,
    accent=ACCENT,
    warning=CAUTION,
    error=BAD,
    success=GOOD,
    foreground=TEXT,
    background=SLATE,
    surface=PANEL,
    panel=RAISED,
    variables={
        "block-cursor-background": ACCENT,
        "block-cursor-foreground": INK,
        "block-cursor-blurred-background": BORDER,
        "scrollbar": BORDER,
        "scrollbar-background": PANEL,
    },
)


@lru_cache(maxsize=8192)
def blend(under: str, over: str, share: float) -> str:
    return Color.parse(under).blend(Color.parse(over), share).hex


@lru_cache(maxsize=1024)
def brightness(colour: str) -> float:
    return Color.parse(colour).brightness


def ink_on(colour: str) -> str:
    """A colour for writing that stands out against this one."""
    return INK if brightness(colour) > 0.45 else "#ffffff"
