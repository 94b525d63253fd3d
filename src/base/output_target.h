/* What an output's path leads to, and the system calls that every kind of output shares. */
#pragma once

#include <limits.h>
#include <sys/stat.h>

#include "base/output.h"

enum target_kind {
    TARGET_NEW,
    TARGET_FILE,
    TARGET_STREAM, /* written in place */
};

struct target {
    enum target_kind kind;
    char path[PATH_MAX]; /* with the links at its end followed */
    int inherited;       /* the descriptor that "-", /dev/stdout or /dev/fd/N stands for, else -1 */
    struct stat status;  /* unless the target is new */
};

static inline bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* Refuses a folder, and a file that may not be written. */
bool target_find(const char *path, struct target *target, struct lifegen_error *error);

/* The path of `name` in the target's folder. Sets errno if that is too long. */
bool target_sibling(const struct target *target, const char *name, char sibling[PATH_MAX]);

/* A hidden name beside the target, for a file on its way there. Sets errno if that is too long. */
bool target_hidden_path(const struct target *target, uint64_t tag, char hidden[PATH_MAX]);

/* A tag that no other output has, even on another machine that shares the folder. Sets errno on failure. */
bool target_new_tag(uint64_t *tag);

/* The mode to create the target's successor with, and then the old file's owner and permissions for it. */
mode_t target_creation_mode(const struct target *target);
void target_pass_on_permissions(const struct target *target, int descriptor);

/* Puts the hidden file in the target's place. An old file takes the hidden name, so that it can come back, except on a
 * disk that cannot exchange names. Sets errno on failure. */
bool target_swap_in(const struct target *target, const char *hidden);
void target_swap_out(const struct target *target, const char *hidden);

/* Writes everything to a regular file. Sets errno on failure. */
bool write_fully_at(int descriptor, const void *bytes, size_t count, uint64_t offset);

/* "cannot write PATH: cause", from errno. */
struct lifegen_error *error_from_writing(struct lifegen_error *error, const char *path);

#define fail_writing(error, path) error_as_false(error_from_writing(error, path))
