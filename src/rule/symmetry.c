#include "rule/symmetry.h"

#include <string.h>

#include "base/memory.h"

static const struct table_shape shapes[] = {
    {"vonNeumann",
     NEIGHBOURHOOD_VON_NEUMANN,
     4,
     {0, 2, 3, 1},
     "none, rotate4, rotate4reflect, reflect_horizontal, permute"},
    {"Moore",
     NEIGHBOURHOOD_MOORE,
     8,
     {4, 1, 6, 3, 7, 2, 5, 0},
     "none, rotate4, rotate8, rotate4reflect, rotate8reflect, reflect_horizontal, permute"},
    {"hexagonal",
     NEIGHBOURHOOD_MOORE,
     6,
     {4, 6, 3, 7, 5, 0},
     "none, rotate2, rotate3, rotate6, rotate6reflect, permute"},
    {"oneDimensional", NEIGHBOURHOOD_VON_NEUMANN, 2, {1, 2}, "none, reflect, permute"},
};

const struct table_shape *table_shape_named(struct span name, struct lifegen_error *error)
{
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        if (span_is(name, shapes[i].name))
            return &shapes[i];
    fail_input(error, "the neighborhood must be vonNeumann, Moore, hexagonal or oneDimensional, not %.*s",
               SPAN_QUOTE(name));
    return NULL;
}

static bool is_listed(struct span name, const char *list)
{
    for (struct span rest = span_of(list), word; span_take_word(&rest, ",", &word);)
        if (span_length(word) == span_length(name) && strncasecmp(word.start, name.start, span_length(name)) == 0)
            return true;
    return false;
}

bool symmetry_parse(struct span name, const struct table_shape *shape, struct symmetry *symmetry,
                    struct lifegen_error *error)
{
    if (!is_listed(name, shape->symmetries))
        return fail_input(error, "the symmetries of %s are %s, not %.*s", shape->name, shape->symmetries,
                          SPAN_QUOTE(name));
    int64_t rotations = 1;
    if (span_take(&name, "rotate"))
        span_take_count(&name, &rotations);
    /* In one dimension, to reflect is to swap. */
    *symmetry = (struct symmetry){shape, (int)rotations, span_starts_with(name, "reflect"),
                                  span_is(name, "permute") || (shape->ring_size == 2 && !span_is(name, "none"))};
    return true;
}

static bool add_image(const struct table_shape *shape, uint32_t centre, const uint32_t *ring, int output,
                      struct diagram *diagram, struct lifegen_error *error)
{
    if (diagram->count == RULE_MAX_TRANSITIONS)
        return fail_expansion(error);
    uint32_t sets[TREE_MAX_INPUTS] = {ALL_STATES};
    for (int place = 0; place < shape->ring_size; place++)
        sets[shape->inputs[place]] = ring[place];
    sets[tree_input_count(diagram->rule) - 1] = centre;
    return diagram_add(diagram, sets, output, error);
}

static void swap(uint32_t *a, uint32_t *b)
{
    uint32_t kept = *a;
    *a = *b;
    *b = kept;
}

/* The next arrangement in dictionary order, and the first after the last. */
static void permute(uint32_t *ring, int size)
{
    int pivot = size - 2;
    while (pivot >= 0 && ring[pivot] >= ring[pivot + 1])
        pivot--;
    for (int low = pivot + 1, high = size - 1; low < high; low++, high--)
        swap(&ring[low], &ring[high]);
    if (pivot < 0)
        return;
    int successor = pivot + 1;
    while (ring[successor] <= ring[pivot])
        successor++;
    swap(&ring[pivot], &ring[successor]);
}

bool symmetry_expand(const struct symmetry *symmetry, const uint32_t *sets, int output, struct diagram *diagram,
                     struct lifegen_error *error)
{
    int size = symmetry->shape->ring_size;
    uint32_t ring[MOST_IN_RING] = {0};
    if (symmetry->permutes) {
        memcpy(ring, sets + 1, (size_t)size * sizeof *ring);
        do {
            if (!add_image(symmetry->shape, sets[0], ring, output, diagram, error))
                return false;
            permute(ring, size);
        } while (memcmp(ring, sets + 1, (size_t)size * sizeof *ring) != 0);
        return true;
    }
    for (int image = 0; image < symmetry->rotations << symmetry->reflects; image++) {
        int turn = image % symmetry->rotations * size / symmetry->rotations;
        for (int place = 0; place < size; place++)
            ring[place] = sets[1 + (turn + (image < symmetry->rotations ? place : size - place)) % size];
        if (!add_image(symmetry->shape, sets[0], ring, output, diagram, error))
            return false;
    }
    return true;
}

bool fail_expansion(struct lifegen_error *error)
{
    return fail_input(error, "the table's variables and symmetries expand past the limit of %d transitions",
                      RULE_MAX_TRANSITIONS);
}
