#include "base/number.h"

#include <string.h>

struct count_text count_to_text(cell_count count)
{
    struct count_text text = {{0}};
    char *end = text.digits + sizeof text.digits - 1;
    char *first = end;
    do {
        *--first = (char)('0' + count % 10);
        count /= 10;
    } while (count);
    memmove(text.digits, first, (size_t)(end - first) + 1);
    return text;
}

int64_t greatest_common_divisor(int64_t a, int64_t b)
{
    return b ? greatest_common_divisor(b, a % b) : a;
}
