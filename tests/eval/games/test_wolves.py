from eval.games.wolves.knowledge import WolvesKnowledge
from movegen.games.wolves import Wolves
from movegen.position import Position


def test_a_penned_sheep_is_worse_off_than_one_with_a_way_through_or_one_that_is_past():
    knowledge = WolvesKnowledge(Wolves())
    texts = ["d4 b6,d6,f6,h6 sheep", "d4 b6,d6,g5,h6 sheep", "e7 b6,d6,g5,h6 sheep"]
    penned, open_path, past = (knowledge.score(Position.parse(Wolves(), text)) for text in texts)
    assert penned < 0 < open_path < past
    assert knowledge.score(Position.parse(Wolves(), "d4 b6,d6,f6,h6 wolves")) == -penned
