"""How sharp and how straight the seams between a face's pieces are.

    lined up                   the top layer half turned

    [   |   |   ]              [ |   |  |   ]       Its seams are out of line with those below (`wander`),
    [   |   |   ]              [   |   |   ]        or run through the middle of a piece (`stray`).
    [   |   |   ]              [   |   |   ]

Two thin bands are read along each row of the flattened face, and the same is then done for the columns. Sharpness is
how much steeper the seams are than after a blur: a picture that is already blurred changes little.
"""

from typing import NamedTuple

import cv2
import numpy as np

# Pixels of the flattened face.
PIECE_PIXELS = 32
_BANDS, _BAND_PIXELS = 2, 8  # through each row, side by side
_BOTH_BANDS = slice(8, 24)  # the middle half of a piece, clear of its rounded corners
_SEAM_REACH = 10  # a seam is sought this far each way from where it should be
_MIDDLE = slice(_SEAM_REACH, PIECE_PIXELS - _SEAM_REACH)  # what is left of a piece
_BLUR, _BLUR_KERNEL = 3, (17, 1)

# A seam lies at the weighted mean of the edges near it, as shares of the strongest there.
_FAINTEST_SHARE, _SHARE_RAMP = 0.2, 0.3  # both sides of a black seam then count in full, whatever their colours
_NOISE_SHARE = 0.1  # of a typical seam, added to that strongest edge, so that noise alone places nothing
_NOISE_GRADIENT = 0.02  # in log colour a pixel: about the edges of a face that has no seams to be seen


class Seams(NamedTuple):
    sharpness: float  # 1 for a total blur, and 2 or more for a sharp picture
    wander: float  # in pieces: how far apart the seams of different rows lie
    stray: float  # the strongest straight edge through a sticker, as a share of a typical seam's


def measure_seams(logs: np.ndarray, visible: np.ndarray) -> Seams:
    """The worse of the rows and the columns, for a flattened face in log colour and the mask of what is in view."""
    rows, columns = _along_rows(logs, visible), _along_rows(logs.swapaxes(0, 1), visible.T)
    return Seams(
        min(rows.sharpness, columns.sharpness), max(rows.wander, columns.wander), max(rows.stray, columns.stray)
    )


def _along_rows(logs: np.ndarray, visible: np.ndarray) -> Seams:
    size = len(logs) // PIECE_PIXELS

    def in_bands(picture: np.ndarray) -> np.ndarray:
        """From [y, x, ...] to [band, y, x, ...]."""
        rows = picture.reshape(size, PIECE_PIXELS, *picture.shape[1:])
        return rows[:, _BOTH_BANDS].reshape(size * _BANDS, _BAND_PIXELS, *picture.shape[1:])

    def near_seams(values: np.ndarray) -> np.ndarray:
        """From [band, x] to [seam, band, x]."""
        places = [seam * PIECE_PIXELS for seam in range(1, size)]
        return np.stack([values[:, place - _SEAM_REACH : place + _SEAM_REACH] for place in places])

    gradients = np.gradient(in_bands(logs).mean(axis=1), axis=1) * in_bands(visible).min(axis=1)[..., None]
    edges = abs(gradients).max(axis=2)  # [band, x]
    blurred_edges = abs(cv2.GaussianBlur(gradients, _BLUR_KERNEL, _BLUR)).max(axis=2)

    seams = near_seams(edges)
    peaks = seams.max(axis=2)  # [seam, band]
    typical = np.median(peaks) + 1e-3
    sharpness = peaks.sum() / (near_seams(blurred_edges).max(axis=2).sum() + 1e-6)

    shares = seams / (peaks[..., None] + _NOISE_SHARE * typical)
    weights = ((shares - _FAINTEST_SHARE) / _SHARE_RAMP).clip(0, 1) + 1e-3
    places = weights @ np.arange(2 * _SEAM_REACH) / weights.sum(axis=2) / PIECE_PIXELS  # [seam, band]
    wander = np.ptp(places.mean(axis=0))

    in_both_bands = edges.reshape(size, _BANDS, size, PIECE_PIXELS).min(axis=1)  # so it is straight, and no fingertip
    through_pieces = in_both_bands[..., _MIDDLE].max(axis=2)  # [row, column]
    through_pieces[1:-1, 1:-1] = 0  # a centre may have a logo
    stray = through_pieces.max() / (typical + _NOISE_GRADIENT)
    return Seams(float(sharpness), float(wander), float(stray))
