#!/bin/sh
# Life simulated in Life, from Golly's collection: some 30,000 cells wide, shaded by density.
set -eu
lifegen /usr/share/golly/Patterns/HashLife/metapixel-galaxy.mc.gz --resolution 560x600 --cmap ember \
    --title "Kok's galaxy in metapixels" --save density.png
