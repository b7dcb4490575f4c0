#include "report/patch.h"

#include <inttypes.h>

#include "report/data.h"
#include "report/decay.h"

#include "report/renaming.h"

void report_patch_statistics(FILE *file, const struct patch_summary *summary)
{
	fprintf(file,
		"profiled list size: %zu\nsymbols found: %zu\nnumber of addresses: %zu\n"
		"total_size: %" PRIu64 "\n",
		summary->mentions, summary->mentions_found, summary->resolved->functions.count,
		summary->bytes);
}

static const struct function *target_of(const struct resolved_order *resolved,
					const struct resolved_entry *entry)
{
	return entry->matches ? &resolved->binary->functions.items[entry->function] : NULL;
}

static void print_entry(struct report *report, const struct resolved_order *resolved,
			const struct resolved_entry *entry)
{
	FILE *file = report->file;
	print_safely(file, resolved->order->path);
	fprintf(file, ":%" PRIu64 ": %s", entry->line, match_outcome_name(entry->outcome));
	if (entry->rule)
		fprintf(file, " (%s)", match_rule_name(entry->rule));
	fputs(": ", file);
	const struct function *target = target_of(resolved, entry);
	if (entry->outcome == MATCH_REPAIRED && target) {
		report_print_renaming(report, entry->name, target->name);
		if (entry->matches > 1)
			fprintf(file, " and %" PRIu32 " more", entry->matches - 1);
	} else {
		report_print_name(report, entry->name);
	}
	if (entry->outcome == MATCH_AMBIGUOUS && target)
		fprintf(file, "; all %" PRIu32 " candidates are listed", entry->matches);
	else if (entry->outcome == MATCH_AMBIGUOUS)
		fputs("; no candidate is listed", file);
	fputc('\n', file);
}

static void print_counts(FILE *file, const struct patch_summary *summary)
{
	size_t names = summary->resolved->entries.count;
	fprintf(file, "%zu name%s", names, plural(names));
	for (enum match_outcome outcome = MATCH_EXACT; outcome <= MATCH_GONE; outcome++)
		fprintf(file, "%s %zu %s", outcome == MATCH_EXACT ? ":" : ",",
			summary->by_outcome[outcome], match_outcome_name(outcome));
	fputc('\n', file);
	report_decay_text(file, &summary->decay);
}

void report_patch_problems(struct report *report, const struct patch_summary *summary, size_t limit)
{
	const struct resolved_order *resolved = summary->resolved;
	report_data_patch_text(report, resolved, limit);
	if (summary->by_outcome[MATCH_EXACT] == resolved->entries.count) {
		report_decay_text(report->file, &summary->decay);
		return;
	}
	for (enum match_outcome outcome = MATCH_REPAIRED; outcome <= MATCH_GONE; outcome++) {
		size_t shown = 0;
		ARRAY_EACH (entry, resolved->entries)
			if (entry->outcome == outcome && shown++ < limit)
				print_entry(report, resolved, entry);
		if (limit && shown > limit)
			fprintf(report->file, "... and %zu more %s; --report FILE lists all\n",
				shown - limit, match_outcome_name(outcome));
	}
	print_counts(report->file, summary);
}

void report_patch_text(struct report *report, const struct patch_summary *summary)
{
	ARRAY_EACH (entry, summary->resolved->entries)
		print_entry(report, summary->resolved, entry);
	report_data_patch_text(report, summary->resolved, SIZE_MAX);
	print_counts(report->file, summary);
}

static void put_entry(struct json_writer *json, const struct resolved_order *resolved,
		      const struct resolved_entry *entry)
{
	const struct function *target = target_of(resolved, entry);
	json_begin_object(json, NULL);
	json_put_text(json, "name", entry->name);
	json_put_count(json, "line", entry->line);
	json_put_text(json, "outcome", match_outcome_name(entry->outcome));
	json_put_text(json, "rule", match_rule_name(entry->rule));
	json_put_count(json, "matches", entry->matches);
	json_put_text(json, "match", target ? target->name : NULL);
	json_end_object(json);
}

void report_patch_members(struct report *report, struct json_writer *json,
			  const struct patch_summary *summary)
{
	const struct resolved_order *resolved = summary->resolved;
	json_begin_object(json, "summary");
	json_put_count(json, "names", resolved->entries.count);
	for (enum match_outcome outcome = MATCH_EXACT; outcome <= MATCH_GONE; outcome++)
		json_put_count(json, match_outcome_name(outcome), summary->by_outcome[outcome]);
	json_put_count(json, "missing", resolved->missing);
	json_put_count(json, "functions", resolved->functions.count);
	json_put_count(json, "bytes", summary->bytes);
	report_decay_json(json, &summary->decay);
	json_end_object(json);

	report_data_patch_json(json, &resolved->data);
	json_begin_array(json, "entries");
	ARRAY_EACH (entry, resolved->entries)
		put_entry(json, resolved, entry);
	json_end_array(json);

	json_begin_array(json, "functions");
	ARRAY_EACH (index, resolved->functions) {
		json_begin_object(json, NULL);
		report_put_function(report, json, &resolved->binary->functions.items[*index],
				    resolved->binary->path);
		json_end_object(json);
	}
	json_end_array(json);
}

void report_patch_json(struct report *report, const struct patch_summary *summary)
{
	struct json_writer json = {.file = report->file};
	json_begin_object(&json, NULL);
	report_patch_members(report, &json, summary);
	json_end_object(&json);
}
