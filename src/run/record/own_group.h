/*
 * A shell makes its command the leader of a job, so a command that asks for a process group of its
 * own, as `timeout` does, stays in the job. When the recorder is the leader, the command leaves the
 * job instead, and the two groups have to share the terminal.
 */
#ifndef RUN_RECORD_OWN_GROUP_H
#define RUN_RECORD_OWN_GROUP_H

#include <stdbool.h>
#include <sys/types.h>

bool has_own_group(pid_t command);
/* Gives the terminal to that group if the job has it. False if the group is in the background. */
bool own_group_lend_terminal(pid_t command);
/* The reverse. False if the job is in the background. */
bool own_group_take_terminal_back(pid_t command);

#endif
