/* One-legged OAuth 1.0a (RFC 5849) with HMAC-SHA256, by which a secret need not be sent. */
#pragma once

/* The query with the parameters that sign it. Its names and values must be escaped already. */
char *oauth1_sign(const char *method, const char *url, const char *query, const char *key,
                  const char *secret);
