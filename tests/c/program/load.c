/* Loading a program, and what it tells about itself. */
#include "program/files.h"
#include "support/folder.h"

#include <string.h>

static c10l_program *load_in_place(program_file file, int64_t bytes, void *owner) {
    return c10l_program_from_blob((void *)file.data, bytes, true, owner, NULL);
}

static bool lies_in(program_file file, const c10l_tensor *tensor) {
    return (uintptr_t)c10l_data(tensor) - (uintptr_t)file.data < (uintptr_t)file.bytes;
}

TEST(a_program_runs_from_a_path) {
    const folder *files = new_empty_folder();
    write_program_file(files->first, linear_file);
    c10l_session *session = MADE(c10l_session_new(MADE(c10l_program_load(files->first))));
    CHECK_VALUES(MADE(run_on(session, counting(C10L_FLOAT32, INTS(2, 2)))), 12, 24, 18, 38);
    CHECK_ERROR(!c10l_program_load(files->second), C10L_ERROR_FILE_NOT_FOUND, files->second);
}

TEST(weights_lie_in_a_blob_and_keep_its_owner_alive) {
    c10l_capsule *owner = MADE(c10l_capsule_new(NULL, NULL));
    c10l_program *program = load_in_place(linear_file, linear_file.bytes, owner);
    c10l_tensor *weight = c10l_program_weight(program, "fc.weight");
    c10l_release(program);
    CHECK(lies_in(linear_file, weight));
    CHECK(c10l_is_read_only(weight));
    CHECK(c10l_use_count(owner) > 1);
    c10l_release(weight);
    CHECK_EQ(c10l_use_count(owner), 1);
}

TEST(a_misaligned_weight_is_copied_and_stays_tied) {
    const program_file file = misaligned_medley_file;
    const c10l_program *program = MADE(load_in_place(file, file.bytes, C10L_NONE));
    c10l_tensor *weight = MADE(c10l_program_weight(program, "first.weight"));
    CHECK(!lies_in(file, weight));
    CHECK_VALUES(weight, 1, 3, 2, 4);
    CHECK(weight == MADE(c10l_program_weight(program, "second.weight")));
}

TEST(state_can_be_written_though_the_blob_cannot) {
    c10l_program *program =
        MADE(load_in_place(accumulator_file, accumulator_file.bytes, C10L_NONE));
    c10l_session *session = MADE(c10l_session_new(program));
    CHECK_VALUES(MADE(run_on(session, counting(C10L_FLOAT32, INTS(2)))), 10, 21);
}

TEST(a_truncated_blob_is_refused) {
    for (int64_t bytes = 0; bytes < linear_file.bytes; bytes++)
        CHECK_ERROR(!load_in_place(linear_file, bytes, C10L_NONE), C10L_ERROR_FORMAT, "");
}

TEST(any_byte_of_a_file_may_be_damaged) {
    c10l_tensor *copy =
        MADE(c10l_tensor_from_data(linear_file.data, &linear_file.bytes, 1, C10L_UINT8));
    c10l_tensor *x = counting(C10L_FLOAT32, INTS(2, 2));
    uint8_t *bytes = c10l_data(copy);
    int refusals = 0;
    for (int64_t i = 0; i < linear_file.bytes; i++) {
        C10L_SCOPED(c10l_scope_begin());
        bytes[i] ^= (uint8_t)(1 << random_below(8));
        c10l_program *program =
            c10l_defer(c10l_program_from_blob(bytes, linear_file.bytes, true, C10L_NONE, NULL));
        refusals += !c10l_defer(run_on(c10l_defer(c10l_session_new(program)), x));
        c10l_clear_error();
        bytes[i] = linear_file.data[i];
    }
    CHECK(refusals > linear_file.bytes / 4);
}

TEST(the_ports_and_weights_are_listed) {
    const c10l_program *program = MADE(load_copy(medley_file, false));
    CHECK_EQ(c10l_program_input_count(program), 1);
    CHECK_EQ(c10l_program_output_count(program), 1);
    const c10l_port *x = c10l_program_input(program, 0);
    CHECK(strcmp(x->name, "x") == 0 && x->dtype == C10L_FLOAT32 && x->ndim == 2 && !x->is_written);
    CHECK(strcmp(x->sizes[0].text, "batch") == 0 && x->sizes[0].max == 64);
    CHECK(x->sizes[1].min == 2 && x->sizes[1].max == 2);
    CHECK(strcmp(c10l_program_output(program, 0)->sizes[0].text, "batch") == 0);
    CHECK(strstr(c10l_string_chars(MADE(c10l_program_describe(program))), "linear"));

    const c10l_weight_info expected[] = {
        {"first.weight", C10L_WEIGHT_PARAMETER, false},
        {"second.weight", C10L_WEIGHT_PARAMETER, false},
        {"calls", C10L_WEIGHT_BUFFER, true},
        {"shift", C10L_WEIGHT_CONSTANT, false},
        {"twice", C10L_WEIGHT_CONSTANT, false},
    };
    CHECK_EQ(c10l_program_weight_count(program), COUNT_OF(expected));
    for (int i = 0; i < COUNT_OF(expected); i++) {
        const c10l_weight_info *info = c10l_program_weight_info(program, i);
        CHECK(strcmp(info->name, expected[i].name) == 0);
        CHECK_EQ(info->kind, expected[i].kind);
        CHECK_EQ(info->is_state, expected[i].is_state);
    }
}

TEST(a_bad_index_name_or_option_is_an_error) {
    const c10l_program *program = MADE(load_copy(linear_file, false));
    CHECK_ERROR(!c10l_program_input(program, 1), C10L_ERROR_INDEX, "");
    CHECK_ERROR(!c10l_program_output(program, -1), C10L_ERROR_INDEX, "");
    CHECK_ERROR(!c10l_program_weight_info(program, 2), C10L_ERROR_INDEX, "");
    CHECK_ERROR(!c10l_program_weight(program, "absent"), C10L_ERROR_VALUE, "absent");
    CHECK_ERROR(!c10l_program_load_with("a.pt2", &(c10l_program_options){0}), C10L_ERROR_VALUE,
                "struct_size");
    CHECK_ERROR(!load_in_place(linear_file, -1, C10L_NONE), C10L_ERROR_VALUE, "");
}

TEST(a_failed_load_passes_down_a_chain) {
    c10l_program *program = load_in_place(linear_file, 10, C10L_NONE);
    c10l_session *session = c10l_session_new(c10l_program_to(program, C10L_CPU));
    CHECK(!c10l_program_input(program, 0) && !c10l_program_describe(program));
    CHECK(c10l_program_input_count(program) < 0 && c10l_program_weight_count(program) < 0);
    CHECK(!c10l_program_input_nesting(program) && !c10l_program_weight(program, "fc.bias"));
    CHECK(c10l_program_load_weights(program, "a") && c10l_session_save_weights(session, "a"));
    CHECK(c10l_session_reset(session) && c10l_session_set_weight(session, "fc.bias", NULL));
    CHECK(!c10l_session_parameters(session) && !c10l_session_weight(session, "fc.bias"));
    CHECK_ERROR(!c10l_session_run(session, NULL, 0), C10L_ERROR_FORMAT, "");
}
