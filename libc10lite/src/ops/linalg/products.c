/* The order of a chain of products, by the dynamic programming of the matrix-chain problem. */
#include "base/memory.h"
#include "bodies.h"
#include "ops/pointwise/elementwise.h"

/* The search is cubic in the length. A longer chain is halved until its parts are this short. */
enum { LONGEST_SEARCH = 64 };

/* Matrix i is sizes[i] by sizes[i + 1]. The product from i to j is best split after splits[i][j].
 */
typedef struct chain {
    c10l_tensor *const *factors;
    uint8_t splits[LONGEST_SEARCH][LONGEST_SEARCH];
    float costs[LONGEST_SEARCH][LONGEST_SEARCH];
} chain;

static void find_splits(chain *plan, const float *sizes, int count) {
    for (int i = count - 1; i >= 0; i--) {
        plan->costs[i][i] = 0;
        for (int j = i + 1; j < count; j++) {
            for (int k = i; k < j; k++) {
                const float cost = plan->costs[i][k] + plan->costs[k + 1][j] +
                                   sizes[i] * sizes[k + 1] * sizes[j + 1];
                if (k == i || cost < plan->costs[i][j]) {
                    plan->costs[i][j] = cost;
                    plan->splits[i][j] = (uint8_t)k;
                }
            }
        }
    }
}

/* Takes over both. */
static c10l_tensor *multiplied(c10l_tensor *left, c10l_tensor *right) {
    c10l_tensor *product = c10l_matmul(left, right);
    c10l_release(left);
    c10l_release(right);
    return product;
}

static c10l_tensor *product_between(const chain *plan, int first, int last) {
    if (first == last)
        return c10l_to(plan->factors[first], c10i_widened_dtype(plan->factors[first]->dtype));
    c10l_tensor *left = product_between(plan, first, plan->splits[first][last]);
    return left ? multiplied(left, product_between(plan, plan->splits[first][last] + 1, last))
                : NULL;
}

static c10l_tensor *product_of(c10l_tensor *const *factors, int64_t count) {
    if (count > LONGEST_SEARCH) {
        c10l_tensor *left = product_of(factors, count / 2);
        return left ? multiplied(left, product_of(factors + count / 2, count - count / 2)) : NULL;
    }
    chain *plan = c10i_malloc(sizeof *plan);
    if (!plan)
        return NULL;
    float sizes[LONGEST_SEARCH + 1];
    sizes[0] = factors[0]->ndim == 1 ? 1 : (float)factors[0]->sizes[0];
    for (int64_t i = 0; i < count; i++) {
        const bool is_column = i > 0 && factors[i]->ndim == 1;
        sizes[i + 1] = is_column ? 1 : (float)factors[i]->sizes[factors[i]->ndim - 1];
    }
    plan->factors = factors;
    find_splits(plan, sizes, (int)count);
    c10l_tensor *product = product_between(plan, 0, (int)count - 1);
    free(plan);
    return product;
}

c10l_tensor *c10i_linalg_multi_dot_composite(c10l_linalg_multi_dot_args *args) {
    c10l_tensor *const *factors = args->tensors.items;
    const int64_t count = args->tensors.count;
    if (count < 2)
        return c10i_fail_null(C10L_ERROR_RUNTIME, "expected at least 2 tensors, not %" PRId64,
                              count);
    for (int64_t i = 0; i < count; i++) {
        const bool is_end = i == 0 || i == count - 1;
        if (factors[i]->ndim != 2 && !(is_end && factors[i]->ndim == 1))
            return c10i_fail_null(
                C10L_ERROR_RUNTIME, "tensor %" PRId64 " must be a matrix%s, but has shape %s", i,
                is_end ? " or a vector" : "", c10i_format_shape(factors[i]).chars);
        if (i > 0 && c10i_check_factors(factors[i - 1], factors[i], -2) != C10L_OK)
            return NULL;
    }
    c10l_tensor *wide = product_of(factors, count);
    c10l_tensor *product = c10l_to(wide, factors[0]->dtype);
    c10l_release(wide);
    return product;
}

c10l_status c10i_check_weight(const char *name, c10l_scalar weight, c10l_dtype dtype) {
    return c10i_check_factor(name, &weight, dtype);
}
