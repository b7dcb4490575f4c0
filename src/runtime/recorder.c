#include "runtime/recorder.h"

#include <pthread.h>
#include <sys/mman.h>

#include "runtime/clock.h"
#include "runtime/log_file.h"
#include "runtime/modules.h"

struct thread {
	struct log_block *block;
	const struct module *module; /* of its last record */
	uint32_t process;	     /* in which `id` and `block` hold */
	uint32_t id;
};

enum mode of_rt_mode;

static struct settings settings;
static uint32_t phase;
/* The process id, in a page that the kernel zeroes in a child, however that was forked. */
static uint32_t *known_process;
static bool has_thread_storage;
static bool has_calls;

/* For kernels and emulators that lack MADV_WIPEONFORK. */
static void forget_process(void)
{
	if (known_process)
		STORE(*known_process, 0);
}

__attribute__((constructor(101))) static void construct(void)
{
	STORE(has_thread_storage, true);
	pthread_atfork(NULL, NULL, forget_process);
}

static enum mode set_up(void)
{
	static uint32_t unwiped_process;
	of_rt_read_settings(&settings);
	if (settings.mode == MODE_OFF)
		return MODE_OFF;
	of_rt_clock_init(settings.vdso);
	uint32_t *page = of_rt_map(sizeof *page, MAP_PRIVATE | MAP_ANONYMOUS, -1);
	if (page)
		SYSTEM_CALL(madvise, (long)page, sizeof *page, MADV_WIPEONFORK);
	known_process = page ? page : &unwiped_process;
	return of_rt_create_log(&settings) ? settings.mode : MODE_OFF;
}

enum mode of_rt_start(void)
{
	if (LOAD(of_rt_mode) == MODE_UNSET) {
		of_rt_lock();
		if (of_rt_mode == MODE_UNSET)
			STORE(of_rt_mode, set_up());
		of_rt_unlock();
	}
	return LOAD(of_rt_mode);
}

void of_rt_end_phase(void)
{
	__atomic_fetch_add(&phase, 1, __ATOMIC_SEQ_CST);
}

/* Not inlined, so that the compiler cannot read the thread pointer ahead of the test for one. */
__attribute__((noinline)) static struct thread *stored_thread(void)
{
	/* The other models allocate on first use. */
	static __thread struct thread thread __attribute__((tls_model("initial-exec")));
	return &thread;
}

static struct thread *current_thread(void)
{
	/* A static program runs its ifunc resolvers before it has thread-local storage. */
	static struct thread early_main_thread;
	if (!LOAD(has_thread_storage) && SYSTEM_CALL(gettid, 0) == SYSTEM_CALL(getpid, 0))
		return &early_main_thread;
	return stored_thread();
}

static uint32_t current_process(void)
{
	if (!LOAD(*known_process))
		STORE(*known_process, SYSTEM_CALL(getpid, 0));
	return LOAD(*known_process);
}

static bool start_block(struct thread *thread)
{
	struct log_block *block = of_rt_claim_block();
	if (!block)
		return false;
	block->process = thread->process;
	block->thread = thread->id;
	block->phase = LOAD(phase);
	STORE(block->kind, BLOCK_RECORDS);
	STORE(thread->block, block);
	return true;
}

/*
 * A signal handler may log between any two of these steps. A slot is therefore claimed only if none
 * was since the clock was read, which keeps a thread's records in order of time.
 */
static bool append(struct thread *thread, enum record_kind kind, uintptr_t address,
		   const struct frame_record *frame)
{
	uint32_t slots = frame ? 2 : 1;
	for (;;) {
		struct log_block *block = LOAD(thread->block);
		uint32_t slot = block ? LOAD(block->record_count) : RECORDS_PER_BLOCK;
		if (slot + slots > RECORDS_PER_BLOCK || block->phase != LOAD(phase)) {
			if (!start_block(thread))
				return false;
			continue;
		}
		uint64_t time = of_rt_now();
		if (REPLACE(block->record_count, slot, slot + slots)) {
			if (frame) {
				block->frames[slot + 1].stack = frame->stack;
				block->frames[slot + 1].sites = frame->sites;
			}
			block->records[slot].time = time;
			STORE(block->records[slot].kind_and_address,
			      (uint64_t)kind << RECORD_KIND_SHIFT | address);
			return true;
		}
	}
}

static struct thread *identify_thread(void)
{
	struct thread *thread = current_thread();
	uint32_t process = current_process();
	if (LOAD(thread->process) != process) {
		thread->block = NULL;
		thread->id = SYSTEM_CALL(gettid, 0);
		STORE(thread->process, process);
	}
	return thread;
}

bool of_rt_record(enum record_kind kind, uintptr_t address, uintptr_t site,
		  const struct frame_record *frame)
{
	struct thread *thread = identify_thread();
	const struct module *module = LOAD(thread->module);
	if (!module || !module_holds(module, site) || LOAD(module->process) != thread->process) {
		/* An exit hook may be a tail call, so it has no site that could vouch for a module.
		 */
		if (kind == RECORD_EXIT && !of_rt_knows_module(address))
			return false;
		module = of_rt_use_module(site, thread->process, settings.entry_point);
		STORE(thread->module, module);
	}
	if (module && !module_holds(module, address))
		return false;
	if (kind == RECORD_ENTER && !LOAD(has_calls)) {
		of_rt_note_calls();
		STORE(has_calls, true);
	}
	if (!module || !append(thread, kind, address, frame))
		STORE(of_rt_mode, MODE_OFF);
	return true;
}
