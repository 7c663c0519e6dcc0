/* Stands in for libFuzzer's main(): runs a target once on each file named. */
#include <glib.h>
#include <stdint.h>
#include <stdio.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        g_autofree char *text = NULL;
        size_t size;
        g_assert_true(g_file_get_contents(argv[i], &text, &size, NULL));

        /* An exact copy, so that reading one byte too far is caught. */
        g_autofree uint8_t *data = size ? g_memdup2(text, size) : g_malloc(1);
        LLVMFuzzerTestOneInput(data, size);
    }
    printf("  PASS  %s (%d inputs)\n", argv[0], argc - 1);
    return 0;
}
