/* What a guest of qemu may do, for any processor. */
#include "../record/scenario.h"

#include <setjmp.h>
#include <sys/resource.h>

STEP(first)
STEP(in_child)
STEP(in_thread)
STEP(in_handler)
STEP(last)

static void forks(void)
{
	step_first();
	pid_t child = fork();
	if (child == 0) {
		step_in_child();
		_exit(0);
	}
	require_success(child);
	step_last();
	exit(42);
}

static void *work(void *barrier)
{
	pthread_barrier_wait(barrier);
	step_in_thread();
	step_last();
	return NULL;
}

static void races(void)
{
	pthread_t threads[8];
	pthread_barrier_t barrier;
	pthread_barrier_init(&barrier, NULL, 8);
	for (int i = 0; i < 8; i++)
		REQUIRE(pthread_create(&threads[i], NULL, work, &barrier) == 0);
	for (int i = 0; i < 8; i++)
		pthread_join(threads[i], NULL);
}

static void is_killed(void)
{
	step_last();
	kill(getpid(), SIGKILL);
}

static void has_no_descriptors(void)
{
	for (int descriptor = STDERR_FILENO; descriptor < 100; descriptor++)
		close(descriptor);
	REQUIRE(setrlimit(RLIMIT_NOFILE, &(struct rlimit){0}) == 0);
	step_last();
}

/* With the variable EMULATOR through that, as a kernel runs no foreign program by itself. */
static void executes(void)
{
	step_in_thread();
	const char *emulator = getenv("EMULATOR");
	if (emulator)
		execl(emulator, emulator, program_path, "forks", (char *)NULL);
	become("forks");
}

static void shows_its_start(void)
{
	step_first();
	puts(program_path);
	for (char **setting = environ; *setting; setting++)
		if (strncmp(*setting, "_=", 2) != 0)
			puts(*setting);
}

static void serves(void)
{
	step_first();
	getchar();
	step_last();
}

/* One block of qemu's holds both functions, and the first can fault. */
#if defined(__aarch64__)
#define LOAD "ldr w0, [x0]"
#define RETURN "ret"
#elif defined(__arm__)
#define LOAD "ldr r0, [r0]"
#define RETURN "bx lr"
#elif defined(__riscv)
#define LOAD "lw a0, 0(a0)"
#define RETURN "ret"
#else
#define LOAD "movl (%rdi), %eax"
#define RETURN "ret"
#endif
#define FUNCTION(name, code)                                                                       \
	".type " #name ", %function\n" #name ": " code "\n.size " #name ", . - " #name "\n"
__asm__(".text\n.balign 16\n" FUNCTION(loads, LOAD) FUNCTION(fallen_into, RETURN));
__attribute__((visibility("hidden"))) int loads(const int *address);

static sigjmp_buf recovery;

static void recover(int number)
{
	step_in_handler();
	siglongjmp(recovery, number);
}

static void faults(void)
{
	handle(SIGSEGV, recover, 0);
	if (!sigsetjmp(recovery, 1))
		loads(NULL);
	step_last();
}

static void faults_and_then_falls_through(void)
{
	faults();
	loads(&(int){0});
}

SCENARIOS(SCENARIO(forks), SCENARIO(races), SCENARIO(is_killed), SCENARIO(has_no_descriptors),
	  SCENARIO(executes), SCENARIO(shows_its_start), SCENARIO(serves), SCENARIO(faults),
	  SCENARIO(faults_and_then_falls_through))
