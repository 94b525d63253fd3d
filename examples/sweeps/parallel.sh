#!/bin/sh
# One sweep as four shards under GNU parallel. Arguments go to parallel: for several machines that share this folder,
# pass --sshlogin one,two --workdir .
set -eu
sweep='lifegen sweep --vary seed=1..100 --vary density=0.2..0.6:0.1 --size 64 --out runs'
parallel "$@" "$sweep --shard {}/4" ::: 0 1 2 3
$sweep # finds every job done, and writes the reports
