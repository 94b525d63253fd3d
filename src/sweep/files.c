#include "sweep/files.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/input.h"
#include "base/memory.h"
#include "base/text.h"

bool fingerprint_add_file(struct fingerprint *fingerprint, const char *path, struct lifegen_error *error)
{
    const char *reason = input_add_crc(path, &fingerprint->crc, &fingerprint->size_bytes);
    return !reason || fail_run(error, "cannot read %s: %s", path, reason);
}

struct fingerprint_text fingerprint_to_text(struct fingerprint fingerprint)
{
    struct fingerprint_text result;
    snprintf(result.text, sizeof result.text, "%" PRIu64 ":%08" PRIx32, fingerprint.size_bytes, fingerprint.crc);
    return result;
}

/* From the deepest folder up, since that one usually exists. */
static bool make_parent(char *path, struct lifegen_error *error)
{
    char *slash = strrchr(path, '/');
    if (!slash || slash == path)
        return true;
    *slash = '\0';
    bool ok = access(path, F_OK) == 0 ||
              (make_parent(path, error) && (mkdir(path, 0777) == 0 || errno == EEXIST ||
                                            fail_run(error, "cannot create %s: %s", path, strerror(errno))));
    *slash = '/';
    return ok;
}

bool files_make_parents(const char *path, struct lifegen_error *error)
{
    char *copy = copy_text(path, error);
    bool ok = copy && make_parent(copy, error);
    free(copy);
    return ok;
}

const char *files_join(struct buffer *buffer, const char *folder, const char *name, struct lifegen_error *error)
{
    buffer->size = 0;
    buffer_append_text(buffer, folder);
    if (!text_ends_with(folder, "/"))
        buffer_append_byte(buffer, '/');
    buffer_append_text(buffer, name);
    return buffer_text(buffer, error);
}
