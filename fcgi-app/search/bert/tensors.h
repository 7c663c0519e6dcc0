/* Reads a model's weights from a file in the safetensors format. */
#pragma once

#include "base/error.h"

typedef struct tensors Tensors;

Tensors *tensors_open(const char *path, GError **error);
void tensors_free(Tensors *tensors);

/*
 * Where in the file a tensor of exactly `count` 32-bit floats starts. Its name may follow "bert.".
 * Gives 0 if there is no such tensor, and tensors_check() then fails.
 */
off_t tensors_find(Tensors *tensors, const char *name, size_t count);

/* Reads straight from the file, so a table that is seldom used takes none of a worker's memory. */
void tensors_read(const Tensors *tensors, off_t start, size_t count, float *out);

/* Whether every tensor that was asked for was there. */
bool tensors_check(Tensors *tensors, GError **error);
