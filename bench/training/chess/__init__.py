"""Chess's stored games, the positions that are drawn from them, and their teacher."""
