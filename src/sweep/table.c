/* Linear probing that never wraps: past its last slot the file just grows, and holes read as empty slots. */
#include "sweep/table.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

enum { SLOTS_PER_READ = 8 };

struct slot {
    uint64_t key;
    uint64_t value_plus_one;
};

static bool fail_file(struct lifegen_error *error)
{
    return fail_run(error, "cannot use a temporary file in %s: %s", P_tmpdir, strerror(errno));
}

static off_t offset_of(const struct table *table, const struct table_search *search)
{
    return (off_t)((search->key % table->slot_count + search->slots_passed) * sizeof(struct slot));
}

struct table table_for(uint64_t expected_count)
{
    return (struct table){.slot_count = 2 * expected_count + 1};
}

bool table_find(const struct table *table, struct table_search *search, struct lifegen_error *error)
{
    search->is_found = false;
    while (table->file) {
        struct slot slots[SLOTS_PER_READ] = {0};
        if (pread(fileno(table->file), slots, sizeof slots, offset_of(table, search)) < 0)
            return fail_file(error);
        for (int i = 0; i < SLOTS_PER_READ; i++) {
            if (!slots[i].value_plus_one)
                return true;
            search->slots_passed++;
            if (slots[i].key == search->key) {
                search->is_found = true;
                search->value = slots[i].value_plus_one - 1;
                return true;
            }
        }
    }
    return true;
}

bool table_add(struct table *table, uint64_t key, uint64_t value, struct lifegen_error *error)
{
    if (!table->file && !(table->file = tmpfile()))
        return fail_file(error);
    struct table_search search = {.key = key};
    do {
        if (!table_find(table, &search, error))
            return false;
    } while (search.is_found);
    struct slot slot = {key, value + 1};
    return pwrite(fileno(table->file), &slot, sizeof slot, offset_of(table, &search)) == sizeof slot ||
           fail_file(error);
}

uint64_t table_key_of(const char *text)
{
    return crc32_z(0, (const Bytef *)text, strlen(text));
}

void table_free(struct table *table)
{
    if (table->file)
        fclose(table->file);
    table->file = NULL;
}
