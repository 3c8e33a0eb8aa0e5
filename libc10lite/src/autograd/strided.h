/* Derivatives that go by strides alone, and so hold for any view. */
#pragma once

#include "autograd/graph.h"

/* The node of a view, straight from its base's. */
c10l_node *c10i_view_node(c10l_tensor *view, c10l_tensor *base);

/* The node of a base after a write to a view of it, whose new values have the edge `written`. */
c10l_node *c10i_view_write_node(c10l_tensor *view, c10l_tensor *base, c10i_edge written);

/* The gradient of `source` from that of `view`, which lies in the same storage. Both give only
 * their layouts, and either may overlap itself. Needs an open scope, and defers its result. */
c10l_tensor *c10i_strided_backward(c10l_tensor *grad, const c10l_tensor *source,
                                   const c10l_tensor *view);
