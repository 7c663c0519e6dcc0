#include "jobs/mailbox.h"

#include "clients/imap.h"
#include "intake/mail/letter.h"
#include "intake/mail/limits.h"
#include "shop/mail_account.h"

#define ROUND_US (20 * G_USEC_PER_SEC) /* the claim lasts for this and the largest mail */
#define UIDS_AT_ONCE 200
#define MOST_TRIES 3

struct round {
    Chore *chore;
    MailAccount *account;
    Imap *imap;
    struct imap_counters counters;
    gint64 uid; /* the first that is not done with */
    gint64 end;
};

static json_object *read_letter(struct round *round, const struct imap_entry *entry,
                                bool only_headers, GError **error)
{
    if (!only_headers && (size_t)entry->size > MAX_MAIL_BYTES)
        return fail(error, ERROR_TOO_LARGE, "The mail is over %d MiB.", MAX_MAIL_MIB);

    g_autoptr(GBytes) raw = imap_fetch(round->imap, entry, only_headers, MAX_MAIL_BYTES, error);
    return raw ? letter_read(raw, round->account->address, error) : NULL;
}

/*
 * Nobody would tell the writer of a mail that cannot be read, so its headers open a ticket that
 * says so. With no headers either, the result is {}.
 */
static json_object *read_stub(struct round *round, const struct imap_entry *entry, const char *why)
{
    json_object *letter = read_letter(round, entry, true, NULL);
    g_autofree char *note = g_strdup_printf("[%s Open it in the mailbox itself.]", why);

    if (!letter)
        return json_object_new_object();
    json_set_text(letter, "text", note);
    json_set_text(letter, "new_text", note);
    json_set_bool(letter, "is_direct", false);
    return letter;
}

/* A try is counted beforehand, so that even a mail that kills the process is passed in the end. */
static bool take(struct round *round, const struct imap_entry *entry, GError **error)
{
    Db *db = round->chore->db;
    g_autoptr(json_object) try =
        db_call(db, "select jobs.try_mail($1, to_timestamp($2))",
                DB_ARGS(DB_INT(entry->uid), DB_INT(entry->arrived_at)), error);
    gint64 tries = json_get_int(try, "tries");
    if (tries == 0)
        return try != NULL;

    g_autoptr(GError) failure = NULL;
    g_autoptr(json_object) letter = tries <= MOST_TRIES ? read_letter(round, entry, false, &failure)
                                    : tries <= 2 * MOST_TRIES
                                        ? read_stub(round, entry, "The mail could not be read.")
                                        : json_object_new_object();
    if (failure && (!error_is_refusal(failure) || failure->code == ERROR_UNAUTHENTICATED)) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    if (failure)
        letter = read_stub(round, entry, failure->message);
    return db_run(db, "select jobs.take_mail($1, $2)",
                  DB_ARGS(DB_INT(entry->uid), json_dump(letter)), error);
}

static bool has_time(const struct round *round)
{
    return chore_goes_on(round->chore) && g_get_monotonic_time() < round->end;
}

static bool take_some(struct round *round, GError **error)
{
    gint64 last = MIN(round->uid + UIDS_AT_ONCE, round->counters.next_uid) - 1;
    g_autoptr(GArray) entries = imap_list(round->imap, round->uid, last, error);

    for (guint i = 0; entries && i < entries->len; i++) {
        const struct imap_entry *entry = &g_array_index(entries, struct imap_entry, i);

        round->uid = entry->uid;
        if (!has_time(round))
            return true;
        if (!take(round, entry, error))
            return false;
    }
    if (entries)
        round->uid = last + 1;
    return entries != NULL;
}

static bool renew_token(struct round *round, GError **error)
{
    g_autoptr(json_object) tokens = NULL;

    return mail_account_renew(round->account, round->chore->http, &tokens, error) &&
           (!tokens || db_run(round->chore->db, "select jobs.keep_mail_tokens($1)",
                              DB_ARGS(json_dump(tokens)), error));
}

static bool take_new(struct round *round, GError **error)
{
    if (!renew_token(round, error))
        return false;
    if (!round->account->imap.url)
        return true;

    g_autoptr(Imap) imap = round->imap = imap_open(&round->account->imap, &round->counters, error);
    g_autofree char *key = imap_folder_key(&round->account->imap);
    g_autoptr(json_object) place =
        imap ? db_call(
                   round->chore->db, "select jobs.place_in_folder($1, $2, $3)",
                   DB_ARGS(key, DB_INT(round->counters.validity), DB_INT(round->counters.next_uid)),
                   error)
             : NULL;

    round->uid = json_get_int(place, "next_uid");
    while (place && round->uid < round->counters.next_uid && has_time(round)) {
        if (!take_some(round, error))
            return false;
    }
    return place != NULL;
}

static bool read_if_due(Chore *chore, GError **error)
{
    g_autoptr(json_object) stored = db_call(chore->db, "select jobs.claim_mailbox($1)",
                                            DB_ARGS(DB_FLAG(chore->settings->imap_url)), error);
    if (!json_get(stored, "due_at"))
        return stored != NULL;

    g_autofree char *claim = g_strdup(json_get_text(stored, "due_at"));
    g_autoptr(MailAccount) account = mail_account_new(chore->settings, g_steal_pointer(&stored));
    g_autoptr(GError) failure = NULL;
    struct round round = {chore, account, .end = g_get_monotonic_time() + ROUND_US};

    take_new(&round, &failure);
    return db_run(chore->db, "select jobs.release_mailbox($1, $2, $3, $4, $5)",
                  DB_ARGS(claim, DB_INT(round.uid), DB_FLAG(round.uid >= round.counters.next_uid),
                          failure ? failure->message : NULL,
                          DB_FLAG(failure && error_is_refusal(failure))),
                  error);
}

const struct chore_kind mailbox_chore = {"mailbox", read_if_due};
