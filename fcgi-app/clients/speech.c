#include "clients/speech.h"

#include <string.h>

#include "base/json.h"
#include "base/text.h"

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

static HttpResponse *send_audio(Http *http, const Settings *settings, GBytes *audio,
                                const struct format *format, GError **error)
{
    const struct http_part whisper[] = {
        {"file", .file = audio, .file_name = format->file_name, .content_type = format->type},
        {"model", settings->speech_model},
        {"language", "en"},
        {"response_format", "json"},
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

char *speech_transcribe(Http *http, const Settings *settings, GBytes *audio,
                        const char *claimed_type, GError **error)
{
    const struct format *format = find_format(audio, claimed_type);

    if (g_bytes_get_size(audio) == 0)
        return fail(error, ERROR_INVALID, "The recording is empty.");
    if (!format)
        return fail(error, ERROR_UNSUPPORTED,
                    "That file is not audio. Send WebM, MP4, Ogg, WAV, FLAC or MP3.");

    g_autoptr(GError) failure = NULL;
    g_autoptr(HttpResponse) response = send_audio(http, settings, audio, format, &failure);

    if (!response)
        return fail(error, ERROR_UNAVAILABLE, "The speech server did not answer (%s).",
                    failure->message);

    g_autoptr(json_object) reply = json_parse(response->body->str, response->body->len, NULL);
    bool is_refused = response->status == 400 || response->status == 415 ||
                      (response->status == 200 && json_get(reply, "error"));

    if (is_refused)
        return fail(error, ERROR_UNREADABLE,
                    "The speech server could not read the recording. It may be damaged, or the "
                    "server may need --convert, as whisper.cpp does for WebM and MP4.");
    if (response->status != 200 || !json_get_text(reply, "text"))
        return fail(error, ERROR_UNAVAILABLE, "The speech server gave no transcript (status %d).",
                    response->status);
    return spoken_words(json_get_text(reply, "text"));
}
