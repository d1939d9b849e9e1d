"""How a browser draws a scene and a game's graph: scenes as JSON, and the modules and styles that
draw them. The web server serves these files, and a review's page embeds them."""

from pathlib import Path

FOLDER = Path(__file__).parent
