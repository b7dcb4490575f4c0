/* From the addresses in the runtime's logs to symbols: what each process had loaded, and where. */
#ifndef TRACE_RUNTIME_LOG_SYMBOLS_H
#define TRACE_RUNTIME_LOG_SYMBOLS_H

#include "trace/address_space.h"
#include "trace/runtime_log/log.h"

struct log_symbols {
	struct trace_reading *reading; /* the only member to set */
	struct id_table space_ids;
	ARRAY(struct address_space) spaces; /* a mapping's file is a module */
	ARRAY(bool) was_tried;		    /* by module: its binary has been looked for */
	bool has_met_stub;
};

void log_symbols_deinit(struct log_symbols *symbols);

/* Numbers the address space of one process of one log. */
enum of_status log_symbols_space(struct log_symbols *symbols, const struct runtime_log *log,
				 uint32_t process, uint32_t *space, struct of_error *err);

/* Puts a module into a space, in place of what it overlaps. */
enum of_status log_symbols_load(struct log_symbols *symbols, uint32_t space,
				const struct log_module *logged, struct of_error *err);

enum of_status log_symbols_find(struct log_symbols *symbols, uint32_t space, uint64_t address,
				uint32_t *symbol, struct of_error *err);

#endif
