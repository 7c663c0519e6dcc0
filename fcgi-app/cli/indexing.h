/* Lets a command wait until a running shop can answer from what it has stored. */
#pragma once

#include "db/db.h"

/* Shows the progress on a terminal. */
void indexing_await(Db *db);
