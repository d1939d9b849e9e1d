"""Zermelo."""
