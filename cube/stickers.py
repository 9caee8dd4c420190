"""From a written state to its stickers: find its form, and then the layout in which it is a cube.

Our own layout wins whenever it is legal. Failing that, the text is read in the one other layout that is. If it is legal
in none, the faults are those of the layout that it nearly fits, since a wrong layout shows faults that are not there.
"""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from .geometry import CORNER_STICKERS, FACES, MIDDLE_EDGE_STICKERS, SIZES, fixed_centres, inner_orbits
from .layouts import KNOWN_LAYOUTS, NET_ORDER, arranged, in_words, read_order
from .links import StickersLink, read_link
from .piece_text import read_piece_arrays, read_piece_names
from .pieces import CORNER_READINGS, EDGE_READINGS, IllegalCube, read_pieces
from .scheme import STANDARD_SCHEME, Scheme
from .state_text import COLOUR_NAMES, MAX_CHARACTERS, name_faces, scheme_of, size_of, split_symbols


class Stickers(NamedTuple):
    """A legal cube, as it was read in the layout `order`."""

    facelets: str
    scheme: Scheme | None
    order: str
    note: str = ""


class WrongStickers(IllegalCube):
    """The right number of stickers, which make no cube. `colours` shows them, with None for a symbol that is stray."""

    colours: tuple[str | None, ...] = ()
    note: str = ""  # on how they were read


class OtherLayouts(IllegalCube):
    """The stickers are no cube in the layout that was tried first, and each of `fits` is one."""

    fits: tuple[Stickers, ...] = ()


class Form(NamedTuple):
    """The symbols of a text. `order` is their layout if the form fixes it, and `note` names a form that is not ours."""

    symbols: Sequence[str]
    order: str | None = None
    note: str = ""


def read_stickers(text: str, order: str | None = None) -> Stickers:
    return fit_layout(read_form(text), order)


def read_form(text: str) -> Form:
    if len(text) <= MAX_CHARACTERS:  # a longer one is refused below
        if isinstance(link := read_link(text), StickersLink):
            return Form(link.digits, NET_ORDER, "Read the stickers in the link.")
        if stickers := read_piece_arrays(text):
            return Form(stickers, FACES, "Read as the pieces of a cube from cubejs.")
        if stickers := read_piece_names(text):
            return Form(stickers, FACES, "Read as piece notation.")
        text = _state_in_json(text) or text
    return Form(*split_symbols(text))


def fit_layout(form: Form, order: str | None) -> Stickers:
    """With an `order`, no other layout is taken, though one that fits is suggested."""
    asked = None if order is None else read_order(order)
    size, first = size_of(form.symbols), form.order or asked or FACES
    layouts = [first] if form.order else [first, *(layout for layout in KNOWN_LAYOUTS if layout != first)]
    fits: dict[str, Stickers] = {}
    faults: dict[str, IllegalCube] = {}
    for layout in layouts:
        try:
            fit = _legal(arranged(form.symbols, size, layout), layout)
        except IllegalCube as fault:
            faults[layout] = fault
            continue
        if layout == first:
            return fit._replace(note=form.note)
        fits.setdefault(fit.facelets, fit._replace(note=f"Read {in_words(layout)}."))
    if len(fits) == 1 and not asked:
        return next(iter(fits.values()))
    if fits:
        raise _other_layouts(first, tuple(fits.values()))

    wrong = {layout: _wrong_pieces(arranged(form.symbols, size, layout)) for layout in layouts}
    nearest = min(layouts, key=wrong.__getitem__)
    if asked or wrong[nearest] > size or wrong[first] < wrong[nearest] + 2 * size:  # not clearly better
        nearest = first
    how = form.note if nearest == first else f"This is nearest to a cube when it is read {in_words(nearest)}."
    error = WrongStickers(f"{how} {faults[nearest]}".lstrip(), faults[nearest].cause, faults[nearest].stickers)
    error.colours, error.note = _colours(arranged(form.symbols, size, nearest)), how
    raise error


def _legal(symbols: Sequence[str], order: str) -> Stickers:
    names = name_faces(symbols)
    faces = {symbol: face for face, symbol in names.items()}
    facelets = "".join(faces[symbol] for symbol in symbols)
    read_pieces(facelets, names)
    return Stickers(facelets, scheme_of(names), order)


def _other_layouts(tried: str, fits: tuple[Stickers, ...]) -> OtherLayouts:
    others = "one in another layout" if len(fits) == 1 else f"a different cube in each of {len(fits)} other layouts"
    error = OtherLayouts(f"This is no cube when it is read {in_words(tried)}, but it is {others}.", "layout")
    error.fits = fits
    error.advice = " ".join(f"Add --order {fit.order} to read it {in_words(fit.order)}: {_told(fit)}." for fit in fits)
    return error


def _told(fit: Stickers) -> str:
    each = len(fit.facelets) // 6
    is_solved = fit.facelets == "".join(letter * each for letter in fit.facelets[::each])
    return "a solved cube" if is_solved else fit.facelets


def _faces_of(symbols: Sequence[str]) -> dict[str, str]:
    """The face that each symbol stands for, as far as that can be told."""
    if centres := symbols[fixed_centres(SIZES[len(symbols)])]:
        return dict(zip(centres, FACES, strict=True))
    with suppress(IllegalCube):
        return {symbol: face for face, symbol in name_faces(symbols).items()}
    return {}


def _wrong_pieces(symbols: Sequence[str]) -> int:
    """How many pieces are missing from the cube that these symbols show."""
    size, faces = SIZES[len(symbols)], _faces_of(symbols)
    slots = CORNER_STICKERS[size] + MIDDLE_EDGE_STICKERS[size]
    readings = {tuple(faces.get(symbols[sticker], "") for sticker in slot) for slot in slots}
    found = {frozenset(each) for each in readings if each in CORNER_READINGS or each in EDGE_READINGS}
    wings = [slots for slots in inner_orbits(size) if len(slots[0]) == 2]
    seen = [{tuple(faces.get(symbols[sticker], "") for sticker in slot) for slot in slots} for slots in wings]
    return len(slots) - len(found) + sum(len(EDGE_READINGS.keys() - each) for each in seen)


def _colours(symbols: Sequence[str]) -> tuple[str | None, ...]:
    """Symbols that name colours keep them. Any others take the standard ones."""
    if len({COLOUR_NAMES.get(symbol) for symbol in symbols} - {None}) == 6:
        return tuple(map(COLOUR_NAMES.get, symbols))
    faces = _faces_of(symbols)
    if len(faces) < 6:  # the centres are at fault, so the commonest symbols must do
        commonest = sorted(dict.fromkeys(symbols), key=symbols.count, reverse=True)[:6]
        faces = dict(zip(FACES if set(commonest) == set(FACES) else commonest, FACES, strict=False))
    return tuple(STANDARD_SCHEME[faces[symbol]] if symbol in faces else None for symbol in symbols)


def _state_in_json(text: str) -> str | None:
    """The state in what our own commands print with --json."""
    try:
        fields = json.loads(text) if '"state"' in text else None
    except (ValueError, RecursionError):
        return None
    if not isinstance(fields, dict) or "state" not in fields:
        return None
    if fields.get("sure") is False or not fields["state"]:
        raise IllegalCube("This is a scan that is not sure of its cube. Correct it, or scan the cube again.")
    return str(fields["state"])
