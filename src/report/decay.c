#include "report/decay.h"

#include <inttypes.h>

#include "base/text.h"

void report_decay_text(FILE *file, const struct decay *decay)
{
	if (!decay->bytes)
		return;
	fprintf(file,
		"missing: %.1f%% of the names, %.1f%% of the bytes (%" PRIu64 " of %" PRIu64 ")",
		decay_percent_of_names(decay), decay_percent_of_bytes(decay), decay->missing_bytes,
		decay->bytes);
	if (decay->unsized_names)
		fprintf(file, ", and %zu name%s of unknown size", decay->unsized_names,
			plural(decay->unsized_names));
	fputc('\n', file);
}

void report_decay_json(struct json_writer *json, const struct decay *decay)
{
	if (!decay->bytes)
		return;
	json_put_count(json, "old_bytes", decay->bytes);
	json_put_count(json, "missing_bytes", decay->missing_bytes);
	json_put_count(json, "missing_unsized", decay->unsized_names);
}
