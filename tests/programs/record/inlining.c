/* Inlined copies in loops, in the cases of a switch, in a cold part, in a thread and in a child. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define INLINED static inline __attribute__((always_inline))
#define APART __attribute__((noinline))

static volatile int sink;

INLINED int square(int n)
{
	return sink += n * n;
}

INLINED int cube(int n)
{
	return sink ^= square(n) * n;
}

INLINED int never_runs(int n)
{
	return sink = printf("never %d\n", n);
}

INLINED int length_of(const volatile char *text)
{
	int length = 0;
	while (text[length])
		length++;
	return length;
}

INLINED int only_in_thread(int n)
{
	return sink -= n;
}

INLINED int only_in_child(int n)
{
	return sink |= n;
}

APART __attribute__((cold)) static void complain(void)
{
	puts("rare");
}

APART int choose(int n)
{
	switch (n) {
	case 0:
		return square(sink) + 1;
	case 1:
		return cube(sink) + 2;
	case 2:
		return puts("two") + square(n);
	case 3:
		return never_runs(n) + 3;
	case 4:
		complain();
		return cube(sink + 4);
	case 5:
		return never_runs(sink) * 5;
	default:
		return 0;
	}
}

static void *run_thread(void *text)
{
	if (length_of(text) > 2)
		only_in_thread(3);
	return NULL;
}

int main(int count, char **words)
{
	(void)words;
	for (int i = 0; i < 40; i++)
		sink = (choose(i % 3) + choose(4 * count)) % 1000;
	pthread_t thread;
	pthread_create(&thread, NULL, run_thread, "text");
	pthread_join(thread, NULL);
	if (getenv("FORK") && fork() == 0)
		_exit(only_in_child(1) == 0);
	wait(NULL);
	printf("%d\n", sink);
	return 0;
}
