#include "pattern/pattern.h"

const struct catalogue_entry pattern_catalogue[] = {
    {"block", "the smallest still life", "2o$2o!"},
    {"beehive", "still life", "b2o$o2bo$b2o!"},
    {"loaf", "still life", "b2o$o2bo$bobo$2bo!"},
    {"boat", "still life", "2o$obo$bo!"},
    {"blinker", "the smallest oscillator, period 2", "3o!"},
    {"toad", "oscillator, period 2", "b3o$3o!"},
    {"beacon", "oscillator, period 2", "2o$2o$2b2o$2b2o!"},
    {"pulsar", "oscillator, period 3",
     "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o!"},
    {"pentadecathlon", "oscillator, period 15", "2bo4bo$2ob4ob2o$2bo4bo!"},
    {"glider", "the smallest spaceship, heading down and right", "2bo$obo$b2o!"},
    {"lwss", "lightweight spaceship, heading right", "o2bo$4bo$o3bo$b4o!"},
    {"mwss", "middleweight spaceship, heading right", "2bo$o3bo$5bo$o4bo$b5o!"},
    {"hwss", "heavyweight spaceship, heading right", "2b2o$o4bo$6bo$o5bo$b6o!"},
    {"gosper", "Gosper's glider gun, period 30, firing down and right",
     "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!"},
    {"r-pentomino", "five cells that take 1103 generations to settle", "b2o$2o$bo!"},
    {"diehard", "seven cells that vanish at generation 130", "6bo$2o$bo3b3o!"},
    {"acorn", "seven cells that take 5206 generations to settle", "bo$3bo$2o2b3o!"},
    {NULL, NULL, NULL},
};
