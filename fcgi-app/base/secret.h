/* Random tokens, their stored form, and signatures. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define SIGNATURE_SIZE 32

/* `bytes` random bytes, in hexadecimal. */
char *secret_token(size_t bytes);

/* A random UUID, fit to be a secret. */
char *secret_uuid(void);

/* SHA-256 in hexadecimal: all that the database learns of a token. */
char *secret_hash(const char *token);

/* HMAC-SHA256. */
void secret_sign(const char *key, const void *data, size_t size, guchar out[SIGNATURE_SIZE]);

/* HMAC-SHA256 of text, in hexadecimal. */
char *secret_sign_text(const char *key, const char *text);

/* Encrypts text so that only the holder of `key`, which must be random, can read it. */
char *secret_seal(const char *key, const char *text);

/* NULL unless it was sealed with that key. */
char *secret_unseal(const char *key, const char *sealed);

/* Compares in constant time. NULL equals nothing. */
bool secret_equal(const char *a, const char *b);
