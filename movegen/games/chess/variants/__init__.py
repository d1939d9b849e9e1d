"""The variants of chess that lichess offers.

Each is a subclass of `Variant` whose `replacements` name the steps of chess's rules that it does
differently. Chess's kernels are compiled again with those, so standard chess pays nothing.
"""
