#include "sweep/files.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/memory.h"
#include "base/text.h"

enum { READ_BYTES = 65536 };

static bool add_content(struct fingerprint *fingerprint, int descriptor)
{
    uint8_t bytes[READ_BYTES];
    ssize_t count;
    while ((count = read(descriptor, bytes, sizeof bytes)) > 0) {
        fingerprint->crc = (uint32_t)crc32_z(fingerprint->crc, bytes, (size_t)count);
        fingerprint->size_bytes += (uint64_t)count;
    }
    return count == 0;
}

bool fingerprint_add_file(struct fingerprint *fingerprint, const char *path, struct lifegen_error *error)
{
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return fail_run(error, "%s is not a regular file", path);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    bool ok = (descriptor >= 0 && add_content(fingerprint, descriptor)) ||
              fail_run(error, "cannot read %s: %s", path, strerror(errno));
    if (descriptor >= 0)
        close(descriptor);
    return ok;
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
