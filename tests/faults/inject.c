/* Fails one call: FAIL_ALLOCATION=N the Nth that asks for memory or a thread, FAIL_WRITE=N the Nth that needs room on
 * a disk. With FAULT_COUNTS=FILE, the two totals are written there at the exit. NAMED_DRAFTS mimics
 * a disk without O_TMPFILE, such as NFS. */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum kind { ALLOCATION, WRITE, KIND_COUNT };

static atomic_long counts[KIND_COUNT];

static bool is_due(enum kind kind)
{
    const char *wanted = getenv(kind == ALLOCATION ? "FAIL_ALLOCATION" : "FAIL_WRITE");
    if (++counts[kind] != (wanted ? strtol(wanted, NULL, 10) : 0))
        return false;
    errno = kind == ALLOCATION ? ENOMEM : ENOSPC;
    return true;
}

static bool refuses_tmpfile(int flags)
{
    if ((flags & O_TMPFILE) != O_TMPFILE || !getenv("NAMED_DRAFTS"))
        return false;
    errno = EOPNOTSUPP;
    return true;
}

/* faults.mk reads the names from these lines. */
#define WRAP(type, name, failure, fails, parameters, ...) \
    type real_##name parameters __asm__("__real_" #name); \
    type wrap_##name parameters __asm__("__wrap_" #name); \
    type wrap_##name parameters \
    { \
        return (fails) ? (failure) : real_##name(__VA_ARGS__); \
    }

typedef void *(*thread_start)(void *);

// NOLINTBEGIN(bugprone-macro-parentheses)
WRAP(void *, malloc, NULL, is_due(ALLOCATION), (size_t size), size)
WRAP(void *, calloc, NULL, is_due(ALLOCATION), (size_t count, size_t size), count, size)
WRAP(void *, realloc, NULL, is_due(ALLOCATION), (void *old, size_t size), old, size)
WRAP(void *, aligned_alloc, NULL, is_due(ALLOCATION), (size_t alignment, size_t size), alignment, size)
WRAP(int, pthread_create, EAGAIN, is_due(ALLOCATION),
     (pthread_t * thread, const pthread_attr_t *attributes, thread_start start, void *argument), thread, attributes,
     start, argument)
WRAP(int, open, -1, refuses_tmpfile(flags) || ((flags & O_ACCMODE) && is_due(WRITE)),
     (const char *path, int flags, mode_t mode), path, flags, mode)
WRAP(ssize_t, write, -1, file != STDERR_FILENO && is_due(WRITE), (int file, const void *bytes, size_t count), file,
     bytes, count)
WRAP(ssize_t, pwrite, -1, is_due(WRITE), (int file, const void *bytes, size_t count, off_t offset), file, bytes, count,
     offset)
WRAP(int, rename, -1, is_due(WRITE), (const char *from, const char *to), from, to)
WRAP(int, renameat2, -1, is_due(WRITE), (int a, const char *from, int b, const char *to, unsigned flags), a, from, b,
     to, flags)
WRAP(int, linkat, -1, is_due(WRITE), (int a, const char *from, int b, const char *to, int flags), a, from, b, to, flags)
// NOLINTEND(bugprone-macro-parentheses)

__attribute__((destructor)) static void report_counts(void)
{
    const char *path = getenv("FAULT_COUNTS");
    FILE *file = path ? fopen(path, "w") : NULL;
    if (file) {
        fprintf(file, "%ld %ld\n", counts[ALLOCATION], counts[WRITE]);
        fclose(file);
    }
}
