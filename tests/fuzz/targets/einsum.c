/* The input is an equation, then a line for each operand with a digit for each of its sizes. */
#include "harness.h"

enum { MAX_OPERANDS = 6 };

/* Or NULL, if it would be large. */
static c10l_tensor *make_operand(const char *digits, int64_t ndim, double *work) {
    int64_t sizes[C10L_MAX_DIMS];
    if (ndim > C10L_MAX_DIMS)
        return NULL;
    for (int64_t d = 0; d < ndim; d++) {
        sizes[d] = (uint8_t)(digits[d] - '0') % 10;
        *work *= sizes[d] > 0 ? (double)sizes[d] : 1;
    }
    return *work <= MAX_ELEMENTS ? c10l_defer(c10l_ones(sizes, ndim)) : NULL;
}

static bool run(const char *input, size_t size) {
    char equation[512] = "";
    memcpy(equation, input, size < sizeof equation ? size : sizeof equation - 1);
    equation[strcspn(equation, "\n")] = 0;
    c10l_tensor *operands[MAX_OPERANDS];
    int64_t count = 0;
    double work = 1;
    for (const char *end = strchr(input, '\n'); end && end[1] && count < MAX_OPERANDS;
         end = strchr(end + 1, '\n')) {
        operands[count] = make_operand(end + 1, (int64_t)strcspn(end + 1, "\n"), &work);
        if (!operands[count++])
            return false;
    }

    c10l_tensor *result = c10l_defer(c10l_einsum(equation, operands, count));
    if (!check_outcome(result != NULL))
        return false;
    check_readable(result);
    double total = -1;
    c10l_item_double(c10l_defer(c10l_sum(result)), &total);
    expect(total >= 0 && total <= work, "at most one term for each choice of elements");
    return true;
}

const target einsum_target = {.name = "einsum", .run = run};
