#include "clients/speech.h"

#include <string.h>

#include "base/json.h"
#include "base/text.h"

#define MAX_CAUSE_CHARS 200

/* What Whisper writes for silence and noise: a note in brackets, or the end of a subtitle track. */
#define NOT_SPEECH                                                                                 \
    "\\[[^]]*\\]|\\([^)]*\\)|\\*[^*]*\\*|♪|^\\W*(?:(?:you|bye|thanks?(?: you)?(?: for "          \
    "watching)?)\\W*)*$"

struct format {
    const char *magic;
    size_t offset;
    const char *file_name, *type;
};

/* Servers choose their decoder by the file's name, which browsers do not always get right. */
static const struct format formats[] = {
    {"\x1a\x45\xdf\xa3", 0, "speech.webm", "audio/webm"},
    {"ftyp", 4, "speech.mp4", "audio/mp4"},
    {"OggS", 0, "speech.ogg", "audio/ogg"},
    {"WAVE", 8, "speech.wav", "audio/wav"},
    {"fLaC", 0, "speech.flac", "audio/flac"},
    {"ID3", 0, "speech.mp3", "audio/mpeg"},
    {"\xff\xfb", 0, "speech.mp3", "audio/mpeg"},
};

static const struct format *find_format(GBytes *audio, const char *claimed_type)
{
    size_t size;
    const char *bytes = g_bytes_get_data(audio, &size);

    for (const struct format *f = formats; f < formats + G_N_ELEMENTS(formats); f++)
        if (size >= f->offset + strlen(f->magic) &&
            memcmp(bytes + f->offset, f->magic, strlen(f->magic)) == 0)
            return f;
    for (const struct format *f = formats; f < formats + G_N_ELEMENTS(formats); f++)
        if (claimed_type && g_str_has_prefix(claimed_type, f->type))
            return f;
    return NULL;
}

bool speech_is_set_up(const Settings *settings)
{
    return settings->speech_url || settings->modal_speech_endpoint;
}

/* OpenAI retires whisper-1 on 26 February 2027. Other servers know it as the name of any Whisper.
 */
static const char *model_for(const Settings *settings)
{
    return settings->speech_model
               ?: settings->speech_url &&
                      g_str_has_prefix(settings->speech_url, "https://api.openai.com/")
                  ? "gpt-transcribe"
                  : "whisper-1";
}

/* Without a language OpenAI detects it, but whisper.cpp assumes English unless it is told "auto".
 */
static const char *language_for(const Settings *settings)
{
    const char *url = settings->speech_url ?: "", *language = settings->speech_language;

    if (language && !g_str_equal(language, "auto"))
        return language;
    return g_str_has_suffix(url, "/inference") ? "auto" : NULL;
}

static HttpResponse *send_audio(Http *http, const Settings *settings, GBytes *audio,
                                const struct format *format, const char *hint, GError **error)
{
    const char *language = language_for(settings);
    const struct http_part whisper[] = {
        {"file", .file = audio, .file_name = format->file_name, .content_type = format->type},
        {"model", model_for(settings)},
        {"response_format", "json"},
        {"prompt", hint ?: ""},
        {language ? "language" : NULL, language},
        {0},
    };
    const struct http_part modal[] = {
        {"audio", .file = audio, .file_name = format->file_name,
         .content_type = "application/octet-stream"},
        {0},
    };
    const char *url = settings->speech_url;
    g_autofree char *full_url = url && g_str_has_suffix(url, "/v1")
                                    ? g_strconcat(url, "/audio/transcriptions", NULL)
                                    : NULL;
    const struct http_request request = {
        .url = full_url ?: url ?: settings->modal_speech_endpoint,
        .bearer = url ? settings->speech_api_key : NULL,
        .parts = url ? whisper : modal,
        .follow_redirects = !url,
        .timeout_ms = settings->turn_timeout_s * 1000,
    };

    return http_send(http, &request, error);
}

static char *spoken_words(const char *transcript)
{
    g_autoptr(GRegex) noise = g_regex_new(NOT_SPEECH, G_REGEX_CASELESS, 0, NULL);
    g_autofree char *line = g_strdelimit(g_strdup(transcript), "\r\n", ' ');

    return g_strstrip(g_regex_replace_literal(noise, line, -1, 0, "", 0, NULL) ?: g_strdup(""));
}

/* A server refuses an unknown model, language or key with the same status as a bad recording. */
static char *explain_refusal(const HttpResponse *response, json_object *reply, GError **error)
{
    json_object *detail = json_get(reply, "error") ?: json_get(reply, "detail");
    const char *said = json_get_text(detail, "message") ?: json_object_get_string(detail) ?: reply ? "" : response->body->str;
    g_autofree char *valid = g_utf8_make_valid(said, -1);
    g_autofree char *cause = text_shorten(g_strstrip(valid), MAX_CAUSE_CHARS);

    if (response->status == 401 || response->status == 403)
        return fail(error, ERROR_UNAVAILABLE,
                    "The speech server refused the key. Check SPEECH_API_KEY.");
    if (text_matches(cause, "\\bmodel"))
        return fail(error, ERROR_UNAVAILABLE,
                    "The speech server refused the model (%s). Check SPEECH_MODEL.", cause);
    if (text_matches(cause, "\\blanguage"))
        return fail(error, ERROR_UNAVAILABLE,
                    "The speech server refused the language (%s). Check SPEECH_LANGUAGE.", cause);
    if (response->status == 415 ||
        (response->status < 500 && text_matches(cause, "audio|file|format|decod|wav")))
        return fail(
            error, ERROR_UNREADABLE,
            "The speech server could not read the recording (%s). It may be damaged, or the "
            "server may need --convert, as whisper.cpp does for WebM and MP4.",
            *cause ? cause : "its format");
    return fail(error, ERROR_UNAVAILABLE, "The speech server gave no transcript (status %d%s%s).",
                response->status, *cause ? ": " : "", cause);
}

/* Given silence, Whisper may write out the hint that it was given. */
static bool echoes(const char *said, const char *hint)
{
    return hint && strchr(said, ',') && strcasestr(hint, said);
}

char *speech_transcribe(Http *http, const Settings *settings, GBytes *audio,
                        const char *claimed_type, const char *hint, GError **error)
{
    const struct format *format = find_format(audio, claimed_type);

    if (g_bytes_get_size(audio) == 0)
        return fail(error, ERROR_INVALID, "The recording is empty.");
    if (!format)
        return fail(error, ERROR_UNSUPPORTED,
                    "That file is not audio. Send WebM, MP4, Ogg, WAV, FLAC or MP3.");

    g_autoptr(GError) failure = NULL;
    g_autoptr(HttpResponse) response = send_audio(http, settings, audio, format, hint, &failure);

    if (!response)
        return fail(error, ERROR_UNAVAILABLE, "The speech server did not answer (%s).",
                    failure->message);

    g_autoptr(json_object) reply = json_parse(response->body->str, response->body->len, NULL);
    const char *transcript = json_get_text(reply, "text");

    if (response->status != 200 || json_get(reply, "error") || !transcript)
        return explain_refusal(response, reply, error);

    g_autofree char *said = spoken_words(transcript);

    return g_strdup(echoes(said, hint) ? "" : said);
}
