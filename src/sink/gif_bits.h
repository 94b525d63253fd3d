/* Packs LZW codes into a buffer, which shows any failure to grow. */
#pragma once

#include "base/buffer.h"
#include "base/number.h"

enum { MAX_CODE_BITS = 12, BATCH_CODES = 256 };

/* Zeroed at first. */
struct bit_writer {
    uint8_t *cursor;
    uint64_t held;
    unsigned held_bits;
};

static inline void put_bits(struct bit_writer *writer, int code, int bits)
{
    writer->held |= (uint64_t)code << writer->held_bits;
    writer->held_bits += (unsigned)bits;
    store_eight(writer->cursor, writer->held);
    writer->cursor += writer->held_bits / 8;
    writer->held >>= writer->held_bits & ~7U;
    writer->held_bits %= 8;
}

/* Room for a batch of codes and the few that frame it. */
static inline bool make_room_for_batch(struct bit_writer *writer, struct buffer *output)
{
    if (writer->cursor)
        output->size = (size_t)(writer->cursor - output->bytes);
    writer->cursor = buffer_room(output, 2 * BATCH_CODES);
    return writer->cursor != NULL;
}

static inline void put_last_bits(struct bit_writer *writer, int code, int bits, struct buffer *output)
{
    put_bits(writer, code, bits);
    put_bits(writer, 0, 7);
    output->size = (size_t)(writer->cursor - output->bytes);
}
