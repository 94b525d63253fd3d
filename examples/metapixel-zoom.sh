#!/bin/sh
# One continuous zoom, from single gliders out to Life simulated in Life: Kok's galaxy, built of metapixels that are
# each 2,048 cells wide and take 35,328 generations to change. The pattern is from Golly's collection.
# FRAMES and RESOLUTION make a quicker draft.
set -eu
lifegen /usr/share/golly/Patterns/HashLife/metapixel-galaxy.mc.gz \
    --frames "${FRAMES:-750}" --step 1..12000 --resolution "${RESOLUTION:-1080p}" --bare --cmap midnight \
    --camera 3%:-6016,-6384,80 --camera 80%:-1024,-1023,56000 --save metapixel-zoom.mp4
