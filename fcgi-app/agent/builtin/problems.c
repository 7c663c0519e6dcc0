/* One problem gets one ticket, and a second problem gets its own. */
#include "agent/builtin/problems.h"

#include "agent/builtin/recall.h"
#include "search/words.h"

const char *problem_priority(const Cues *cues, const char *report)
{
    static const char *const priorities[] = {"low", "medium", "high", "urgent"};
    g_auto(GStrv) stated = cues_find(cues, CUE_STATED_PRIORITY, report);

    for (size_t i = 0; *stated && i < G_N_ELEMENTS(priorities); i++)
        if (g_ascii_strcasecmp(*stated, priorities[i]) == 0)
            return priorities[i];
    if (*stated)
        return "medium";
    if (cues_match(cues, CUE_MINOR, report))
        return "low";
    if (cues_match(cues, CUE_URGENT, report))
        return "urgent";
    return cues_match(cues, CUE_SERIOUS, report) ? "high" : "medium";
}

json_object *problems_with_staff(const Turn *turn)
{
    if (turn->history->len == 0)
        return NULL;
    return db_call(turn->services->db, "select agent.open_issues($1)", DB_ARGS(turn->id), NULL);
}

/* Of "my new mouse arrived broken", just "mouse". */
static GStrv subject_of(const Cues *cues, const char *report)
{
    g_autofree char *telling = cues_remove(cues, CUE_FILLER, report);
    g_autofree char *subject = cues_remove(cues, CUE_FAULT, telling);

    return words_split(subject);
}

static bool share_a_word(char **some, char **others)
{
    for (char **word = some; *word; word++)
        if (!words_is_common(*word) && g_strv_contains((const char *const *)others, *word))
            return true;
    return false;
}

static bool is_same_problem(const Cues *cues, const Turn *turn, const char *issue,
                            const Clause *report)
{
    g_auto(GStrv) before = subject_of(cues, issue);
    g_auto(GStrv) now = subject_of(cues, report->text);

    if (g_str_equal(issue, turn->message))
        return true;
    if (cues_match(cues, CUE_SEPARATE, turn->message))
        return false;
    if (report->intent == INTENT_COMPLAINT || !*now || share_a_word(now, before))
        return true;
    /* After a bare "I want to report a problem", the next message says what it is. */
    if (!*before)
        return recall_step(turn, "create_ticket") || recall_step(turn, "escalate_to_human") ||
               recall_step(turn, "save_contact");
    return !report->names_product && cues_match(cues, CUE_REFERS_BACK, report->text) &&
           !cues_match(cues, CUE_ANOTHER, turn->message);
}

char *problem_find_ticket(const Cues *cues, const Turn *turn, const Clause *report)
{
    g_autoptr(json_object) tickets = problems_with_staff(turn);

    JSON_FOREACH (ticket, tickets)
        if (is_same_problem(cues, turn, json_get_text(ticket, "issue"), report))
            return g_strdup(json_get_text(ticket, "id"));
    return NULL;
}
