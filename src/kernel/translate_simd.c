#include "kernel/translate.h"

#include "kernel/shuffle.h"

#ifdef HAS_BYTE_PICKS
enum { MAX_GROUPS = SHUFFLE_ZERO / SHUFFLE_BYTES };

/* A negative index picks 0, so counting down by groups makes a byte pick from its own group and from all before it.
 * Each group therefore holds its difference from the last. Returns how many bytes are done. */
static size_t translate_vectors(const uint8_t *table, int entry_count, const uint8_t *from, uint8_t *to, size_t count)
{
    int group_count = (entry_count + SHUFFLE_BYTES - 1) / SHUFFLE_BYTES;
    if (group_count > MAX_GROUPS)
        return 0;
    vector differences[MAX_GROUPS], last = {0};
    for (int group = 0; group < group_count; group++) {
        vector entries = load_groups(table + group * SHUFFLE_BYTES, (uint32_t[SHUFFLE_GROUPS]){0});
        differences[group] = entries ^ last;
        last = entries;
    }
    size_t done = 0;
    for (; done + sizeof(vector) <= count; done += sizeof(vector)) {
        vector8 indexes = (vector8)vector_load(from + done);
        vector result = {0};
        for (int group = 0; group < group_count; group++, indexes -= SHUFFLE_BYTES)
            result ^= pick_bytes(differences[group], (vector)indexes);
        vector_store(to + done, result);
    }
    return done;
}
#endif

static void translate(const uint8_t *table, __attribute__((unused)) int entry_count, const uint8_t *from, uint8_t *to,
                      size_t count)
{
    size_t done = 0;
#ifdef HAS_BYTE_PICKS
    done = translate_vectors(table, entry_count, from, to, count);
#endif
#pragma GCC unroll 4
    for (size_t i = done; i < count; i++)
        to[i] = table[from[i]];
}

const struct translate_ops VARIANT_NAME(translate_ops) = {.translate = translate};
