/* What a text means, and how well a passage answers a question, by two small models in process. */
#pragma once

#include "base/error.h"
#include "search/bert/bert.h"

#define ENCODER_NAME "all-MiniLM-L6-v2"
#define ENCODER_WIDTH BERT_WIDTH

/* A file of the models, as its publisher has it on Hugging Face. */
struct model_file {
    const char *publisher;
    const char *model; /* also the folder that it is kept in, under MODELS_DIR */
    const char *name;
    size_t size;
    const char *sha256;
};

/* Ended by {0}. */
extern const struct model_file model_files[];

/* Open it before a fork, and all the workers share it. Any number of threads may use it at once. */
typedef struct encoder Encoder;

Encoder *encoder_open(const char *folder, GError **error);
void encoder_free(Encoder *encoder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Encoder, encoder_free)

/*
 * A packed vector (see search/vector.h) that points much the same way for texts that mean much the
 * same. The last few are remembered.
 */
GBytes *encoder_embed(const Encoder *encoder, const char *text);

/* From about -11 for a passage that is beside the point to 10 for a plain answer. */
float encoder_rerank(const Encoder *encoder, const char *question, const char *passage);

/* Whether a word in lower case is among the 20,000 commonest in English, and so no typo. */
bool encoder_knows_word(const Encoder *encoder, const char *word);
