/* shopdesk user add|link: accounts for the console, each opened by a one-time link. */
#include "cli/user.h"

#include <stdio.h>

#include "base/address.h"
#include "base/secret.h"
#include "cli/command.h"

extern const struct command command_user;

/* The token is in the fragment, which no server logs and no link preview fetches. */
static char *link_to(const char *base_url, const char *token)
{
    return g_strconcat(base_url, g_str_has_suffix(base_url, "/") ? "" : "/", "staff#/link/", token,
                       NULL);
}

bool user_first_link(Db *db, const char *base_url, char **link, GError **error)
{
    g_autofree char *token = secret_token(32);
    g_autofree char *hash = secret_hash(token);
    g_autoptr(json_object) owner =
        db_call(db, "select admin.issue_first_link($1)", DB_ARGS(hash), error);

    *link = json_get(owner, "id") ? link_to(base_url, token) : NULL;
    return owner;
}

static bool print_link(const Settings *settings, const char *token)
{
    g_autofree char *site = address_site_url(settings);
    g_autofree char *link = link_to(site, token);

    return puts(link) != EOF;
}

static bool run(const Settings *settings, int argc, char **argv, GError **error)
{
    g_autofree char *name = NULL;
    g_autofree char *role = NULL;
    const GOptionEntry options[] = {
        {"name", 0, 0, G_OPTION_ARG_STRING, &name, "The name that customers see", "NAME"},
        {"role", 0, 0, G_OPTION_ARG_STRING, &role, "owner or staff; the first is an owner", "ROLE"},
        {0},
    };
    if (!command_options(&command_user, options, &argc, &argv, error))
        return false;

    g_autoptr(Db) db = db_new(settings->database_url, "shopdesk-admin");
    g_autofree char *token = secret_token(32);
    g_autofree char *hash = secret_hash(token);
    const char *email = argc == 3 ? argv[2] : NULL;

    if (argc == 3 && g_str_equal(argv[1], "add"))
        return db_run(db, "select admin.add_user($1, $2, $3, $4)", DB_ARGS(email, name, role, hash),
                      error) &&
               print_link(settings, token);
    if ((argc == 2 || argc == 3) && g_str_equal(argv[1], "link"))
        return db_run(db, "select admin.issue_link($1, $2)", DB_ARGS(email, hash), error) &&
               print_link(settings, token);
    return command_misused(&command_user, error);
}

const struct command command_user = {
    .name = "user",
    .arguments = "add EMAIL [--name NAME] [--role owner|staff] | link [EMAIL]",
    .about = "Add a colleague, or print a new one-time sign-in link",
    .run = run,
};
