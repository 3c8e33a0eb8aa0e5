/* Chooses the steps that a run takes, and keeps the optimized ones for as long as they are valid.
 */
#pragma once

#include "program/program.h"

/* A new reference to the program's own graph, or to an optimized one if the run needs no more than
 * the results. The caller has entered the session. */
c10i_graph *c10i_graph_for_run(c10l_session *session, c10l_tensor *const *inputs);
