/* Replaces the matrices that a program only multiplies by, or looks rows up in, with their blocks.
 * One walk finds how each weight is used, and a second rewrites the steps of those that qualify. */
#include "dispatch/value.h"
#include "ops/nn/quantized/blocks.h"
#include "program/linear_layer.h"
#include "program/program.h"
#include "tensor/shape.h"
#include "tensor/tensor.h"

#include <c10lite/cpu.h>
#include <c10lite/grad_mode.h>
#include <c10lite/ops.h>

/* Bits. A use of rows takes the weight as [width, depth], and one of columns as its transpose. */
enum { BY_ROWS = 1, BY_COLUMNS = 2, IN_PRODUCT = 4, IN_LOOKUP = 8, OTHERWISE = 16 };

/* The weight that a slot holds. */
typedef struct origin {
    bool is_weight;
    bool is_transposed;
    int32_t weight; /* the first of its tied names */
} origin;

typedef struct quantizer {
    c10l_program *program;
    origin *origins; /* for each slot */
    uint8_t *uses;   /* for each weight */
    int bits;
    int least_length; /* of the size of a matrix that gets those bits, in binary digits */
    c10l_tensor *slab;
    int64_t slab_bytes_used;
} quantizer;

/* A step that blocks can serve. A lookup has its indices as the layer's input, and no bias. */
typedef struct pattern {
    c10i_linear_layer layer;
    uint8_t use;
} pattern;

static origin origin_of(const quantizer *self, const c10i_operand *operand) {
    return operand->source == C10I_FROM_SLOT ? self->origins[operand->slot] : (origin){0};
}

/* Of a matrix. A decomposed graph has this before each product. */
static bool is_transposition(const c10i_step *step) {
    const c10i_operand *operands = step->operands;
    if (step->result_count != 1)
        return false;
    if (c10i_calls(step, "permute"))
        return operands[1].source == C10I_FROM_CONSTANT &&
               operands[1].value.tag == C10L_TAG_INT_LIST && operands[1].value.count == 2 &&
               operands[1].value.integers[0] == 1 && operands[1].value.integers[1] == 0;
    return c10i_calls(step, "t") || c10i_calls(step, "numpy_T");
}

static bool is_plain_bias(const c10i_graph *graph, const c10i_operand *bias, int64_t width) {
    if (bias->source != C10I_FROM_SLOT)
        return bias->value.tag == C10L_TAG_NONE;
    const c10i_slot *slot = &graph->slots[bias->slot];
    return slot->sizes && slot->ndim == 1 && slot->sizes[0] == width;
}

/* The `use` is 0 unless the step has a pattern, with a matrix among the weights in its place. */
static pattern match(const quantizer *self, const c10i_step *step) {
    pattern found = {0};
    const bool is_lookup = c10i_calls(step, "embedding.unwrapped");
    if (is_lookup)
        found.layer = (c10i_linear_layer){&step->operands[1], &step->operands[0]};
    else if (!c10i_linear_layer_of(step, &found.layer))
        return found;
    const origin source = origin_of(self, found.layer.weight);
    if (!source.is_weight || step->result_count != 1)
        return found;
    const bool by_columns = found.layer.is_transposed != source.is_transposed;
    const int64_t width = self->program->weights[source.weight]->sizes[by_columns];
    if (is_lookup || is_plain_bias(self->program->graph, found.layer.bias, width))
        found.use = (by_columns ? BY_COLUMNS : BY_ROWS) | (is_lookup ? IN_LOOKUP : IN_PRODUCT);
    return found;
}

static void note_use(quantizer *self, const c10i_operand *operand, uint8_t use) {
    for (int32_t i = 0; operand->source == C10I_FROM_ITEMS && i < operand->value.count; i++)
        note_use(self, &operand->items[i], use);
    if (origin_of(self, operand).is_weight)
        self->uses[origin_of(self, operand).weight] |= use;
}

static void find_uses(quantizer *self, const c10i_graph_block *block);

/* The inputs that a loop carries or scans are not the operands as they are. Under autocast a
 * product changes its dtype, which one with blocks would not. */
static void find_uses_in_region(quantizer *self, const c10i_step *step) {
    const int64_t scanned = step->kind == C10I_STEP_SCAN ? step->operands[0].value.integer : 0;
    const bool casts = step->kind == C10I_STEP_AUTOCAST && step->operands[0].value.integer;
    const int64_t first_passed = casts ? step->operand_count : 1 + step->carried_count + scanned;
    for (int64_t i = 0; i < step->operand_count; i++)
        note_use(self, &step->operands[i], i < first_passed ? OTHERWISE : 0);
    for (int b = 0; b < C10I_COUNT_OF(step->blocks) && step->blocks[b]; b++) {
        for (int64_t i = first_passed; i < step->operand_count; i++)
            self->origins[step->blocks[b]->inputs[i - 1]] = origin_of(self, &step->operands[i]);
        find_uses(self, step->blocks[b]);
    }
}

static void find_uses(quantizer *self, const c10i_graph_block *block) {
    for (const c10i_step *step = block->steps; step < block->steps + block->step_count; step++) {
        if (step->kind >= C10I_STEP_COND) {
            find_uses_in_region(self, step);
        } else if (is_transposition(step)) {
            origin *result = &self->origins[step->results[0]];
            *result = origin_of(self, step->operands);
            result->is_transposed = !result->is_transposed;
        } else {
            const pattern found = match(self, step);
            for (int32_t i = 0; i < step->operand_count; i++) {
                const c10i_operand *operand = &step->operands[i];
                const bool is_served = found.use && operand == found.layer.weight;
                note_use(self, operand, is_served ? found.use : OTHERWISE);
            }
        }
    }
}

static bool is_chosen(const quantizer *self, origin source) {
    const int ways = self->uses[source.weight] & (BY_ROWS | BY_COLUMNS | OTHERWISE);
    return source.is_weight && (ways == BY_ROWS || ways == BY_COLUMNS);
}

/* The step reads the same slots afterwards, so its releases hold. */
static c10l_status rewrite(quantizer *self, c10i_step *step) {
    if (is_transposition(step) && is_chosen(self, origin_of(self, step->operands))) {
        step->kind = C10I_STEP_FORWARD;
        step->operand_count = 1;
    }
    const pattern found = match(self, step);
    const origin source = found.use ? origin_of(self, found.layer.weight) : (origin){0};
    if (!is_chosen(self, source))
        return C10L_OK;
    const bool is_lookup = found.use & IN_LOOKUP;
    const c10l_op *op = c10l_op_find(is_lookup ? "quantized_embedding" : "fused_quantized_linear");
    const int32_t count = op->schema->param_count;
    c10i_operand *operands =
        c10i_arena_new(&self->program->graph->arena, (size_t)count, sizeof *operands);
    C10I_TRY(c10i_status_of(operands));
    c10i_fill_defaults(op, NULL, 0, operands);
    const c10l_tensor *matrix = self->program->weights[source.weight];
    const int width_dim = self->uses[source.weight] & BY_ROWS ? 0 : 1;
    operands[0] = *found.layer.input;
    operands[1] = *found.layer.weight;
    operands[2].value = c10i_int_value(matrix->sizes[width_dim]);
    if (is_lookup) {
        operands[3].value = c10i_int_value(matrix->sizes[1 - width_dim]);
        operands[4].value = (c10l_value){.tag = C10L_TAG_DTYPE, .integer = matrix->dtype};
    } else {
        operands[3] = *found.layer.bias;
    }
    step->op = op;
    step->operands = operands;
    step->operand_count = count;
    step->aliased = step->written = 0;
    return C10L_OK;
}

/* Leaves out an empty matrix, and an expanded one, whose blocks could be of any size however small
 * the file. */
static bool is_candidate(const c10i_weight *weight, const c10l_tensor *tensor) {
    return !weight->info.is_state && tensor->ndim == 2 &&
           c10i_kind_of(tensor->dtype) == C10I_KIND_FLOAT && !c10i_is_float8(tensor->dtype) &&
           tensor->numel > 0 &&
           tensor->numel <= tensor->storage->bytes / c10i_item_size(tensor->dtype);
}

static void evict(const c10i_mapping *mapping, const c10i_storage *storage) {
    if (mapping && (uintptr_t)storage->data - (uintptr_t)mapping->data < (uintptr_t)mapping->size)
        c10i_mapping_evict(mapping, storage->data, storage->bytes);
}

static bool is_first_chosen(const quantizer *self, int32_t index) {
    const c10i_weight *weight = &self->program->graph->weights[index];
    return weight->tied_to == index && is_chosen(self, self->origins[weight->slot]);
}

static int bit_length(int64_t count) {
    return count == 0 ? 0 : 64 - __builtin_clzll((uint64_t)count);
}

/* A small matrix carries as much of a model's signal as a large one, for few bytes. So those with
 * sizes of fewer binary digits than this keep 8 bits: as many as hold a 16th of all values. */
static int least_length_for_4_bits(const quantizer *self) {
    const c10i_graph *graph = self->program->graph;
    double values[64] = {0}, total = 0;
    for (int32_t i = 0; i < graph->weight_count; i++) {
        const int64_t count = self->program->weights[i]->numel;
        if (is_first_chosen(self, i)) {
            values[bit_length(count)] += (double)count;
            total += (double)count;
        }
    }
    int length = 0;
    for (double kept = values[0]; length < 63 && kept <= total / 16;)
        kept += values[++length];
    return length;
}

/* The shape of a chosen weight's blocks. A table that is also the model's head keeps 8 bits, since
 * its errors land right in the logits. Returns the bits. */
static int shape_blocks(const quantizer *self, int32_t weight, int64_t sizes[3]) {
    const c10l_tensor *matrix = self->program->weights[weight];
    const uint8_t uses = self->uses[weight];
    const bool is_tied_head = uses & IN_LOOKUP && uses & IN_PRODUCT;
    const int bits =
        is_tied_head || bit_length(matrix->numel) < self->least_length ? 8 : self->bits;
    const int width_dim = uses & BY_ROWS ? 0 : 1;
    c10i_shape_blocks(matrix->sizes[width_dim], matrix->sizes[1 - width_dim], bits, sizes);
    return bits;
}

/* All blocks lie side by side in one allocation, which the system can back with huge pages. A run
 * that streams through them then misses the TLB less. */
static c10l_tensor *new_slab(const quantizer *self) {
    int64_t bytes = 0;
    for (int32_t i = 0; i < self->program->graph->weight_count; i++) {
        int64_t sizes[3] = {0};
        if (is_first_chosen(self, i))
            shape_blocks(self, i, sizes);
        bytes += c10i_product(sizes, 3);
    }
    return c10i_tensor_new(&bytes, 1, C10L_UINT8, C10L_CPU);
}

/* Each has a storage of its own, so nothing takes them for views of one another. */
static c10l_tensor *place_blocks(quantizer *self, int32_t weight) {
    int64_t sizes[3];
    const int bits = shape_blocks(self, weight, sizes);
    c10l_tensor *matrix = self->program->weights[weight];
    c10l_tensor *by_rows = self->uses[weight] & BY_ROWS ? c10l_retain(matrix) : c10l_t(matrix);
    c10l_tensor *blocks = c10l_quantize_weight(by_rows, bits);
    c10l_release(by_rows);
    char *place = self->slab->data + self->slab_bytes_used;
    self->slab_bytes_used += c10i_product(sizes, 3);
    const bool is_copied = blocks && c10l_tensor_to_data(blocks, place, C10L_UINT8) == C10L_OK;
    c10l_release(blocks);
    return is_copied ? c10l_tensor_from_blob(place, sizes, NULL, 3, C10L_UINT8, false, self->slab)
                     : NULL;
}

static c10l_status replace_weights(quantizer *self, const c10i_mapping *mapping) {
    c10i_graph *graph = self->program->graph;
    c10l_tensor **tensors = self->program->weights;
    self->least_length = least_length_for_4_bits(self);
    self->slab = new_slab(self);
    C10I_TRY(c10i_status_of(self->slab));
    for (int32_t i = 0; i < graph->weight_count; i++) {
        const c10i_weight *weight = &graph->weights[i];
        if (!is_chosen(self, self->origins[weight->slot]))
            continue;
        c10l_tensor *blocks =
            weight->tied_to == i ? place_blocks(self, i) : c10l_retain(tensors[weight->tied_to]);
        C10I_TRY(c10i_status_of(blocks));
        evict(mapping, tensors[i]->storage);
        c10l_release(tensors[i]);
        tensors[i] = blocks;
    }
    for (int32_t i = 0; i < graph->slot_count; i++) {
        if (!is_chosen(self, self->origins[i]))
            continue;
        const c10l_tensor *blocks = tensors[self->origins[i].weight];
        c10i_slot *slot = &graph->slots[i];
        slot->dtype = blocks->dtype;
        slot->ndim = blocks->ndim;
        slot->sizes =
            c10i_arena_copy(&graph->arena, blocks->sizes, (size_t)blocks->ndim, sizeof(int64_t));
        C10I_TRY(c10i_status_of(slot->sizes));
    }
    return C10L_OK;
}

static c10l_status quantize(quantizer *self, const c10i_mapping *mapping) {
    c10i_graph *graph = self->program->graph;
    for (int32_t i = 0; i < graph->weight_count; i++) {
        const c10i_weight *weight = &graph->weights[i];
        self->origins[weight->slot] =
            (origin){.is_weight = is_candidate(weight, self->program->weights[i]),
                     .weight = weight->tied_to};
    }
    find_uses(self, graph->main);
    for (c10i_graph_block *block = graph->main; block; block = block->next) {
        for (int32_t i = 0; i < block->step_count; i++)
            C10I_TRY(rewrite(self, &block->steps[i]));
    }
    return replace_weights(self, mapping);
}

c10l_status c10i_quantize_program(c10l_program *program, int bits, const c10i_mapping *mapping) {
    if (program->graph->weight_count == 0)
        return C10L_OK;
    /* The blocks are ordinary tensors, whatever mode the loading thread is in. */
    const c10l_guard guard = c10l_inference_mode_begin(false);
    if (!guard)
        return c10i_pending_failure();
    quantizer self = {program, c10i_calloc((size_t)program->graph->slot_count, sizeof(origin)),
                      .bits = bits};
    self.uses = self.origins ? c10i_calloc((size_t)program->graph->weight_count, 1) : NULL;
    const c10l_status status = self.uses ? quantize(&self, mapping) : c10i_pending_failure();
    c10l_release(self.slab);
    c10l_cpu_empty_cache(); /* of the blocks' first places, whose sizes no run asks for */
    free(self.uses);
    free(self.origins);
    c10l_guard_end(guard);
    return status;
}
