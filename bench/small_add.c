/* An add of 16 floats, with the allocation and the release of its result. */
#include "timing.h"

#include <c10lite/c10lite.h>
#include <stdio.h>

static void add(void *x) {
    c10l_release(c10l_add(x, x));
}

int main(void) {
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *x = c10l_defer(c10l_ones((int64_t[]){16}, 1));
    double total = 0;
    if (c10l_item_double(c10l_defer(c10l_sum(c10l_defer(c10l_add(x, x)))), &total) || total != 32)
        return 1;
    printf("%g\n", best_seconds(add, x, 10000, 30));
}
