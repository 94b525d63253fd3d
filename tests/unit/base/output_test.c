#include "base/output.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/output_series.h"
#include "support/check.h"
#include "support/scratch.h"

static struct output *draft(const char *path, unsigned flags, const char *text)
{
    struct lifegen_error error;
    struct output *output = output_open(path, flags, &error);
    assert_succeeds(output && output_write(output, text, strlen(text), &error) && output_flush(output, &error));
    return output;
}

static void commit(struct output *output)
{
    struct lifegen_error error;
    assert_succeeds(output_commit(output, &error));
    output_free(output);
}

static mode_t mode_of(const char *path)
{
    struct stat status;
    assert_int_equal(lstat(path, &status), 0);
    return status.st_mode;
}

TEST(an_old_file_stays_until_the_commit_and_passes_on_its_permissions)
{
    scratch_write("a", "old");
    chmod("a", 0640);
    output_free(draft("a", 0, "dropped"));
    struct output *output = draft("a", 0, "new");
    scratch_assert_holds("a", "old");
    commit(output);
    scratch_assert_holds("a", "new");
    assert_int_equal(mode_of("a") & 0777, 0640);
    assert_int_equal(scratch_count_files(), 1);
}

TEST(links_are_followed_even_to_nothing_but_not_in_circles)
{
    struct lifegen_error error;
    assert_false(mkdir("in", 0777) || symlink("in/hop", "link") || symlink("../real", "in/hop") || symlink("o", "o"));
    commit(draft("link", 0, "first"));
    commit(draft("link", 0, "second"));
    scratch_assert_holds("real", "second");
    assert_true(S_ISLNK(mode_of("link")) && S_ISLNK(mode_of("in/hop")));
    assert_true(output_would_replace("link", "real"));
    assert_refused(output_check("o", &error), "symbolic links");
}

TEST(bad_names_are_refused_without_a_trace)
{
    struct lifegen_error error;
    char name[2 * PATH_MAX] = "";
    assert_refused(output_check("missing/a", &error), "folder does not exist");
    assert_refused(output_check(".", &error), "is a folder");
    assert_refused(output_check(memset(name, 'n', NAME_MAX + 1), &error), "too long");
    assert_refused(output_open(memset(name, 'n', sizeof name - 1), 0, &error), "too long");
    assert_int_equal(error.status, LIFEGEN_BAD_INPUT);
    assert_int_equal(scratch_count_files(), 0);
    name[NAME_MAX] = '\0';
    commit(draft(name, 0, "the longest name"));
    commit(draft(name, 0, "is replaced too"));
    scratch_assert_holds(name, "is replaced too");
}

TEST(a_seekable_stream_gets_nothing_before_the_commit)
{
    struct lifegen_error error;
    char text[16] = "";
    assert_int_equal(mkfifo("fifo", 0666), 0);
    int reader = open("fifo", O_RDONLY | O_NONBLOCK);
    struct output *output = draft("fifo", OUTPUT_SEEKABLE, "abcdef");
    assert_succeeds(output_seek(output, 1, &error) && output_write(output, "X", 1, &error) &&
                    output_read_at(output, 0, text, 3, &error) && output_write(output, "Y", 1, &error));
    assert_string_equal(text, "aXc");
    assert_int_equal(output_size(output), 6);
    assert_int_equal(read(reader, text, sizeof text), -1);
    commit(output);
    assert_int_equal(read(reader, text, sizeof text), 6);
    assert_string_equal(text, "aXYdef");
    assert_true(S_ISFIFO(mode_of("fifo")));
    close(reader);
}

static bool give_up(void *context, struct lifegen_error *error)
{
    (void)context;
    return fail_run(error, "gave up");
}

TEST(waiting_for_a_reader_can_be_given_up)
{
    struct lifegen_error error;
    assert_int_equal(mkfifo("fifo", 0666), 0);
    struct output *output = output_open("fifo", 0, &error);
    assert_succeeds(output && output_write(output, "a", 1, &error));
    output_set_patience(output, (struct patience){give_up, NULL});
    assert_refused(output_commit(output, &error), "gave up");
    output_free(output);
}

TEST(only_a_base_name_numbers_a_series)
{
    struct lifegen_error error;
    char path[PATH_MAX];
    assert_int_equal(series_count_places("%d/100%.png"), 0);
    assert_int_equal(series_count_places("%s%n%999d.png"), 0);
    assert_int_equal(series_count_places("%d-%03d.png"), 2);
    assert_succeeds(series_path("%d/%s%04d%n.png", 12, path, &error));
    assert_string_equal(path, "%d/%s0012%n.png");
    scratch_write("f07.png", "");
    assert_true(series_would_replace("f%02d.png", "./f07.png"));
    assert_false(series_would_replace("f%d.png", "f07.png"));
}

TEST(a_series_that_cannot_be_committed_brings_the_old_files_back)
{
    struct lifegen_error error;
    struct series series = {.pattern = "%d"};
    scratch_write("1", "old");
    for (int i = 0; i < 3; i++)
        assert_succeeds(series_add(&series, "new", 3, &error));
    assert_int_equal(mkdir("2", 0777), 0);
    assert_refused(series_commit(&series, &error), "is a folder");
    assert_int_equal(rmdir("2"), 0);
    series_free(&series);
    scratch_assert_holds("1", "old");
    assert_int_equal(scratch_count_files(), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(an_old_file_stays_until_the_commit_and_passes_on_its_permissions),
        scratch_test(links_are_followed_even_to_nothing_but_not_in_circles),
        scratch_test(bad_names_are_refused_without_a_trace),
        scratch_test(a_seekable_stream_gets_nothing_before_the_commit),
        scratch_test(waiting_for_a_reader_can_be_given_up),
        scratch_test(only_a_base_name_numbers_a_series),
        scratch_test(a_series_that_cannot_be_committed_brings_the_old_files_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
