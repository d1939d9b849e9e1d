"""Puzzles from one's own games, repertoires, and when each comes back."""
