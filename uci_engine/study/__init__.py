"""Learning from one's own games: puzzles, and when each comes back."""
