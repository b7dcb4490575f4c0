/*
 * Touches chosen pages of a constant table, as its arguments say. A number reads that page. As a
 * library, it has only the table and touch().
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define LARGEST_PAGE 65536
#ifndef TABLE_SIZE
#define TABLE_SIZE (64 * LARGEST_PAGE)
#endif

static _Alignas(LARGEST_PAGE) const char table[TABLE_SIZE] = {1};

static const char *page(const char *number)
{
	return table + atoi(number) * getpagesize();
}

void *touch(void *number)
{
	(void)*(const volatile char *)page(number);
	return NULL;
}

#ifndef LIBRARY
static void send_page(const char *number)
{
	int ends[2];
	if (pipe(ends) != 0 || write(ends[1], page(number), 1) != 1)
		exit(3);
}

static void change_page(const char *number)
{
	char *start = (char *)page(number);
	if (mprotect(start, getpagesize(), PROT_READ | PROT_WRITE) != 0)
		exit(4);
	*(volatile char *)start = 7;
}

static void touch_in_library(const char *path, char *number)
{
	void *library = dlopen(path, RTLD_NOW);
	if (!library)
		exit(5);
	((void *(*)(void *))dlsym(library, "touch"))(number);
	dlclose(library);
}

/* The number of mappings, and the lowest free descriptor. */
static void describe_self(void)
{
	FILE *maps = fopen("/proc/self/maps", "r");
	int lines = 0;
	for (int c; (c = getc(maps)) != EOF;)
		lines += c == '\n';
	printf("%d %d\n", lines, fileno(maps));
	fclose(maps);
}

static void filter_userfaultfd(unsigned action)
{
	struct sock_filter code[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
				     BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_userfaultfd, 0, 1),
				     BPF_STMT(BPF_RET | BPF_K, action),
				     BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
	if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
	    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){4, code}) != 0)
		exit(6);
}

/* The child goes on with the arguments, and the parent ends as it does. */
static void go_on_in_child(void)
{
	int status;
	if (fork() != 0 && wait(&status) > 0)
		exit(WIFEXITED(status) ? WEXITSTATUS(status) : 7);
}

int main(int count, char **words)
{
	(void)count;
	for (char *word; (word = *++words);) {
		pthread_t thread;
		if (!strcmp(word, "send"))
			send_page(*++words);
		else if (!strcmp(word, "change"))
			change_page(*++words);
		else if (!strcmp(word, "show"))
			printf("%d\n", *(const volatile char *)page(*++words));
		else if (!strcmp(word, "library"))
			touch_in_library(words[1], words[2]), words += 2;
		else if (!strcmp(word, "thread") &&
			 pthread_create(&thread, NULL, touch, *++words) == 0)
			pthread_join(thread, NULL);
		else if (!strcmp(word, "describe"))
			describe_self();
		else if (!strcmp(word, "fork"))
			go_on_in_child();
		else if (!strcmp(word, "exec"))
			execvp(words[1], words + 1);
		else if (!strcmp(word, "kill"))
			raise(SIGKILL);
		else if (!strcmp(word, "wait"))
			puts("waiting"), fflush(stdout), getchar();
		else if (!strcmp(word, "old-kernel"))
			filter_userfaultfd(SECCOMP_RET_ERRNO | 38);
		else if (!strcmp(word, "sandbox"))
			filter_userfaultfd(SECCOMP_RET_KILL_PROCESS);
		else
			touch(word);
	}
	return 0;
}
#endif
