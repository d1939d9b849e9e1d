"""The library's speed and size, beside Scid and pgn-extract."""
