#include "harness.h"

#include "base/common.h"
#include "memory_cap.h"

#include <stdlib.h>

const target *find_target(const char *name) {
    static const target *const targets[] = {
        &device_target,      &einsum_target,      &ops_target,
        &program_target,     &safetensors_target, &schema_target,
        &shard_index_target, &state_dict_target,  &zip_target,
    };
    for (int i = 0; i < C10I_COUNT_OF(targets); i++) {
        if (strcmp(targets[i]->name, name) == 0)
            return targets[i];
    }
    fail_expectation("the name of a target");
}

static void ignore_warning(const char *message) {
    (void)message;
}

bool run_input(const target *chosen, const void *input, size_t size) {
    char *terminated = calloc(size + 1, 1);
    expect(terminated, "memory for the input");
    memcpy(terminated, input, size);
    c10l_set_warning_handler(ignore_warning);
    c10l_manual_seed(0);

    const c10l_guard scope = c10l_scope_begin();
    cap_memory(true);
    const bool accepted = chosen->run(terminated, size);
    cap_memory(false);
    check_outcome(c10l_guard_end(scope) == C10L_OK);
    free(terminated);
    return accepted;
}

void fail_expectation(const char *expectation) {
    fprintf(stderr, "expected %s (pending error: '%s')\n", expectation, c10l_last_error_message());
    abort();
}

bool check_outcome(bool succeeded) {
    if (succeeded)
        expect(c10l_last_error() == C10L_OK, "no error after a success");
    else
        expect(c10l_last_error() != C10L_OK && *c10l_last_error_message(), "a reason for failure");
    c10l_clear_error();
    return succeeded;
}

void check_readable(c10l_tensor *tensor) {
    static double elements[MAX_ELEMENTS][2];
    expect(c10l_numel(tensor) >= 0, "a tensor");
    if (c10l_tensor_device(tensor) == C10L_CPU && c10l_numel(tensor) <= MAX_ELEMENTS)
        expect(c10l_tensor_to_data(tensor, elements, c10l_tensor_dtype(tensor)) == C10L_OK,
               "a readable tensor");
}
