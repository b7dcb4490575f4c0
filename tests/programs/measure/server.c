/*
 * A forking server on the Unix socket "socket", and its client. Every process of the server adds
 * its id to the file "pids".
 *
 *   server serve [detach] [stubborn] [slow]
 *   server visit        has its workers for a moment, and ends
 *   server ping | hold | crash
 */
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#ifndef PRIVATE_MIB
#define PRIVATE_MIB 2
#endif

enum {
	WORKERS = 3,
	SHARED_MIB = 8,
	HELD_MIB = 16,
};

int work(void);

static const struct sockaddr_un address = {AF_UNIX, "socket"};

static bool has_word(char **words, const char *word)
{
	while (*words && strcmp(*words, word) != 0)
		words++;
	return *words;
}

static void sign_in(void)
{
	int file = open("pids", O_WRONLY | O_APPEND | O_CREAT, 0666);
	dprintf(file, "%d\n", getpid());
	close(file);
}

static void use_memory(size_t mib)
{
	if (mmap(NULL, mib << 20, PROT_READ | PROT_WRITE,
		 MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0) == MAP_FAILED)
		abort();
}

static void start_worker(void)
{
	int started[2];
	if (pipe(started) != 0)
		abort();
	if (fork() == 0) {
		setsid();
		sign_in();
		use_memory(PRIVATE_MIB);
		work();
		close(started[1]);
		for (;;)
			pause();
	}
	close(started[1]);
	if (read(started[0], &(char){0}, 1) != 0)
		abort();
}

/* A process that has its memory only for as long as the client waits. */
static void hold(void)
{
	if (fork() == 0) {
		sign_in();
		use_memory(HELD_MIB);
		usleep(500000);
		_exit(0);
	}
	wait(NULL);
}

static void start_workers(void)
{
	use_memory(SHARED_MIB);
	for (int i = 0; i < WORKERS; i++)
		start_worker();
}

static int serve(char **words)
{
	sign_in();
	if (has_word(words, "stubborn"))
		signal(SIGTERM, SIG_IGN);
	if (has_word(words, "detach")) {
		if (daemon(true, false) != 0)
			return 1;
		sign_in();
	}
	start_workers();
	if (has_word(words, "slow"))
		usleep(100000);
	int listener = socket(AF_UNIX, SOCK_STREAM, 0);
	unlink(address.sun_path);
	if (bind(listener, (const struct sockaddr *)&address, sizeof address) != 0 ||
	    listen(listener, 1) != 0)
		return 1;
	for (;;) {
		int connection = accept(listener, NULL, NULL);
		char request = 0;
		if (read(connection, &request, 1) == 1 && request == 'c')
			raise(SIGKILL);
		if (request == 'h')
			hold();
		send(connection, &request, 1, MSG_NOSIGNAL);
		close(connection);
	}
}

static int ask(char request)
{
	int connection = socket(AF_UNIX, SOCK_STREAM, 0);
	return connect(connection, (const struct sockaddr *)&address, sizeof address) != 0 ||
	       write(connection, &request, 1) != 1 || read(connection, &request, 1) != 1;
}

int main(int count, char **words)
{
	if (count < 2) {
		fputs("server: no verb given\n", stderr);
		return 3;
	}
	if (strcmp(words[1], "visit") == 0) {
		start_workers();
		hold();
		return 0;
	}
	return strcmp(words[1], "serve") == 0 ? serve(words) : ask(words[1][0]);
}
