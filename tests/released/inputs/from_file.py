from neighbour import is_play

import spite


class Picky:
    parameters = (spite.Parameter("keep", 13, 1, 13, "the rank that it holds back"),)

    def __init__(self, keep):
        self.kept = f"H{keep}-"

    def move(self, view, legal, rng):
        plays = [move for move in legal if is_play(move) and not move.startswith(self.kept)]
        return plays[0] if plays else rng.choice(legal)
