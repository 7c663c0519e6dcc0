/* What the shop asks of other programs: models, the mail server and OCR. */
#include "agent/model/probe.h"
#include "doctor/visit.h"
#include "shop/mail_account.h"
#include "tools/registry.h"

#define MODEL_PATIENCE_S 30

void check_models(struct visit *visit)
{
    g_autofree const struct tool **tools = tools_for(AGENT_SUPPORT);
    g_autoptr(json_object) probe = model_probe(visit->settings, visit->db, tools, MODEL_PATIENCE_S);

    if (!visit->settings->llm_base_url)
        visit_report(visit, NOTE, "model",
                     "The built-in planner answers. For a model, set LLM_BASE_URL or HF_TOKEN.");
    JSON_FOREACH (model, json_get(probe, "models")) {
        const char *id = json_get_text(model, "id"), *warning = json_get_text(model, "warning");

        if (!json_get_bool(model, "ok"))
            visit_report(visit, FAULT, "model",
                         "%s: %s Check LLM_BASE_URL, LLM_API_KEY and LLM_MODELS.", id,
                         json_get_text(model, "error"));
        else if (warning)
            visit_report(visit, NOTE, "model", "%s: %s", id, warning);
        else
            visit_report(visit, SOUND, "model", "%s calls tools in %s mode, and took %d ms.", id,
                         json_get_text(model, "mode"), (int)json_get_int(model, "latency_ms"));
    }
}

void check_mail(struct visit *visit)
{
    g_autoptr(MailAccount) account = mail_account_new(
        visit->settings, db_call(visit->db, "select internal.mail_account(m) from data.mailbox m",
                                 DB_NO_ARGS, NULL));
    g_autoptr(Http) http = http_new();
    g_autoptr(json_object) findings = mail_account_test(account, http);
    const char *sending = json_get_text(json_get(findings, "smtp"), "error");
    const char *reading = json_get_text(json_get(findings, "imap"), "error");

    if (!account->smtp.url)
        visit_report(
            visit, NOTE, "mail",
            "None is sent. Set SMTP_URL and MAIL_FROM, or connect a mailbox in the console.");
    else if (sending)
        visit_report(visit, FAULT, "mail", "Check the host, port and password in %s: %s",
                     visit->settings->smtp_url ? "SMTP_URL" : "the console", sending);
    else if (!visit->settings->public_url)
        visit_report(visit, NOTE, "mail", "The server answers. For links in mail, set PUBLIC_URL.");
    else
        visit_report(visit, SOUND, "mail", "The server answers.");

    if (account->imap.url)
        visit_report(visit, reading ? FAULT : SOUND, "mailbox", "%s",
                     reading ?: "The mailbox can be read.");
}

void check_ocr(struct visit *visit)
{
    g_autofree char *languages = NULL;
    g_autofree char *complaints = NULL;
    g_autofree char *pdf_reader = g_find_program_in_path("pdftotext");

    g_spawn_command_line_sync("tesseract --list-langs", &languages, &complaints, NULL, NULL);
    if (languages && strstr(languages, "\neng\n"))
        visit_report(visit, SOUND, "OCR", "tesseract reads English.");
    else if (visit->settings->modal_receipt_endpoint)
        visit_report(visit, NOTE, "OCR",
                     "Photos depend on MODAL_RECEIPT_ENDPOINT, which was not tried.");
    else
        visit_report(
            visit, FAULT, "OCR",
            "Photos of bills cannot be read. Install tesseract-ocr and tesseract-ocr-eng.");
    if (!pdf_reader)
        visit_report(visit, NOTE, "OCR", "Bills in PDF cannot be read. Install poppler-utils.");
}
