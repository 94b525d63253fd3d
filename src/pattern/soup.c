#include "pattern/soup.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "pattern/twister.h"

struct soup {
    struct twister twister;
    const struct twister_ops *ops;
    uint64_t least_live_draw;
    int states;
    uint8_t batch[TWISTER_BATCH_CELLS];
    size_t used; /* of the batch */
};

struct soup *soup_open(const struct soup_recipe *recipe, enum cpu_level cpu, struct lifegen_error *error)
{
    struct soup *soup = allocate_aligned(1, sizeof *soup, error);
    if (!soup)
        return NULL;
    uint32_t *state = soup->twister.words + COUNT_OF(soup->twister.words) - TWISTER_WORDS;
    state[0] = recipe->seed;
    for (uint32_t i = 1; i < TWISTER_WORDS; i++)
        state[i] = 1812433253 * (state[i - 1] ^ state[i - 1] >> 30) + i;
    /* The sum may not be exactly 1, and numpy divides by it. */
    double dead = 1 - recipe->density;
    soup->least_live_draw = (uint64_t)ceil(ldexp(dead / (dead + recipe->density), TWISTER_DRAW_BITS));
    soup->ops = PICK_VARIANT(twister_ops, cpu);
    soup->states = recipe->states;
    soup->used = TWISTER_BATCH_CELLS;
    return soup;
}

/* In two states, the first output settles all but one cell in 2^27. */
static void draw_batch(struct soup *soup, uint8_t *states)
{
    uint32_t threshold = (uint32_t)min_int64((int64_t)(soup->least_live_draw >> (TWISTER_DRAW_BITS - 32)), UINT32_MAX);
    soup->ops->advance(&soup->twister);
    if (soup->states > 2 || !soup->ops->compare(&soup->twister, threshold, states))
        soup->ops->share_out(&soup->twister, (double)soup->least_live_draw, soup->states, states);
}

void soup_draw(struct soup *soup, uint8_t *states, size_t count)
{
    while (count) {
        if (soup->used == TWISTER_BATCH_CELLS) {
            draw_batch(soup, soup->batch);
            soup->used = 0;
        }
        size_t taken = (size_t)min_int64((int64_t)count, (int64_t)(TWISTER_BATCH_CELLS - soup->used));
        memcpy(states, soup->batch + soup->used, taken);
        soup->used += taken;
        states += taken;
        count -= taken;
    }
}

void soup_free(struct soup *soup)
{
    free(soup);
}
