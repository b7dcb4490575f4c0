/*
 * How much of an order file a binary no longer has, in names and in bytes. The bytes are those of
 * the old binary, each function counted once. A function is missing if none of its listed names is
 * found in the new binary.
 */
#ifndef ANALYSIS_DECAY_H
#define ANALYSIS_DECAY_H

#include "order/resolve.h"

/* A limit in percent that everything passes. */
#define DECAY_NO_LIMIT 100.0

/* It borrows from the resolved order and the old binary. */
struct decay {
	const char *order_path, *binary_path;
	const char *old_binary_path; /* or NULL */
	size_t names, missing_names;
	uint64_t bytes, missing_bytes; /* `bytes` is 0 if no old size is known */
	size_t unsized_names;	       /* missing names for which the old binary has no size */
	const char *unsized_example;
};

/* Fills in @decay. @old_binary may be NULL. */
enum of_status decay_measure(const struct resolved_order *resolved, const struct binary *old_binary,
			     struct decay *decay, struct of_error *err);

double decay_percent_of_names(const struct decay *decay);
double decay_percent_of_bytes(const struct decay *decay);

/*
 * The gates. They fail with OF_E_CHECK and a message that gives the cause and the way out; @err may
 * be NULL. A missing name of unknown size could be any share of the bytes, so it fails every limit
 * on them.
 */
enum of_status decay_check_names(const struct decay *decay, double max_percent,
				 struct of_error *err);
enum of_status decay_check_bytes(const struct decay *decay, double max_percent,
				 struct of_error *err);

#endif
