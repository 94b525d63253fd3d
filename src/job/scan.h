/* Numbers as people type them: 12, 0.25, 1e6, 2^20. Exact, and the same in every locale.
 * Each scan moves the cursor past what it read, and returns false if that was not there. */
#pragma once

#include "base/buffer.h"
#include "base/number.h"

/* A number in units of 10^-18. */
typedef wide_int decimal;
#define DECIMAL_ONE ((decimal)1000000000000000000)

/* One too large for 64 bits comes out as 2^63, which fails every range check. */
bool scan_decimal(const char **cursor, decimal *value);

/* A whole number from `least` to `most`. */
bool scan_integer(const char **cursor, int64_t least, int64_t most, int64_t *value);

/* Ignores letter case, and spaces on either side. */
bool scan_word(const char **cursor, const char *word);

double decimal_to_double(decimal value);

/* The shortest decimal that reads back as `value`, which is not negative. */
decimal decimal_from_double(double value);

void decimal_append(struct buffer *buffer, decimal value);
