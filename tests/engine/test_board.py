import re

from positions import A, K, game_at


def table():
    rival = {"hand": [6, 6, 6], "payoff": [12, 9], "discards": [[], [10, 8]]}
    return game_at(hand=[2, 11], payoff=[12, 7], centre=[[A, 2, K]], others=[rival])


def words(html):
    return " ".join(re.sub("<[^>]*>", " ", html).split())


def test_the_text_board_shows_what_a_king_stands_for():
    text = str(table())
    assert "C1  A 2 K(3)" in text
    assert "Seat 1  pay-off 9 (2 left)  hand 6 6 6" in text
    assert "D2  10 8" in text


def test_the_notebook_board_shows_what_a_king_stands_for():
    text = words(table()._repr_html_())
    assert "A 2 K =3" in text
    assert "6 6 6" in text
    assert "seat 0 to move" in text


def test_a_drawn_view_shows_no_hidden_card():
    text = words(table().view(0)._repr_html_())
    assert "2 J" in text
    assert "10 8" in text
    assert not {"6", "Q"} & set(text.split())


def test_a_finished_game_draws_its_result():
    game = game_at(payoff=[A])
    game.play("P-C1")
    assert "Seat 0 won (payoff), scores 400, 0" in words(game._repr_html_())
    assert "Seat 0 won" in repr(game)
