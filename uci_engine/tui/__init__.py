"""`zermelo play`: the games and tournaments, in a terminal or a browser."""
