/* Reading a schema at run time. */
#pragma once

#include "dispatch/op.h"

/* An op that is ready to be published, or NULL. */
c10l_op *c10i_parse_schema(const char *text);

/* The same for a schema in the namespace "aten", whose op must not be published. */
c10l_op *c10i_parse_aten_schema(const char *text);

/* For one that was never published. Does nothing for NULL. */
void c10i_free_parsed_op(c10l_op *op);
