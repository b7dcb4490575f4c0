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
	const struct warnings *warnings;
};

enum site_kind {
	SITE_ENTRY, /* `subject` is the index of a function of the binary */
};

struct site {
	uint64_t address; /* as linked; the start of an instruction, without the Thumb bit */
	uint32_t subject;
	/*
	 * This many sites, which follow it in the list, cannot be reached before it is, so they
	 * need no trap until then. They have no dependents of their own.
	 */
	uint32_t dependents;
	uint8_t kind;
	bool guards_next_byte; /* no thread gets to address + 1 without having been at `address` */
};

struct site_list {
	const struct binary *binary;
	ARRAY(struct site) sites; /* by rising and distinct address */
	size_t functions;	  /* that have a site */
	size_t unsized;		  /* symbols in code that are not known to be functions */
};

/* @binary must outlive the list, and any catalog that the list has reported to. */
enum of_status site_list_create(const struct binary *binary, const struct site_options *options,
				struct site_list **out, struct of_error *err);
void site_list_free(struct site_list *list);
DEFINE_AUTO(site_list)

/* The index of the first site at or after the link @address, or the number of sites. */
uint32_t site_list_first_from(const struct site_list *list, uint64_t address);
/* The index of the site at the link @address, or NO_INDEX. */
uint32_t site_list_find(const struct site_list *list, uint64_t address);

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
