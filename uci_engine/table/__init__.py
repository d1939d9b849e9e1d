"""A game in progress: commands in, snapshots out. The interfaces are views of this.

profile = Profile(default_folder(), Workers())
view = profile.table(profile.new_game("nim", (HUMAN, Seat("level", "Rook")))).join(redraw)
view.send(Play("4:3"))
view.snapshot().scene
"""
