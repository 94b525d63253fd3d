#include "kernel/translate.h"
#include "support/check.h"

enum { MAX_BYTES = 400 };

TEST(every_byte_becomes_its_entry_and_no_more_is_written)
{
    unsigned seed = 1;
    for (enum cpu_level cpu = CPU_PORTABLE; cpu <= machine_cpu_level(); cpu++) {
        for (int entry_count = 1; entry_count <= 256; entry_count++) {
            uint8_t table[256], bytes[MAX_BYTES], expected[MAX_BYTES];
            size_t count = (size_t)rand_r(&seed) % MAX_BYTES;
            for (size_t i = 0; i < sizeof table; i++)
                table[i] = (uint8_t)rand_r(&seed);
            for (size_t i = 0; i < MAX_BYTES; i++) {
                bytes[i] = (uint8_t)(rand_r(&seed) % entry_count);
                expected[i] = i < count ? table[bytes[i]] : bytes[i];
            }
            PICK_VARIANT(translate_ops, cpu)->translate(table, entry_count, bytes, bytes, count);
            assert_memory_equal(bytes, expected, MAX_BYTES);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_byte_becomes_its_entry_and_no_more_is_written)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
