/* Speech to text, by a server of OpenAI's or whisper.cpp's form (SPEECH_URL) or of Modal's. */
#pragma once

#include "base/settings.h"
#include "clients/http.h"

bool speech_is_set_up(const Settings *settings);

/*
 * What was said; empty for silence. `claimed_type` is believed only if the bytes do not tell.
 * `hint` holds words that may be said, or is NULL. A server that fails gives ERROR_UNAVAILABLE,
 * with a message that staff may be shown.
 */
char *speech_transcribe(Http *http, const Settings *settings, GBytes *audio,
                        const char *claimed_type, const char *hint, GError **error);
