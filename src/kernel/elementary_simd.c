#include "kernel/elementary.h"

#include "kernel/circuit.h"
#include "kernel/vector.h"

static void step(int number, const uint8_t *cells, uint8_t *next, int width)
{
    /* The three cells are the bits of a count from 0 to 7, and the rule's number is a set of such counts. */
    uint8_t terms[8];
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++)
        terms[i] = count_polynomial(number) >> i & 1;
    for (int x = 0; x < width; x += sizeof(vector8)) {
        vector8 west = (vector8)vector_load(cells + x - 1), centre = (vector8)vector_load(cells + x);
        vector8 east = (vector8)vector_load(cells + x + 1);
        vector8 without_west = terms[0] ^ (east & terms[1]) ^ (centre & (terms[2] ^ (east & terms[3])));
        vector8 with_west = terms[4] ^ (east & terms[5]) ^ (centre & (terms[6] ^ (east & terms[7])));
        vector_store(next + x, (vector)(without_west ^ (west & with_west)));
    }
}

const struct elementary_kernel VARIANT_NAME(elementary_kernel) = {.step = step};
