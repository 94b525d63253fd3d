#include "sweep/record.h"

#include <stdio.h>
#include <string.h>
#include <zlib.h>

#include "base/text.h"

enum { CHECKSUM_DIGITS = 8 };

const struct field_spec field_specs[FIELD_COUNT] = {
    [FIELD_COMMAND] = {"command", false},
    [FIELD_INPUTS] = {"inputs", false},
    [FIELD_NAMES] = {"names", false},
    [FIELD_STATUS] = {"status", false},
    [FIELD_KIND] = {"kind", false},
    [FIELD_PERIOD] = {"period", true},
    [FIELD_SETTLED_AT] = {"settled_at", true},
    [FIELD_FINAL_POPULATION] = {"final_population", true},
    [FIELD_PEAK_POPULATION] = {"peak_population", true},
    [FIELD_ENTROPY] = {"entropy", true},
    [FIELD_CLASS] = {"class", false},
    [FIELD_REASON] = {"error", false},
    [FIELD_FRAMES] = {"frames", true},
    [FIELD_FINGERPRINT] = {"fingerprint", false},
    [FIELD_THUMBNAIL] = {"thumbnail", false},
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
        if (!line || (field_specs[field].is_number && text[strspn(text, "0123456789.")]))
            return false;
        text_make_printable(text);
        record->fields[field] = text;
    }
    return true;
}
