#!/bin/sh
# The R-pentomino's long life, with its population plotted as it goes.
set -eu
lifegen r-pentomino -n 1200 --step 8 --view=-70,-40,150,90 --cell 4 --cmap paper --graph --fps 20 --hold 2 \
    --title 'R-pentomino, generation {gen}' --save graph.gif
