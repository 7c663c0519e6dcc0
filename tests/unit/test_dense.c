/* The encoder's arithmetic, against the same sums in doubles. */
#include <math.h>

#include "search/bert/dense.h"
#include "search/bert/kernels.h"

#define INPUTS 64
#define OUTPUTS 32
#define MOST_ROWS 70

static float *random_numbers(GRand *random, size_t count, double least, double most)
{
    float *numbers = g_new(float, count);

    for (size_t i = 0; i < count; i++)
        numbers[i] = (float)g_rand_double_range(random, least, most);
    return numbers;
}

static void check_dense(const float *weights, const float *bias, const float *in, size_t rows)
{
    Dense *dense = dense_new(weights, bias, INPUTS, OUTPUTS);
    float fast[MOST_ROWS][OUTPUTS], plain[MOST_ROWS][OUTPUTS];

    dense_apply(dense, in, rows, fast[0]);
    dense_apply_plainly(dense, in, rows, plain[0]);
    dense_free(dense);
    g_assert_cmpmem(fast, rows * sizeof *fast, plain, rows * sizeof *plain);
    for (size_t row = 0; row < rows; row++)
        for (size_t output = 0; output < OUTPUTS; output++) {
            double sum = bias[output];

            for (size_t i = 0; i < INPUTS; i++)
                sum += (double)weights[output * INPUTS + i] * in[row * INPUTS + i];
            /* One overflow would be out by about 16. */
            g_assert_cmpfloat_with_epsilon(fast[row][output], sum, 0.5 + 0.04 * fabs(sum));
        }
}

static void test_a_layer_gives_its_products_for_any_number_of_rows(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (size_t rows = 1; rows <= MOST_ROWS; rows++) {
        g_autofree float *weights = random_numbers(random, INPUTS * OUTPUTS, -1, 1);
        g_autofree float *bias = random_numbers(random, OUTPUTS, -9, 9);
        g_autofree float *in = random_numbers(random, rows * INPUTS, -1, 1);

        check_dense(weights, bias, in, rows);
    }
}

/* The worst case: all weights of one sign and nearly one size, and all inputs but one at the top.
 */
static void test_no_input_overflows_a_narrow_sum(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    float in[INPUTS] = {0}, bias[OUTPUTS] = {0};

    for (size_t i = 1; i < INPUTS; i++)
        in[i] = 1;
    for (int round = 0; round < 100; round++) {
        double least = round % 2 ? 0.9 : -1;
        g_autofree float *weights = random_numbers(random, INPUTS * OUTPUTS, least, least + 0.1);

        check_dense(weights, bias, in, 1);
    }
}

static double attended(const float *in, size_t rows, size_t row, size_t column)
{
    size_t head = column / 32 * 32, stride = 3 * INPUTS;
    double sum = 0, total = 0;

    for (const float *other = in; other < in + rows * stride; other += stride) {
        double score = 0;

        for (size_t i = head; i < head + 32; i++)
            score += (double)in[row * stride + i] * other[INPUTS + i];
        total += score = exp(score / sqrt(32));
        sum += score * other[2 * INPUTS + column];
    }
    return sum / total;
}

static void test_attention_is_exact_for_any_number_of_tokens(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);

    for (size_t rows = 1; rows <= MOST_ROWS; rows++) {
        size_t wanted = (size_t)g_rand_int_range(random, 1, (gint32)rows + 1);
        g_autofree float *in = random_numbers(random, rows * 3 * INPUTS, -2, 2);
        g_autofree float *out = g_new(float, INPUTS *wanted);

        kernel_attend(in, rows, wanted, INPUTS, out);
        for (size_t at = 0; at < wanted * INPUTS; at += 7)
            g_assert_cmpfloat_with_epsilon(out[at], attended(in, rows, at / INPUTS, at % INPUTS),
                                           1e-4);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/dense/rows", test_a_layer_gives_its_products_for_any_number_of_rows);
    g_test_add_func("/dense/overflow", test_no_input_overflows_a_narrow_sum);
    g_test_add_func("/dense/attention", test_attention_is_exact_for_any_number_of_tokens);
    return g_test_run();
}
