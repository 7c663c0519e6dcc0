#include "search/vector.h"

#include <math.h>

#include "search/bert/kernels.h"

GBytes *vector_pack(const float *numbers, size_t width)
{
    gint8 *values = g_new(gint8, width);
    float largest = FLT_MIN;

    for (size_t d = 0; d < width; d++)
        largest = MAX(largest, fabsf(numbers[d]));
    for (size_t d = 0; d < width; d++)
        values[d] = (gint8)lrintf(numbers[d] / largest * G_MAXINT8);
    return g_bytes_new_take(values, width);
}

struct vector vector_of(GBytes *packed)
{
    gsize width = 0;
    const gint8 *values = packed ? g_bytes_get_data(packed, &width) : NULL;
    int squares = kernel_dot(values, values, width);

    return (struct vector){values, width, squares > 0 ? 1 / sqrtf((float)squares) : 0};
}

float vector_likeness(struct vector a, struct vector b)
{
    if (a.scale == 0 || b.scale == 0 || a.width != b.width)
        return 0;
    return (float)kernel_dot(a.values, b.values, a.width) * a.scale * b.scale;
}
