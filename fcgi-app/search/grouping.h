/* Sorts texts into groups that say much the same. */
#pragma once

#include <glib.h>

/* For each text, its group's number. Groups count up from 0 in the order of their first texts. */
guint *grouping_by_likeness(const char *const *texts, size_t count);
