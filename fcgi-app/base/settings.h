/* What the operator sets, from the environment or a file. docs/settings.md describes each. */
#pragma once

#include "base/error.h"

/* Text that is unset or empty is NULL. A list is never NULL. */
typedef struct settings {
    char *config_path; /* absolute */

    char *host;
    int port;
    char *state_dir;
    bool demo;
    bool up_demo; /* DEMO again, with the default that `shopdesk up` gives it */
    char *public_url;
    char **trusted_proxies;

    char *database_url;
    char *agent_database_url;
    char *desk_database_url;
    char *jobs_database_url;
    char *mail_database_url;
    char *report_database_url;
    char *report_host;
    int report_port; /* 0 for none */

    char *chat_listen;
    char *desk_listen;
    char *metrics_token;
    int chat_workers;
    int desk_workers;
    int rate_limit_per_minute;
    char *order_lookup; /* NULL leaves it to the shop: open while it is the demo. */

    char *hf_token;
    char *llm_base_url;
    char *llm_api_key;
    char **llm_models;
    bool names_llm_models; /* otherwise they are a preset, for model_choose() to replace */
    char *llm_extra_body;
    char *llm_grounding;
    char *llm_role;
    char *llm_tool_mode;
    int llm_timeout_s;
    int llm_max_tokens;
    int llm_daily_tokens;
    int llm_cooldown_s;
    bool llm_look_up_first;
    int turn_timeout_s;
    char *encoder;
    char *models_dir; /* NULL for the user's cache: see settings_cache() */
    char *index_dir;  /* likewise */
    char *hf_endpoint;
    char *embeddings_url;
    char *embeddings_model;
    char *embeddings_api_key;

    char *smtp_url;
    char *mail_from;
    char *imap_url;
    char *ssl_cert_file;
    char *microsoft_login_url;
    char *shopify_webhook_secret;
    char *woocommerce_webhook_secret;
    char *woocommerce_url;
    char *woocommerce_key;
    char *woocommerce_secret;
    char *shopify_url;
    char *shopify_client_id;
    char *shopify_client_secret;
    char *shopify_token;

    char *receipt_backend;
    char *hf_receipt_model_repo;
    char *hf_inference_url;
    char *llamacpp_url;
    char *modal_llm_endpoint;
    char *receipt_vision_model;
    char *receipt_vision_url;
    char *receipt_vision_api_key;
    char *modal_receipt_endpoint;
    char *modal_speech_endpoint;
    char *speech_url;
    char *speech_model;
    char *speech_language;
    char *speech_api_key;
} Settings;

/* Reads the KEY=value file, if one is named, under the environment. An error names the setting. */
Settings *settings_load(const char *config_path, GError **error);
void settings_free(Settings *settings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Settings, settings_free)

/* The argument vector that runs one of this program's commands on the same settings file. */
char **settings_command(const Settings *settings, const char *command);

/* The folder that a setting names or, if it is unset, the folder `name` in the user's cache. */
char *settings_cache(const char *setting, const char *name);
