"""For each variant of chess: a hand-written evaluation, its margins, and what a network sees."""
