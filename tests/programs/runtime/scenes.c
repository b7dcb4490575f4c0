/* What programs do to a runtime. The first argument picks the scene. */
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "steps.h"

STEP(before)
STEP(after)
STEP(busy)
STEP(in_handler)
STEP(in_child)
STEP(new_image)

enum {
	SIGNALS = 200
};

static volatile sig_atomic_t signals;

/* It stops the timer itself: where a signal takes longer than the interval, nothing else runs. */
static void handler(int signal)
{
	(void)signal;
	if (++signals == SIGNALS)
		setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
	in_handler();
}

/* Prints how often the handler and the loop ran. */
UNTRACED static int under_signals(void)
{
	static char small_stack[16384];
	sigaltstack(&(stack_t){.ss_sp = small_stack, .ss_size = sizeof small_stack}, NULL);
	sigaction(SIGALRM, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_ONSTACK},
		  NULL);
	setitimer(ITIMER_REAL, &(struct itimerval){{0, 100}, {0, 100}}, NULL);
	long rounds = 0;
	for (; signals < SIGNALS; rounds++)
		busy();
	signal(SIGALRM, SIG_IGN);
	printf("%d %ld\n", (int)signals, rounds);
	return 0;
}

static void *spin(void *rounds)
{
	for (long i = 0; i < (long)rounds; i++)
		busy();
	return NULL;
}

/* Eight threads and eight children, forked while the threads run, make 5000 calls each. */
UNTRACED static int crowd(void)
{
	pthread_t threads[8];
	for (int i = 0; i < 8; i++) {
		pthread_create(&threads[i], NULL, spin, (void *)5000);
		if (fork() == 0)
			_exit(spin((void *)5000) != NULL);
	}
	for (int i = 0; i < 8; i++) {
		pthread_join(threads[i], NULL);
		wait(NULL);
	}
	return 0;
}

/* Each thread waits for the other, so the order is known although both stay in one block. */
static pthread_barrier_t turn;

static void *partner(void *unused)
{
	pthread_barrier_wait(&turn);
	busy();
	pthread_barrier_wait(&turn);
	pthread_barrier_wait(&turn);
	in_child();
	return unused;
}

UNTRACED static int take_turns(void)
{
	pthread_t thread;
	pthread_barrier_init(&turn, NULL, 2);
	pthread_create(&thread, NULL, partner, NULL);
	pthread_barrier_wait(&turn);
	pthread_barrier_wait(&turn);
	after();
	pthread_barrier_wait(&turn);
	return pthread_join(thread, NULL);
}

/* No pthread_atfork() handler hears of this child. */
UNTRACED static int raw_fork(void)
{
	long child = syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);
	if (child == 0) {
		in_child();
		_exit(0);
	}
	wait(NULL);
	after();
	printf("%ld\n", child);
	return 0;
}

/* Prints where each library's function was. */
UNTRACED static int load_in_turn(char **paths)
{
	for (; *paths; paths++) {
		void *library = dlopen(*paths, RTLD_NOW);
		void (*entry)(void) =
			library ? (void (*)(void))dlsym(library, "plugin_entry") : NULL;
		if (!entry)
			return 1;
		entry();
		printf("%p\n", (void *)entry);
		if (dlclose(library) != 0 || dlopen(*paths, RTLD_NOW | RTLD_NOLOAD))
			return 1;
	}
	return 0;
}

/* As a daemon does, and then its own file takes every descriptor that the runtime may have had. */
UNTRACED static int take_descriptors(void)
{
	int own = open("own-file", O_WRONLY | O_CREAT, 0666);
	for (int descriptor = own + 1; descriptor < 1000; descriptor++)
		dup2(own, descriptor);
	if (own != 3 || chdir("/") != 0)
		return 1;
	spin((void *)20000);
	after();
	return 0;
}

static void *outlive_main(void *paths)
{
	for (char state = 'R'; state != 'Z';) {
		FILE *status = fopen("/proc/self/stat", "r");
		if (!status || fscanf(status, "%*d %*s %c", &state) != 1)
			exit(1);
		fclose(status);
	}
	exit(load_in_turn(paths));
}

UNTRACED static int is(const char *scene, const char *name)
{
	return strcmp(scene, name) == 0;
}

int main(int count, char **arguments)
{
	const char *scene = count > 1 ? arguments[1] : "";
	if (is(scene, "new-image")) {
		new_image();
		return 0;
	}
	before();
	if (is(scene, "kill"))
		raise(SIGKILL);
	if (is(scene, "_exit"))
		_exit(0);
	if (is(scene, "exec"))
		return execl(arguments[0], arguments[0], "new-image", NULL);
	if (is(scene, "outlive")) {
		pthread_t thread;
		pthread_create(&thread, NULL, outlive_main, arguments + 2);
		pthread_exit(NULL);
	}
	return is(scene, "signals")	  ? under_signals()
	       : is(scene, "crowd")	  ? crowd()
	       : is(scene, "turns")	  ? take_turns()
	       : is(scene, "raw-fork")	  ? raw_fork()
	       : is(scene, "load")	  ? load_in_turn(arguments + 2)
	       : is(scene, "descriptors") ? take_descriptors()
					  : 2;
}
