/* Joins the chat client, the reply parser and the fact check, and judges what comes of them. */
#include "agent/model/ask.h"

#include <string.h>

#include "agent/facts/check.h"
#include "agent/model/health.h"
#include "agent/model/reply.h"
#include "agent/progress.h"
#include "base/text.h"
#include "text/wordlist.h"

#define STOP_WORD "\nObservation:"
#define MAX_THOUGHT_CHARS 300
#define BARE_MAX_TOKENS 256
#define PACE_MS 40
#define CROWDED_PACE_MS 90
/* An answer that is over sooner than this is never slowed by pacing. */
#define UNPACED_US (100 * G_TIME_SPAN_MILLISECOND)
/* Long enough for a preamble to reach its call, and short enough for an answer to stream. */
#define HOLD_US (900 * G_TIME_SPAN_MILLISECOND)

struct listening {
    Turn *turn;
    const struct question *question;
    ReplyParser *parser;
    FactCheck *check;
    GString *draft; /* the answer as written, which the fact check may not have let through */
    gint64 held_at, first_word_at, caught_at; /* 0 until then */
    bool withdrew_words;
};

static bool is_in_text(const struct question *question)
{
    return question->quirks & QUIRK_NO_TOOLS;
}

static bool has_passed(gint64 span, gint64 since)
{
    return since && g_get_monotonic_time() - since > span;
}

static void say(const char *text, size_t length, void *data)
{
    struct listening *listening = data;
    const char *passed = fact_check_feed(listening->check, text, length);

    g_string_append_len(listening->draft, text, length);
    if (!passed) {
        turn_unsay(listening->turn);
        listening->caught_at = listening->caught_at ?: g_get_monotonic_time();
    } else if (*passed) {
        turn_say(listening->turn, passed, -1);
        listening->first_word_at = listening->first_word_at ?: g_get_monotonic_time();
    }
}

static void unsay(void *data)
{
    struct listening *listening = data;

    turn_unsay(listening->turn);
    fact_check_free(listening->check);
    listening->check = fact_check_new(listening->turn);
    g_string_truncate(listening->draft, 0);
    listening->first_word_at = listening->caught_at = 0;
    listening->withdrew_words = true;
}

/*
 * Text that failed the fact check may be only a preamble to a call, so reading continues briefly.
 * It continues to the end if the server may have left out the tools, which only its usage would
 * show.
 */
static bool on_text(const char *text, size_t length, void *data)
{
    struct listening *listening = data;
    bool may_leave = is_in_text(listening->question) || listening->question->calls_natively;

    return reply_parser_feed(listening->parser, text, length) &&
           !(may_leave && has_passed(HOLD_US, listening->caught_at));
}

/* A wrong guess costs only the streaming: an answer is then shown when it is complete. */
static bool sounds_like_planning(const char *text)
{
    return text_holds_any(text, wordlist_phrases("models", "planning"));
}

/* Where tools are offered natively, unlabelled text is the answer if no call soon follows. */
static void weigh_held_text(struct listening *listening)
{
    const char *held = reply_parser_held_text(listening->parser);

    if (!held || is_in_text(listening->question))
        return;
    listening->held_at = listening->held_at ?: g_get_monotonic_time();
    if (has_passed(HOLD_US, listening->held_at) && !sounds_like_planning(held))
        reply_parser_trust_plain_text(listening->parser);
}

static bool on_wait(void *data)
{
    struct listening *listening = data;

    weigh_held_text(listening);
    return turn_pulse(listening->turn);
}

/* In a crowd, waking for every token would delay everyone more than waiting does. */
static int pace_ms(void *data)
{
    const struct listening *listening = data;

    if (listening->turn->is_crowded)
        return CROWDED_PACE_MS;
    return has_passed(UNPACED_US, listening->first_word_at) ? PACE_MS : 0;
}

struct chat_server model_server(const Settings *settings, const char *model)
{
    return (struct chat_server){settings->llm_base_url, settings->llm_api_key, model,
                                settings->llm_timeout_s * 1000, settings->llm_extra_body};
}

static ChatReply *send_question(struct listening *listening)
{
    const struct question *question = listening->question;
    Turn *turn = listening->turn;
    const Settings *settings = turn->services->settings;
    bool is_text = is_in_text(question);
    /* The stop word can fire inside reasoning, which may be what spoilt the last reply. */
    bool may_stop =
        is_text && !question->correction && !(question->quirks & QUIRK_STARTS_IN_REASONING);
    struct prompt_style style = {
        .is_text = is_text,
        .has_no_system_role = question->quirks & QUIRK_NO_SYSTEM_ROLE,
        .has_calls_in_content = question->quirks & QUIRK_CALLS_IN_CONTENT,
        .has_no_foreign_calls = question->quirks & QUIRK_NO_FOREIGN_CALLS,
        .echoes = question->echoes,
        .size = question->size,
    };
    g_autofree char *messages =
        prompt_messages(question->prompt, turn, style, question->correction);
    struct chat_server server = model_server(settings, question->model);
    struct chat_request request = {
        .server = &server,
        .messages = messages,
        .tools = is_text ? NULL : prompt_tools(question->prompt),
        .forbids_calls = turn->steps->len >= MAX_TOOL_CALLS,
        .stop = may_stop ? STOP_WORD : NULL,
        .max_tokens = question->size == PROMPT_BARE ? MIN(settings->llm_max_tokens, BARE_MAX_TOKENS)
                                                    : settings->llm_max_tokens,
        .quirks = question->quirks,
        .on_text = on_text,
        .on_wait = on_wait,
        .pace_ms = pace_ms,
        .data = listening,
    };

    return chat_send(turn->services->http, &request);
}

void correction_clear(struct correction *correction)
{
    g_free(correction->reply);
    g_free(correction->tool);
    g_free(correction->reason);
    *correction = (struct correction){0};
}

void verdict_clear(Verdict *verdict)
{
    chat_reply_free(verdict->chat);
    g_free(verdict->decision.thought);
    json_object_put(verdict->decision.input);
    json_object_put(verdict->echo);
    correction_clear(&verdict->correction);
}

static void correct(Verdict *verdict, enum verdict_kind kind, const char *tool, const char *reply,
                    const char *reason)
{
    correction_clear(&verdict->correction);
    verdict->kind = kind;
    verdict->correction = (struct correction){g_strdup(reply), g_strdup(tool), g_strdup(reason)};
}

static void judge_call(Verdict *verdict, const Turn *turn, const Call *call)
{
    const char *objection =
        turn->steps->len >= MAX_TOOL_CALLS
            ? "Not run: you can use no more tools. Answer the customer from the results so far."
        : tool_find_repeat(turn, call->tool, call->input)
            ? "Not run: you have already made this call. Answer the customer from its result."
            : NULL;

    if (objection) {
        correct(verdict, VERDICT_MALFORMED, call->tool->name, json_dump(call->input), objection);
        return;
    }
    verdict->kind = VERDICT_DECIDED;
    verdict->decision.tool = call->tool;
    verdict->decision.input = json_object_get(call->input);
}

/* Of several calls the first usable one runs. The model can make the others when next asked. */
static void judge_native_calls(Verdict *verdict, const Turn *turn)
{
    GArray *calls = verdict->chat->calls;

    for (guint i = 0; i < calls->len && verdict->kind != VERDICT_DECIDED; i++) {
        const struct chat_call *written = &g_array_index(calls, struct chat_call, i);
        g_auto(Call) call = call_read(turn->tools, written->name->str, written->arguments->str);
        g_autofree char *name = g_strndup(*written->name->str ? written->name->str : "none", 64);

        /* Servers refuse a history with broken arguments or an odd name in it. */
        if (call.tool)
            judge_call(verdict, turn, &call);
        else
            correct(verdict, VERDICT_MALFORMED,
                    g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-", '_'), "{}",
                    call.problem ?: "That is no tool. To answer the customer, just write.");
        if (verdict->kind == VERDICT_DECIDED)
            verdict->echo = chat_reply_echo(verdict->chat, written);
    }
}

static void judge_answer(Verdict *verdict, struct listening *listening)
{
    const char *rest = fact_check_finish(listening->check);

    fact_check_record(listening->check, listening->draft->str);
    if (rest) {
        turn_say(listening->turn, rest, -1);
        verdict->kind = VERDICT_DECIDED;
        verdict->admits = fact_check_admits(listening->check);
        return;
    }
    verdict->is_baseless = g_str_equal(fact_check_catch(listening->check)->kind, CATCH_STATEMENT);
    g_string_prepend(listening->draft, is_in_text(listening->question) ? "Final Answer: " : "");
    correct(verdict, VERDICT_UNSUPPORTED, NULL, listening->draft->str,
            fact_check_catch(listening->check)->reason);
}

/* Some shops show thoughts to customers, so one that states an unsupported fact is dropped. */
static char *checked_thought(const Turn *turn, const char *thought)
{
    if (!thought)
        return NULL;

    g_autoptr(FactCheck) check = fact_check_new_for_figures(turn);
    bool stands = fact_check_feed(check, thought, -1) && fact_check_finish(check);
    return stands ? text_shorten(thought, MAX_THOUGHT_CHARS) : NULL;
}

static void judge(Verdict *verdict, struct listening *listening)
{
    const Turn *turn = listening->turn;
    const ChatReply *chat = verdict->chat;
    const struct reply *reply =
        reply_parser_finish(listening->parser, chat->outcome == CHAT_OUT_OF_TOKENS);

    if (chat->calls->len)
        judge_native_calls(verdict, turn);
    else if (reply->is_answer && strstr(listening->draft->str, CORRECTION_OPENING))
        correct(verdict, VERDICT_MALFORMED, NULL, "",
                "Write to the customer, about their message.");
    else if (reply->is_answer)
        judge_answer(verdict, listening);
    else if (reply->call.tool)
        judge_call(verdict, turn, &reply->call);
    else
        correct(verdict, VERDICT_MALFORMED, NULL, chat->text->str, reply->call.problem);

    if (verdict->kind == VERDICT_DECIDED)
        verdict->decision.thought = checked_thought(turn, reply->thought);
    verdict->called_in_text = reply->has_labels && !chat->calls->len;
    verdict->called_in_content = reply->call.tool && !reply->has_labels && !chat->calls->len &&
                                 !is_in_text(listening->question);
    verdict->began_in_reasoning = reply->had_lone_tag;
    verdict->withdrew_words = listening->withdrew_words;
}

Verdict model_ask(Turn *turn, const struct question *question)
{
    g_autoptr(GString) draft = g_string_new(NULL);
    struct listening listening = {turn, question, .check = fact_check_new(turn), .draft = draft};
    g_autoptr(ReplyParser) parser = listening.parser = reply_parser_new(&(struct reply_options){
        .tools = turn->tools,
        .trusts_plain_text = question->calls_natively && !is_in_text(question),
        .starts_in_reasoning = question->quirks & QUIRK_STARTS_IN_REASONING,
        .say = say,
        .unsay = unsay,
        .data = &listening,
    });
    Verdict verdict = {VERDICT_FAILED, send_question(&listening)};

    turn->prompt_tokens += verdict.chat->prompt_tokens;
    turn->completion_tokens += verdict.chat->completion_tokens;
    if (verdict.chat->outcome == CHAT_COMPLETE || verdict.chat->outcome == CHAT_OUT_OF_TOKENS)
        judge(&verdict, &listening);
    if (verdict.kind != VERDICT_DECIDED || verdict.decision.tool)
        turn_unsay(turn);
    fact_check_free(listening.check);
    return verdict;
}
