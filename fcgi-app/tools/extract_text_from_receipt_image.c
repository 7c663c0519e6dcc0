/* Reads the text of the turn's photo or PDF. */
#include "agent/stock/agent.h"
#include "base/text.h"
#include "clients/ocr.h"
#include "intake/bill/bill.h"

/* A reading whose own figures bear out its total is very unlikely to be a misreading. */
static int judge(const char *text)
{
    g_autoptr(json_object) bill = bill_parse(text, true);

    if (json_get_bool(bill, "is_confirmed"))
        return OCR_CERTAIN;
    /* A total that was mended has the rest of the foot behind it. */
    return (json_get(bill, "total") != NULL) + (json_get(bill, "warnings") != NULL);
}

static json_object *run(const struct tool_call *call, GError **error)
{
    const Services *services = call->turn->services;
    g_autoptr(GString) account = g_string_new(NULL);
    const struct ocr ocr = {services->http, services->settings->modal_receipt_endpoint,
                            call->turn->deadline, judge, account};
    g_autofree char *text = ocr_read(&ocr, call->turn->attachment, error);

    if (!text)
        return NULL;
    if (g_utf8_strlen(text, -1) > MAX_BILL_CHARS)
        return fail(error, ERROR_TOO_LARGE, "The bill has more than %d characters.",
                    MAX_BILL_CHARS);

    json_object *result = json_texts("text", text, "account", account->str, NULL);

    if (text_is_blank(text))
        json_set_text(
            result, "question",
            "I can see no text in that image. Could you take it again, closer and in good light?");
    return result;
}

static void describe(json_object *result, GString *out)
{
    g_string_append_printf(out, "%s It holds %ld characters.", json_get_text(result, "account"),
                           g_utf8_strlen(json_get_text(result, "text"), -1));
}

const struct tool tool_extract_text_from_receipt_image = {
    .name = "extract_text_from_receipt_image",
    .about = "Read the text of the attached photo or PDF.",
    .agents = AGENT_STOCK,
    .run = run,
    .describe = describe,
};
