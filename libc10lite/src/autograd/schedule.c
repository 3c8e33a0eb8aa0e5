/* A node is younger than its inputs' nodes, so running them from the youngest to the oldest needs
 * no counting of dependencies, and frees what was saved in the reverse order of its making. */
#include "autograd/schedule.h"

static uint32_t *table_entry(const c10i_schedule *schedule, const c10l_node *node) {
    const size_t mask = schedule->table_size - 1;
    size_t at = (size_t)(node->sequence * 0x9E3779B97F4A7C15u >> 32) & mask;
    while (schedule->table[at] && schedule->tasks[schedule->table[at] - 1].node != node)
        at = (at + 1) & mask;
    return &schedule->table[at];
}

static c10i_task *find_task(const c10i_schedule *schedule, const c10l_node *node) {
    const uint32_t entry = node ? *table_entry(schedule, node) : 0;
    return entry ? &schedule->tasks[entry - 1] : NULL;
}

static c10l_status rebuild_table(c10i_schedule *schedule, size_t size) {
    free(schedule->table);
    schedule->table_size = size;
    schedule->table = c10i_calloc(size, sizeof *schedule->table);
    if (!schedule->table)
        return c10i_pending_failure();
    for (size_t i = 0; i < schedule->count; i++)
        *table_entry(schedule, schedule->tasks[i].node) = (uint32_t)i + 1;
    return C10L_OK;
}

/* A leaf's node runs right after the last node that feeds it, whose rank is given. */
static c10l_status visit(c10i_schedule *schedule, c10l_node *node, uint64_t feeder_rank) {
    const uint32_t entry = *table_entry(schedule, node);
    const uint64_t rank = node->apply ? 2 * node->sequence : feeder_rank - 1;
    if (entry) {
        c10i_task *known = &schedule->tasks[entry - 1];
        known->rank = rank < known->rank ? rank : known->rank;
        return C10L_OK;
    }
    if (2 * (schedule->count + 1) > schedule->table_size)
        C10I_TRY(rebuild_table(schedule, 4 * schedule->table_size));
    c10i_task *tasks =
        c10i_grow(schedule->tasks, &schedule->capacity, schedule->count + 1, sizeof *tasks);
    C10I_TRY(c10i_status_of(tasks));
    schedule->tasks = tasks;
    tasks[schedule->count] = (c10i_task){node, schedule->slot_count, rank, true};
    *table_entry(schedule, node) = (uint32_t)schedule->count + 1;
    schedule->count++;
    schedule->slot_count += (size_t)node->output_count;
    return C10L_OK;
}

/* A node that is older than every target leads to none. */
static uint64_t oldest_sequence(const c10i_edge *targets, int64_t count) {
    uint64_t oldest = count > 0 ? UINT64_MAX : 0;
    for (int64_t i = 0; i < count; i++)
        oldest = targets[i].node->sequence < oldest ? targets[i].node->sequence : oldest;
    return oldest;
}

static c10l_status find_nodes(c10i_schedule *schedule, const c10i_edge *roots, int64_t count,
                              uint64_t oldest) {
    C10I_TRY(rebuild_table(schedule, 64));
    for (int64_t i = 0; i < count; i++)
        C10I_TRY(visit(schedule, roots[i].node, UINT64_MAX));
    for (size_t i = 0; i < schedule->count; i++) {
        const c10i_task task = schedule->tasks[i];
        for (int32_t k = 0; k < task.node->input_count; k++) {
            c10l_node *input = task.node->inputs[k].node;
            if (input && input->sequence >= oldest)
                C10I_TRY(visit(schedule, input, task.rank));
        }
    }
    return C10L_OK;
}

static int compare_tasks(const void *first, const void *second) {
    const c10i_task *a = first;
    const c10i_task *b = second;
    if (a->rank != b->rank)
        return a->rank > b->rank ? -1 : 1;
    return a->first_slot < b->first_slot ? -1 : 1;
}

c10i_grad_slot *c10i_schedule_slot(const c10i_schedule *schedule, c10i_edge edge) {
    const c10i_task *task = find_task(schedule, edge.node);
    c10i_grad_slot *slot = task ? &schedule->slots[task->first_slot + (size_t)edge.output] : NULL;
    return slot && (task->must_run || slot->is_target) ? slot : NULL;
}

static void mark_targets(c10i_schedule *schedule, const c10i_edge *targets, int64_t count) {
    schedule->has_targets = true;
    for (int64_t i = 0; i < count; i++) {
        c10i_grad_slot *slot = c10i_schedule_slot(schedule, targets[i]);
        if (slot)
            slot->is_target = true;
    }
    for (size_t i = schedule->count; i-- > 0;) {
        c10i_task *task = &schedule->tasks[i];
        task->must_run = false;
        for (int32_t k = 0; k < task->node->input_count; k++)
            task->must_run |= c10i_schedule_slot(schedule, task->node->inputs[k]) != NULL;
    }
}

c10l_status c10i_schedule_build(c10i_schedule *schedule, const c10i_edge *roots, int64_t root_count,
                                const c10i_edge *targets, int64_t target_count) {
    C10I_TRY(find_nodes(schedule, roots, root_count, oldest_sequence(targets, target_count)));
    if (schedule->count > 0)
        qsort(schedule->tasks, schedule->count, sizeof *schedule->tasks, compare_tasks);
    C10I_TRY(rebuild_table(schedule, schedule->table_size));
    schedule->slots = c10i_calloc(schedule->slot_count + 1, sizeof *schedule->slots);
    C10I_TRY(c10i_status_of(schedule->slots));
    if (target_count > 0)
        mark_targets(schedule, targets, target_count);
    return C10L_OK;
}

void c10i_schedule_free(c10i_schedule *schedule) {
    for (size_t i = 0; schedule->slots && i < schedule->slot_count; i++)
        c10l_release(schedule->slots[i].grad);
    free(schedule->slots);
    free(schedule->tasks);
    free(schedule->table);
}
