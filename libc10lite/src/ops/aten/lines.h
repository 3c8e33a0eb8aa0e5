/* What the generator makes of this folder's tables. It has offsets where pointers would each need a
 * relocation, and holds a run of items that several lines have only once. */
#pragma once

#include <c10lite/value.h>

/* The generator holds each line's schema to it. */
enum { C10I_MAX_ATEN_SCHEMA_BYTES = 512 };

/* An overload of ATen as a call of an op of ours. */
typedef struct c10i_aten_line {
    uint16_t name;    /* in c10i_aten_text, without the namespace */
    uint16_t words;   /* in c10i_aten_words */
    uint16_t op;      /* in c10i_ops */
    uint16_t sources; /* in c10i_aten_sources */
} c10i_aten_line;

typedef struct c10i_aten_traits {
    uint8_t is_aten : 1; /* the op's own schema is ATen's */
    uint8_t shares : 7;  /* bit i: a result may share memory with parameter i, which has no mark */
} c10i_aten_traits;

/* In the order of their names. */
extern const c10i_aten_line c10i_aten_lines[];
extern const int c10i_aten_line_count;

/* Indexed as c10i_ops is. */
extern const c10i_aten_traits c10i_aten_op_traits[];

/* Strings, one after another. */
extern const char c10i_aten_text[];

/* The strings that follow the name in a line's schema, up to a 0. */
extern const uint16_t c10i_aten_words[];

/* For each parameter of a line's op, the index of ATen's, or else -1 minus that of a constant. */
extern const int8_t c10i_aten_sources[];
extern const c10l_value c10i_aten_constants[];
