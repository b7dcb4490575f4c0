#include "runtime/modules.h"

#include "runtime/log_file.h"
#include "runtime/mappings.h"
#include "runtime/seen.h"

#define MODULE_LIMIT 4096

static struct module modules[MODULE_LIMIT];
static size_t module_count;

static struct module *find(uintptr_t address)
{
	for (size_t i = 0, count = LOAD(module_count); i < count; i++)
		if (module_holds(&modules[i], address))
			return &modules[i];
	return NULL;
}

bool of_rt_knows_module(uintptr_t address)
{
	return find(address);
}

static struct module *free_entry(void)
{
	for (size_t i = 0; i < module_count; i++)
		if (!modules[i].size)
			return &modules[i];
	if (module_count == MODULE_LIMIT)
		return NULL;
	STORE(module_count, module_count + 1);
	return &modules[module_count - 1];
}

static struct module *discover(uintptr_t address, uintptr_t entry_point,
			       struct logged_module *logged)
{
	struct module *module = free_entry();
	if (!module) {
		of_rt_stop_log(LOG_FAILED, "over 4096 modules, so later calls are not recorded", 0,
			       "instrument fewer libraries");
		return NULL;
	}
	long error = of_rt_describe_module(address, entry_point, logged, &module->inode);
	if (error) {
		of_rt_stop_log(
			LOG_FAILED,
			"cannot find a module in /proc/self/maps, so later calls are not recorded",
			error, "keep /proc mounted and a file descriptor free");
		return NULL;
	}
	module->process = 0;
	module->logged = logged;
	module->start = logged->start;
	STORE(module->size, logged->size);
	return module;
}

static const struct module *log_module(uintptr_t address, uint32_t process, uintptr_t entry_point)
{
	struct module *module = find(address);
	if (module && module->process == process)
		return module;
	struct log_block *block = of_rt_claim_block();
	if (!block)
		return NULL;
	if (module)
		of_rt_copy(&block->module, module->logged, sizeof block->module);
	else if (!(module = discover(address, entry_point, &block->module)))
		return NULL;
	block->process = process;
	STORE(block->kind, BLOCK_MODULE);
	STORE(module->process, process);
	return module;
}

const struct module *of_rt_use_module(uintptr_t address, uint32_t process, uintptr_t entry_point)
{
	const struct module *module = find(address);
	if (module && LOAD(module->process) == process)
		return module;
	of_rt_lock();
	module = log_module(address, process, entry_point);
	of_rt_unlock();
	return module;
}

void of_rt_forget_unloaded_modules(void)
{
	if (!LOAD(module_count))
		return;
	of_rt_lock();
	if (of_rt_open_mappings() == 0) {
		struct module *end = modules + module_count;
		for (struct mapping mapping; of_rt_next_mapping(&mapping);)
			for (struct module *module = modules; module < end; module++)
				module->still_mapped |= module->inode == mapping.inode &&
							module->start >= mapping.start &&
							module->start < mapping.end;
		of_rt_close_mappings();
		for (struct module *module = modules; module < end; module++) {
			if (module->size && !module->still_mapped) {
				of_rt_forget_seen(module->start, module->size);
				STORE(module->size, 0);
			}
			module->still_mapped = false;
		}
	}
	of_rt_unlock();
}
