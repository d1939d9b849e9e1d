"""The terminal's view of the games and tournaments."""
