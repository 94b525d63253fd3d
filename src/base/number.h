/* Integer helpers, and the type that keeps every population exact. */
#pragma once

#include <endian.h>
#include <stdint.h>
#include <string.h>

__extension__ typedef unsigned __int128 cell_count;
__extension__ typedef __int128 wide_int;

struct count_text {
    char digits[40];
};

/* For use in place: printf("%s", count_to_text(population).digits). */
struct count_text count_to_text(cell_count count);

/* The same digits, with no terminator. Returns their end. */
char *count_put(char *cursor, cell_count count);

int64_t greatest_common_divisor(int64_t a, int64_t b);

static inline int min_int(int a, int b)
{
    return a < b ? a : b;
}

static inline int max_int(int a, int b)
{
    return a > b ? a : b;
}

static inline int64_t min_int64(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t max_int64(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

/* These three take a positive divisor and are right for negative values. */
static inline int64_t floor_divide(int64_t value, int64_t divisor)
{
    return value / divisor - (value % divisor < 0);
}

static inline int64_t ceiling_divide(int64_t value, int64_t divisor)
{
    return value / divisor + (value % divisor > 0);
}

static inline int64_t floor_modulo(int64_t value, int64_t divisor)
{
    return value % divisor + (value % divisor < 0 ? divisor : 0);
}

#define EACH_BYTE UINT64_C(0x0101010101010101)

/* Eight bytes at any address, the first in the lowest bits. */
static inline uint64_t load_eight(const uint8_t *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return le64toh(word);
}

static inline void store_eight(uint8_t *bytes, uint64_t word)
{
    word = htole64(word);
    memcpy(bytes, &word, sizeof word);
}

/* Each byte becomes 1 unless it is 0. */
static inline uint64_t nonzero_bytes(uint64_t bytes)
{
    return (((bytes & EACH_BYTE * 0x7F) + EACH_BYTE * 0x7F) | bytes) >> 7 & EACH_BYTE;
}

/* Bit 0 of byte i becomes bit i. */
static inline uint32_t gather_bits(uint64_t bytes)
{
    return (bytes & EACH_BYTE) * UINT64_C(0x0102040810204080) >> 56;
}
