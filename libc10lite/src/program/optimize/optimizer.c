/* Runs the passes over a copy of a graph's main block. */
#include "program/optimize/optimizer.h"

#include "dispatch/value.h"

typedef bool (*pass_function)(c10i_optimizer *self, const c10i_step *step);

static const struct {
    c10l_passes flag;
    pass_function run;
} passes[] = {
    {C10L_PASS_NO_OPS, c10i_drop_no_op},          {C10L_PASS_IN_PLACE, c10i_undo_in_place},
    {C10L_PASS_NO_OPS, c10i_drop_no_op}, /* again, for what is no longer written to */
    {C10L_PASS_CONSTANTS, c10i_fold_constant},    {C10L_PASS_REPEATS, c10i_drop_repeat},
    {C10L_PASS_BATCH_NORM, c10i_fold_batch_norm}, {C10L_PASS_IDIOMS, c10i_recognize_idiom},
    {C10L_PASS_HOIST, c10i_hoist_selection},      {C10L_PASS_ATTENTION, c10i_fuse_attention},
    {C10L_PASS_PRODUCTS, c10i_fuse_product},      {C10L_PASS_CONVOLUTIONS, c10i_fuse_convolution},
};

static void *checked(c10i_optimizer *self, void *result) {
    if (!result && self->status == C10L_OK)
        self->status = c10i_pending_failure();
    return result;
}

static void *copy_items(c10i_optimizer *self, const void *items, int64_t count, size_t item_size) {
    return self->status == C10L_OK ? checked(self, c10i_arena_copy(&self->graph->arena, items,
                                                                   (size_t)count, item_size))
                                   : NULL;
}

static void *grown(c10i_optimizer *self, void *items, size_t *capacity, size_t count,
                   size_t item_size) {
    void *moved = self->status == C10L_OK
                      ? checked(self, c10i_grow(items, capacity, count, item_size))
                      : NULL;
    return moved ? moved : items;
}

static c10i_operand add_slot(c10i_optimizer *self, c10i_slot slot) {
    c10i_graph *graph = self->graph;
    const size_t count = (size_t)graph->slot_count + 1;
    size_t capacities[] = {self->slot_capacity, self->slot_capacity};
    graph->slots = grown(self, graph->slots, &capacities[0], count, sizeof slot);
    self->uses = grown(self, self->uses, &capacities[1], count, sizeof *self->uses);
    self->constants =
        grown(self, self->constants, &self->slot_capacity, count, sizeof *self->constants);
    if (self->status != C10L_OK)
        return (c10i_operand){0};
    graph->slots[count - 1] = slot;
    graph->slots[count - 1].alias = graph->slot_count;
    self->uses[count - 1] = (c10i_slot_use){.count = 1};
    self->constants[count - 1] = (c10l_value){0};
    return c10i_slot_operand(graph->slot_count++);
}

c10i_operand c10i_add_constant(c10i_optimizer *self, c10l_tensor *tensor) {
    const c10i_operand operand = checked(self, tensor)
                                     ? add_slot(self, (c10i_slot){.tag = C10L_TAG_TENSOR})
                                     : (c10i_operand){0};
    if (self->status == C10L_OK)
        self->constants[operand.slot] = c10i_tensor_value(tensor);
    else
        c10l_release(tensor);
    return operand;
}

c10i_operand c10i_ints_operand(c10i_optimizer *self, const int64_t *items, int32_t count) {
    const int64_t *kept = copy_items(self, items, count, sizeof *items);
    return c10i_constant_operand((c10l_value){C10L_TAG_INT_LIST, count, .integers = kept});
}

void c10i_replace(c10i_optimizer *self, int32_t slot, c10i_operand operand) {
    self->uses[slot].replacement = copy_items(self, &operand, 1, sizeof operand);
    if (operand.source == C10I_FROM_SLOT)
        self->uses[operand.slot].count += self->uses[slot].count - 1;
}

static void note_write(c10i_optimizer *self, const c10i_operand *operand) {
    for (int32_t i = 0; operand->source == C10I_FROM_ITEMS && i < operand->value.count; i++)
        note_write(self, &operand->items[i]);
    if (operand->source == C10I_FROM_SLOT)
        self->uses[self->graph->slots[operand->slot].alias].writer = (int32_t)self->step_count;
}

void c10i_emit(c10i_optimizer *self, const c10i_step *step) {
    const c10i_step copy = *step; /* which may lie in what is about to move */
    self->steps = grown(self, self->steps, &self->step_capacity, self->step_count + 1, sizeof copy);
    if (self->status != C10L_OK)
        return;
    self->steps[self->step_count++] = copy;
    if (copy.kind >= C10I_STEP_WRITE_BACK)
        self->last_region = (int32_t)self->step_count;
    for (int32_t i = 0; copy.kind == C10I_STEP_CALL && i < copy.operand_count; i++) {
        if (copy.written >> i & 1)
            note_write(self, &copy.operands[i]);
    }
    for (int32_t i = 0; i < copy.result_count; i++)
        self->uses[copy.results[i]].producer = (int32_t)self->step_count;
}

c10i_operand c10i_emit_call(c10i_optimizer *self, const c10i_step *replaced, const char *op,
                            const c10i_operand *operands, int32_t count) {
    const c10l_op *found = self->status == C10L_OK ? checked(self, (void *)c10l_op_find(op)) : NULL;
    if (!found)
        return (c10i_operand){0};
    c10i_operand all[C10L_MAX_PARAMS];
    c10i_fill_defaults(found, operands, count, all);
    const c10i_operand result = replaced ? c10i_slot_operand(replaced->results[0])
                                         : add_slot(self, (c10i_slot){.tag = C10L_TAG_TENSOR});
    c10i_step step = c10i_call_step(found);
    step.name = replaced ? replaced->name : found->short_name;
    step.operand_count = found->schema->param_count;
    step.operands = copy_items(self, all, step.operand_count, sizeof *all);
    step.result_count = 1;
    step.results = copy_items(self, &result.slot, 1, sizeof result.slot);
    c10i_emit(self, &step);
    return result;
}

static void resolve(const c10i_optimizer *self, c10i_operand *operands, int32_t count) {
    for (c10i_operand *operand = operands; operand < operands + count; operand++) {
        if (operand->source == C10I_FROM_ITEMS)
            resolve(self, operand->items, operand->value.count);
        else if (operand->source == C10I_FROM_SLOT && self->uses[operand->slot].replacement)
            *operand = *self->uses[operand->slot].replacement;
    }
}

static c10i_operand *copy_operands(c10i_optimizer *self, const c10i_operand *operands,
                                   int32_t count) {
    c10i_operand *copy = copy_items(self, operands, count, sizeof *copy);
    for (int32_t i = 0; copy && i < count; i++) {
        if (copy[i].source == C10I_FROM_ITEMS)
            copy[i].items = copy_operands(self, copy[i].items, copy[i].value.count);
    }
    return self->status == C10L_OK ? copy : NULL;
}

/* An optimized run records no gradient and starts with autocast off. So a region of grad mode is
 * just its steps, as is one that switches autocast off. */
static bool has_no_effect(const c10i_step *step) {
    if (step->kind != C10I_STEP_AUTOCAST)
        return step->kind == C10I_STEP_GRAD_MODE;
    const c10i_operand *flag = &step->operands[0];
    return flag->source == C10I_FROM_CONSTANT && flag->value.tag == C10L_TAG_BOOL &&
           !flag->value.integer;
}

static void import_block(c10i_optimizer *self, const c10i_graph_block *block,
                         const c10i_step *region) {
    for (int32_t i = 0; region && i < block->input_count; i++)
        c10i_replace(self, block->inputs[i], region->operands[1 + i]);
    for (int32_t i = 0; i < block->step_count; i++) {
        c10i_step step = block->steps[i];
        step.operands = copy_operands(self, step.operands, step.operand_count);
        if (!step.operands)
            return;
        resolve(self, step.operands, step.operand_count);
        if (has_no_effect(&step)) {
            import_block(self, step.blocks[0], &step);
        } else if (region && i == block->step_count - 1) {
            for (int32_t r = 0; r < region->result_count; r++)
                c10i_replace(self, region->results[r], step.operands[r]);
        } else {
            c10i_emit(self, &step);
        }
    }
}

/* Makes what was put out the main block, and learns about it for the next sweep. */
static void settle(c10i_optimizer *self) {
    if (self->status != C10L_OK)
        return;
    c10i_remove_dead_steps(self);
    c10i_graph_block *main = self->graph->main;
    free(main->steps);
    main->steps = self->steps;
    main->step_count = (int32_t)self->step_count;
    self->steps = NULL;
    self->step_count = self->step_capacity = 0;
    self->last_region = 0;
    c10i_find_aliases(self->graph);
    self->strides_are_free =
        !c10i_relax_views(self->graph, main) && !self->graph->has_views_in_regions;
}

static void sweep(c10i_optimizer *self, pass_function pass) {
    const c10i_graph_block *main = self->graph->main;
    for (int32_t i = 0; i < main->step_count && self->status == C10L_OK; i++) {
        c10i_step *step = &main->steps[i];
        resolve(self, step->operands, step->operand_count);
        if (i == main->step_count - 1 || !pass(self, step))
            c10i_emit(self, step);
    }
    settle(self);
}

/* The constants that are still read become part of the steps. */
static void embed(c10i_optimizer *self, c10i_operand *operands, int32_t count) {
    for (c10i_operand *operand = operands; operand < operands + count; operand++) {
        if (operand->source == C10I_FROM_ITEMS)
            embed(self, operand->items, operand->value.count);
        if (operand->source != C10I_FROM_SLOT ||
            self->constants[operand->slot].tag == C10L_TAG_NONE)
            continue;
        *operand = c10i_constant_operand(self->constants[operand->slot]);
        if (operand->value.tag == C10L_TAG_TENSOR)
            checked(self, c10i_arena_hold(&self->graph->arena, c10l_retain(operand->value.tensor)));
    }
}

/* Fused kernels choose their own strides, but a caller may count on a contiguous output. */
static void make_outputs_contiguous(c10i_optimizer *self) {
    const c10i_graph_block *main = self->graph->main;
    const c10i_step *last = c10i_last_step(main);
    for (const c10i_step *step = main->steps; step < last; step++)
        c10i_emit(self, step);
    for (c10i_operand *output = last->operands; output < last->operands + last->operand_count;
         output++) {
        const c10i_slot *shape = c10i_shape_of(self, output);
        if (shape && shape->ndim > 1 && shape->is_contiguous && !shape->is_borrowed)
            *output = c10i_emit_call(self, NULL, "contiguous", output, 1);
    }
    c10i_emit(self, last);
    settle(self);
}

static void begin(c10i_optimizer *self, c10i_graph *plain, c10l_tensor *const *weights) {
    c10i_graph *graph = self->graph;
    const size_t start = offsetof(c10i_graph, main);
    memcpy((char *)graph + start, (const char *)plain + start, sizeof *graph - start);
    graph->slots = NULL;
    graph->slot_count = 0;
    checked(self, c10i_arena_hold(&graph->arena, c10l_retain(plain)));
    graph->main = copy_items(self, &(c10i_graph_block){.next = plain->main->next}, 1,
                             sizeof(c10i_graph_block));
    for (int32_t slot = 0; slot < plain->slot_count; slot++)
        add_slot(self, plain->slots[slot]);
    for (int32_t i = 0; self->constants && self->status == C10L_OK && i < plain->weight_count;
         i++) {
        if (!plain->weights[i].info.is_state)
            self->constants[plain->weights[i].slot] = c10i_tensor_value(c10l_retain(weights[i]));
    }
    if (self->status == C10L_OK)
        import_block(self, plain->main, NULL);
    settle(self);
}

static void finish(c10i_optimizer *self) {
    c10i_graph_block *main = self->graph->main;
    for (int32_t i = 0; self->status == C10L_OK && i < main->step_count; i++)
        embed(self, main->steps[i].operands, main->steps[i].operand_count);
    if (main) {
        c10i_step *steps = main->steps;
        main->steps = copy_items(self, steps, main->step_count, sizeof *steps);
        free(steps);
    }
    if (main && self->status == C10L_OK)
        self->status = c10i_plan_releases(self->graph, main->next);
    c10i_values_clear(self->constants, self->graph->slot_count);
    c10l_release(self->slab);
    free(self->constants);
    free(self->uses);
    free(self->steps);
}

c10i_graph *c10i_optimize(c10i_graph *plain, c10l_tensor *const *weights, c10l_passes skipped,
                          bool keeps_packed) {
    c10i_optimizer self = {.graph = c10i_graph_new()};
    if (!self.graph)
        return NULL;
    begin(&self, plain, weights);
    for (int i = 0; i < C10I_COUNT_OF(passes) && self.status == C10L_OK; i++) {
        if (!(skipped & passes[i].flag))
            sweep(&self, passes[i].run);
    }
    if (self.status == C10L_OK && keeps_packed)
        sweep(&self, c10i_keep_packed);
    if (self.status == C10L_OK)
        make_outputs_contiguous(&self);
    finish(&self);
    if (self.status == C10L_OK)
        return self.graph;
    c10l_release(self.graph);
    return NULL;
}
