/* The records of every job that has ended in a folder. Each shard appends to a file of its own, so shards need no
 * locks between them and their folders can be copied together. */
#pragma once

#include "job/settings.h"
#include "sweep/record.h"
#include "sweep/table.h"

#define JOURNAL_FOLDER "journal"

struct journal_file {
    char *path;
    int descriptor;
};

struct journal {
    struct journal_file *files; /* once writing has begun, the last is the one written */
    size_t file_count, file_capacity;
    uint64_t written_size;
    struct table places; /* by the job's hash, of the successes that were there at the start */
};

/* A record, where it stands in the journal, and the bytes that it borrows. Start it zeroed, and free `line`. */
struct journal_entry {
    struct record record;
    uint64_t place;
    struct buffer line;
};

/* Creates nothing. Close it even if this fails. */
bool journal_open(struct journal *journal, const char *folder, const struct host *host, struct lifegen_error *error);

/* Refuses if another process is running the same shard. `shard` is NULL for a whole sweep. */
bool journal_begin_writing(struct journal *journal, const char *folder, const struct shard *shard,
                           struct lifegen_error *error);

/* Takes a line from record_append_line. One thread at a time. */
bool journal_append(struct journal *journal, const struct buffer *line, uint64_t *place, struct lifegen_error *error);

/* Finds the next success of the same job as `wanted`. Start from a zeroed search. Safe on any thread. */
bool journal_find(const struct journal *journal, const struct record *wanted, struct table_search *search,
                  struct journal_entry *entry, struct lifegen_error *error);

bool journal_read(const struct journal *journal, uint64_t place, struct journal_entry *entry,
                  struct lifegen_error *error);

void journal_close(struct journal *journal);
