/* For bench_encoder.py: answers each line with the encoder's CPU time for it, in milliseconds. */
#include <stdio.h>
#include <time.h>

#include "base/settings.h"
#include "search/encoder.h"

int main(void)
{
    g_autofree char *folder = settings_cache(g_getenv("MODELS_DIR"), "models");
    g_autoptr(GError) error = NULL;
    g_autoptr(Encoder) encoder = encoder_open(folder, &error);

    if (!encoder)
        g_error("%s", error->message);
    for (char line[4096]; fgets(line, sizeof line, stdin); fflush(stdout)) {
        clock_t start = clock();

        g_bytes_unref(encoder_embed(encoder, line));
        printf("%f\n", 1000.0 * (double)(clock() - start) / CLOCKS_PER_SEC);
    }
    return 0;
}
