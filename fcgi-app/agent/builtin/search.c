/* Everything that is neither an action nor small talk is looked up. */
#include "agent/builtin/plan.h"
#include "agent/faq_library.h"
#include "agent/phrases.h"

bool plan_search(Plan *plan, const char *text, bool may_be_off_topic)
{
    g_auto(GStrv) words = phrases_subject(text, NULL);
    g_autofree char *subject = g_strjoinv(" ", words);
    g_autoptr(json_object) catalogue = db_call(
        plan->turn->services->db, "select agent.catalogue_share($1)", DB_ARGS(subject), NULL);

    faq_library_refresh_for(plan->turn, NULL);

    g_autoptr(json_object) faq = faq_library_match(plan->turn->services->faq, text);
    double fit = json_get_double(json_at(json_get(faq, "results"), 0), "score");

    if (json_get_double(catalogue, "share") > fit / 2)
        plan_call(plan, "get_product_info", json_texts("product_name", text, NULL),
                  "This is about a product, so I will check the catalogue.");
    else if (may_be_off_topic)
        return false;
    else
        plan_call(plan, "search_faq", json_texts("query", text, NULL),
                  "This is about how the shop works, so I will search the FAQ.");
    return true;
}
