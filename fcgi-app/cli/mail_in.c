/* shopdesk mail-in: the host's mail server pipes each message for the shop to this command. */
#include <stdio.h>

#include "cli/command.h"
#include "db/db.h"
#include "intake/mail/letter.h"
#include "intake/mail/limits.h"
#include "shop/mail_account.h"

extern const struct command command_mail_in;

/* One byte past the limit is enough for the reader to refuse it. */
static GBytes *read_input(void)
{
    char *bytes = g_malloc(MAX_MAIL_BYTES + 1);

    return g_bytes_new_take(bytes, fread(bytes, 1, MAX_MAIL_BYTES + 1, stdin));
}

static bool run(const Settings *settings, int argc, char **argv, GError **error)
{
    gboolean quiet = false;
    const GOptionEntry options[] = {
        {"quiet", 'q', 0, G_OPTION_ARG_NONE, &quiet, "Print nothing unless it fails", NULL},
        {0},
    };
    if (!command_options(&command_mail_in, options, &argc, &argv, error))
        return false;
    if (argc != 1)
        return command_misused(&command_mail_in, error);

    g_autoptr(MailAccount) account = mail_account_new(settings, NULL);
    g_autoptr(GBytes) raw = read_input();
    g_autoptr(json_object) letter = letter_read(raw, account->address, error);
    if (!letter)
        return false;

    g_autoptr(Db) db = db_new(settings->mail_database_url, "shopdesk-mail");
    g_autoptr(json_object) receipt =
        db_call(db, "select mail_in.receive_mail($1)", DB_ARGS(json_dump(letter)), error);

    /* An ignored mail is a success: a failure would bounce, and that is one more automatic mail. */
    if (receipt && !quiet)
        printf("%s: %s\n", json_get_text(receipt, "outcome"),
               json_get_text(receipt, "ticket") ?: "an automatic mail");
    return receipt != NULL;
}

const struct command command_mail_in = {
    .name = "mail-in",
    .arguments = "[--quiet]",
    .about = "Take one mail on stdin: a reply joins its ticket, a new mail opens one",
    .run = run,
};
