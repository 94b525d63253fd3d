#!/bin/sh
# The animation at the top of the README: one seamless period of Gosper's glider gun.
set -eu
lifegen gosper --loop --view=-7,-5,56,30 --cell 12 --cmap midnight --color-by trail --grid --no-title --save gosper.gif
