#include "jobs/matter.h"

#include "agent/builtin/clauses.h"

/* Chances of one label. A subject is often a bare noun, which leans every way a little. */
#define SUSPECT 0.25F
#define SUSPECT_A_SUBJECT 0.3F
#define SURE 0.4F

/* The labels: groups of examples in data/words/mail-matters.txt. */
static const struct {
    const char *name;
    enum matter matter;
} groups[] = {
    {"question", MATTER_NONE}, {"waiting", MATTER_NONE},    {"background", MATTER_NONE},
    {"damage", MATTER_DAMAGE}, {"problem", MATTER_PROBLEM}, {"wish", MATTER_WISH},
    {"health", MATTER_HEALTH},
};

Labeller *matter_learn(const Services *services, GError **error)
{
    const char *names[G_N_ELEMENTS(groups)];

    for (size_t label = 0; label < G_N_ELEMENTS(groups); label++)
        names[label] = groups[label].name;
    return services_learn_list(services, "mail-matters", names, G_N_ELEMENTS(names), error);
}

struct judgement {
    enum matter matter;
    float chance;
};

static void judge(const Labeller *matters, const char *text, float least, struct judgement *worst)
{
    float chances[G_N_ELEMENTS(groups)];

    labeller_judge(matters, text, chances);
    /* A matter counts only if it is likelier than each harmless reading. */
    for (size_t label = 0; label < G_N_ELEMENTS(groups); label++)
        if (groups[label].matter == MATTER_NONE)
            least = MAX(least, chances[label]);
    for (size_t label = 0; label < G_N_ELEMENTS(groups); label++) {
        if (groups[label].matter != MATTER_NONE && chances[label] > MAX(least, worst->chance))
            *worst = (struct judgement){groups[label].matter, chances[label]};
    }
}

struct suspicion matter_suspect(const Labeller *matters, const char *subject, const char *text)
{
    g_auto(GStrv) clauses = clauses_split(text);
    struct judgement worst = {MATTER_NONE};

    if (*subject)
        judge(matters, subject, SUSPECT_A_SUBJECT, &worst);
    for (char **clause = clauses; *clause; clause++)
        judge(matters, *clause, SUSPECT, &worst);
    return (struct suspicion){worst.matter, worst.chance > SURE};
}
