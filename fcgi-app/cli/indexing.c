#include "cli/indexing.h"

#include <stdio.h>
#include <unistd.h>

#include "shop/shelf.h"

#define PATIENCE_S 180
#define ERASE_LINE "\r\033[K"

static void show(gint64 left)
{
    fputs(ERASE_LINE, stderr);
    if (left > 0)
        fprintf(stderr, "Reading for meaning: %d sentences to go.", (int)left);
}

void indexing_await(Db *db)
{
    fflush(stdout);
    shelf_await(db, PATIENCE_S, isatty(STDERR_FILENO) ? show : NULL);
    if (isatty(STDERR_FILENO))
        show(0);
}
