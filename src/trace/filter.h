/* Drops and lumps events on their way from any reader to a sink. */
#ifndef TRACE_FILTER_H
#define TRACE_FILTER_H

#include "trace/event.h"
#include "trace/filter_rules.h"

struct filter;

/*
 * Puts a filter in front of *@sink. If @options is NULL or asks for nothing, *@sink and *@out are
 * left as they are.
 */
enum of_status filter_insert(const struct filter_options *options, struct catalog *catalog,
			     struct event_sink **sink, struct filter **out, struct of_error *err);
void filter_free(struct filter *filter);
DEFINE_AUTO(filter)

/* Call it after the last event. @filter may be NULL. */
void filter_warn_of_unused_words(const struct filter *filter, const struct warnings *warnings);

#endif
