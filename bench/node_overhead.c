/* node_overhead FILE COUNT: what a node costs beyond the call of its op. The program in the file
 * adds its input of 16 floats to a running sum COUNT times. */
#include "timing.h"

#include <c10lite/c10lite.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct chain {
    c10l_session *session;
    c10l_tensor *input;
    int64_t count;
} chain;

static void run_program(void *context) {
    const chain *self = context;
    c10l_release(c10l_session_run(self->session, &self->input, 1));
}

static void call_ops(void *context) {
    const chain *self = context;
    c10l_tensor *sum = c10l_retain(self->input);
    for (int64_t i = 0; i < self->count; i++) {
        c10l_tensor *next = c10l_add(sum, self->input);
        c10l_release(sum);
        sum = next;
    }
    c10l_release(sum);
}

int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    C10L_SCOPED(c10l_scope_begin());
    chain self = {c10l_defer(c10l_session_new(c10l_defer(c10l_program_load(argv[1])))),
                  c10l_defer(c10l_ones((int64_t[]){16}, 1)), strtoll(argv[2], NULL, 10)};
    const double beyond =
        best_seconds(run_program, &self, 10, 30) - best_seconds(call_ops, &self, 10, 30);
    if (c10l_last_error() != C10L_OK) {
        (void)fprintf(stderr, "%s\n", c10l_last_error_message());
        return 1;
    }
    printf("%g\n", beyond / (double)self.count);
}
