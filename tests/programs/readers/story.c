#include "story.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

long rounds;
_Alignas(4096) char page[4096];

void setup(void);
void setup_alias(void) __attribute__((alias("setup")));
void never_called(void);

void setup(void)
{
	WORK();
}

void never_called(void)
{
	WORK();
}

static void step(void)
{
	WORK();
}

static void parse(void)
{
	for (int i = 0; i < 3; i++)
		step();
}

static void *worker(void *unused)
{
	WORK();
	return unused;
}

static void in_child(void)
{
	WORK();
}

static void finish(void)
{
	WORK();
}

/* story [ROUNDS [fork]] */
int main(int argc, char **argv)
{
	rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 1;
	setup();
	parse();
	render();
	use_tables();
	pthread_t thread;
	if (pthread_create(&thread, NULL, worker, NULL) != 0 || pthread_join(thread, NULL) != 0)
		return 1;
	if (argc > 2 && fork() == 0) {
		in_child();
		exit(0);
	}
	wait(NULL);
	finish();
	return 0;
}
