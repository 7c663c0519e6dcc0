/* A six-layer MiniLM: the network that both the encoder and the reranker are. */
#pragma once

#include "base/error.h"

#define BERT_WIDTH 384

typedef struct bert Bert;

/* Reads a safetensors file, which it keeps open. A reranker's has the layers that give a score. */
Bert *bert_open(const char *path, bool is_reranker, GError **error);
void bert_free(Bert *bert);

/* The mean of the last layer over all the pieces. */
void bert_mean(const Bert *bert, const int *pieces, size_t count, float mean[BERT_WIDTH]);

/* A reranker's log-odds for a pair of texts, which are parted by the first separator. */
float bert_score(const Bert *bert, const int *pieces, size_t count);
