#!/bin/sh
# One soup in each theme.
set -eu
for theme in paper ink moss midnight ember phosphor; do
    lifegen --size 56x40 -n 30 --cell 4 --cmap $theme --color-by trail --title $theme --save theme-$theme.png
done
