"""One person's library, with the tables and tournaments that are open on it."""
