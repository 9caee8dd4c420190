"""The pieces of HTML with which values draw themselves in a notebook. Each escapes the text that it is given."""

from base64 import b64encode
from collections.abc import Collection, Iterable, Sequence
from html import escape

from .net import net_svg
from .scheme import STANDARD_SCHEME

# Jupyter typesets whatever stands between two dollar signs, except in an element of these classes.
_NO_MATHS = 'class="tex2jax_ignore mathjax_ignore"'
_SMALL_NET = 120  # pixels across


def picture(svg: str, description: str) -> str:
    """As an image, since viewers of saved notebooks strip out an SVG that is written into the HTML."""
    return f'<img alt="{escape(description)}" src="data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}">'


def net(colours: Sequence[str | None], doubtful: Collection[int] = ()) -> str:
    return picture(net_svg(colours, doubtful), "The cube, unfolded")


def small_nets(captioned: Iterable[tuple[str, object]]) -> str:
    """States side by side, each under its caption, in as many rows as they need."""
    figures = (
        f'<div style="display:inline-block;width:{_SMALL_NET}px;margin:0 12px 12px 0"><div>{escape(caption)}</div>'
        f"{picture(net_svg(STANDARD_SCHEME.paint(state), width=_SMALL_NET), str(state))}</div>"
        for caption, state in captioned
    )
    return f"<div>{''.join(figures)}</div>"


def paragraphs(*texts: str) -> str:
    return "".join(f"<p {_NO_MATHS}>{escape(text)}</p>" for text in texts if text)


def table(rows: Iterable[Sequence[str]]) -> str:
    """The first row has the headings."""
    lines = []
    for row in rows:
        tag = "td" if lines else "th"
        lines.append("".join(f'<{tag} style="text-align:left">{escape(cell)}</{tag}>' for cell in row))
    return f"<table {_NO_MATHS}>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
