/*
 * What the plugin in qemu asks of the recorder. The recorder traces qemu, and stops it at every
 * ptrace() call. So a request is such a call, with a number that the kernel does not know:
 *
 *   ptrace(PLUGIN_CALL, 0, enum plugin_request, first argument, second argument)
 *
 * The recorder writes any answer into qemu's memory before the call goes on, and fails. This takes
 * no file and no descriptor, which the guest program could close, and nothing waits in a buffer.
 */
#ifndef QEMU_PLUGIN_REQUESTS_H
#define QEMU_PLUGIN_REQUESTS_H

#include <stdint.h>

/* The last digit is the version of this file. */
#define PLUGIN_CALL 0x0f11e001

#define PLUGIN_NO_MODULE UINT32_MAX

enum plugin_request {
	PLUGIN_START,	/* an address in the guest program's own code; once, before it runs */
	PLUGIN_LOCATE,	/* an address of code, and a struct plugin_range to fill in */
	PLUGIN_LIST,	/* a module, and room for its sites, or NULL if there is no memory */
	PLUGIN_REACHED, /* a module, and the link address of the site that is about to run */
};

/* Memory of qemu that holds one module's code, or nothing that is recorded. */
struct plugin_range {
	uint64_t start, end;
	uint64_t bias; /* an address here, less its link address */
	uint32_t module, site_count;
};

/* A module's sites come by rising address. */
struct plugin_site {
	uint64_t address;
	uint32_t module;
	uint32_t was_reached;
};

#endif
