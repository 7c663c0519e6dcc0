/* A bill that was pasted from a CSV file. */
#pragma once

/* One line for each record, with bars between its fields and no quotes; NULL if it is not CSV. */
char *csv_with_bars(const char *text);
