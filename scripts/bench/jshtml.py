"""The peer of the .html player: jshtml.py BOARDS PAGE, where BOARDS is an animation at one pixel a cell."""
import sys
from pathlib import Path

import numpy as np
from matplotlib import pyplot
from matplotlib.animation import FuncAnimation
from PIL import Image, ImageSequence

pyplot.switch_backend("agg")
boards = [np.asarray(frame.convert("RGB"))[..., 1] > 0 for frame in ImageSequence.Iterator(Image.open(sys.argv[1]))]
figure, axes = pyplot.subplots()
axes.axis("off")
image = axes.imshow(boards[0], cmap="autumn", interpolation="nearest")


def show(generation: int) -> None:
    image.set_data(boards[generation])
    axes.set_title(f"{generation} generation")


Path(sys.argv[2]).write_text(FuncAnimation(figure, show, len(boards)).to_jshtml(fps=30))
