#include "kernel/block.h"

#include <stdlib.h>
#include <string.h>

#include "base/inline.h"
#include "base/memory.h"
#include "kernel/tile.h"

const struct block empty_block;

static struct tree_cache *create_cache(struct lifegen_error *error)
{
    struct tree_cache *cache = allocate_unset(1, sizeof *cache, error);
    if (!cache)
        return NULL;
    cache->count = FIRST_CACHE_ENTRIES;
    cache->misses = 0;
    memset(cache->entries, 0, FIRST_CACHE_ENTRIES * sizeof *cache->entries);
    return cache;
}

bool block_format_prepare(struct block_format *format, const struct rule *rule, enum cpu_level cpu,
                          struct lifegen_error *error)
{
    bool on_bits = rule_runs_on_bits(rule);
    int level = on_bits ? BIT_BLOCK_LEVEL : BYTE_BLOCK_LEVEL;
    int planes = on_bits ? 1 + age_plane_count(rule->states) : 0;
    *format = (struct block_format){
        .rule = rule,
        .kernel = PICK_VARIANT(block_kernel, cpu),
        .tile_kernel = PICK_VARIANT(tile_kernel, cpu),
        .leaf_kernel = PICK_VARIANT(leaf_kernel, cpu),
        .byte_kernel = PICK_VARIANT(byte_kernel, cpu),
        .level = level,
        .side = 1 << level,
        .planes = planes,
        .bytes = on_bits ? planes * PLANE_BYTES : 1 << 2 * level,
    };
    for (int parity = 0; on_bits && parity < 2; parity++)
        circuit_prepare(&format->circuits[parity], rule, parity % rule->phase_count);
    if (rule->family == RULE_TREE)
        return (format->tree_cache = create_cache(error));
    return true;
}

struct block_format block_format_for_leaves(const struct block_format *tiles)
{
    struct block_format format = *tiles;
    if (format.planes == 1 && is_costly_circuit(format.circuits[0].kind) &&
        is_costly_circuit(format.circuits[1].kind)) {
        format.level = BYTE_BLOCK_LEVEL;
        format.side = 1 << format.level;
        format.planes = 0;
        format.bytes = 1 << 2 * format.level;
    }
    return format;
}

void block_format_free(struct block_format *format)
{
    free(format->tree_cache);
}

bool block_is_empty(const struct block_format *format, const void *block)
{
    return !memcmp(block, &empty_block, format->bytes);
}

/* The reverse, as a table. */
#define SPREAD_1(n) ((((n)*EACH_BYTE & UINT64_C(0x8040201008040201)) + EACH_BYTE * 0x7F) >> 7 & EACH_BYTE)
#define SPREAD_4(n) SPREAD_1(n), SPREAD_1((n) + 1), SPREAD_1((n) + 2), SPREAD_1((n) + 3)
#define SPREAD_16(n) SPREAD_4(n), SPREAD_4((n) + 4), SPREAD_4((n) + 8), SPREAD_4((n) + 12)
#define SPREAD_64(n) SPREAD_16(n), SPREAD_16((n) + 16), SPREAD_16((n) + 32), SPREAD_16((n) + 48)
static const uint64_t spread_bits[256] = {SPREAD_64(0), SPREAD_64(64), SPREAD_64(128), SPREAD_64(192)};

const uint32_t *block_occupied_rows(const struct block_format *format, const void *block, uint32_t room[MAX_BLOCK_SIDE])
{
    if (format->planes == 1)
        return block;
    uint32_t rows[MAX_BLOCK_SIDE] = {0};
    for (int plane = 0; plane < format->planes; plane++)
        for (int y = 0; y < MAX_BLOCK_SIDE; y++)
            rows[y] |= ((const uint32_t *)block)[plane * MAX_BLOCK_SIDE + y];
    for (int y = 0; !format->planes && y < format->side; y++)
        rows[y] = gather_bits(nonzero_bytes(load_eight((const uint8_t *)block + 8 * y)));
    return memcpy(room, rows, sizeof rows);
}

/* Eight cells of a row, from byte `at` of each plane. */
static uint64_t unpack_eight(int planes, const uint8_t *at)
{
    uint64_t ages = 0;
    for (int plane = 1; plane < planes; plane++)
        ages |= spread_bits[at[plane * PLANE_BYTES]] << (plane - 1);
    return spread_bits[at[0]] + (planes > 1 ? ages + nonzero_bytes(ages) : 0);
}

int block_state(const struct block_format *format, const void *block, int x, int y)
{
    const uint8_t *bytes = block;
    return format->planes ? (uint8_t)(unpack_eight(format->planes, bytes + 4 * y + x / 8) >> x % 8 * 8)
                          : bytes[y * format->side + x];
}

ALWAYS_INLINE void unpack_planes(int planes, const uint8_t *block, uint8_t *states, size_t stride)
{
    for (int y = 0; y < MAX_BLOCK_SIDE; y++)
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++)
            store_eight(states + y * stride + 8 * i, unpack_eight(planes, block + 4 * y + i));
}

void block_unpack(const struct block_format *format, const void *block, uint8_t *states, size_t stride)
{
    if (format->planes == 1)
        unpack_planes(1, block, states, stride);
    else if (format->planes)
        unpack_planes(format->planes, block, states, stride);
    else
        for (int y = 0; y < format->side; y++)
            memcpy(states + y * stride, (const uint8_t *)block + 8 * y, 8);
}

static void pack_eight(int planes, uint8_t *at, uint64_t states)
{
    uint64_t given = nonzero_bytes(states), ages = states - given;
    if (!planes) {
        states |= load_eight(at) & ~(given * 0xFF);
        store_eight(at, states);
        return;
    }
    uint32_t kept = ~gather_bits(given);
    at[0] = (at[0] & kept) | gather_bits(given & ~nonzero_bytes(ages));
    for (int plane = 1; plane < planes; plane++)
        at[plane * PLANE_BYTES] = (at[plane * PLANE_BYTES] & kept) | gather_bits(ages >> (plane - 1));
}

void block_pack(const struct block_format *format, void *block, const uint8_t *states, size_t stride)
{
    uint8_t *at = block;
    for (int y = 0; y < format->side; y++)
        for (int x = 0; x < format->side; x += 8, at += format->planes ? 1 : 8)
            pack_eight(format->planes, at, load_eight(states + y * stride + x));
}

void block_add_bits(const struct block_format *format, void *block, int x, int y, uint64_t bits)
{
    for (int row = max_int(y, 0); row < min_int(y + 8, format->side); row++) {
        uint32_t cells = (bits >> 8 * (row - y) & 0xFF) << (x + 8) >> 8;
        if (format->planes) {
            ((uint32_t *)block)[row] |= cells;
        } else {
            uint64_t states = load_eight((uint8_t *)block + 8 * row) | spread_bits[cells & 0xFF];
            store_eight((uint8_t *)block + 8 * row, states);
        }
    }
}

void block_cut(const struct block_format *format, const void *const quarters[4], int x, int y, void *block)
{
    size_t row_bytes = format->planes ? sizeof(uint32_t) : 8, plane_bytes = format->side * row_bytes,
           skipped = y * row_bytes;
    for (size_t plane = 0; plane < format->bytes; plane += plane_bytes) {
        uint8_t east[PLANE_BYTES], *west = (uint8_t *)block + plane;
        for (int side = 0; side <= (x > 0); side++) {
            uint8_t *rows = side ? east : west;
            memcpy(rows, (const uint8_t *)quarters[side] + plane + skipped, plane_bytes - skipped);
            memcpy(rows + plane_bytes - skipped, (const uint8_t *)quarters[side + 2] + plane, skipped);
        }
        /* A word holds two rows of bits, or one of bytes. */
        int shift = format->planes ? x : 8 * x, width = 8 * row_bytes;
        uint64_t kept = format->planes ? (UINT32_MAX >> x) * UINT64_C(0x100000001) : UINT64_MAX >> shift;
        for (size_t i = 0; x && i < plane_bytes; i += 8) {
            uint64_t word = (load_eight(west + i) >> shift & kept) | (load_eight(east + i) << (width - shift) & ~kept);
            store_eight(west + i, word);
        }
    }
}

void block_copy_column(const struct block_format *format, void *to, int to_x, const void *from, int from_x)
{
    for (int y = 0; !format->planes && y < format->side; y++)
        ((uint8_t *)to)[y * format->side + to_x] = ((const uint8_t *)from)[y * format->side + from_x];
    uint32_t *to_rows = to;
    const uint32_t *from_rows = from;
    for (int plane = 0; plane < format->planes; plane++, to_rows += MAX_BLOCK_SIDE, from_rows += MAX_BLOCK_SIDE) {
        uint32_t column[MAX_BLOCK_SIDE];
        for (int y = 0; y < MAX_BLOCK_SIDE; y++)
            column[y] = (from_rows[y] >> from_x & 1) << to_x;
        for (int y = 0; y < MAX_BLOCK_SIDE; y++)
            to_rows[y] = (to_rows[y] & ~(1U << to_x)) | column[y];
    }
}

void block_copy_row(const struct block_format *format, void *to, int to_y, const void *from, int from_y)
{
    if (!format->planes)
        memmove((uint8_t *)to + to_y * format->side, (const uint8_t *)from + from_y * format->side, format->side);
    for (int plane = 0; plane < format->planes; plane++)
        ((uint32_t *)to)[plane * MAX_BLOCK_SIDE + to_y] = ((const uint32_t *)from)[plane * MAX_BLOCK_SIDE + from_y];
}
