/* Plain loops of fixed length, which compilers turn into vectors. */
#include <math.h>
#include <string.h>

#include "pattern/twister.h"

enum { MIDDLE_WORD = 397, BATCH_WORDS = 2 * TWISTER_BATCH_CELLS, FIRST_UNUSED_BITS = 5, SECOND_UNUSED_BITS = 6 };

static inline uint32_t temper(uint32_t word)
{
    word ^= word >> 11;
    word ^= word << 7 & 0x9d2c5680;
    word ^= word << 15 & 0xefc60000;
    return word ^ word >> 18;
}

static void advance(struct twister *twister)
{
    uint32_t *words = twister->words;
    memcpy(words, words + BATCH_WORDS, TWISTER_WORDS * sizeof *words);
    for (size_t i = 0; i < BATCH_WORDS; i++) {
        uint32_t joined = (words[i] & 0x80000000) | (words[i + 1] & 0x7fffffff);
        words[i + TWISTER_WORDS] = words[i + MIDDLE_WORD] ^ joined >> 1 ^ (-(words[i + 1] & 1) & 0x9908b0df);
    }
}

static bool compare(const struct twister *restrict twister, uint32_t threshold, uint8_t *restrict above)
{
    int32_t bar = (int32_t)(threshold >> FIRST_UNUSED_BITS), ties = 0;
    for (size_t i = 0; i < TWISTER_BATCH_CELLS; i++) {
        uint64_t pair;
        memcpy(&pair, twister->words + TWISTER_WORDS + 2 * i, sizeof pair);
        uint32_t first = (uint32_t)(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? pair : pair >> 32);
        int32_t draw = (int32_t)(temper(first) >> FIRST_UNUSED_BITS);
        above[i] = draw > bar;
        ties |= -(draw == bar);
    }
    return !ties;
}

static void share_out(const struct twister *restrict twister, double least, int state_count, uint8_t *restrict states)
{
    const uint32_t *words = twister->words + TWISTER_WORDS;
    double states_per_draw = (state_count - 1) / fmax(1, ldexp(1, TWISTER_DRAW_BITS) - least);
    for (size_t i = 0; i < TWISTER_BATCH_CELLS; i++) {
        double excess =
            (int32_t)(temper(words[2 * i]) >> FIRST_UNUSED_BITS) * (double)(1 << (32 - SECOND_UNUSED_BITS)) +
            (int32_t)(temper(words[2 * i + 1]) >> SECOND_UNUSED_BITS) - least;
        /* Selecting by arithmetic, since a comparison of doubles may trap and so stays a branch. */
        double is_live = 0.5 + copysign(0.5, excess);
        int32_t state = (int32_t)((1 + excess * states_per_draw) * is_live);
        states[i] = (uint8_t)(state < state_count ? state : state_count - 1);
    }
}

const struct twister_ops VARIANT_NAME(twister_ops) = {advance, compare, share_out};
