#!/bin/sh
# A still for each family of rules.
set -eu

picture() {
    name=$1
    shift
    lifegen "$@" --bare --save "rule-$name.png"
}

picture totalistic --rule maze --size 90x60 --cell 4 --cmap ink -n 100
picture hensel --rule B2-a/S12 --size 90x60 --cell 4 --cmap ink --density 0.2 -n 12
picture generations --rule starwars --size 120x80 --cell 3 -n 150
picture larger --rule bugs --size 180x120 --cell 2 --cmap ink --seed 3 -n 40
picture cyclic --rule bz --size 180x120 --cell 2 -n 400
picture elementary --rule W30 --size 180x90 --cell 2 --cmap ink
picture history r-pentomino --rule LifeHistory --size 120x80 --cell 3 -n 250
# shellcheck disable=SC2016 # The dollars are RLE.
picture table '.BA3C$C5.C4.2C$.5C.5C.6C$11.2C!' --rule wireworld --size 24x12 --cell 15 -n 8
