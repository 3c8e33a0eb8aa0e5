/* Lists of hooks that are long, or that change while they run. */
#include "support/test.h"

/* With a walk over the list for each hook, this would take 2^35 steps. */
enum { COUNT = 1 << 18 };

typedef struct watched {
    c10l_hook *hook;
    int runs;
} watched;

static c10l_status count_run(void *context) {
    ((watched *)context)->runs++;
    return C10L_OK;
}

static c10l_status run_once(void *context, c10l_tensor *grad, c10l_tensor **replacement) {
    (void)grad, (void)replacement;
    c10l_hook_remove(((watched *)context)->hook);
    return count_run(context);
}

static c10l_tensor *new_leaf(void) {
    c10l_tensor *leaf = MADE(c10l_ones(INTS(1)));
    CHECK_OK(c10l_set_requires_grad(leaf, true));
    return leaf;
}

TEST(a_tensor_takes_very_many_hooks) {
    static watched all[COUNT];
    c10l_tensor *x = new_leaf();
    for (int i = 0; i < COUNT; i++) {
        all[i] = (watched){i % 2 ? c10l_register_hook(x, run_once, &all[i], NULL)
                                 : c10l_register_final_hook(x, count_run, &all[i], NULL),
                           0};
    }
    MADE(c10l_register_final_hook(x, count_run, &all[COUNT - 2], NULL)); /* joins its twin */
    CHECK_OK(c10l_backward(x));
    CHECK_OK(c10l_backward(x));
    for (int i = 0; i < COUNT; i++) {
        CHECK_EQ(all[i].runs, i % 2 ? 1 : 2);
        c10l_release(all[i].hook);
    }
}

typedef struct changes {
    c10l_tensor *tensor;
    watched own, removed, added;
} changes;

static c10l_status change_list(void *context, c10l_tensor *grad, c10l_tensor **replacement) {
    changes *made = context;
    c10l_hook_remove(made->removed.hook);
    made->added.hook = c10l_register_hook(made->tensor, run_once, &made->added, NULL);
    return run_once(&made->own, grad, replacement);
}

TEST(a_hook_may_remove_itself_and_the_next_and_add_another) {
    changes made = {.tensor = new_leaf()};
    made.own.hook = MADE(c10l_register_hook(made.tensor, change_list, &made, NULL));
    made.removed.hook = MADE(c10l_register_hook(made.tensor, run_once, &made.removed, NULL));
    CHECK_OK(c10l_backward(made.tensor));
    CHECK(made.own.runs == 1 && made.removed.runs == 0 && made.added.runs == 1);
    c10l_release(made.added.hook);
}

typedef struct around {
    c10l_tensor *leaf;
    c10l_node *unused;
    double stored;
} around;

static c10l_status double_the_first(void *context, const c10l_node_hook_args *args) {
    (void)context;
    c10l_tensor *grad = args->input_count > 0 ? args->input_grads[0] : args->output_grads[0];
    args->replacements[0] = c10l_add(grad, grad);
    return args->replacements[0] ? C10L_OK : c10l_last_error();
}

static c10l_status read_sum(void *context, const c10l_node_hook_args *args) {
    around *seen = context;
    CHECK(args->input_count == 0 && !c10l_backward_reaches(seen->unused, 0));
    CHECK(c10l_backward_reaches(c10l_defer(c10l_grad_node(seen->leaf, NULL)), 0));
    return c10l_item_double(c10l_defer(c10l_grad(seen->leaf)), &seen->stored);
}

TEST(hooks_run_before_and_after_nodes) {
    around seen = {new_leaf(), MADE(c10l_grad_node(new_leaf(), NULL)), 0};
    c10l_tensor *negated = MADE(c10l_neg(seen.leaf));
    c10l_node *node = MADE(c10l_grad_node(negated, NULL));
    c10l_node *leaf_node = MADE(c10l_grad_node(seen.leaf, NULL));
    MADE(c10l_register_node_prehook(node, double_the_first, NULL, NULL));
    MADE(c10l_register_node_hook(node, double_the_first, NULL, NULL));
    MADE(c10l_register_node_prehook(leaf_node, double_the_first, NULL, NULL));
    MADE(c10l_register_node_hook(leaf_node, read_sum, &seen, NULL));
    CHECK_OK(c10l_backward(negated));
    CHECK(seen.stored == -8 && !c10l_backward_reaches(node, 0));
}
