/* The complex loops of ops whose kernels are in other files. */
#pragma once

#include "cpu/driver/map.h"

/* hypot, by its other name. glibc 2.35 gave hypot a new symbol version, so a call of that would
 * keep the wheel from the systems that have 2.34, such as RHEL 9. */
static inline double c10i_hypotenuse(double x, double y) {
    return __builtin_cabs(__builtin_complex(x, y));
}

typedef struct c10i_complex_loops {
    c10i_loop c64; /* complex32 too */
    c10i_loop c128;
} c10i_complex_loops;

#define c10i_complex_add C10I_FOR_THIS_ISA(c10i_complex_add)
#define c10i_complex_mul C10I_FOR_THIS_ISA(c10i_complex_mul)
#define c10i_complex_div C10I_FOR_THIS_ISA(c10i_complex_div)
#define c10i_complex_neg C10I_FOR_THIS_ISA(c10i_complex_neg)
#define c10i_complex_abs C10I_FOR_THIS_ISA(c10i_complex_abs)
#define c10i_complex_eq C10I_FOR_THIS_ISA(c10i_complex_eq)
#define c10i_complex_ne C10I_FOR_THIS_ISA(c10i_complex_ne)

extern const c10i_complex_loops c10i_complex_add; /* with alpha as its constant */
extern const c10i_complex_loops c10i_complex_mul;
extern const c10i_complex_loops c10i_complex_div;
extern const c10i_complex_loops c10i_complex_neg;
extern const c10i_complex_loops c10i_complex_abs;
extern const c10i_complex_loops c10i_complex_eq;
extern const c10i_complex_loops c10i_complex_ne;
