/* shopdesk report-login: a connection string that can read the schema `report` and no more. */
#include <stdio.h>

#include "base/secret.h"
#include "cli/command.h"
#include "db/db.h"
#include "db/url.h"

extern const struct command command_report_login;

static bool print_url(const Settings *settings, const char *user, const char *password)
{
    struct db_login login = {user, password};

    if (settings->report_port) {
        login.host = settings->report_host;
        login.port = settings->report_port;
    }
    g_autofree char *url = db_url_for(settings->database_url, login);
    return puts(url) != EOF;
}

static bool run(const Settings *settings, int argc, char **argv, GError **error)
{
    g_autofree char *grantee = NULL;
    const GOptionEntry options[] = {
        {"grant", 0, 0, G_OPTION_ARG_STRING, &grantee, "Use a database login that you made",
         "NAME"},
        {0},
    };
    if (!command_options(&command_report_login, options, &argc, &argv, error))
        return false;
    if (argc != 1)
        return command_misused(&command_report_login, error);

    g_autoptr(Db) db = db_new(settings->database_url, "shopdesk-admin");
    if (grantee)
        return db_run(db, "select admin.grant_reports($1)", DB_ARGS(grantee), error) &&
               print_url(settings, grantee, NULL);
    if (settings->report_database_url)
        return puts(settings->report_database_url) != EOF;

    g_autofree char *password = secret_token(24);
    g_autoptr(json_object) login =
        db_call(db, "select to_json(admin.set_report_password($1))", DB_ARGS(password), error);
    return login && print_url(settings, json_object_get_string(login), password);
}

const struct command command_report_login = {
    .name = "report-login",
    .arguments = "[--grant NAME]",
    .about = "Renew the read-only login for reports, and print it",
    .run = run,
};
