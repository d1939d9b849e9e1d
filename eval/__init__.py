"""Judgement: what each game knows beyond its rules."""
