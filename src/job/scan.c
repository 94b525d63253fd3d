#include "job/scan.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#define TOO_LARGE (DECIMAL_ONE << 63)

enum { LARGEST_EXPONENT = 1000 };

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static decimal times(decimal value, decimal factor)
{
    return factor && value > TOO_LARGE / factor ? TOO_LARGE : value * factor;
}

static bool scan_digits(const char **cursor, decimal *value)
{
    const char *start = *cursor;
    for (*value = 0; is_digit(**cursor); ++*cursor)
        *value = times(*value, 10) + (**cursor - '0') * DECIMAL_ONE;
    return *cursor != start;
}

static bool scan_fraction_digits(const char **cursor, decimal *value)
{
    if (**cursor != '.' || !is_digit((*cursor)[1]))
        return false;
    decimal unit = DECIMAL_ONE / 10;
    for (++*cursor; is_digit(**cursor); ++*cursor, unit /= 10)
        *value += (**cursor - '0') * unit;
    return true;
}

static bool scan_exponent(const char **cursor, int *exponent)
{
    decimal digits;
    bool found = scan_digits(cursor, &digits);
    *exponent = digits > LARGEST_EXPONENT * DECIMAL_ONE ? LARGEST_EXPONENT : (int)(digits / DECIMAL_ONE);
    return found;
}

static bool scan_power(const char **cursor, decimal *value)
{
    int exponent = 0;
    if (**cursor == '^') {
        ++*cursor;
        decimal base = *value;
        if (base % DECIMAL_ONE || !scan_exponent(cursor, &exponent))
            return false;
        for (*value = DECIMAL_ONE; exponent > 0; exponent--)
            *value = times(*value, base / DECIMAL_ONE);
    } else if (**cursor == 'e' || **cursor == 'E') {
        bool shrinks = *++*cursor == '-';
        *cursor += shrinks || **cursor == '+';
        if (!scan_exponent(cursor, &exponent))
            return false;
        for (; exponent > 0; exponent--)
            *value = shrinks ? *value / 10 : times(*value, 10);
    }
    return true;
}

bool scan_decimal(const char **cursor, decimal *value)
{
    *cursor += strspn(*cursor, " ");
    bool is_negative = **cursor == '-';
    *cursor += is_negative || **cursor == '+';
    bool has_whole = scan_digits(cursor, value);
    bool has_fraction = scan_fraction_digits(cursor, value);
    if ((!has_whole && !has_fraction) || !scan_power(cursor, value))
        return false;
    *value = (*value > TOO_LARGE ? TOO_LARGE : *value) * (is_negative ? -1 : 1);
    *cursor += strspn(*cursor, " ");
    return true;
}

bool scan_integer(const char **cursor, int64_t least, int64_t most, int64_t *value)
{
    decimal number;
    if (!scan_decimal(cursor, &number) || number % DECIMAL_ONE || number < least * DECIMAL_ONE ||
        number > most * DECIMAL_ONE)
        return false;
    *value = (int64_t)(number / DECIMAL_ONE);
    return true;
}

bool scan_word(const char **cursor, const char *word)
{
    const char *start = *cursor + strspn(*cursor, " ");
    size_t length = strlen(word);
    if (strncasecmp(start, word, length) != 0)
        return false;
    *cursor = start + length + strspn(start + length, " ");
    return true;
}

double decimal_to_double(decimal value)
{
    return (double)((long double)value / (long double)DECIMAL_ONE);
}

decimal decimal_from_double(double value)
{
    decimal exact = (decimal)roundl((long double)value * (long double)DECIMAL_ONE);
    for (decimal unit = DECIMAL_ONE; unit > 1; unit /= 10) {
        decimal rounded = (exact + unit / 2) / unit * unit;
        if (decimal_to_double(rounded) == value)
            return rounded;
    }
    return exact;
}

void decimal_append(struct buffer *buffer, decimal value)
{
    buffer_printf(buffer, "%" PRId64, (int64_t)(value / DECIMAL_ONE));
    int64_t fraction = (int64_t)(value % DECIMAL_ONE);
    int digits = 18;
    for (; fraction && fraction % 10 == 0; fraction /= 10)
        digits--;
    if (fraction)
        buffer_printf(buffer, ".%0*" PRId64, digits, fraction);
}
