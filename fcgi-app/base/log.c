#include "base/log.h"

#include <stdio.h>
#include <unistd.h>

#include "base/text.h"

/* One write a line, so that workers sharing the descriptor do not interleave. */
G_GNUC_PRINTF(2, 0) static void write_line(const char *level, const char *format, va_list args)
{
    char now[TIMESTAMP_SIZE];
    g_autoptr(GString) line = g_string_sized_new(160);

    g_string_printf(line, "%s %s [%d] ", text_timestamp(g_get_real_time(), now), level, getpid());
    g_string_append_vprintf(line, format, args);
    for (char *c = line->str; *c; c++) {
        if (g_ascii_iscntrl(*c))
            *c = ' ';
    }
    g_string_append_c(line, '\n');
    fputs(line->str, stderr);
}

void log_info(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    write_line("info", format, args);
    va_end(args);
}

void log_error(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    write_line("error", format, args);
    va_end(args);
}
