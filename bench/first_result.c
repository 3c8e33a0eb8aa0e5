/* first_result FILE TOKENS: the seconds from the start of a process to a text encoder's first
 * result. The program starts itself again, so that the loading of the library counts. */
#include "timing.h"

#include <c10lite/c10lite.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv) {
    if (argc == 3) {
        char start[32];
        (void)snprintf(start, sizeof start, "%.9f", seconds_now());
        return execl(argv[0], argv[0], argv[1], argv[2], start, (char *)NULL);
    }
    if (argc != 4)
        return 2;
    C10L_SCOPED(c10l_scope_begin());
    const int64_t shape[] = {1, strtoll(argv[2], NULL, 10)};
    c10l_tensor *ones = c10l_defer(c10l_ones_with(shape, 2, C10L_INT64, C10L_CPU));
    c10l_session *session = c10l_defer(c10l_session_new(c10l_defer(c10l_program_load(argv[1]))));
    if (!c10l_defer(c10l_session_run(session, (c10l_tensor *[]){ones, ones}, 2))) {
        (void)fprintf(stderr, "%s\n", c10l_last_error_message());
        return 1;
    }
    printf("%g\n", seconds_now() - strtod(argv[3], NULL));
}
