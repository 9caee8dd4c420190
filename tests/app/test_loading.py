import io

from rich.console import Console

from cubebot.app.terminal import loading
from cubebot.cube import STANDARD_SCHEME, State


def test_the_picture_shows_the_top_front_and_right_of_this_cube(monkeypatch):
    console = Console(file=io.StringIO(), color_system="truecolor", no_color=False, record=True)
    monkeypatch.setattr(loading, "messages", console)
    loading.show_loading(State.from_scramble("R"), STANDARD_SCHEME)
    lines = [[]]
    for segment in console._record_buffer:
        lines[-1] += [segment.style] * len(segment.text)
        lines += [[]] * (segment.text == "\n")

    def brightest(x, y):
        style = lines[1 + y // 2][11 + x]
        return [level > 130 for level in (style.bgcolor if y % 2 else style.color).triplet]

    white, green, yellow, red = [True] * 3, [False, True, False], [True, True, False], [True, False, False]
    assert [brightest(x, 4) for x in (8, 14, 20)] == [white, white, green]
    assert [brightest(x, 18) for x in (3, 9, 15)] == [green, green, yellow]
    assert brightest(22, 14) == red


def test_without_colour_the_net_stands_in(capsys):
    loading.show_loading(State.solved(2), STANDARD_SCHEME)
    assert "O  O   G  G   R  R   B  B" in capsys.readouterr().err
