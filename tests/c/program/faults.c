/* Loading, running and training a program while memory or the file system fails. */
#include "support/faults.h"
#include "program/files.h"
#include "support/folder.h"

#include <math.h>

static c10l_tensor *run_twice(c10l_program *program) {
    C10L_SCOPED(c10l_scope_begin());
    c10l_session *session = c10l_defer(c10l_session_new(program));
    c10l_tensor *x = session ? c10l_defer(c10l_ones(INTS(3, 2))) : NULL;
    if (!c10l_defer(run_on(session, x)) || c10l_session_reset(session) != C10L_OK)
        return NULL;
    return run_on(session, x);
}

static c10l_tensor *load_and_run(void *path) {
    C10L_SCOPED(c10l_scope_begin());
    c10l_program *program = c10l_defer(c10l_program_load(path));
    return c10l_defer(c10l_program_describe(program)) ? run_twice(program) : NULL;
}

TEST(a_load_and_a_run_survive) {
    folder *files = new_empty_folder();
    write_program_file(files->first, medley_file);
    CHECK_VALUES(MADE(load_and_run(files->first)), 7.5, 8, 7.5, 8, 7.5, 8);
    CHECK_SURVIVES(FAULT_ALLOCATION, C10L_ERROR_OUT_OF_MEMORY, load_and_run, files->first);
    CHECK_SURVIVES(FAULT_FILE, C10L_ERROR_IO, load_and_run, files->first);
}

static c10l_tensor *copy_and_run(void *unused) {
    (void)unused;
    C10L_SCOPED(c10l_scope_begin());
    const c10l_program *program = c10l_defer(load_copy(misaligned_medley_file, false));
    return run_twice(c10l_defer(c10l_program_to(program, C10L_CPU)));
}

TEST(copying_weights_survives) {
    CHECK_SURVIVES_ALLOCATION_FAILURES(copy_and_run, NULL);
}

static c10l_tensor *optimize_and_run(void *unused) {
    (void)unused;
    C10L_SCOPED(c10l_scope_begin());
    c10l_session *session = c10l_defer(c10l_session_new(c10l_defer(load_copy(layers_file, false))));
    c10l_tensor *image = session ? c10l_defer(c10l_ones(INTS(1, 2, 2, 2))) : NULL;
    return c10l_defer(run_on(session, image)) ? run_on(session, image) : NULL; /* both plans */
}

TEST(each_pass_survives) {
    CHECK_SURVIVES_ALLOCATION_FAILURES(optimize_and_run, NULL);
}

/* Gives the gradient, after it has been through a file as a weight. */
static c10l_tensor *train_and_save(void *path) {
    C10L_SCOPED(c10l_scope_begin());
    c10l_program *program = c10l_defer(load_copy(linear_file, true));
    c10l_session *session = c10l_defer(c10l_session_new(program));
    c10l_tensor *x = session ? c10l_defer(c10l_ones(INTS(3, 2))) : NULL;
    if (c10l_backward(c10l_defer(c10l_sum(c10l_defer(run_on(session, x))))) != C10L_OK)
        return NULL;
    const c10l_tensor_list *parameters = c10l_defer(c10l_session_parameters(session));
    c10l_tensor *grad = c10l_defer(c10l_grad(c10l_defer(c10l_tensor_list_get(parameters, 0))));
    if (c10l_session_set_weight(session, "fc.bias", grad) != C10L_OK ||
        c10l_session_save_weights(session, path) != C10L_OK ||
        c10l_program_load_weights(program, path) != C10L_OK)
        return NULL;
    return c10l_program_weight(program, "fc.bias");
}

TEST(training_and_saving_survive) {
    folder *files = new_empty_folder();
    CHECK_VALUES(MADE(train_and_save(files->first)), 3, 3);
    CHECK_SURVIVES(FAULT_ALLOCATION, C10L_ERROR_OUT_OF_MEMORY, train_and_save, files->first);
    CHECK_SURVIVES(FAULT_FILE, C10L_ERROR_IO, train_and_save, files->first);
}

/* Runs on blocks that have been through a file. */
static c10l_tensor *quantize_and_run(void *context) {
    const folder *files = context;
    C10L_SCOPED(c10l_scope_begin());
    const c10l_program_options options = {.struct_size = sizeof options, .weights = "int8"};
    c10l_program *program = c10l_defer(c10l_program_load_with(files->first, &options));
    c10l_session *session = program ? c10l_defer(c10l_session_new(program)) : NULL;
    if (!session || c10l_session_save_weights(session, files->second) != C10L_OK ||
        c10l_program_load_weights(program, files->second) != C10L_OK)
        return NULL;
    return run_twice(program);
}

TEST(quantizing_survives) {
    folder *files = new_empty_folder();
    write_program_file(files->first, linear_file);
    /* A pair of this input's coordinates sets the scale, so each is 63.5, and is rounded to 64. */
    CHECK(fabs(values_of(MADE(quantize_and_run(files)))[1] - (7 * 64 / 63.5 + 20)) < 1e-4);
    CHECK_SURVIVES_ALLOCATION_FAILURES(quantize_and_run, files);
    const c10l_program_options options = {.struct_size = sizeof options, .weights = "int2"};
    CHECK_ERROR(!c10l_program_load_with(files->first, &options), C10L_ERROR_VALUE, "not 'int2'");
}
