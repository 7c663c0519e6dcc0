#include "intake/bill/csv.h"

#include <string.h>

#include "base/text.h"

#define HEADER "(?m)^(?=.*\\b(?:qty|quantity)\\b)(?:[^,\\d\\n]*,){2}[^\\d\\n]*$"
#define BARE_ROW "(?m)^(?=[^,\\n]*\\pL)[^,\\n]*,\\d+(?:,[1-9]\\d*(?:\\.\\d+)?){2}$"
#define FIELD "(?:^|(?<=,))(?: ?\"([^\"]*)\" ?(?=,|$)|([^,]*))"
#define MAX_FIELDS 48

static GPtrArray *split_fields(const GRegex *field, const char *line)
{
    GPtrArray *fields = g_ptr_array_new_null_terminated(0, g_free, TRUE);
    g_autoptr(GMatchInfo) match = NULL;

    for (g_regex_match(field, line, 0, &match);
         g_match_info_matches(match) && fields->len < MAX_FIELDS; g_match_info_next(match, NULL))
        g_ptr_array_add(fields, g_match_info_fetch(match, g_match_info_get_match_count(match) - 1));
    return fields;
}

static bool are_halves_of_a_sum(const char *left, const char *right)
{
    return *left && g_ascii_isdigit(left[strlen(left) - 1]) && !strpbrk(left, ". ") &&
           strspn(right, "0123456789") == 3 && (right[3] == '.' || !right[3]);
}

/* An unquoted "1,900.00" makes a field too many. A field of prose, as in "Tea, Green", does not. */
static void rejoin_thousands(GPtrArray *fields, size_t wanted)
{
    char **field = (char **)fields->pdata;

    for (size_t i = 1; i < fields->len; i++)
        wanted += (field[i][0] == ' ' && g_ascii_isalpha(field[i][1])) ||
                  (!field[i][0] && i + 1 == fields->len && i >= wanted);
    for (size_t i = fields->len; i-- > 1 && fields->len > wanted;)
        if (are_halves_of_a_sum(field[i - 1], field[i])) {
            g_autofree char *left = field[i - 1];

            field[i - 1] = g_strconcat(left, ",", field[i], NULL);
            g_ptr_array_remove_index(fields, i);
        }
}

char *csv_with_bars(const char *text)
{
    g_autofree char *model = text_find(text, HEADER) ?: text_find(text, BARE_ROW);

    if (!model)
        return NULL;

    g_autoptr(GRegex) field = g_regex_new(FIELD, 0, 0, NULL);
    g_autoptr(GPtrArray) columns = split_fields(field, model);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);

    for (char **line = lines; *line; line++) {
        g_autofree char *commas = *line;
        g_autoptr(GPtrArray) fields = split_fields(field, commas);

        rejoin_thousands(fields, columns->len);
        *line = fields->len ? g_strjoinv(" | ", (char **)fields->pdata) : g_strdup("");
    }
    return g_strjoinv("\n", lines);
}
