#include "base/number.h"

/* Wide division is slow, so it only splits off pieces that fit a word. */
static char *put_digits(char *cursor, uint64_t value, int least_digits)
{
    int count = 1;
    for (uint64_t power = 10; count < 20 && (value >= power || count < least_digits); power *= 10)
        count++;
    for (int i = count; i--; value /= 10)
        cursor[i] = (char)('0' + value % 10);
    return cursor + count;
}

char *count_put(char *cursor, cell_count count)
{
    const uint64_t ten_to_19 = UINT64_C(10000000000000000000);
    return count <= UINT64_MAX ? put_digits(cursor, (uint64_t)count, 1)
                               : put_digits(count_put(cursor, count / ten_to_19), (uint64_t)(count % ten_to_19), 19);
}

struct count_text count_to_text(cell_count count)
{
    struct count_text text;
    *count_put(text.digits, count) = '\0';
    return text;
}

int64_t greatest_common_divisor(int64_t a, int64_t b)
{
    return b ? greatest_common_divisor(b, a % b) : a;
}
