"""Saved pictures as arrays."""
import io
from pathlib import Path

import numpy as np
from PIL import Image

from command import lifegen


def still(*arguments):
    png = lifegen(*arguments, "--save", "-", "--format", "png").stdout
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB")).astype(int)


def frames(*arguments):
    for old in Path().glob("frame*.png"):
        old.unlink()
    lifegen(*arguments, "--save", "frame%04d.png")
    return np.array([np.asarray(Image.open(path).convert("RGB")) for path in sorted(Path().glob("frame*.png"))], int)


def box(mask):
    """Left, top, right and bottom of the true pixels."""
    rows, columns = np.nonzero(mask)
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def state_row(states):
    """RLE for one row of cells in states 1 and up."""
    def letters(state):
        return ["", *"pqrstuvwxy"][(state - 1) // 24] + chr(ord("A") + (state - 1) % 24)
    return "".join(map(letters, range(1, states))) + "!"
