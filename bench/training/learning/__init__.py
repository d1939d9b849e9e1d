"""Any game's network, learned from self-play: `python -m bench.training`.

`play.py` plays games, `endings.py` solves their last positions, `lessons.py` keeps them with what
each position turned out to be worth, `student.py` learns that, and `course.py` goes round.
"""
