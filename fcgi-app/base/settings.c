#include "base/settings.h"

#include <string.h>

#include "base/json.h"
#include "base/log.h"

#define HF_ROUTER "https://router.huggingface.co/v1"

enum kind {
    TEXT,
    LIST,   /* comma-separated */
    FLAG,   /* 0 or 1 */
    NUMBER, /* from `min` to `max` */
    CHOICE, /* one of `allowed` */
    URL,    /* with one of the `allowed` schemes */
};

struct setting {
    const char *name;
    size_t offset;
    enum kind kind;
    const char *preset;
    const char *allowed;
    int min, max;
};

#define AT(member) offsetof(Settings, member)
#define WEB .allowed = "http, https"

static const struct setting table[] = {
    {"HOST", AT(host), TEXT, "127.0.0.1"},
    {"PORT", AT(port), NUMBER, "7860", .min = 1, .max = 65535},
    {"STATE_DIR", AT(state_dir), TEXT, ".state"},
    {"DEMO", AT(demo), FLAG, "0"},
    {"DEMO", AT(up_demo), FLAG, "1"},
    {"PUBLIC_URL", AT(public_url), URL, WEB},
    {"TRUSTED_PROXIES", AT(trusted_proxies), LIST},

    {"DATABASE_URL", AT(database_url), TEXT},
    {"AGENT_DATABASE_URL", AT(agent_database_url), TEXT},
    {"DESK_DATABASE_URL", AT(desk_database_url), TEXT},
    {"JOBS_DATABASE_URL", AT(jobs_database_url), TEXT},
    {"MAIL_DATABASE_URL", AT(mail_database_url), TEXT},
    {"REPORT_DATABASE_URL", AT(report_database_url), TEXT},
    {"REPORT_HOST", AT(report_host), TEXT, "127.0.0.1"},
    {"REPORT_PORT", AT(report_port), NUMBER, "0", .max = 65535},

    {"CHAT_LISTEN", AT(chat_listen), TEXT, "127.0.0.1:7861"},
    {"DESK_LISTEN", AT(desk_listen), TEXT, "127.0.0.1:7862"},
    {"METRICS_TOKEN", AT(metrics_token), TEXT},
    {"CHAT_WORKERS", AT(chat_workers), NUMBER, "32", .min = 1, .max = 2048},
    {"DESK_WORKERS", AT(desk_workers), NUMBER, "8", .min = 1, .max = 64},
    {"RATE_LIMIT_PER_MINUTE", AT(rate_limit_per_minute), NUMBER, "20", .max = 1000000},
    {"ORDER_LOOKUP", AT(order_lookup), CHOICE, .allowed = "open, verified"},

    {"HF_TOKEN", AT(hf_token), TEXT},
    {"LLM_BASE_URL", AT(llm_base_url), URL, WEB},
    {"LLM_API_KEY", AT(llm_api_key), TEXT},
    {"LLM_MODELS", AT(llm_models), LIST, "Qwen/Qwen2.5-7B-Instruct"},
    {"LLM_TOOL_MODE", AT(llm_tool_mode), CHOICE, "auto", .allowed = "auto, native, text"},
    {"LLM_TIMEOUT_S", AT(llm_timeout_s), NUMBER, "30", .min = 1, .max = 3600},
    {"LLM_MAX_TOKENS", AT(llm_max_tokens), NUMBER, "1024", .min = 16, .max = 100000},
    {"LLM_DAILY_TOKENS", AT(llm_daily_tokens), NUMBER, "0", .max = G_MAXINT},
    {"LLM_COOLDOWN_S", AT(llm_cooldown_s), NUMBER, "30", .max = 3600},
    {"LLM_LOOK_UP_FIRST", AT(llm_look_up_first), FLAG, "1"},
    {"LLM_GROUNDING", AT(llm_grounding), CHOICE, "strict", .allowed = "strict, figures"},
    {"LLM_ROLE", AT(llm_role), CHOICE, "auto", .allowed = "auto, agent, interpreter"},
    {"LLM_EXTRA_BODY", AT(llm_extra_body), TEXT},
    {"TURN_TIMEOUT_S", AT(turn_timeout_s), NUMBER, "90", .min = 1, .max = 3600},
    {"ENCODER", AT(encoder), CHOICE, "on", .allowed = "on, off"},
    {"MODELS_DIR", AT(models_dir), TEXT},
    {"INDEX_DIR", AT(index_dir), TEXT},
    {"HF_ENDPOINT", AT(hf_endpoint), URL, "https://huggingface.co", WEB},
    {"EMBEDDINGS_URL", AT(embeddings_url), URL, WEB},
    {"EMBEDDINGS_MODEL", AT(embeddings_model), TEXT},
    {"EMBEDDINGS_API_KEY", AT(embeddings_api_key), TEXT},

    {"SMTP_URL", AT(smtp_url), URL, .allowed = "smtp, smtps"},
    {"MAIL_FROM", AT(mail_from), TEXT},
    {"IMAP_URL", AT(imap_url), URL, .allowed = "imap, imaps"},
    {"SSL_CERT_FILE", AT(ssl_cert_file), TEXT},
    {"MICROSOFT_LOGIN_URL", AT(microsoft_login_url), URL, "https://login.microsoftonline.com", WEB},
    {"SHOPIFY_WEBHOOK_SECRET", AT(shopify_webhook_secret), TEXT},
    {"WOOCOMMERCE_WEBHOOK_SECRET", AT(woocommerce_webhook_secret), TEXT},
    {"WOOCOMMERCE_URL", AT(woocommerce_url), URL, WEB},
    {"WOOCOMMERCE_KEY", AT(woocommerce_key), TEXT},
    {"WOOCOMMERCE_SECRET", AT(woocommerce_secret), TEXT},
    {"SHOPIFY_URL", AT(shopify_url), URL, WEB},
    {"SHOPIFY_CLIENT_ID", AT(shopify_client_id), TEXT},
    {"SHOPIFY_CLIENT_SECRET", AT(shopify_client_secret), TEXT},
    {"SHOPIFY_TOKEN", AT(shopify_token), TEXT},

    {"RECEIPT_BACKEND", AT(receipt_backend), CHOICE, "deterministic",
     .allowed = "deterministic, hf_inference, llamacpp, modal_llm"},
    {"HF_RECEIPT_MODEL_REPO", AT(hf_receipt_model_repo), TEXT},
    {"HF_INFERENCE_URL", AT(hf_inference_url), URL, HF_ROUTER, WEB},
    {"LLAMACPP_URL", AT(llamacpp_url), URL, WEB},
    {"MODAL_LLM_ENDPOINT", AT(modal_llm_endpoint), URL, WEB},
    {"RECEIPT_VISION_MODEL", AT(receipt_vision_model), TEXT},
    {"RECEIPT_VISION_URL", AT(receipt_vision_url), URL, WEB},
    {"RECEIPT_VISION_API_KEY", AT(receipt_vision_api_key), TEXT},
    {"MODAL_RECEIPT_ENDPOINT", AT(modal_receipt_endpoint), URL, WEB},
    {"MODAL_SPEECH_ENDPOINT", AT(modal_speech_endpoint), URL, WEB},
    {"SPEECH_URL", AT(speech_url), URL, WEB},
    {"SPEECH_MODEL", AT(speech_model), TEXT},
    {"SPEECH_LANGUAGE", AT(speech_language), TEXT},
    {"SPEECH_API_KEY", AT(speech_api_key), TEXT},
    {0},
};

static char **split_list(const char *text)
{
    g_auto(GStrv) items = g_strsplit(text ? text : "", ",", -1);
    g_autoptr(GStrvBuilder) list = g_strv_builder_new();

    for (char **item = items; *item; item++) {
        if (*g_strstrip(*item))
            g_strv_builder_add(list, *item);
    }
    return g_strv_builder_end(list);
}

static bool is_allowed(const struct setting *setting, const char *value)
{
    g_auto(GStrv) allowed = split_list(setting->allowed);
    return value && g_strv_contains((const char *const *)allowed, value);
}

/* A message never repeats the value, which may hold a password. */
static bool store(const struct setting *setting, const char *value, void *member, GError **error)
{
    gint64 number = 0;

    switch (setting->kind) {
    case LIST:
        *(char ***)member = split_list(value);
        if (setting->preset && !**(char ***)member)
            return fail(error, ERROR_INVALID, "%s must name at least one item.", setting->name);
        return true;
    case FLAG:
        if (!g_ascii_string_to_signed(value, 10, 0, 1, &number, NULL))
            return fail(error, ERROR_INVALID, "%s must be 0 or 1.", setting->name);
        *(bool *)member = number;
        return true;
    case NUMBER:
        if (!g_ascii_string_to_signed(value, 10, setting->min, setting->max, &number, NULL))
            return fail(error, ERROR_INVALID, "%s must be a whole number from %d to %d.",
                        setting->name, setting->min, setting->max);
        *(int *)member = number;
        return true;
    case CHOICE:
        if (value && !is_allowed(setting, value))
            return fail(error, ERROR_INVALID, "%s must be one of: %s.", setting->name,
                        setting->allowed);
        break;
    case URL:
        if (value && !(is_allowed(setting, g_uri_peek_scheme(value)) && strstr(value, "://")))
            return fail(error, ERROR_INVALID, "%s must be a URL with one of these schemes: %s.",
                        setting->name, setting->allowed);
        break;
    case TEXT:
        break;
    }

    char *text = *(char **)member = g_strdup(value);
    if (text && setting->kind == URL && g_str_has_suffix(text, "/"))
        text[strlen(text) - 1] = '\0';
    return true;
}

/* Quotes are dropped, as a shell or systemd would on reading the same file. */
static char *unquote(const char *value)
{
    char *bare = *value == '"' || *value == '\'' ? g_shell_unquote(value, NULL) : NULL;
    return bare ?: g_strdup(value);
}

static bool is_setting(const char *name)
{
    for (const struct setting *setting = table; setting->name; setting++) {
        if (g_str_equal(setting->name, name))
            return true;
    }
    return false;
}

static char *after(char *text, const char *prefix)
{
    return g_str_has_prefix(text, prefix) ? text + strlen(prefix) : text;
}

static bool read_file(const char *path, GHashTable *values, GError **error)
{
    g_autofree char *text = NULL;
    size_t length;
    if (!g_file_get_contents(path, &text, &length, error))
        return false;
    if (strlen(text) < length)
        return fail(error, ERROR_INVALID, "%s is not plain text. Save it as UTF-8.", path);

    g_auto(GStrv) lines = g_regex_split_simple("\r\n?|\n", after(text, "\uFEFF"), G_REGEX_RAW, 0);
    for (int i = 0; lines[i]; i++) {
        char *line = g_strstrip(lines[i]);
        if (!*line || *line == '#')
            continue;

        g_auto(GStrv) pair = g_strsplit(after(line, "export "), "=", 2);
        if (!pair[0] || !pair[1])
            return fail(error, ERROR_INVALID, "%s, line %d: expected KEY=value.", path, i + 1);
        if (!is_setting(g_strstrip(pair[0])))
            log_error("%s, line %d: there is no such setting, so it is ignored.", path, i + 1);
        g_hash_table_insert(values, g_strdup(pair[0]), unquote(g_strstrip(pair[1])));
    }
    return true;
}

static void default_to(char **member, const char *value)
{
    if (!*member)
        *member = g_strdup(value);
}

static bool is_host(const char *text)
{
    return !text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS ".:-[]")];
}

static bool is_network(const char *text)
{
    g_auto(GStrv) parts = g_strsplit(text, "/", 2);
    int bits = strchr(text, ':') ? 128 : 32;

    return g_hostname_is_ip_address(parts[0]) && !strchr(text, '%') &&
           (!parts[1] || g_ascii_string_to_signed(parts[1], 10, 0, bits, NULL, NULL));
}

/* The defaults that follow from other settings. */
static bool derive(Settings *settings, GError **error)
{
    default_to(&settings->agent_database_url, settings->database_url);
    default_to(&settings->desk_database_url, settings->database_url);
    default_to(&settings->jobs_database_url, settings->database_url);
    default_to(&settings->mail_database_url, settings->database_url);

    if (settings->hf_token)
        default_to(&settings->llm_base_url, HF_ROUTER);
    /* Hugging Face's token goes to Hugging Face alone. */
    if (g_strcmp0(settings->llm_base_url, HF_ROUTER) == 0)
        default_to(&settings->llm_api_key, settings->hf_token);

    g_autoptr(json_object) extra_body = json_parse(settings->llm_extra_body ?: "{}", -1, NULL);

    if (!json_object_is_type(extra_body, json_type_object))
        return fail(error, ERROR_INVALID, "LLM_EXTRA_BODY must be a JSON object.");
    if (!is_host(settings->host))
        return fail(error, ERROR_INVALID, "HOST must be an address or a host name.");
    if (!is_host(settings->report_host))
        return fail(error, ERROR_INVALID, "REPORT_HOST must be an address or a host name.");
    for (char **proxy = settings->trusted_proxies; *proxy; proxy++) {
        if (!is_network(*proxy))
            return fail(error, ERROR_INVALID,
                        "TRUSTED_PROXIES must list addresses or networks, such as 10.0.0.0/8.");
    }
    if (settings->woocommerce_url && settings->shopify_url)
        return fail(error, ERROR_INVALID, "Set WOOCOMMERCE_URL or SHOPIFY_URL, not both.");
    if (settings->woocommerce_url && !(settings->woocommerce_key && settings->woocommerce_secret))
        return fail(error, ERROR_INVALID,
                    "WOOCOMMERCE_URL needs WOOCOMMERCE_KEY and WOOCOMMERCE_SECRET.");
    if (settings->shopify_url && !settings->shopify_token &&
        !(settings->shopify_client_id && settings->shopify_client_secret))
        return fail(
            error, ERROR_INVALID,
            "SHOPIFY_URL needs SHOPIFY_CLIENT_ID and SHOPIFY_CLIENT_SECRET, or SHOPIFY_TOKEN.");
    if (settings->smtp_url && !settings->mail_from)
        return fail(error, ERROR_INVALID, "SMTP_URL needs MAIL_FROM, the address to send from.");
    return true;
}

Settings *settings_load(const char *config_path, GError **error)
{
    g_autoptr(GHashTable) file = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    if (config_path && !read_file(config_path, file, error))
        return NULL;

    g_autoptr(Settings) settings = g_new0(Settings, 1);
    settings->config_path = config_path ? g_canonicalize_filename(config_path, NULL) : NULL;
    for (const struct setting *setting = table; setting->name; setting++) {
        const char *value = g_getenv(setting->name);
        if (!value)
            value = g_hash_table_lookup(file, setting->name);
        if (!value || !*value)
            value = setting->preset;
        else if (setting->offset == AT(llm_models))
            settings->names_llm_models = true;
        if (!store(setting, value, G_STRUCT_MEMBER_P(settings, setting->offset), error))
            return NULL;
    }
    return derive(settings, error) ? g_steal_pointer(&settings) : NULL;
}

void settings_free(Settings *settings)
{
    for (const struct setting *setting = table; setting->name; setting++) {
        if (setting->kind == LIST)
            g_strfreev(G_STRUCT_MEMBER(char **, settings, setting->offset));
        else if (setting->kind != FLAG && setting->kind != NUMBER)
            g_free(G_STRUCT_MEMBER(char *, settings, setting->offset));
    }
    g_free(settings->config_path);
    g_free(settings);
}

char **settings_command(const Settings *settings, const char *command)
{
    g_autofree char *binary = g_file_read_link("/proc/self/exe", NULL);
    g_autoptr(GStrvBuilder) argv = g_strv_builder_new();

    g_strv_builder_add(argv, binary);
    if (settings->config_path)
        g_strv_builder_add_many(argv, "--config", settings->config_path, NULL);
    g_strv_builder_add(argv, command);
    return g_strv_builder_end(argv);
}

char *settings_cache(const char *setting, const char *name)
{
    if (setting)
        return g_canonicalize_filename(setting, NULL);
    return g_build_filename(g_get_user_cache_dir(), "shopdesk", name, NULL);
}
