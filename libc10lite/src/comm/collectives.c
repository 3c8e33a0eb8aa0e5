/* The public calls: their checks, and the way between tensors and contiguous host memory. */
#include "base/lock.h"
#include "comm/between_hosts.h"
#include "comm/fold.h"
#include "device/registry.h"
#include "ops/shape/copy.h"
#include "tensor/overlap.h"
#include "tensor/reassign.h"

#include <c10lite/grad_mode.h>
#include <inttypes.h>

/* A tensor that a call does not have is C10L_NONE. */
typedef struct request {
    const char *function;
    c10i_call_kind kind;
    int32_t detail;
    c10l_tensor *output;
    c10l_tensor *input;
    int32_t *peer; /* for a message */
    c10l_quantization quantization;
} request;

static c10l_status check_rank(const c10l_group *group, int32_t rank) {
    if (rank >= 0 && rank < group->endpoint.size)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_VALUE, "there is no rank %d in a group of %d", rank,
                     group->endpoint.size);
}

static c10l_status check_parts(const c10l_group *group, const c10l_tensor *whole,
                               const c10l_tensor *part) {
    if (whole->dtype == part->dtype && whole->numel % group->endpoint.size == 0 &&
        whole->numel / group->endpoint.size == part->numel)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME, "%" PRId64 " %s are not %d times %" PRId64 " %s",
                     whole->numel, c10l_dtype_name(whole->dtype), group->endpoint.size, part->numel,
                     c10l_dtype_name(part->dtype));
}

static c10l_status check_quantization(const request *asked) {
    if (asked->quantization < C10L_QUANTIZE_NONE || asked->quantization > C10L_QUANTIZE_INT4)
        return c10l_fail(C10L_ERROR_VALUE, "%d is not a quantization", asked->quantization);
    const bool adds = asked->detail == C10L_REDUCE_SUM || asked->detail == C10L_REDUCE_AVG;
    if (asked->quantization && !(adds && c10i_kind_of(asked->output->dtype) == C10I_KIND_FLOAT))
        return c10l_fail(C10L_ERROR_VALUE,
                         "only a sum or an average of floating-point data can be quantized");
    return C10L_OK;
}

static c10l_status check_request(const c10l_group *group, const request *asked) {
    const c10l_tensor *output = asked->output;
    if (!output || !asked->input)
        return c10i_null_argument(asked->function, "tensor");
    if (output != C10L_NONE) {
        C10I_TRY(c10i_check_writable(output, false));
        if (c10i_is_inference(output) && !c10l_is_inference_mode_enabled())
            return c10l_fail(C10L_ERROR_RUNTIME,
                             "an inference tensor cannot be written to outside inference mode");
    }
    C10I_TRY(check_quantization(asked));
    if (asked->kind == C10I_CALL_BROADCAST)
        return check_rank(group, asked->detail);
    if (asked->kind == C10I_CALL_ALL_GATHER)
        return check_parts(group, output, asked->input);
    if (asked->kind == C10I_CALL_REDUCE_SCATTER)
        C10I_TRY(check_parts(group, asked->input, output));
    const bool reduces =
        asked->kind == C10I_CALL_ALL_REDUCE || asked->kind == C10I_CALL_REDUCE_SCATTER;
    return reduces ? c10i_check_reduction(asked->detail, output->dtype) : C10L_OK;
}

/* The tensor itself if it is contiguous on the host and `may_be_itself`, or else such a one, which
 * is pinned for the tensor's device. Borrowed or deferred. */
static c10l_tensor *on_host(c10l_tensor *tensor, bool needs_values, bool may_be_itself) {
    if (tensor == C10L_NONE || (may_be_itself && tensor->contiguous && tensor->device == C10L_CPU))
        return tensor;
    const c10l_device meta = c10l_device_make(C10L_DEVICE_TYPE_META, -1);
    const c10l_device_type type = c10i_device_type(tensor->device);
    if (type == C10L_DEVICE_TYPE_META)
        return c10i_fail_null(C10L_ERROR_NOT_IMPLEMENTED, "a meta tensor has no data to exchange");
    const c10l_tensor *like =
        c10l_defer(c10i_tensor_new(tensor->sizes, tensor->ndim, tensor->dtype, meta));
    const c10l_device_type pinning =
        c10i_backend(type)->allocate_host ? type : C10L_DEVICE_TYPE_CPU;
    c10l_tensor *host = like ? c10l_defer(c10i_tensor_new_on_host(like, pinning)) : NULL;
    return host && needs_values && c10i_copy(host, tensor) != C10L_OK ? NULL : host;
}

static c10l_status stage(const request *asked, c10i_exchange *call, c10l_tensor **output) {
    const bool is_in_place = asked->output == asked->input;
    const bool may_collide = !is_in_place && asked->output != C10L_NONE &&
                             asked->input != C10L_NONE &&
                             c10i_may_overlap(asked->output, asked->input);
    const c10l_tensor *input = on_host(asked->input, true, !may_collide);
    *output = is_in_place ? (c10l_tensor *)input : on_host(asked->output, false, true);
    if (!input || !*output)
        return c10i_pending_failure();
    const c10l_tensor *smaller =
        input == C10L_NONE || asked->kind == C10I_CALL_REDUCE_SCATTER ? *output : input;
    call->terms = (c10i_terms){asked->kind, asked->detail};
    if (smaller != C10L_NONE)
        call->terms = (c10i_terms){asked->kind, asked->detail, smaller->dtype, asked->quantization,
                                   smaller->numel};
    call->input = input == C10L_NONE ? NULL : input->data;
    call->output = *output == C10L_NONE ? NULL : (*output)->data;
    return C10L_OK;
}

static c10l_status exchange(c10l_group *group, const request *asked, const c10i_exchange *call) {
    c10i_team *team = &group->team;
    if (!asked->peer)
        return group->wire ? c10i_run_between_hosts(group, call) : c10i_run_collective(team, call);
    if (asked->output == C10L_NONE)
        return group->wire ? c10i_send_between_hosts(group, call, *asked->peer)
                           : c10i_send_message(team, call, *asked->peer);
    return group->wire ? c10i_receive_between_hosts(group, call, asked->peer)
                       : c10i_receive_message(team, call, asked->peer);
}

/* A rank that cannot take part still shows up, so that the others need not wait for it. */
static c10l_status refuse(c10l_group *group, const request *asked) {
    c10i_error_record error;
    c10i_error_move_out(&error);
    exchange(group, asked, &(c10i_exchange){.terms = {C10I_CALL_REFUSED}});
    if (c10l_last_error() != C10L_ERROR_FOREIGN)
        return c10i_error_move_in(&error);
    c10l_release(error.cause); /* the poll function has ended the wait, as for Ctrl-C */
    return C10L_ERROR_FOREIGN;
}

static c10l_status run(c10l_group *group, const request *asked) {
    C10I_TRY(c10i_check_verdict(&group->team));
    if (asked->peer && (*asked->peer >= 0 || asked->output == C10L_NONE))
        C10I_TRY(check_rank(group, *asked->peer));
    if (asked->peer && (*asked->peer == group->endpoint.rank || group->endpoint.size == 1))
        return c10l_fail(C10L_ERROR_VALUE, "rank %d cannot exchange a message with itself",
                         group->endpoint.rank);
    C10L_SCOPED(c10l_scope_begin());
    c10i_exchange call;
    c10l_tensor *output;
    if (check_request(group, asked) != C10L_OK || stage(asked, &call, &output) != C10L_OK)
        return refuse(group, asked);
    C10I_TRY(exchange(group, asked, &call));
    if (output == C10L_NONE)
        return C10L_OK;
    c10i_count_write(asked->output->storage);
    return output == asked->output ? C10L_OK : c10i_copy(asked->output, output);
}

static c10l_status serve(c10l_group *group, request asked) {
    if (!group)
        return c10i_null_argument(asked.function, "group");
    c10l_status status;
    if (group->fork_count != c10i_fork_count()) {
        status =
            c10l_fail(C10L_ERROR_RUNTIME, "the group belongs to the parent of this forked process");
    } else if (atomic_flag_test_and_set(&group->is_in_use)) {
        status = c10l_fail(C10L_ERROR_RUNTIME, "another call on this group is under way");
    } else {
        C10I_USE_SCOPE(uses, c10i_state());
        c10i_note_uses(&uses, (c10l_tensor *[]){asked.output, asked.input}, 2);
        status = run(group, &asked);
        atomic_flag_clear(&group->is_in_use);
    }
    if (status != C10L_OK)
        c10i_error_add_context(asked.function);
    return status;
}

/* A tensor is never optional here, so C10L_NONE from the caller counts as NULL. */
static c10l_tensor *required(c10l_tensor *tensor) {
    return tensor == C10L_NONE ? NULL : tensor;
}

c10l_status c10l_barrier(c10l_group *group) {
    return serve(group, (request){"barrier", C10I_CALL_BARRIER, 0, C10L_NONE, C10L_NONE});
}

c10l_status c10l_all_reduce(c10l_group *group, c10l_tensor *tensor, c10l_reduce_op op) {
    return c10l_all_reduce_quantized(group, tensor, op, C10L_QUANTIZE_NONE);
}

c10l_status c10l_all_reduce_quantized(c10l_group *group, c10l_tensor *tensor, c10l_reduce_op op,
                                      c10l_quantization quantization) {
    return serve(group, (request){"all_reduce", C10I_CALL_ALL_REDUCE, op, required(tensor), tensor,
                                  .quantization = quantization});
}

c10l_status c10l_broadcast(c10l_group *group, c10l_tensor *tensor, int32_t root) {
    const bool is_root = group && group->endpoint.rank == root;
    return serve(group, (request){"broadcast", C10I_CALL_BROADCAST, root,
                                  is_root ? C10L_NONE : required(tensor),
                                  is_root ? required(tensor) : C10L_NONE});
}

c10l_status c10l_all_gather(c10l_group *group, c10l_tensor *output, c10l_tensor *input) {
    return serve(
        group, (request){"all_gather", C10I_CALL_ALL_GATHER, 0, required(output), required(input)});
}

c10l_status c10l_reduce_scatter(c10l_group *group, c10l_tensor *output, c10l_tensor *input,
                                c10l_reduce_op op) {
    return serve(group, (request){"reduce_scatter", C10I_CALL_REDUCE_SCATTER, op, required(output),
                                  required(input)});
}

c10l_status c10l_send(c10l_group *group, c10l_tensor *tensor, int32_t destination, int32_t tag) {
    return serve(group, (request){"send", C10I_CALL_MESSAGE, tag, C10L_NONE, required(tensor),
                                  &destination});
}

c10l_status c10l_recv(c10l_group *group, c10l_tensor *tensor, int32_t *source, int32_t tag) {
    if (!source)
        return c10i_null_argument("recv", "source");
    return serve(group,
                 (request){"recv", C10I_CALL_MESSAGE, tag, required(tensor), C10L_NONE, source});
}
