"""Thinking: searches that work for any game that meets the contract."""
