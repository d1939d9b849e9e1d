"""The library: its games, and questions about them."""

from uci_engine.web.routes.library import exploring, games

routes = [*games.routes, *exploring.routes]
