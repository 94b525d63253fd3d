/* What the libFuzzer targets share. Besides not crashing, each checks that what it accepts comes back the same. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/span.h"
#include "base/text.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define require(condition) ((condition) ? (void)0 : broken(#condition))

static inline _Noreturn void broken(const char *condition)
{
    fprintf(stderr, "broken: %s\n", condition);
    abort();
}

static inline struct span fuzz_span(const uint8_t *data, size_t size)
{
    return (struct span){(const char *)data, (const char *)data + size};
}

static inline void require_printable(const char *text)
{
    char *copy = strdup(text);
    require(copy);
    text_make_printable(copy);
    require(strcmp(copy, text) == 0);
    free(copy);
}

static inline void require_refusal(const struct lifegen_error *error)
{
    require(error->status == LIFEGEN_BAD_INPUT && *error->message);
    require_printable(error->message);
}
