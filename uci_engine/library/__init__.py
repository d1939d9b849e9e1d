"""The SQLite file that keeps a person's games, tournaments and settings."""
