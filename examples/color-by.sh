#!/bin/sh
# The same generation, coloured four ways.
set -eu
for way in age trail change heat; do
    lifegen --size 88x60 --seed 7 -n 150 --cell 4 --cmap magma --color-by $way --title $way --save by-$way.png
done
