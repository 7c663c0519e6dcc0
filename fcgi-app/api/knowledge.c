/* The console's side of the search. An FAQ's id may be any text, so ids travel in the body. */
#include "agent/preview.h"
#include "agent/search/finding.h"
#include "agent/search/library.h"
#include "search/grouping.h"
#include "server/route.h"
#include "tools/registry.h"

#define MOST_GROUPS 100

static json_object *list_entries(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.list_faq($1)", DB_ARGS(req->session), error);
}

static json_object *add_entry(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.add_faq_entry($1, $2, $3)",
                   DB_ARGS(req->session, json_dump(req->json), request_field(req, "answers")),
                   error);
}

static json_object *edit_entry(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.edit_faq_entry($1, $2, $3)",
                   DB_ARGS(req->session, json_dump(req->json), request_field(req, "revision")),
                   error);
}

static json_object *delete_entry(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.delete_faq_entry($1, $2)",
                   DB_ARGS(req->session, request_field(req, "id")), error);
}

static int by_count_descending(const void *a, const void *b)
{
    return (int)(json_get_int(*(json_object *const *)b, "count") -
                 json_get_int(*(json_object *const *)a, "count"));
}

/* [{count, questions}], the most asked first. */
static json_object *group_questions(json_object *questions)
{
    g_autofree const char **texts = g_new(const char *, json_length(questions));
    json_object *groups = json_object_new_array();

    JSON_FOREACH (question, questions)
        texts[question_index] = json_get_text(question, "question");

    g_autofree guint *numbers = grouping_by_likeness(texts, json_length(questions));

    JSON_FOREACH (question, questions) {
        json_object *group = json_at(groups, numbers[question_index]);

        if (!group) {
            group = json_object_new_object();
            json_set(group, "questions", json_object_new_array());
            json_object_array_add(groups, group);
        }
        json_object_array_add(json_get(group, "questions"), json_object_get(question));
        json_set_int(group, "count",
                     json_get_int(group, "count") + json_get_int(question, "count"));
    }
    json_object_array_sort(groups, by_count_descending);
    if (json_length(groups) > MOST_GROUPS)
        json_object_array_del_idx(groups, MOST_GROUPS, json_length(groups) - MOST_GROUPS);
    return groups;
}

static json_object *list_unanswered(struct request *req, GError **error)
{
    g_autoptr(json_object) unanswered =
        db_call(req->db, "select staff.list_unanswered($1)", DB_ARGS(req->session), error);

    if (!unanswered || !library_refresh(req->services, NULL, error))
        return NULL;

    json_object *reply = json_object_new_object();
    json_object *groups = group_questions(json_get(unanswered, "questions"));

    JSON_FOREACH (group, groups) {
        const char *question = json_get_text(json_at(json_get(group, "questions"), 0), "question");

        json_set(group, "nearest", finding_nearest_entry(req->services, question));
    }
    json_set(reply, "groups", groups);
    return reply;
}

static json_object *settle_unanswered(struct request *req, GError **error)
{
    return db_call(req->db, "select staff.settle_unanswered($1, $2, $3)",
                   DB_ARGS(req->session, request_field(req, "ids"), request_field(req, "entry_id")),
                   error);
}

static json_object *preview(struct request *req, GError **error)
{
    g_autofree const struct tool **tools = tools_for(AGENT_SUPPORT);

    return preview_answer(req->services, tools, request_field(req, "message"), error);
}

static json_object *get_status(struct request *req, GError **error)
{
    g_autoptr(json_object) progress =
        db_call(req->db, "select common.search_progress()", DB_NO_ARGS, error);
    if (!progress)
        return NULL;

    json_object *status = json_texts("no_encoder", req->services->no_encoder, NULL);

    json_set_int(status, "units", json_get_int(progress, "units"));
    json_set_int(status, "unencoded", json_get_int(progress, "unencoded"));
    json_set_bool(status, "is_running", json_get_bool(progress, "is_running"));
    return status;
}

const struct route knowledge_routes[] = {
    {"POST", "/api/staff/knowledge/preview", ACCESS_STAFF, preview,
     FIELDS({"message", FIELD_TEXT, true, 8000}), .pool = POOL_AGENT, .is_repeatable = true},
    {"GET", "/api/staff/knowledge/status", ACCESS_STAFF, get_status},
    {"GET", "/api/staff/faq", ACCESS_STAFF, list_entries},
    {"POST", "/api/staff/faq", ACCESS_STAFF, add_entry, FIELDS({"answers", FIELD_LIST})},
    {"POST", "/api/staff/faq/edit", ACCESS_STAFF, edit_entry,
     FIELDS({"id", FIELD_TEXT, true}, {"revision", FIELD_INTEGER, true})},
    {"POST", "/api/staff/faq/delete", ACCESS_STAFF, delete_entry, FIELDS({"id", FIELD_TEXT, true})},
    {"GET", "/api/staff/unanswered", ACCESS_STAFF, list_unanswered},
    {"POST", "/api/staff/unanswered/settle", ACCESS_STAFF, settle_unanswered,
     FIELDS({"ids", FIELD_LIST, true}, {"entry_id", FIELD_TEXT})},
    {0},
};
