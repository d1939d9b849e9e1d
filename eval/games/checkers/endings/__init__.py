"""Tables of the checkers endings of up to five pieces, worked out on the player's own machine."""
