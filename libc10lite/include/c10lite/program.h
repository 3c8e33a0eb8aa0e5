/* Running a model that torch.export.save wrote. docs/programs.md is the guide.
 *
 *     c10l_program *program = c10l_program_load("model.pt2");
 *     c10l_session *session = c10l_session_new(program);
 *     c10l_tensor_list *outputs = c10l_session_run(session, inputs, count);
 *
 * Both are counted objects. Any number of threads may use a program at once. What its getters
 * return as const is valid while it lives. */
#ifndef C10LITE_PROGRAM_H
#define C10LITE_PROGRAM_H

#include <c10lite/value.h>

/* A graph and its weights. */
typedef struct c10l_program c10l_program;

/* A run on the CPU that records no gradient takes other steps than the file's, which these passes
 * make at the first such run. They are made again after an op has written to a weight. A write
 * through a pointer goes unnoticed. */
typedef uint32_t c10l_passes;
enum {
    C10L_PASS_NO_OPS = 1 << 0,       /* drops what gives its input back */
    C10L_PASS_IN_PLACE = 1 << 1,     /* lets later passes see through in-place ops on temporaries */
    C10L_PASS_CONSTANTS = 1 << 2,    /* computes once what depends on no input */
    C10L_PASS_BATCH_NORM = 1 << 3,   /* folds it into the convolution before it */
    C10L_PASS_IDIOMS = 1 << 4,       /* RMS norm, rotary embedding and activations written out */
    C10L_PASS_HOIST = 1 << 5,        /* selects rows before a linear layer, not after */
    C10L_PASS_ATTENTION = 1 << 6,    /* reads a cache in place, and only its filled part */
    C10L_PASS_PRODUCTS = 1 << 7,     /* packs linear layers, and fuses what follows them */
    C10L_PASS_CONVOLUTIONS = 1 << 8, /* the same for convolutions */
    C10L_PASS_REPEATS = 1 << 9,      /* computes once what the graph computes again */
    C10L_PASS_BUFFERS = 1 << 10,     /* places temporaries in one arena, by a plan for each shape */
    C10L_ALL_PASSES = 0x7FFFFFFF,
};

/* What is left zero has its default. */
typedef struct c10l_program_options {
    size_t struct_size; /* sizeof(c10l_program_options) */
    bool trainable;     /* parameters require grad as they did in PyTorch; by default none does */
    c10l_passes skipped_passes; /* with C10L_ALL_PASSES, every run takes the file's own steps */

    /* "int8" or "int4" quantizes the matrices of products and embeddings, as docs/quantization.md
     * says. It is read during the load only. */
    const char *weights;
} c10l_program_options;

/* Maps a .pt2 file of PyTorch 2.9 or later, as c10l_safetensors_open maps its own: the weights are
 * not copied, and a write to one never reaches the file. The program is on the CPU.
 *
 * A damaged, foreign or older file gives C10L_ERROR_FORMAT. Ops that we lack give
 * C10L_ERROR_NOT_IMPLEMENTED, with a list of them. `options` may be NULL. */
C10L_API c10l_program *c10l_program_load(const char *path);
C10L_API c10l_program *c10l_program_load_with(const char *path,
                                              const c10l_program_options *options);

/* Loads a file's content in place. The weights lie in `data`; `read_only` and `owner` are as for
 * c10l_tensor_from_blob. Only a weight that is misaligned for its dtype is copied, but a program
 * with quantized weights keeps nothing of `data`. */
C10L_API c10l_program *c10l_program_from_blob(void *data, int64_t bytes, bool read_only,
                                              void *owner, const c10l_program_options *options);

/* Another program with copies of the weights on `device`, where its graph also makes tensors. */
C10L_API c10l_program *c10l_program_to(const c10l_program *program, c10l_device device);

/* One dimension of an input or an output. */
typedef struct c10l_port_size {
    const char *text; /* a number, or an expression over named sizes: "3", "batch", "4*h" */
    int64_t min, max; /* equal for a number; INT64_MAX where there is no limit */
    int64_t example;  /* the size that the model was exported with; `min` if that is unknown */
} c10l_port_size;

/* An input or an output. A number passes as a tensor with no dimensions. An argument whose value
 * the export has fixed has no port. */
typedef struct c10l_port {
    const char *name;
    c10l_tag tag; /* what Python sees: C10L_TAG_TENSOR, or the tag of a number */
    c10l_dtype dtype;
    int64_t ndim;
    const c10l_port_size *sizes; /* `ndim` of them; a number has one, for its value */
    bool is_written;             /* a run may write to this input */
} c10l_port;

C10L_API int64_t c10l_program_input_count(const c10l_program *program);
C10L_API const c10l_port *c10l_program_input(const c10l_program *program, int64_t index);
C10L_API int64_t c10l_program_output_count(const c10l_program *program);
C10L_API const c10l_port *c10l_program_output(const c10l_program *program, int64_t index);

/* The ports, the weights and the count of each op, as text for people. */
C10L_API c10l_string *c10l_program_describe(const c10l_program *program);

/* A class of named tuples. `name` is the "context" that a tree has for it. */
typedef struct c10l_tuple_class {
    const char *name;
    const char *const *fields;
    int64_t field_count;
} c10l_tuple_class;

/* For language bindings: how Python's arguments or results were flattened. */
typedef struct c10l_nesting {
    const char *tree; /* PyTorch's JSON for a TreeSpec */
    /* A leaf with C10L_TAG_TENSOR stands for the next port. Any other was fixed by the export. */
    const c10l_value *leaves;
    int64_t leaf_count;
    const char *const *names; /* of forward's arguments, positional ones first; none for results */
    int64_t name_count;
    const c10l_tuple_class *tuple_classes; /* for results only */
    int64_t tuple_class_count;
} c10l_nesting;

C10L_API const c10l_nesting *c10l_program_input_nesting(const c10l_program *program);
C10L_API const c10l_nesting *c10l_program_output_nesting(const c10l_program *program);

typedef int32_t c10l_weight_kind;
enum {
    C10L_WEIGHT_PARAMETER = 0,
    C10L_WEIGHT_BUFFER = 1,
    C10L_WEIGHT_TRANSIENT_BUFFER = 2, /* one that a state dict leaves out */
    C10L_WEIGHT_CONSTANT = 3,
};

typedef struct c10l_weight_info {
    const char *name; /* as in the model's state dict, such as "layer1.0.conv1.weight" */
    c10l_weight_kind kind;
    bool is_state; /* a run may write to it, so each session has a copy */
} c10l_weight_info;

/* The weights in the model's order. Tied ones are listed under each name. */
C10L_API int64_t c10l_program_weight_count(const c10l_program *program);
C10L_API const c10l_weight_info *c10l_program_weight_info(const c10l_program *program,
                                                          int64_t index);

/* A new reference to the tensor that all sessions use, or for state to its first value. */
C10L_API c10l_tensor *c10l_program_weight(const c10l_program *program, const char *name);

/* Copies a safetensors file into the parameters and buffers. It must have each, with its shape,
 * though one name will do for tied ones, and nothing else; otherwise nothing is written. No run may
 * be under way. A session's state follows at its next reset. */
C10L_API c10l_status c10l_program_load_weights(c10l_program *program, const char *path);

/* What runs write to, such as a cache of keys. Threads may share a session whose program has no
 * state. Otherwise a call fails while another thread's is using the session. */
typedef struct c10l_session c10l_session;

C10L_API c10l_session *c10l_session_new(c10l_program *program);

/* Checks the inputs against the ports, and runs the graph. If an input is refused, nothing has
 * changed. An op that fails later may leave the state half updated, until a reset. Under grad mode
 * the run is recorded, for the inputs and weights that require grad. */
C10L_API c10l_tensor_list *c10l_session_run(c10l_session *session, c10l_tensor *const *inputs,
                                            int64_t count);

/* Gives the state its first values again, and undoes c10l_session_set_weight. The state is then in
 * new tensors, so outputs that shared its memory keep their values. */
C10L_API c10l_status c10l_session_reset(c10l_session *session);

/* A new reference to the tensor that this session uses for a weight. */
C10L_API c10l_tensor *c10l_session_weight(c10l_session *session, const char *name);

/* Makes this session use another tensor, of the same shape, under that one name. */
C10L_API c10l_status c10l_session_set_weight(c10l_session *session, const char *name,
                                             c10l_tensor *tensor);

/* The parameters that the session uses, each tensor once, as an optimizer wants them. */
C10L_API c10l_tensor_list *c10l_session_parameters(c10l_session *session);

/* Saves its parameters and buffers as c10l_safetensors_save does, under their state dict's names.
 */
C10L_API c10l_status c10l_session_save_weights(c10l_session *session, const char *path);

#endif
