/* The sum of the Gram matrix of a 2 by 3 matrix. */
#include <c10lite/c10lite.h>
#include <stdio.h>

int main(void) {
    C10L_SCOPED(c10l_scope_begin()); /* releases what is deferred, at the closing brace */

    const float rows[2][3] = {{1, 2, 3}, {4, 5, 6}};
    c10l_tensor *x = c10l_defer(c10l_tensor_from_data(rows, (int64_t[]){2, 3}, 2, C10L_FLOAT32));
    c10l_tensor *gram = c10l_defer(c10l_matmul(x, c10l_defer(c10l_t(x))));

    /* A failure anywhere above passes down the chain, so one check is enough. */
    double total;
    if (c10l_item_double(c10l_defer(c10l_sum(gram)), &total) != C10L_OK) {
        fprintf(stderr, "%s\n", c10l_last_error_message());
        return 1;
    }
    printf("%g\n", total); /* 155 */
    return 0;
}
