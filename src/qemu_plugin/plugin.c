/*
 * The plugin that `orderfile record` loads into qemu-user. The recorder tells it which addresses to
 * watch, and it reports each just before its instruction first runs, as a trap would. What an
 * address means is the recorder's business.
 *
 * That qemu has translated a block does not show that all of it runs: a fault can end it early. So
 * each watched instruction gets a callback of its own.
 *
 * qemu translates under one lock, which it also holds during fork(). Only the callbacks of
 * instructions and of system calls run in several threads at once.
 */
#include <dlfcn.h>
#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "qemu_plugin/qemu.h"
#include "qemu_plugin/requests.h"

#define UNUSED __attribute__((unused))
#define LOAD(variable) __atomic_load_n(&(variable), __ATOMIC_ACQUIRE)
#define STORE(variable, value) __atomic_store_n(&(variable), value, __ATOMIC_RELEASE)

enum {
	RANGES_KEPT = 256,
	SMALLEST_PAGE = 4096,
	LOWEST_CHOSEN_ADDRESS = 16 << 20, /* of a mapping whose place is left to qemu */
};

/* Translated code points at the sites, so they are never freed. */
struct module {
	struct module *next;
	uint32_t id, site_count;
	struct plugin_site sites[];
};

/* An answer of the recorder. It is forgotten by setting its end to 0. */
struct known_range {
	uint64_t start, end, bias;
	struct module *module; /* NULL if nothing here is recorded */
};

static struct module *modules;
static struct known_range ranges[RANGES_KEPT];
static size_t ranges_asked;
static bool has_started;
static uint64_t guest_base; /* where qemu has the guest's address 0 */

/* Newer releases refuse version 1, and older ones any other. qemu reads it after loading. */
int qemu_plugin_version = 1;

__attribute__((constructor)) static void choose_version(void)
{
	if (dlsym(RTLD_DEFAULT, "qemu_plugin_scoreboard_new"))
		qemu_plugin_version = 2;
}

static void ask(enum plugin_request request, uint64_t first, uint64_t second)
{
	int saved = errno;
	syscall(SYS_ptrace, (long)PLUGIN_CALL, 0L, (long)request, first, second);
	errno = saved;
}

static struct module *find_module(const struct plugin_range *range)
{
	struct module *module = modules;
	while (module && module->id != range->module)
		module = module->next;
	if (module || range->module == PLUGIN_NO_MODULE)
		return module;
	module = calloc(1, sizeof *module + range->site_count * sizeof *module->sites);
	ask(PLUGIN_LIST, range->module, module ? (uintptr_t)module->sites : 0);
	if (!module)
		return NULL;
	*module = (struct module){modules, range->module, range->site_count};
	return modules = module;
}

static bool holds(const struct known_range *range, uint64_t address)
{
	return range->start <= address && address < LOAD(range->end);
}

static struct known_range find_range(uint64_t address)
{
	for (size_t i = 0; i < ranges_asked && i < RANGES_KEPT; i++)
		if (holds(&ranges[i], address))
			return ranges[i];
	/* This stands if the recording is over. */
	struct plugin_range answer = {.end = UINT64_MAX, .module = PLUGIN_NO_MODULE};
	ask(PLUGIN_LOCATE, address, (uintptr_t)&answer);
	struct known_range found = {answer.start, answer.end, answer.bias, find_module(&answer)};
	struct known_range *kept = &ranges[ranges_asked++ % RANGES_KEPT];
	kept->bias = found.bias;
	kept->module = found.module;
	STORE(kept->start, found.start);
	STORE(kept->end, found.end);
	return found;
}

static struct plugin_site *first_site_from(struct module *module, uint64_t address)
{
	size_t low = 0;
	for (size_t high = module->site_count; low < high;) {
		size_t middle = low + (high - low) / 2;
		if (module->sites[middle].address < address)
			low = middle + 1;
		else
			high = middle;
	}
	return module->sites + low;
}

/* Marked only afterwards, so that no other thread gets past the site before it is reported. */
__attribute__((noinline)) static void report(struct plugin_site *site)
{
	ask(PLUGIN_REACHED, site->module, site->address);
	STORE(site->was_reached, true);
}

static void on_site(UNUSED unsigned cpu, void *data)
{
	struct plugin_site *site = data;
	if (!LOAD(site->was_reached))
		report(site);
}

static void start(const struct qemu_plugin_insn *first)
{
	has_started = true;
	STORE(guest_base, (uintptr_t)qemu_plugin_insn_haddr(first) - qemu_plugin_insn_vaddr(first));
	ask(PLUGIN_START, guest_base + qemu_plugin_start_code(), 0);
}

static void on_translation(UNUSED uint64_t id, struct qemu_plugin_tb *block)
{
	struct known_range range = {0};
	struct plugin_site *site = NULL, *end = NULL;
	for (size_t i = 0, count = qemu_plugin_tb_n_insns(block); i < count; i++) {
		struct qemu_plugin_insn *instruction = qemu_plugin_tb_get_insn(block, i);
		if (!has_started)
			start(instruction);
		uint64_t address = guest_base + qemu_plugin_insn_vaddr(instruction);
		if (!holds(&range, address)) {
			range = find_range(address);
			site = end = NULL;
		}
		if (!range.module)
			continue;
		if (!site) {
			site = first_site_from(range.module, address - range.bias);
			end = range.module->sites + range.module->site_count;
		}
		while (site < end && site->address < address - range.bias)
			site++;
		if (site < end && site->address == address - range.bias && !LOAD(site->was_reached))
			qemu_plugin_register_vcpu_insn_exec_cb(instruction, on_site,
							       QEMU_PLUGIN_CB_NO_REGS, site);
	}
}

/*
 * Each processor numbers its system calls in its own way. But every call that puts other code at an
 * address returns that address, so any result that could be one makes what was known there stale.
 * Being wrong about that only costs another request.
 */
static __thread uint64_t mapped_length;

static void on_call(UNUSED uint64_t id, UNUSED unsigned cpu, UNUSED int64_t number,
		    uint64_t address, uint64_t length, uint64_t new_length, UNUSED uint64_t a4,
		    UNUSED uint64_t a5, UNUSED uint64_t a6, UNUSED uint64_t a7, UNUSED uint64_t a8)
{
	/* mmap() and mremap() start with a page. shmat() and s390's mmap() show no length. */
	mapped_length = address % SMALLEST_PAGE ? 0 : length > new_length ? length : new_length;
}

static void on_return(UNUSED uint64_t id, UNUSED unsigned cpu, UNUSED int64_t number,
		      int64_t result)
{
	/* A 32-bit guest's result is extended by its sign. */
	uint64_t address = result < 0 ? (uint32_t)result : (uint64_t)result;
	if (!address || address % SMALLEST_PAGE ||
	    (!mapped_length && address < LOWEST_CHOSEN_ADDRESS))
		return;
	uint64_t start = LOAD(guest_base) + address, end;
	if (!mapped_length || __builtin_add_overflow(start, mapped_length, &end))
		end = UINT64_MAX;
	for (struct known_range *range = ranges; range < ranges + RANGES_KEPT; range++)
		if (start < LOAD(range->end) && LOAD(range->start) < end)
			STORE(range->end, 0);
}

int qemu_plugin_install(uint64_t id, UNUSED const void *info, UNUSED int argc, UNUSED char **argv)
{
	qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
	qemu_plugin_register_vcpu_syscall_cb(id, on_call);
	qemu_plugin_register_vcpu_syscall_ret_cb(id, on_return);
	return 0;
}
