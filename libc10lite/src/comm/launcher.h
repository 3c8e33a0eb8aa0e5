/* What the launcher of a job says about its ranks. */
#pragma once

#include <c10lite/error.h>

enum { C10I_NAME_CAPACITY = 512 };

/* Fills in whichever is negative, and fails if the job is known to span several hosts. */
c10l_status c10i_find_place_on_host(int32_t *rank, int32_t *size);

/* Fails if a transport has found one rank, because another launcher than its own started many. */
c10l_status c10i_check_launcher(const char *transport, int32_t size);

/* `given`, or for NULL the launcher's address and port. */
c10l_status c10i_choose_group_name(const char *given, char name[C10I_NAME_CAPACITY]);
