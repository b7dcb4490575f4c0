/* stops IDLE_THREADS: prints the microseconds of CPU time, its own and the recorder's, of one stop.
 */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum {
	CALLS = 20000,
	STACK_SIZE = 256 << 10,
};

static pthread_barrier_t all_started;

static void *stay_idle(void *unused)
{
	pthread_barrier_wait(&all_started);
	pause();
	return unused;
}

static double microseconds_of(clockid_t clock)
{
	struct timespec now = {0};
	clock_gettime(clock, &now);
	return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static double microseconds(void)
{
	clockid_t recorder;
	if (clock_getcpuclockid(getppid(), &recorder) != 0)
		exit(EXIT_FAILURE);
	return microseconds_of(recorder) + microseconds_of(CLOCK_THREAD_CPUTIME_ID);
}

int main(int count, char **arguments)
{
	if (count != 2)
		return EXIT_FAILURE;
	long idle = strtol(arguments[1], NULL, 10);
	pthread_attr_t small;
	pthread_attr_init(&small);
	pthread_attr_setstacksize(&small, STACK_SIZE);
	pthread_barrier_init(&all_started, NULL, idle + 1);
	for (pthread_t thread; idle-- > 0;)
		if (pthread_create(&thread, &small, stay_idle, NULL) != 0)
			return EXIT_FAILURE;
	pthread_barrier_wait(&all_started);
	usleep(100000);

	sigset_t none;
	sigemptyset(&none);
	double start = microseconds();
	for (int i = 0; i < CALLS; i++)
		pthread_sigmask(SIG_SETMASK, &none, NULL);
	printf("%.2f\n", (microseconds() - start) / CALLS);
	return EXIT_SUCCESS;
}
