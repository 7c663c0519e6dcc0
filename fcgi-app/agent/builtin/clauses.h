/* Cuts a message where one request may end and another begin. */
#pragma once

#include <glib.h>

/* Its sentences, cut again before ", and do you…" and the like. None is empty. */
GStrv clauses_split(const char *text);
