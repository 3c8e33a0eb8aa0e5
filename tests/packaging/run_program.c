/* Runs linear.pt2 on one row, and prints the two results. */
#include <c10lite/c10lite.h>
#include <stdio.h>

int main(void) {
    C10L_SCOPED(c10l_scope_begin());
    c10l_program *program = c10l_defer(c10l_program_load("linear.pt2"));
    c10l_session *session = c10l_defer(c10l_session_new(program));
    const float row[] = {1, 10, 100};
    c10l_tensor *input = c10l_defer(c10l_tensor_from_data(row, (int64_t[]){1, 3}, 2, C10L_FLOAT32));
    c10l_tensor_list *outputs = c10l_defer(c10l_session_run(session, &input, 1));

    c10l_tensor *output = c10l_defer(c10l_tensor_list_get(outputs, 0));
    float results[2];
    if (c10l_tensor_to_data(output, results, C10L_FLOAT32) != C10L_OK) {
        fprintf(stderr, "%s\n", c10l_last_error_message());
        return 1;
    }
    printf("%g %g\n", results[0], results[1]);
    return 0;
}
