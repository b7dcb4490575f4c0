/*
 * A site is an address in a binary's code at which a recording wants to learn that a thread got
 * there. This layer decides which addresses those are, and what reaching each one says in a trace.
 * Whatever watches the program, with traps or from inside an emulator, knows only the addresses.
 */
#ifndef SITES_SITES_H
#define SITES_SITES_H

#include "binary/binary.h"
#include "trace/event.h"

/* What to record. Zeroed options give the entries of all functions. */
struct site_options {
	bool inlined;	      /* also the copies that the compiler inlined */
	bool data;	      /* also the pages of read-only data, which have no sites */
	bool no_symbols;      /* pass it on to binary_open(), as `uses_unwind_tables` */
	text_array skip;      /* functions to leave alone, named as for a filter */
	bool blocks;	      /* also the basic blocks of clang's block map */
	bool needs_block_map; /* a binary without one is a failure, and not only worth a warning */
	const struct warnings *warnings;
};

enum of_status site_options_check(const struct site_options *options, struct of_error *err);
/* The enum run_content of a run that is recorded with these options. */
unsigned site_options_content(const struct site_options *options);

/* What starts at a site. */
enum site_kind {
	SITE_ENTRY = 1 << 0,   /* a function */
	SITE_INLINED = 1 << 1, /* one or more inlined copies */
	SITE_BLOCK = 1 << 2,   /* a basic block */
};

struct site {
	uint64_t address; /* as linked; the start of an instruction, without the Thumb bit */
	uint32_t subject; /* the index of the binary's function that it is in */
	/*
	 * This many sites, which follow it in the list, cannot be reached before it is, so they
	 * need no trap until then. They have no dependents of their own.
	 */
	uint32_t dependents;
	uint32_t block_id, block_size;
	uint8_t block_lead; /* the bytes of the block that lie before the site */
	uint8_t kinds;
	uint8_t padding; /* if not 0, it also stands for the inlined copies this many bytes before
			  */
	bool guards_next_byte; /* no thread gets to address + 1 without having been at `address` */
};

typedef ARRAY(struct site) site_array;

struct unwatched_range {
	uint64_t address, size;
};

struct site_list {
	const struct binary *binary;
	const struct site_options *options;
	site_array sites; /* by rising and distinct address */
	size_t functions; /* that have a site */
	size_t unsized;	  /* symbols in code that are not known to be functions */
	size_t skipped;	  /* functions that the options leave out */

	unsigned watched;			 /* enum watched */
	ARRAY(struct unwatched_range) unwatched; /* where something may start that has no site */
	bool *has_entry;			 /* by function: it has a site */
	bool *skip_matched;			 /* by word in options->skip */
};

/* @binary and @options must outlive the list, and any catalog that the list has reported to. */
enum of_status site_list_create(const struct binary *binary, const struct site_options *options,
				struct site_list **out, struct of_error *err);
void site_list_free(struct site_list *list);
DEFINE_AUTO(site_list)

/* The index of the first site at or after the link @address, or the number of sites. */
uint32_t site_list_first_from(const struct site_list *list, uint64_t address);
/* The index of the site at the link @address, or NO_INDEX. */
uint32_t site_list_find(const struct site_list *list, uint64_t address);

/* Sends @sink the events that say what is watched in @module, which has just been loaded. */
enum of_status site_list_announce(const struct site_list *list, uint32_t module,
				  struct event_sink *sink, struct of_error *err);

/* The first time that any thread got to a site. */
struct site_visit {
	uint32_t module; /* the binary's, in the catalog */
	uint32_t site;
	uint64_t process, thread;
	uint64_t time; /* in nanoseconds from the start of the run */
};

/* Sends @sink the events that @visit stands for. Report each site of a module once at most. */
enum of_status site_list_report(const struct site_list *list, const struct site_visit *visit,
				struct catalog *catalog, struct event_sink *sink,
				struct of_error *err);

#endif
