/* Cuts text into runs at white space, folds each finished run, and splits it into tokens. */
#include "text/tokens.h"

#include <string.h>

#include "text/words.h"

#define RIGHT_TO_LEFT_OVERRIDE 0x202E
#define ZERO_WIDTH_SPACE 0x200B
#define LONGEST_CLAUSE 40
#define LONGEST_NAME 255 /* of a host or a mailbox */

static const struct token no_token = {.type = TOKEN_END, .text = ""};

Tokens *tokens_new(void)
{
    Tokens *tokens = g_new0(Tokens, 1);

    tokens->raw = g_string_sized_new(500);
    tokens->list = g_array_sized_new(false, false, sizeof(struct token), 100);
    tokens->texts = g_string_chunk_new(1000);
    return tokens;
}

void tokens_free(Tokens *tokens)
{
    g_string_free(tokens->raw, true);
    g_array_unref(tokens->list);
    g_string_chunk_free(tokens->texts);
    g_free(tokens);
}

/* Folding */

/* The character that an entity at `*text` stands for, having stepped over it; else '&'. */
static gunichar take_entity(const char **text, const char *end)
{
    static const struct {
        const char *name;
        gunichar c;
    } named[] = {{"amp;", '&'},    {"nbsp;", ' '},    {"dollar;", '$'}, {"euro;", 0x20AC},
                 {"pound;", 0xA3}, {"percnt;", '%'},  {"period;", '.'}, {"commat;", '@'},
                 {"quot;", '"'},   {"ndash;", 0x2013}};

    if (**text == '#') {
        bool hex = g_ascii_tolower((*text)[1]) == 'x';
        char *after;
        guint64 c = g_ascii_strtoull(*text + 1 + hex, &after, hex ? 16 : 10);

        if (after < end && *after == ';' && c && c <= 0x10FFFF && g_unichar_validate(c)) {
            *text = after + 1;
            return c;
        }
    }
    for (size_t i = 0; i < G_N_ELEMENTS(named); i++) {
        if (g_str_has_prefix(*text, named[i].name)) {
            *text += strlen(named[i].name);
            return named[i].c;
        }
    }
    return '&';
}

/* The ASCII character that this one is read as, or 0. */
static char lookalike(gunichar c)
{
    if (g_unichar_isdigit(c))
        return '0' + g_unichar_digit_value(c);
    if (g_unichar_type(c) == G_UNICODE_DASH_PUNCTUATION || c == u'−')
        return '-';
    if (c == u'‘' || c == u'’')
        return '\'';
    if (c == u'“' || c == u'”' || c == u'″')
        return '"';
    return c == 0x20E3 ? ')' : 0; /* a keycap numbers a list */
}

static void fold_character(GString *out, gunichar c)
{
    if (c < 0x80) {
        if (c != '*' && c != '`' && c != '~' && c != '\\')
            g_string_append_c(out, c);
    } else if (lookalike(c)) {
        g_string_append_c(out, lookalike(c));
    } else {
        gunichar parts[G_UNICHAR_MAX_DECOMPOSITION_LENGTH];
        size_t count = g_unichar_fully_decompose(c, true, parts, G_N_ELEMENTS(parts));

        for (size_t i = 0; i < count; i++) {
            if (!g_unichar_iszerowidth(parts[i]) && g_unichar_type(parts[i]) != G_UNICODE_FORMAT)
                g_string_append_unichar(out, parts[i]);
        }
    }
}

static void fold(GString *out, const char *text, const char *end)
{
    while (text < end) {
        gunichar c = g_utf8_get_char(text);

        text = g_utf8_next_char(text);
        fold_character(out, c == '&' ? take_entity(&text, end) : c);
    }
}

/* Links and addresses */

/* Past letters, digits and any of `marks`. */
static const char *skip_name(const char *text, const char *marks)
{
    const char *start = text;

    while (*text && text - start < LONGEST_NAME &&
           (starts_with_letter(text) || g_ascii_isdigit(*text) || strchr(marks, *text)))
        text = g_utf8_next_char(text);
    return text;
}

static const char *trim_punctuation(const char *start, const char *end)
{
    while (end > start && strchr(".,;:!?'_-", end[-1]))
        end--;
    return end;
}

static const char *link_end(const char *text)
{
    return trim_punctuation(text, text + strcspn(text, "<>()[]\"|"));
}

/* Any lower-case ending counts, except a file's, since new top-level domains keep coming. */
static bool is_host(const char *start, const char *end)
{
    const char *dot = memrchr(start, '.', end - start);

    if (!dot || end - dot < 3 || dot[-1] == '.')
        return false;

    g_autofree char *ending = g_ascii_strdown(dot + 1, end - dot - 1);
    const struct token word = {.text = ending};

    if (token_is(&word, "com net org io co shop store info biz app"))
        return true;
    return g_ascii_islower(dot[1]) && !strpbrk(ending, "0123456789-") &&
           !token_is(&word, "pdf jpg jpeg png gif csv txt doc docx js exe");
}

/* The end of the link or e-mail address that starts here, or NULL. */
static const char *find_address(const char *text, enum token_type *type)
{
    const char *mailbox_end = skip_name(text, "._%+-");

    if (*mailbox_end == '@') {
        const char *end = trim_punctuation(mailbox_end, skip_name(mailbox_end + 1, ".-"));
        const char *dot = strchr(mailbox_end, '.');

        *type = TOKEN_EMAIL;
        return dot && dot < end ? end : NULL;
    }

    const char *name_end = skip_name(text, ".-");
    const char *host_end = trim_punctuation(text, name_end);

    *type = TOKEN_LINK;
    if (g_str_has_prefix(name_end, "://"))
        return link_end(text);
    if (!is_host(text, host_end))
        return NULL;
    return *host_end && strchr("/?#:", *host_end) ? link_end(text) : host_end;
}

/* Whatever a Markdown link leads to is a link, save an address or number to be read as such. */
static const char *find_destination(const char *run, const char *text)
{
    if (text - run < 2 || text[-2] != ']' || text[-1] != '(' || g_str_has_prefix(text, "mailto:") ||
        g_str_has_prefix(text, "tel:"))
        return NULL;
    return link_end(text) > text ? link_end(text) : NULL;
}

/* Splitting */

static const char *find_plain(const char *text, enum token_type *type)
{
    *type = g_ascii_isdigit(*text)     ? TOKEN_DIGITS
            : starts_with_letter(text) ? TOKEN_WORD
                                       : TOKEN_MARK;
    return words_skip_piece(text);
}

static void add_token(Tokens *tokens, struct token token, const char *text, size_t length)
{
    char *lower = g_string_chunk_insert_len(tokens->texts, text, length);
    size_t capitals = 0;

    for (char *c = lower; *c; c++) {
        capitals += g_ascii_isupper(*c);
        *c = g_ascii_tolower(*c);
    }
    if (capitals == length)
        token.shape = SHAPE_UPPER;
    else if (capitals)
        token.shape = capitals == 1 && g_ascii_isupper(*text) ? SHAPE_CAPITALISED : SHAPE_MIXED;
    token.text = lower;
    g_array_append_val(tokens->list, token);
}

static void split_run(Tokens *tokens, size_t run_end)
{
    struct token token = {.start = tokens->run_start, .end = run_end};

    if (token.start == token.end)
        return;

    g_autoptr(GString) run = g_string_sized_new(token.end - token.start);
    fold(run, tokens->raw->str + token.start, tokens->raw->str + token.end);
    tokens->run_start = run_end;

    /* A name that is no address is searched once, not again from each of its tokens. */
    const char *searched = strchr(run->str, '.') || strchr(run->str, ':') ? run->str : NULL;

    for (const char *text = run->str, *end; *text; text = end) {
        token.type = TOKEN_LINK;
        end = find_destination(run->str, text);
        if (!end && searched && text >= searched &&
            (starts_with_letter(text) || g_ascii_isdigit(*text))) {
            end = find_address(text, &token.type);
            searched = skip_name(text, ".-");
        }
        if (!end)
            end = find_plain(text, &token.type);
        if (*text != '_' && *text != ' ')
            add_token(tokens, token, text, end - text);
        token.glued = *text != ' ' && (token.glued || *text != '_');
    }
}

/* Mends, in place, bytes that are not text and the one character that reorders digits. */
static gunichar next_character(Tokens *tokens)
{
    char *text = tokens->raw->str + tokens->read;
    size_t left = tokens->raw->len - tokens->read;
    gunichar c = g_utf8_get_char_validated(text, left);

    if (c == (gunichar)-2 && left < 4 && !tokens->ended)
        return 0;
    if (!c || !g_unichar_validate(c))
        return *text = '?';
    if (c == RIGHT_TO_LEFT_OVERRIDE)
        g_unichar_to_utf8(ZERO_WIDTH_SPACE, text);
    return c;
}

/* Scripts that put no space between words would otherwise be held back to the end. */
static bool stands_alone(gunichar c)
{
    return c >= 0x3000 && c < 0xA000;
}

static void read_on(Tokens *tokens)
{
    for (gunichar c; tokens->read < tokens->raw->len && (c = next_character(tokens));) {
        size_t at = tokens->read;

        tokens->read += g_unichar_to_utf8(c, NULL);
        if (g_unichar_isspace(c)) {
            split_run(tokens, at);
            tokens->run_start = tokens->read;
            if (c == '\n')
                add_token(tokens, (struct token){TOKEN_MARK, .start = at, .end = at + 1}, "\n", 1);
        } else if (stands_alone(c)) {
            split_run(tokens, at);
            split_run(tokens, tokens->read);
        }
    }
}

void tokens_append(Tokens *tokens, const char *text, gssize length)
{
    g_string_append_len(tokens->raw, text, length);
    read_on(tokens);
}

void tokens_end(Tokens *tokens)
{
    tokens->ended = true;
    read_on(tokens);
    split_run(tokens, tokens->raw->len);
}

/* Reading */

const struct token *token_at(Tokens *tokens, int at)
{
    if (at >= (int)tokens->list->len) {
        tokens->starved |= !tokens->ended;
        return &no_token;
    }
    return at < 0 ? &no_token : &g_array_index(tokens->list, struct token, at);
}

const struct token *token_glued(Tokens *tokens, int at)
{
    return at < (int)tokens->list->len && token_at(tokens, at)->glued ? token_at(tokens, at)
                                                                      : &no_token;
}

bool token_is(const struct token *token, const char *words)
{
    return words_find(words, token->text);
}

int token_rank(const struct token *token, const char *words)
{
    const char *found = words_find(words, token->text);
    int rank = 0;

    if (!found)
        return -1;
    while (words < found)
        rank += *words++ == ' ';
    return rank;
}

bool tokens_clause_has(Tokens *tokens, int at, const char *words)
{
    for (int i = at - 1; i >= MAX(0, at - LONGEST_CLAUSE); i--) {
        if (token_is(token_at(tokens, i), words))
            return true;
        if (token_is(token_at(tokens, i), ". , ; : ! ? \n but so"))
            break;
    }
    return false;
}

const char *tokens_join(Tokens *tokens, int first, int end)
{
    g_autoptr(GString) joined = g_string_new(NULL);

    for (int i = first; i < end; i++) {
        if (token_at(tokens, i)->type != TOKEN_MARK)
            g_string_append(joined, token_at(tokens, i)->text);
    }
    return g_string_chunk_insert(tokens->texts, joined->str);
}
