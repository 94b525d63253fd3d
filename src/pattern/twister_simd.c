/* Plain loops of fixed length, which compilers turn into vectors. */
#include <string.h>

#include "pattern/twister.h"

enum { MIDDLE_WORD = 397, BATCH_WORDS = 2 * TWISTER_BATCH_CELLS };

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
    int32_t bar = (int32_t)(threshold >> TWISTER_UNUSED_BITS), ties = 0;
    for (size_t i = 0; i < TWISTER_BATCH_CELLS; i++) {
        uint64_t pair;
        memcpy(&pair, twister->words + TWISTER_WORDS + 2 * i, sizeof pair);
        uint32_t first = (uint32_t)(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? pair : pair >> 32);
        int32_t draw = (int32_t)(twister_temper(first) >> TWISTER_UNUSED_BITS);
        above[i] = draw > bar;
        ties |= -(draw == bar);
    }
    return !ties;
}

const struct twister_ops VARIANT_NAME(twister_ops) = {advance, compare};
