#include "base/secret.h"

#include <sodium.h>
#include <string.h>

static char *to_hex(const guchar *bytes, size_t size)
{
    return sodium_bin2hex(g_malloc(2 * size + 1), 2 * size + 1, bytes, size);
}

char *secret_token(size_t bytes)
{
    g_autofree guchar *random = g_malloc(bytes);
    randombytes_buf(random, bytes);
    return to_hex(random, bytes);
}

/* GLib's own UUIDs come from a generator that is predictable, and shared across a fork. */
char *secret_uuid(void)
{
    g_autofree char *hex = secret_token(16);
    return g_strdup_printf("%.8s-%.4s-4%.3s-%c%.3s-%.12s", hex, hex + 8, hex + 13,
                           "89ab"[g_ascii_xdigit_value(hex[16]) % 4], hex + 17, hex + 20);
}

char *secret_hash(const char *token)
{
    guchar hash[crypto_hash_sha256_BYTES];
    crypto_hash_sha256(hash, (const guchar *)token, strlen(token));
    return to_hex(hash, sizeof hash);
}

void secret_sign(const char *key, const void *data, size_t size, guchar out[SIGNATURE_SIZE])
{
    crypto_auth_hmacsha256_state state;
    crypto_auth_hmacsha256_init(&state, (const guchar *)key, strlen(key));
    crypto_auth_hmacsha256_update(&state, data, size);
    crypto_auth_hmacsha256_final(&state, out);
}

char *secret_sign_text(const char *key, const char *text)
{
    guchar signature[SIGNATURE_SIZE];
    secret_sign(key, text, strlen(text), signature);
    return to_hex(signature, sizeof signature);
}

#define SEAL_OVERHEAD (crypto_secretbox_NONCEBYTES + crypto_secretbox_MACBYTES)

/* The nonce and then the box, in Base64. */
char *secret_seal(const char *key, const char *text)
{
    guchar box_key[SIGNATURE_SIZE];
    size_t length = strlen(text);
    g_autofree guchar *nonce = g_malloc(SEAL_OVERHEAD + length);

    secret_sign(key, "seal", strlen("seal"), box_key);
    randombytes_buf(nonce, crypto_secretbox_NONCEBYTES);
    crypto_secretbox_easy(nonce + crypto_secretbox_NONCEBYTES, (const guchar *)text, length, nonce,
                          box_key);
    return g_base64_encode(nonce, SEAL_OVERHEAD + length);
}

char *secret_unseal(const char *key, const char *sealed)
{
    guchar box_key[SIGNATURE_SIZE];
    size_t size;
    g_autofree guchar *nonce = g_base64_decode(sealed, &size);
    g_autofree guchar *text = g_malloc0(size + 1);

    secret_sign(key, "seal", strlen("seal"), box_key);
    if (size < SEAL_OVERHEAD ||
        crypto_secretbox_open_easy(text, nonce + crypto_secretbox_NONCEBYTES,
                                   size - crypto_secretbox_NONCEBYTES, nonce, box_key) != 0)
        return NULL;
    return (char *)g_steal_pointer(&text);
}

bool secret_equal(const char *a, const char *b)
{
    return a && b && strlen(a) == strlen(b) && sodium_memcmp(a, b, strlen(a)) == 0;
}
