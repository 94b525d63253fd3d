#include "analysis/entropy.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/camera.h"
#include "base/memory.h"

/* With more kinds of cell, a board would have too few blocks to tell how likely each is. */
enum { MAX_KINDS = 4, KIND_BITS = 2, BLOCK_TYPES = 1 << 4 * KIND_BITS, MAX_SIDE = 1024, LANES = 4 };

static void keep_middle(int64_t *start, int64_t *end)
{
    uint64_t length = (uint64_t)*end - (uint64_t)*start;
    if (length > MAX_SIDE) {
        *start += (int64_t)((length - MAX_SIDE) / 2);
        *end = *start + MAX_SIDE;
    }
}

static bool find_window(struct universe *universe, struct rect *window, struct lifegen_error *error)
{
    struct camera camera = {0};
    bool ok = camera_plan(&camera, &(struct camera_request){.pad = -1}, universe, &timeline_of_one_frame, error);
    *window = camera.home;
    camera_free(&camera);
    keep_middle(&window->left, &window->right);
    keep_middle(&window->top, &window->bottom);
    return ok;
}

/* Most blocks of a sparse board are alike, and counting them in lanes keeps each count from waiting for the last. */
static void count_blocks(const uint8_t *kinds, int width, int height, uint32_t counts[LANES][BLOCK_TYPES])
{
    for (int y = 0; y < max_int(1, height - 1); y++) {
        const uint8_t *upper = kinds + y * width, *lower = height > 1 ? upper + width : upper;
        unsigned block = upper[0] << KIND_BITS | lower[0];
        for (int x = width > 1; x < width; x++) {
            block = block << 2 * KIND_BITS | (upper[x] << KIND_BITS | lower[x]);
            counts[(unsigned)x % LANES][block % BLOCK_TYPES]++;
        }
    }
}

static double bits_per_block(const uint8_t *kinds, int width, int height)
{
    uint32_t counts[LANES][BLOCK_TYPES] = {0};
    count_blocks(kinds, width, height, counts);
    double total = (double)max_int(1, width - 1) * max_int(1, height - 1), bits = 0;
    for (int block = 0; block < BLOCK_TYPES; block++) {
        uint32_t count = 0;
        for (int lane = 0; lane < LANES; lane++)
            count += counts[lane][block];
        if (count)
            bits += count / total * log2(total / count);
    }
    return bits;
}

bool entropy_find(struct universe *universe, double *entropy, struct lifegen_error *error)
{
    struct rect window;
    if (!find_window(universe, &window, error))
        return false;
    int width = (int)rect_width(window), height = (int)rect_height(window);
    uint8_t *cells = allocate((size_t)width, (size_t)height, error);
    bool ok = cells && universe_read(universe, window, cells, (size_t)width, error);
    if (ok) {
        int states = universe->rule->states;
        for (int i = 0; states > MAX_KINDS && i < width * height; i++)
            cells[i] = cells[i] ? 1 + (cells[i] - 1) % (MAX_KINDS - 1) : 0;
        *entropy = bits_per_block(cells, width, height) / (4 * log2(min_int(states, MAX_KINDS)));
    }
    free(cells);
    return ok;
}
