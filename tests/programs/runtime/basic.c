/* Three threads of control in a known order, and two phases. */
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "orderfile/runtime.h"
#include "steps.h"

STEP(leaf)
STEP(in_thread)
STEP(in_child)
STEP(after_start_up)

__attribute__((noinline)) static void branch(void)
{
	leaf();
	leaf();
}

__attribute__((noinline)) static void *worker(void *unused)
{
	in_thread();
	return unused;
}

__attribute__((noinline)) void never_called(void)
{
	abort();
}

int main(int count, char **arguments)
{
	errno = EDOM;
	for (long i = count > 1 ? atol(arguments[1]) : 3; i > 0; i--)
		branch();
	if (errno != EDOM)
		return 1;
	pthread_t thread;
	pthread_create(&thread, NULL, worker, NULL);
	pthread_join(thread, NULL);
	if (fork() == 0) {
		in_child();
		_exit(0);
	}
	wait(NULL);
	of_end_phase();
	leaf();
	after_start_up();
	return 0;
}
