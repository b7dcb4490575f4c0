/* The modules that the log has been told of. Each is logged before its first record. */
#ifndef RUNTIME_MODULES_H
#define RUNTIME_MODULES_H

#include "runtime/format.h"
#include "runtime/system.h"

struct module {
	uintptr_t start;
	size_t size;	  /* written last; 0 marks a free entry */
	uint32_t process; /* the one that it was logged for: a forked child logs it again */
	bool still_mapped;
	uint64_t inode;
	const struct logged_module *logged;
};

static inline bool module_holds(const struct module *module, uintptr_t address)
{
	size_t size = LOAD(module->size);
	return address - module->start < size;
}

#pragma GCC visibility push(hidden)

/* The module of @address, logged for @process; or NULL if the log has stopped. */
const struct module *of_rt_use_module(uintptr_t address, uint32_t process, uintptr_t entry_point);

bool of_rt_knows_module(uintptr_t address);

/* Forgets the modules that are no longer mapped, as another may take their addresses. */
void of_rt_forget_unloaded_modules(void);

#pragma GCC visibility pop

#endif
