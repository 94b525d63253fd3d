#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

struct lifegen_error *error_set(struct lifegen_error *error, enum lifegen_status status, const char *format, ...)
{
    char message[sizeof error->message]; /* an argument may be the old message */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    text_make_printable(message);
    memcpy(error->message, message, strlen(message) + 1);
    error->status = status;
    return error;
}

struct lifegen_error *error_prefix(struct lifegen_error *error, const char *format, ...)
{
    char prefix[sizeof error->message / 2]; /* a long file name must not push the cause out */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(prefix, sizeof prefix, format, arguments);
    va_end(arguments);
    return error_set(error, error->status, "%s%s", prefix, error->message);
}
