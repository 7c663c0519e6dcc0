/* What the shop asks of other programs: models, the mail server and OCR. */
#include "agent/model/probe.h"
#include "clients/courier.h"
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
    g_autoptr(MailAccount) account = mail_account_new(visit->settings, NULL);
    g_autoptr(GError) error = NULL;

    if (!account->smtp.url)
        visit_report(visit, NOTE, "mail", "None is sent. Set SMTP_URL and MAIL_FROM.");
    else if (!courier_greet(&account->smtp, &error))
        visit_report(visit, FAULT, "mail", "Check the host, port and password in SMTP_URL: %s",
                     error->message);
    else if (!visit->settings->public_url)
        visit_report(visit, NOTE, "mail", "The server answers. For links in mail, set PUBLIC_URL.");
    else
        visit_report(visit, SOUND, "mail", "The server answers.");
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
