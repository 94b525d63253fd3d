#include "sweep/journal.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/output_target.h"
#include "base/text.h"
#include "sweep/files.h"

#define EXTENSION ".journal"

/* A place is a file's number above an offset. */
enum { OFFSET_BITS = 44 };

enum { SHORT_RECORD_BYTES = 128, FIRST_READ_BYTES = 2048, MAX_LINE_BYTES = 16 << 20, RECORDS_PER_POLL = 4096 };

static bool fail_reading(const char *path, struct lifegen_error *error)
{
    return fail_run(error, "cannot read %s: %s", path, strerror(errno));
}

static bool add_file(struct journal *journal, const char *path, struct lifegen_error *error)
{
    struct journal_file file = {.descriptor = -1};
    if (!reserve(&journal->files, &journal->file_capacity, journal->file_count + 1, sizeof file, error) ||
        !(file.path = copy_text(path, error)))
        return false;
    journal->files[journal->file_count++] = file;
    return true;
}

/* Leaves the line at `offset` in the buffer, with its newline if it has one; nothing at the end of the file. */
static bool read_line(const struct journal_file *file, uint64_t offset, struct buffer *line,
                      struct lifegen_error *error)
{
    for (line->size = 0; line->size < MAX_LINE_BYTES;) {
        size_t wanted = line->size + FIRST_READ_BYTES;
        uint8_t *room = buffer_room(line, wanted);
        if (!room)
            return fail_memory(error);
        ssize_t count = pread(file->descriptor, room, wanted, (off_t)(offset + line->size));
        if (count < 0)
            return fail_reading(file->path, error);
        const uint8_t *end = memchr(room, '\n', (size_t)count);
        line->size += (size_t)(end ? end + 1 - room : count);
        if (end || !count)
            break;
    }
    return true;
}

/* A process killed as it began may have left only the start of the header. */
static bool check_header(const struct journal_file *file, struct buffer *line, struct lifegen_error *error)
{
    if (!read_line(file, 0, line, error))
        return false;
    if (line->size <= strlen(JOURNAL_HEADER) && memcmp(line->bytes, JOURNAL_HEADER, line->size) == 0)
        return true;
    return fail_input(error, "%s is not a journal that this version reads; upgrade lifegen, or use another --out",
                      file->path);
}

static bool index_records(struct journal *journal, size_t number, struct buffer *line, const struct host *host,
                          struct lifegen_error *error)
{
    const struct journal_file *file = &journal->files[number];
    if (!check_header(file, line, error))
        return false;
    for (uint64_t offset = line->size, count = 0; line->size; offset += line->size) {
        struct record record;
        if ((++count % RECORDS_PER_POLL == 0 && !host_poll(host, 0, error)) || !read_line(file, offset, line, error))
            return false;
        if (record_parse((char *)line->bytes, line->size, &record) && record_is_ok(&record) &&
            !table_add(&journal->places, record_job_hash(&record), (uint64_t)number << OFFSET_BITS | offset, error))
            return false;
    }
    return true;
}

/* There may be more shards than a process can have files open, so each is open only while it is read. */
static bool open_to_read(struct journal_file *file, struct lifegen_error *error)
{
    file->descriptor = open(file->path, O_RDONLY | O_CLOEXEC);
    return file->descriptor >= 0 || fail_reading(file->path, error);
}

static void close_file(struct journal_file *file)
{
    if (file->descriptor >= 0)
        close(file->descriptor);
    file->descriptor = -1;
}

static bool list_files(struct journal *journal, const char *folder, struct lifegen_error *error)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return errno == ENOENT || fail_reading(folder, error);
    struct buffer buffer = {0};
    uint64_t total_bytes = 0;
    bool ok = true;
    for (const struct dirent *entry; ok && (entry = readdir(listing));) {
        struct stat status;
        if (entry->d_name[0] == '.' || !text_ends_with(entry->d_name, EXTENSION) ||
            fstatat(dirfd(listing), entry->d_name, &status, 0) != 0 || !S_ISREG(status.st_mode))
            continue;
        const char *path = files_join(&buffer, folder, entry->d_name, error);
        ok = path && add_file(journal, path, error);
        total_bytes += (uint64_t)status.st_size;
    }
    journal->places = table_for(total_bytes / SHORT_RECORD_BYTES);
    buffer_free(&buffer);
    closedir(listing);
    return ok;
}

bool journal_open(struct journal *journal, const char *folder, const struct host *host, struct lifegen_error *error)
{
    *journal = (struct journal){0};
    struct buffer buffer = {0};
    const char *path = files_join(&buffer, folder, JOURNAL_FOLDER, error);
    bool ok = path && list_files(journal, path, error);
    for (size_t i = 0; ok && i < journal->file_count; i++) {
        ok = open_to_read(&journal->files[i], error) && index_records(journal, i, &buffer, host, error);
        close_file(&journal->files[i]);
    }
    buffer_free(&buffer);
    return ok;
}

static bool write_bytes(struct journal *journal, const void *bytes, size_t size, struct lifegen_error *error)
{
    const struct journal_file *file = &journal->files[journal->file_count - 1];
    if (!write_fully_at(file->descriptor, bytes, size, journal->written_size))
        return fail_writing(error, file->path);
    journal->written_size += size;
    return true;
}

static bool open_to_write(struct journal *journal, struct lifegen_error *error)
{
    struct journal_file *file = &journal->files[journal->file_count - 1];
    file->descriptor = open(file->path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (file->descriptor < 0)
        return fail_writing(error, file->path);
    /* Some cluster file systems have no locks; that is no reason to stop. */
    if (flock(file->descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return fail_run(error, "another sweep is writing %s; wait for it, or give each its own --shard", file->path);

    off_t size = lseek(file->descriptor, 0, SEEK_END);
    if (size < (off_t)strlen(JOURNAL_HEADER))
        return write_bytes(journal, JOURNAL_HEADER, strlen(JOURNAL_HEADER), error);
    char last;
    if (pread(file->descriptor, &last, 1, size - 1) != 1)
        return fail_reading(file->path, error);
    journal->written_size = (uint64_t)size;
    return last == '\n' || write_bytes(journal, "\n", 1, error);
}

bool journal_begin_writing(struct journal *journal, const char *folder, const struct shard *shard,
                           struct lifegen_error *error)
{
    char name[96] = JOURNAL_FOLDER "/all" EXTENSION;
    if (shard)
        snprintf(name, sizeof name, JOURNAL_FOLDER "/%" PRId64 "-of-%" PRId64 EXTENSION, shard->index, shard->count);
    struct buffer buffer = {0};
    const char *path = files_join(&buffer, folder, name, error);
    bool ok =
        path && files_make_parents(path, error) && add_file(journal, path, error) && open_to_write(journal, error);
    buffer_free(&buffer);
    return ok;
}

bool journal_append(struct journal *journal, const struct buffer *line, uint64_t *place, struct lifegen_error *error)
{
    *place = (uint64_t)(journal->file_count - 1) << OFFSET_BITS | journal->written_size;
    return buffer_check(line, error) && write_bytes(journal, line->bytes, line->size, error);
}

bool journal_read(const struct journal *journal, uint64_t place, struct journal_entry *entry,
                  struct lifegen_error *error)
{
    struct journal_file file = journal->files[place >> OFFSET_BITS];
    bool is_open = file.descriptor >= 0;
    bool ok = (is_open || open_to_read(&file, error)) &&
              read_line(&file, place % (UINT64_C(1) << OFFSET_BITS), &entry->line, error);
    if (!is_open)
        close_file(&file);
    entry->place = place;
    return ok && (record_parse((char *)entry->line.bytes, entry->line.size, &entry->record) ||
                  fail_run(error, "%s changed while the sweep ran; run it again", file.path));
}

bool journal_find(const struct journal *journal, const struct record *wanted, struct table_search *search,
                  struct journal_entry *entry, struct lifegen_error *error)
{
    search->key = record_job_hash(wanted);
    do {
        if (!table_find(&journal->places, search, error) ||
            (search->is_found && !journal_read(journal, search->value, entry, error)))
            return false;
    } while (search->is_found && !record_is_same_job(wanted, &entry->record));
    return true;
}

void journal_close(struct journal *journal)
{
    for (size_t i = 0; i < journal->file_count; i++) {
        close_file(&journal->files[i]);
        free(journal->files[i].path);
    }
    free(journal->files);
    table_free(&journal->places);
    *journal = (struct journal){0};
}
