/* A table's rows, each of which makes sense alone. */
#pragma once

#include "text/blocks.h"
#include "text/html_tree.h"

/* Adds nothing, and returns false, for a table that only lays a page out. */
bool html_read_table(const xmlNode *table, GArray *blocks);
