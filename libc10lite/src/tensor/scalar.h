/* Scalars, and single elements of any dtype. */
#pragma once

#include "base/text.h"
#include "tensor/dtype.h"

#include <c10lite/scalar.h>

static inline bool c10i_is_scalar_kind(c10l_scalar_kind kind) {
    return kind >= C10L_SCALAR_BOOL && kind <= C10L_SCALAR_COMPLEX;
}

/* The dtype that holds any scalar of the same kind. */
c10l_dtype c10i_scalar_dtype(const c10l_scalar *scalar);

/* The dtype of a tensor made from the scalar: the default one for a float. */
c10l_dtype c10i_scalar_default_dtype(const c10l_scalar *scalar);

/* The dtype of an op on a tensor of `dtype` and the scalar, which may be absent. */
c10l_dtype c10i_promote_with_scalar(c10l_dtype dtype, const c10l_scalar *scalar);

/* The value, without an imaginary part. */
double c10i_scalar_to_double(const c10l_scalar *scalar);

/* Fails if `dtype` cannot hold the scalar. Rounding, and a dropped fraction, are fine. */
c10l_status c10i_check_fits(const c10l_scalar *scalar, c10l_dtype dtype);

/* Read and write one element. Storing converts as a cast between tensors does. */
c10l_scalar c10i_scalar_load(const void *element, c10l_dtype dtype);
void c10i_scalar_store(void *element, c10l_dtype dtype, const c10l_scalar *scalar);

c10i_text c10i_format_scalar(const c10l_scalar *scalar);
