#pragma once

/* In the child of a fork: forgets the parent's workers and any loop that they were running. */
void c10i_intra_op_pool_reset(void);
