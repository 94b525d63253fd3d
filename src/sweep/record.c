#include "sweep/record.h"

#include <stdio.h>
#include <string.h>
#include <zlib.h>

#include "base/text.h"
#include "sweep/thumbnail.h"

#define NUMBER "0123456789."

enum { CHECKSUM_DIGITS = 8 };

const struct field_spec field_specs[FIELD_COUNT] = {
    [FIELD_COMMAND] = {"command", NULL},
    [FIELD_INPUTS] = {"inputs", NULL},
    [FIELD_NAMES] = {"names", NULL},
    [FIELD_STATUS] = {"status", NULL},
    [FIELD_KIND] = {"kind", NULL},
    [FIELD_PERIOD] = {"period", NUMBER},
    [FIELD_SETTLED_AT] = {"settled_at", NUMBER},
    [FIELD_FINAL_POPULATION] = {"final_population", NUMBER},
    [FIELD_PEAK_POPULATION] = {"peak_population", NUMBER},
    [FIELD_ENTROPY] = {"entropy", NUMBER},
    [FIELD_CLASS] = {"class", NULL},
    [FIELD_REASON] = {"error", NULL},
    [FIELD_FRAMES] = {"frames", NUMBER},
    [FIELD_FINGERPRINT] = {"fingerprint", NULL},
    [FIELD_THUMBNAIL] = {"thumbnail", BASE64_DIGITS ",."},
};

struct checksum {
    char digits[CHECKSUM_DIGITS + 1];
};

static struct checksum checksum_of(const void *bytes, size_t size)
{
    struct checksum checksum;
    snprintf(checksum.digits, sizeof checksum.digits, "%08x", (uint32_t)crc32_z(0, bytes, size));
    return checksum;
}

struct record record_empty(void)
{
    struct record record;
    for (int field = 0; field < FIELD_COUNT; field++)
        record.fields[field] = "";
    return record;
}

bool record_is_ok(const struct record *record)
{
    return strcmp(record->fields[FIELD_STATUS], "ok") == 0;
}

bool record_is_same_job(const struct record *a, const struct record *b)
{
    for (int field = 0; field < FIELD_STATUS; field++)
        if (strcmp(a->fields[field], b->fields[field]) != 0)
            return false;
    return true;
}

uint32_t record_job_hash(const struct record *record)
{
    uLong hash = 0;
    for (int field = 0; field < FIELD_STATUS; field++)
        hash = crc32_z(hash, (const Bytef *)record->fields[field], strlen(record->fields[field]));
    return (uint32_t)hash;
}

void record_append_line(struct buffer *buffer, const struct record *record)
{
    size_t start = buffer->size;
    for (int field = 0; field < FIELD_COUNT; field++) {
        buffer_append_text(buffer, record->fields[field]);
        buffer_append_byte(buffer, '\t');
    }
    if (!buffer->failed)
        buffer_append_text(buffer, checksum_of(buffer->bytes + start, buffer->size - start).digits);
    buffer_append_byte(buffer, '\n');
}

bool record_parse(char *line, size_t size, struct record *record)
{
    if (size <= CHECKSUM_DIGITS || line[size - 1] != '\n' || memchr(line, '\0', size))
        return false;
    size -= CHECKSUM_DIGITS + 1;
    if (memcmp(line + size, checksum_of(line, size).digits, CHECKSUM_DIGITS) != 0)
        return false;
    line[size] = '\0';
    for (int field = 0; field < FIELD_COUNT; field++) {
        char *text = strsep(&line, "\t");
        const char *characters = field_specs[field].characters;
        if (!line || (characters && text[strspn(text, characters)]))
            return false;
        if (!characters)
            text_make_printable(text);
        record->fields[field] = text;
    }
    return true;
}
