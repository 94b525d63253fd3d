"""Life in numpy: a judge that shares no code with lifegen."""
import numpy as np

AUTUMN = np.array([(255, 0, 0), (255, 255, 0)], np.uint8)


def soup(width, height, seed=420, density=0.5):
    return np.random.RandomState(seed).choice([0, 1], size=(height, width), p=[1 - density, density]).astype(np.uint8)


def step(board, birth=(3,), survival=(2, 3), wrap=True):
    height, width = board.shape
    padded = np.pad(board, 1, mode="wrap" if wrap else "constant")
    count = sum(padded[y:y + height, x:x + width] for y in range(3) for x in range(3)) - board
    return np.where(board, np.isin(count, survival), np.isin(count, birth)).astype(np.uint8)


def run(board, generations, **rule):
    """Generation 0 to `generations`."""
    boards = [board]
    for _ in range(generations):
        boards.append(step(boards[-1], **rule))
    return boards


def picture(board, cell, colors=AUTUMN):
    return np.asarray(colors, np.uint8)[board].repeat(cell, 0).repeat(cell, 1)
