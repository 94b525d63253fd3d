#include "base/output_target.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"

enum { MAX_LINKS = 40, MAX_QUOTED_PATH_BYTES = 300, PERMISSION_BITS = 0777 };

static const char *describe_failure(int code)
{
    switch (code) {
    case ENOSPC:
        return "the disk is full; free some space or save elsewhere";
    case ENOENT:
        return "its folder does not exist; create it first";
    case EISDIR:
        return "it is a folder; give a file name";
    case EACCES:
        return "permission denied; save elsewhere or change the permissions";
    case EPIPE:
        return "the reader closed the pipe";
    default:
        return strerror(code);
    }
}

struct lifegen_error *error_from_writing(struct lifegen_error *error, const char *path)
{
    int code = errno;
    bool is_bad_name = code == ENOENT || code == EISDIR || code == ENOTDIR || code == ENAMETOOLONG || code == ELOOP;
    const char *cause = describe_failure(code);
    return error_set(error, is_bad_name ? LIFEGEN_BAD_INPUT : LIFEGEN_FAILED, "cannot write %.*s: %c%s",
                     MAX_QUOTED_PATH_BYTES, strcmp(path, "-") ? path : "to standard output", tolower(cause[0]),
                     cause + 1);
}

static bool fits_a_path(int length)
{
    if (length >= PATH_MAX)
        errno = ENAMETOOLONG;
    return length < PATH_MAX;
}

bool target_sibling(const struct target *target, const char *name, char sibling[PATH_MAX])
{
    int folder_length = name[0] == '/' ? 0 : (int)(text_base_name(target->path) - target->path);
    return fits_a_path(snprintf(sibling, PATH_MAX, "%.*s%s", folder_length, target->path, name));
}

bool target_hidden_path(const struct target *target, uint64_t tag, char hidden[PATH_MAX])
{
    char name[32];
    snprintf(name, sizeof name, ".lifegen-%016" PRIx64 ".tmp", tag);
    return target_sibling(target, name, hidden);
}

bool target_new_tag(uint64_t *tag)
{
    return getentropy(tag, sizeof *tag) == 0;
}

/* A link in /dev/fd names an open file of this process, which the shell may be appending to. */
static bool is_descriptor_link(const struct target *target)
{
    char folder[PATH_MAX];
    struct stat here, descriptors;
    return target_sibling(target, ".", folder) && stat(folder, &here) == 0 && stat("/dev/fd", &descriptors) == 0 &&
           is_same_file(&here, &descriptors);
}

static bool use_inherited(struct target *target, int descriptor)
{
    target->kind = TARGET_STREAM;
    target->inherited = descriptor;
    return fstat(descriptor, &target->status) == 0;
}

static bool follow_link(struct target *target)
{
    char content[PATH_MAX] = "", next[PATH_MAX];
    if (readlink(target->path, content, sizeof content - 1) < 0 || !target_sibling(target, content, next))
        return false;
    memcpy(target->path, next, strlen(next) + 1);
    return true;
}

static bool use_existing(struct target *target)
{
    if (S_ISDIR(target->status.st_mode)) {
        errno = EISDIR;
        return false;
    }
    target->kind = S_ISREG(target->status.st_mode) ? TARGET_FILE : TARGET_STREAM;
    return faccessat(AT_FDCWD, target->path, W_OK, AT_EACCESS) == 0;
}

static bool resolve(struct target *target)
{
    for (int links = 0; links < MAX_LINKS; links++) {
        if (lstat(target->path, &target->status) != 0)
            return errno == ENOENT && *text_base_name(target->path);
        if (!S_ISLNK(target->status.st_mode))
            return use_existing(target);
        if (is_descriptor_link(target))
            return use_inherited(target, (int)strtol(text_base_name(target->path), NULL, 10));
        /* The system has the last word on which links may be followed, such as a stranger's in /tmp. */
        if ((stat(target->path, &target->status) != 0 && errno != ENOENT) || !follow_link(target))
            return false;
    }
    errno = ELOOP;
    return false;
}

bool target_find(const char *path, struct target *target, struct lifegen_error *error)
{
    target->kind = TARGET_NEW;
    target->inherited = -1;
    bool found = fits_a_path(snprintf(target->path, PATH_MAX, "%s", path)) &&
                 (strcmp(path, "-") ? resolve(target) : use_inherited(target, STDOUT_FILENO));
    return found || fail_writing(error, path);
}

mode_t target_creation_mode(const struct target *target)
{
    return target->kind == TARGET_NEW ? 0666 : 0600;
}

void target_pass_on_permissions(const struct target *target, int descriptor)
{
    if (target->kind != TARGET_FILE)
        return;
    /* Only root may give a file away, and some disks have no permissions: neither is worth losing the run for. What
     * the old group was allowed is not handed to another group. */
    mode_t mode = target->status.st_mode & PERMISSION_BITS;
    if (fchown(descriptor, target->status.st_uid, target->status.st_gid) != 0 &&
        fchown(descriptor, (uid_t)-1, target->status.st_gid) != 0)
        mode = (mode & ~(mode_t)S_IRWXG) | (mode & S_IRWXO) << 3;
    fchmod(descriptor, mode);
}

static bool exchange(const struct target *target, const char *hidden)
{
    return renameat2(AT_FDCWD, hidden, AT_FDCWD, target->path, RENAME_EXCHANGE) == 0;
}

bool target_swap_in(const struct target *target, const char *hidden)
{
    if (target->kind == TARGET_FILE) {
        if (exchange(target, hidden))
            return true;
        if (errno != EINVAL)
            return false;
    }
    return rename(hidden, target->path) == 0;
}

void target_swap_out(const struct target *target, const char *hidden)
{
    if (access(hidden, F_OK) == 0)
        exchange(target, hidden);
    else
        unlink(target->path);
}

bool write_fully_at(int descriptor, const void *bytes, size_t count, uint64_t offset)
{
    for (size_t done = 0; done < count;) {
        ssize_t written = pwrite(descriptor, (const char *)bytes + done, count - done, (off_t)(offset + done));
        if (written < 0 && errno != EINTR)
            return false;
        done += written < 0 ? 0 : (size_t)written;
    }
    return true;
}
