/* A file is drafted with no name in its own folder, so that even SIGKILL leaves nothing, and linked in at the commit.
 * Disks that cannot do that, such as NFS, get a hidden name instead. */
#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/output_stream.h"

enum { PENDING_BYTES = 1 << 16 };

struct output {
    char *label;
    struct target target;
    struct stream stream;
    int draft;                 /* -1 for a stream that gets its bytes at once */
    char draft_path[PATH_MAX]; /* empty while the draft has no name */
    uint64_t position, size;   /* both count the pending bytes */
    bool is_on_trial;
    size_t pending_count;
    uint8_t *pending;
};

bool output_check(const char *path, struct lifegen_error *error)
{
    struct target target;
    char folder[PATH_MAX];
    if (!target_find(path, &target, error))
        return false;
    return target.kind == TARGET_STREAM ||
           (target_sibling(&target, ".", folder) && faccessat(AT_FDCWD, folder, W_OK | X_OK, AT_EACCESS) == 0) ||
           fail_writing(error, path);
}

bool output_would_replace(const char *path, const char *file)
{
    struct stat written, other;
    return (strcmp(path, "-") ? stat(path, &written) : fstat(STDOUT_FILENO, &written)) == 0 &&
           stat(file, &other) == 0 && S_ISREG(other.st_mode) && is_same_file(&written, &other);
}

static bool name_draft(const struct target *target, char path[PATH_MAX])
{
    uint64_t tag;
    return target_new_tag(&tag) && target_hidden_path(target, tag, path);
}

static bool open_draft(struct output *output, const struct target *beside)
{
    char path[PATH_MAX];
    mode_t mode = target_creation_mode(beside);
    if (!target_sibling(beside, ".", path))
        return false;
    if (access("/proc/self/fd", X_OK) == 0) {
        output->draft = open(path, O_TMPFILE | O_RDWR | O_CLOEXEC, mode);
        if (output->draft >= 0 || errno != EOPNOTSUPP)
            return output->draft >= 0;
    }
    if (!name_draft(beside, path) || (output->draft = open(path, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, mode)) < 0)
        return false;
    memcpy(output->draft_path, path, strlen(path) + 1);
    return true;
}

static void forget_draft_name(struct output *output)
{
    if (output->draft_path[0])
        unlink(output->draft_path);
    output->draft_path[0] = '\0';
}

static bool open_spool(struct output *output, struct lifegen_error *error)
{
    const char *folder = getenv("TMPDIR");
    struct target spool = {.kind = TARGET_STREAM};
    snprintf(spool.path, sizeof spool.path, "%s/", folder && *folder ? folder : P_tmpdir);
    if (!open_draft(output, &spool))
        return fail_run(error, "cannot create a temporary file in %.300s; set TMPDIR to a folder with room",
                        spool.path);
    forget_draft_name(output);
    return true;
}

static struct output *create(const char *path, struct lifegen_error *error)
{
    struct output *output = allocate(1, sizeof *output, error);
    if (!output)
        return NULL;
    output->draft = output->stream.descriptor = -1;
    if ((output->label = copy_text(path, error)) && (output->pending = allocate_unset(PENDING_BYTES, 1, error)) &&
        target_find(path, &output->target, error))
        return output;
    output_free(output);
    return NULL;
}

static bool open_target(struct output *output, unsigned flags, struct lifegen_error *error)
{
    if (output_is_stream(output))
        return stream_open(&output->stream, &output->target, output->label, error) &&
               (!(flags & OUTPUT_SEEKABLE) || open_spool(output, error));
    if (!open_draft(output, &output->target))
        return fail_writing(error, output->label);
    target_pass_on_permissions(&output->target, output->draft);
    return true;
}

struct output *output_open(const char *path, unsigned flags, struct lifegen_error *error)
{
    struct output *output = create(path, error);
    if (output && open_target(output, flags, error))
        return output;
    output_free(output);
    return NULL;
}

struct output *output_open_scratch(const char *path, struct lifegen_error *error)
{
    struct output *output = output_open(path, OUTPUT_SEEKABLE, error);
    if (output)
        forget_draft_name(output);
    return output;
}

void output_set_patience(struct output *output, struct patience patience)
{
    output->stream.patience = patience;
}

bool output_is_stream(const struct output *output)
{
    return output->target.kind == TARGET_STREAM;
}

static bool deliver(struct output *output, const void *bytes, size_t count, uint64_t offset,
                    struct lifegen_error *error)
{
    if (output->draft < 0)
        return stream_write(&output->stream, bytes, count, error);
    return write_fully_at(output->draft, bytes, count, offset) || fail_writing(error, output->label);
}

/* The bytes stay pending after a failure, so that a later commit cannot succeed without them. */
static bool deliver_pending(struct output *output, struct lifegen_error *error)
{
    if (!deliver(output, output->pending, output->pending_count, output->position - output->pending_count, error))
        return false;
    output->pending_count = 0;
    return true;
}

bool output_write(struct output *output, const void *bytes, size_t count, struct lifegen_error *error)
{
    if (count > PENDING_BYTES - output->pending_count && !deliver_pending(output, error))
        return false;
    if (count >= PENDING_BYTES) {
        if (!deliver(output, bytes, count, output->position, error))
            return false;
    } else if (count) {
        memcpy(output->pending + output->pending_count, bytes, count);
        output->pending_count += count;
    }
    output->position += count;
    if (output->position > output->size)
        output->size = output->position;
    return true;
}

bool output_seek(struct output *output, uint64_t offset, struct lifegen_error *error)
{
    if (!deliver_pending(output, error))
        return false;
    output->position = offset;
    return true;
}

bool output_read_at(struct output *output, uint64_t offset, void *bytes, size_t count, struct lifegen_error *error)
{
    if (!deliver_pending(output, error))
        return false;
    for (size_t done = 0; done < count;) {
        ssize_t got = pread(output->draft, (char *)bytes + done, count - done, (off_t)(offset + done));
        if (got == 0)
            errno = EIO;
        if (got <= 0 && errno != EINTR)
            return fail_writing(error, output->label);
        done += got < 0 ? 0 : (size_t)got;
    }
    return true;
}

uint64_t output_size(const struct output *output)
{
    return output->size;
}

bool output_flush(struct output *output, struct lifegen_error *error)
{
    if (!deliver_pending(output, error))
        return false;
    if (!output->draft_path[0])
        return true;
    /* A network disk reports that it is full only when a descriptor is closed. */
    int copy = fcntl(output->draft, F_DUPFD_CLOEXEC, 0);
    return (copy >= 0 && close(copy) == 0) || fail_writing(error, output->label);
}

static bool commit_stream(struct output *output, struct lifegen_error *error)
{
    for (uint64_t offset = 0; output->draft >= 0 && offset < output->size; offset += PENDING_BYTES) {
        size_t count = output->size - offset < PENDING_BYTES ? output->size - offset : PENDING_BYTES;
        if (!output_read_at(output, offset, output->pending, count, error) ||
            !stream_write(&output->stream, output->pending, count, error))
            return false;
    }
    stream_close(&output->stream);
    return true;
}

static bool link_draft(const struct output *output, const char *path)
{
    char draft[32];
    snprintf(draft, sizeof draft, "/proc/self/fd/%d", output->draft);
    return linkat(AT_FDCWD, draft, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

static bool give_draft_a_name(struct output *output)
{
    char path[PATH_MAX];
    if (output->draft_path[0])
        return true;
    if (!name_draft(&output->target, path) || !link_draft(output, path))
        return false;
    memcpy(output->draft_path, path, strlen(path) + 1);
    return true;
}

static bool commit_file(struct output *output)
{
    if (!output->draft_path[0] && link_draft(output, output->target.path))
        return true;
    /* Only rename can replace a file. */
    if (!give_draft_a_name(output) || rename(output->draft_path, output->target.path) != 0)
        return false;
    output->draft_path[0] = '\0';
    return true;
}

bool output_commit(struct output *output, struct lifegen_error *error)
{
    if (!output_flush(output, error))
        return false;
    if (output_is_stream(output))
        return commit_stream(output, error);
    return commit_file(output) || fail_writing(error, output->label);
}

bool output_commit_on_trial(struct output *output, struct lifegen_error *error)
{
    /* The folder may have changed during the run. */
    if (!output_flush(output, error) || !target_find(output->label, &output->target, error))
        return false;
    output->is_on_trial = give_draft_a_name(output) && target_swap_in(&output->target, output->draft_path);
    return output->is_on_trial || fail_writing(error, output->label);
}

void output_end_trial(struct output *output, bool keeps)
{
    if (!output->is_on_trial)
        return;
    if (!keeps)
        target_swap_out(&output->target, output->draft_path);
    forget_draft_name(output);
    output->is_on_trial = false;
}

void output_free(struct output *output)
{
    if (!output)
        return;
    stream_close(&output->stream);
    if (output->draft >= 0)
        close(output->draft);
    forget_draft_name(output);
    free(output->pending);
    free(output->label);
    free(output);
}
