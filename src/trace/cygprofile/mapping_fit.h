/*
 * Finds the binary that a log's addresses belong to, and where they lie in it. A log has no build
 * id, but it holds only the addresses of functions, so a wrong binary shows.
 */
#ifndef TRACE_CYGPROFILE_MAPPING_FIT_H
#define TRACE_CYGPROFILE_MAPPING_FIT_H

#include "trace/cygprofile/log_file.h"

struct mapping_fit {
	const struct binary *binary;
	uint32_t module;	/* left to the caller */
	uint64_t base;		/* the link address of the mapping's start */
	size_t addresses, hits; /* distinct ones, and those of them where a function starts */
};

/*
 * @records are those of @mapping, by address. It fails with OF_E_INPUT or OF_E_USAGE if neither the
 * user's binary nor the logged file fits.
 */
enum of_status mapping_fit_find(struct trace_reading *reading, const struct log_mapping *mapping,
				const struct log_record *records, size_t count,
				struct mapping_fit *fit, struct of_error *err);

/* The link address of a record. */
uint64_t mapping_fit_address(const struct mapping_fit *fit, uint64_t offset);

#endif
