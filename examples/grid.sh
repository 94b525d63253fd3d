#!/bin/sh
# A diagram: the four phases of a lightweight spaceship on a grid, with the view gliding along.
set -eu
lifegen lwss --loop --cell 16 --pad 4 --cmap ink --grid --color-by change --save grid.gif
