#include "support/scratch.h"

#include <dirent.h>
#include <ftw.h>
#include <stdio.h>
#include <unistd.h>

#include "support/check.h"

int scratch_enter(void **test_state)
{
    char *folder = strdup(P_tmpdir "/lifegen-test-XXXXXX");
    *test_state = folder;
    return folder && mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

int scratch_leave(void **test_state)
{
    int result = chdir("/") | nftw(*test_state, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(*test_state);
    return result;
}

int scratch_count_files(void)
{
    DIR *folder = opendir(".");
    if (!folder)
        return -1;
    int count = 0;
    while (readdir(folder))
        count++;
    closedir(folder);
    return count - 2;
}

void scratch_write(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    assert_true(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

void scratch_assert_holds(const char *path, const char *text)
{
    char content[256] = "";
    FILE *file = fopen(path, "r");
    assert_true(file && fread(content, 1, sizeof content - 1, file) == strlen(text) && fclose(file) == 0);
    assert_string_equal(content, text);
}
