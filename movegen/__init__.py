"""Rules: the game contract, the compiler set-up, and one module for each game."""
