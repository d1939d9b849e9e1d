"""The engine: its options at work, and whatever decides a move before the search does."""
