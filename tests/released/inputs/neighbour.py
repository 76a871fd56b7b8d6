def is_play(move):
    return "-C" in move
