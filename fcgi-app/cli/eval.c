/* shopdesk eval: scores a model on scripted conversations, in a scratch copy of a shop. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>

#include "agent/conversation.h"
#include "base/share.h"
#include "base/signals.h"
#include "cli/command.h"
#include "cli/eval_shop.h"
#include "eval/scratch.h"
#include "eval/script.h"
#include "eval/trial.h"
#include "eval/verdict.h"
#include "tools/registry.h"

#define MOST_ROUNDS 100
#define UNSET G_MININT

extern const struct command command_eval;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

/* Runs with one model and no fallback, and without the live settings that would skew the score. */
static bool evaluate(const Settings *live, const struct exam *exam, GError **error)
{
    const char *model = exam->model, *folder = exam->folder;
    Settings settings = *live;

    settings.llm_models = (char *[]){(char *)model, NULL};
    settings.llm_base_url = g_str_equal(model, BUILTIN_MODEL) ? NULL : live->llm_base_url;
    settings.llm_daily_tokens = 0;
    settings.order_lookup = (char *)"open";
    settings.smtp_url = NULL;

    int signals = signals_open(SIGNALS(SIGINT, SIGTERM, SIGHUP, SIGPIPE));
    g_autoptr(Scratch) scratch = scratch_new(&settings, !folder, error);
    if (!scratch)
        return false;

    g_autoptr(Services) services = services_new(&settings, scratch_agent(scratch), error);
    g_autofree const struct tool **tools = tools_for(AGENT_SUPPORT);
    const struct stage stage = {services, tools, scratch, signals,
                                folder ? verdict_judge : script_judge};

    if (services && services->no_encoder)
        fprintf(stderr, "%s\n", services->no_encoder);
    return services && (!folder || eval_shop_load(services, folder, signals, error)) &&
           trial_run_all(&stage, exam, error);
}

static json_object *load_conversations(const char *file, const char *folder, const char *only,
                                       GError **error)
{
    g_autofree char *path = folder ? g_build_filename(folder, "conversations.jsonl", NULL)
                            : file ? g_strdup(file)
                                   : share_path("data/eval.json");

    return (folder ? verdict_load : script_load)(path, only ?: "", error);
}

static bool run(const Settings *settings, int argc, char **argv, GError **error)
{
    g_autofree char *model = NULL, *only = NULL, *transcripts_path = NULL;
    int rounds = UNSET;
    const GOptionEntry options[] = {
        {"model", 0, 0, G_OPTION_ARG_STRING, &model, "One of LLM_MODELS, or " BUILTIN_MODEL, "ID"},
        {"rounds", 0, 0, G_OPTION_ARG_INT, &rounds,
         "Play each conversation N times (4; 1 for a folder)", "N"},
        {"only", 0, 0, G_OPTION_ARG_STRING, &only, "Play those whose id starts so", "PREFIX"},
        {"transcripts", 0, 0, G_OPTION_ARG_FILENAME, &transcripts_path,
         "Write each conversation as a line of JSON", "FILE"},
        {0},
    };

    if (!command_options(&command_eval, options, &argc, &argv, error))
        return false;
    if (argc > 2)
        return command_misused(&command_eval, error);

    const char *place = argc == 2 ? argv[1] : NULL;
    const char *folder = place && g_file_test(place, G_FILE_TEST_IS_DIR) ? place : NULL;

    if (rounds == UNSET)
        rounds = folder ? 1 : 4;
    if (rounds < 1 || rounds > MOST_ROUNDS)
        return fail(error, ERROR_INVALID, "--rounds must be from 1 to %d.", MOST_ROUNDS);
    if (g_strcmp0(model, BUILTIN_MODEL) && !conversation_check_model(settings, model, NULL))
        return fail(error, ERROR_INVALID,
                    "%s is not set up. Set LLM_BASE_URL, and name it in LLM_MODELS.", model);

    g_autoptr(json_object) conversations = load_conversations(place, folder, only, error);
    g_autoptr(FILE) transcripts = NULL;

    if (!conversations)
        return false;
    if (transcripts_path && !(transcripts = fopen(transcripts_path, "we")))
        return fail(error, ERROR_INVALID, "Cannot write %s: %s.", transcripts_path,
                    g_strerror(errno));
    return evaluate(settings,
                    &(struct exam){model ?: conversation_default_model(settings), folder,
                                   conversations, rounds, transcripts},
                    error);
}

const struct command command_eval = {
    .name = "eval",
    .arguments = "[FILE|FOLDER] [--model ID] [--rounds N] [--only PREFIX] [--transcripts FILE]",
    .about = "Score a model on scripted conversations, away from the live shop",
    .run = run,
    .asks_models = true,
};
