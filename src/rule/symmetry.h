/* The neighbourhoods and symmetries of rule tables. A table lists a cell's neighbours as a ring. */
#pragma once

#include "rule/diagram.h"

enum { MOST_IN_RING = 8 };

struct table_shape {
    const char *name;
    enum neighbourhood neighbourhood; /* of the tree, which ignores the inputs that the ring lacks */
    int ring_size;
    uint8_t inputs[MOST_IN_RING]; /* of the tree, for each place in the ring */
    const char *symmetries;
};

struct symmetry {
    const struct table_shape *shape;
    int rotations;
    bool reflects, permutes;
};

const struct table_shape *table_shape_named(struct span name, struct lifegen_error *error);
bool symmetry_parse(struct span name, const struct table_shape *shape, struct symmetry *symmetry,
                    struct lifegen_error *error);

/* Adds each image of a transition. `sets` are the centre's, then the ring's. */
bool symmetry_expand(const struct symmetry *symmetry, const uint32_t *sets, int output, struct diagram *diagram,
                     struct lifegen_error *error);

bool fail_expansion(struct lifegen_error *error);
