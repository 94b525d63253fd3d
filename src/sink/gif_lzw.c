#include "sink/gif_lzw.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum { MAX_CODES = 4096 };

struct lzw {
    int index_bits, next_code, code_bits, held_bits;
    uint32_t held;
    uint16_t children[];
};

struct lzw *lzw_create(const struct canvas *canvas, int index_bits, enum cpu_level cpu, struct lifegen_error *error)
{
    (void)canvas;
    (void)cpu;
    struct lzw *lzw = allocate(1, sizeof *lzw + (sizeof(uint16_t) * MAX_CODES << index_bits), error);
    if (lzw)
        lzw->index_bits = index_bits;
    return lzw;
}

void lzw_free(struct lzw *lzw)
{
    free(lzw);
}

static void put_code(struct lzw *lzw, int code, struct buffer *codes)
{
    lzw->held |= (uint32_t)code << lzw->held_bits;
    for (lzw->held_bits += lzw->code_bits; lzw->held_bits >= 8; lzw->held_bits -= 8, lzw->held >>= 8)
        buffer_append_byte(codes, (int)lzw->held);
    if (lzw->next_code >= 1 << lzw->code_bits && lzw->next_code < MAX_CODES)
        lzw->code_bits++;
}

static void clear(struct lzw *lzw, struct buffer *codes)
{
    put_code(lzw, 1 << lzw->index_bits, codes);
    memset(lzw->children, 0, sizeof(uint16_t) * MAX_CODES << lzw->index_bits);
    lzw->next_code = (1 << lzw->index_bits) + 2;
    lzw->code_bits = lzw->index_bits + 1;
}

bool lzw_encode(struct lzw *lzw, const struct frame *frame, const struct frame *previous, struct rect area,
                struct buffer *codes, struct lifegen_error *error)
{
    (void)previous;
    lzw->held = lzw->held_bits = lzw->next_code = 0;
    lzw->code_bits = lzw->index_bits + 1;
    clear(lzw, codes);
    int code = frame->rows[area.top][area.left];
    for (int64_t y = area.top; y < area.bottom; y++) {
        for (int64_t x = area.left + (y == area.top); x < area.right; x++) {
            uint16_t *child = &lzw->children[code << lzw->index_bits | frame->rows[y][x]];
            if (*child) {
                code = *child;
                continue;
            }
            put_code(lzw, code, codes);
            if (lzw->next_code < MAX_CODES)
                *child = (uint16_t)lzw->next_code++;
            else
                clear(lzw, codes);
            code = frame->rows[y][x];
        }
    }
    put_code(lzw, code, codes);
    put_code(lzw, (1 << lzw->index_bits) + 1, codes);
    if (lzw->held_bits)
        buffer_append_byte(codes, (int)lzw->held);
    return buffer_check(codes, error);
}
