#include "run/record/own_group.h"

#include <fcntl.h>
#include <unistd.h>

bool has_own_group(pid_t command)
{
	return command && getpgrp() == getpid() && getpgid(command) == command;
}

/* The recorder blocks SIGTTOU, so it may do this from the background. */
static bool pass_terminal(pid_t from, pid_t to)
{
	int terminal = open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	if (terminal < 0)
		return false;
	pid_t holder = tcgetpgrp(terminal);
	bool has_it = holder == to || (holder == from && tcsetpgrp(terminal, to) == 0);
	close(terminal);
	return has_it;
}

bool own_group_lend_terminal(pid_t command)
{
	return has_own_group(command) && pass_terminal(getpgrp(), command);
}

bool own_group_take_terminal_back(pid_t command)
{
	return getpgrp() == getpid() && pass_terminal(command, getpgrp());
}
