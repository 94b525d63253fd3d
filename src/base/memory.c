#include "base/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static void *checked(void *memory, struct lifegen_error *error)
{
    if (!memory)
        fail_memory(error);
    return memory;
}

static bool is_addressable(size_t count, size_t size)
{
    return size == 0 || count <= PTRDIFF_MAX / size;
}

void *allocate(size_t count, size_t size, struct lifegen_error *error)
{
    return checked(is_addressable(count, size) ? calloc(1, count && size ? count * size : 1) : NULL, error);
}

void *allocate_unset(size_t count, size_t size, struct lifegen_error *error)
{
    return checked(is_addressable(count, size) ? malloc(count && size ? count * size : 1) : NULL, error);
}

void *allocate_aligned(size_t count, size_t size, struct lifegen_error *error)
{
    size_t bytes = (count * size / CACHE_LINE_BYTES + 1) * CACHE_LINE_BYTES;
    void *memory = checked(is_addressable(count, size) ? aligned_alloc(CACHE_LINE_BYTES, bytes) : NULL, error);
    return memory ? memset(memory, 0, bytes) : NULL;
}

void ask_for_large_pages(void *memory, size_t size)
{
    size_t skipped = -(uintptr_t)memory % HUGE_PAGE_BYTES;
    if (size >= skipped + HUGE_PAGE_BYTES)
        madvise((char *)memory + skipped, (size - skipped) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES, MADV_HUGEPAGE);
}

char *copy_text(const char *text, struct lifegen_error *error)
{
    size_t size = strlen(text) + 1;
    char *copy = allocate(size, 1, error);
    return copy ? memcpy(copy, text, size) : NULL;
}

bool reserve(void *array_address, size_t *capacity, size_t count, size_t size, struct lifegen_error *error)
{
    if (count <= *capacity)
        return true;
    size_t wanted = count > 2 * *capacity ? count : 2 * *capacity;
    void *array;
    memcpy(&array, array_address, sizeof array);
    array = checked(is_addressable(wanted, size) ? realloc(array, wanted * size) : NULL, error);
    if (!array)
        return false;
    memcpy(array_address, &array, sizeof array);
    *capacity = wanted;
    return true;
}
