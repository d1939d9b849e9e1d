from eval.nnue.features import Sight


def sight_of(features, position):
    """None if the game needs no network there."""
    sight = Sight.new()
    arguments = (position.state, sight, features.data())[: len(features.describe.parameters)]
    return sight if features.describe(*arguments) else None
