#include "report/check.h"

#include <inttypes.h>

#include "report/blocks.h"
#include "report/data.h"
#include "report/decay.h"

static const char *const class_names[] = {
	[CLASS_MISPLACED] = "misplaced",
	[CLASS_MISSING] = "missing",
	[CLASS_IMMOVABLE] = "immovable",
};

static void print_count(FILE *file, size_t count, const char *label)
{
	if (count)
		fprintf(file, ", %zu %s", count, label);
}

void report_check_summary(struct report *report, const struct check_result *result)
{
	FILE *file = report->file;
	print_safely(file, result->decay.binary_path);
	fputs(result->verdict != CHECK_PASSED ? " fails the check against "
	      : result->is_unproven	      ? " seems to follow "
					      : " follows ",
	      file);
	print_safely(file, result->decay.order_path);
	fprintf(file, ": %zu of %zu function%s in place", result->placed, result->listed,
		plural(result->listed));
	print_count(file, result->misplaced, class_names[CLASS_MISPLACED]);
	print_count(file, result->missing, class_names[CLASS_MISSING]);
	print_count(file, result->immovable, class_names[CLASS_IMMOVABLE]);
	if (result->repaired)
		fprintf(file, "; %zu name%s repaired", result->repaired, plural(result->repaired));
	fputc('\n', file);
	report_data_check_summary(file, &result->data);
	if (result->is_unproven)
		fprintf(file,
			"  This is unproven: it rests on a guess at which code cannot move. To "
			"prove "
			"it, %s.\n",
			check_how_to_prove(result));
	if (result->decay.bytes) {
		fputs("  ", file);
		report_decay_text(file, &result->decay);
	}
	report_split_summary(report, &result->split);
}

static void print_problem(struct report *report, const struct check_problem *problem)
{
	fputs("    ", report->file);
	report_print_name(report, problem->name);
	fprintf(report->file, "  (line %" PRIu64, problem->line);
	if (problem->function)
		fprintf(report->file, ", at 0x%" PRIx64, problem->function->address);
	if (problem->origin && problem->origin->object && problem->kind == PROBLEM_SHARED_SECTION) {
		fputs(", in ", report->file);
		print_safely(report->file,
			     problem->origin->name ? problem->origin->name : "the code");
		fputs(" of ", report->file);
		print_safely(report->file, problem->origin->object);
	}
	fputs(problem->is_guess ? "; a guess)\n" : ")\n", report->file);
}

static void print_kind(struct report *report, const struct check_result *result,
		       enum problem_kind kind, size_t most_names)
{
	const struct problem_description *description = &problem_descriptions[kind];
	size_t count = result->kind_counts[kind], shown = 0;
	fprintf(report->file, "  %zu %s: %s\n", count, class_names[description->class],
		description->words.cause);
	ARRAY_EACH (problem, result->problems)
		if (problem->kind == kind && shown < most_names) {
			print_problem(report, problem);
			shown++;
		}
	if (shown < count)
		fprintf(report->file, "    and %zu more, which --all lists\n", count - shown);
	fprintf(report->file, "    -> %s\n", description->words.way_out);
}

void report_check_text(struct report *report, const struct check_result *result, size_t most_names)
{
	report_check_summary(report, result);
	for (int kind = 0; kind < PROBLEM_KIND_COUNT; kind++)
		if (result->kind_counts[kind])
			print_kind(report, result, kind, most_names);
	report_data_check_problems(report, &result->data, most_names);
	report_split_problems(report, &result->split, most_names);
}

static void put_problem(struct report *report, struct json_writer *json,
			const struct check_problem *problem)
{
	const struct problem_description *description = &problem_descriptions[problem->kind];
	json_begin_object(json, NULL);
	json_put_text(json, "name", problem->name);
	const char *shown = report_name(report, problem->name);
	if (shown != problem->name)
		json_put_text(json, "demangled", shown);
	json_put_count(json, "line", problem->line);
	json_put_text(json, "state", class_names[description->class]);
	json_put_text(json, "kind", description->key);
	json_put_text(json, "reason", description->words.cause);
	json_put_text(json, "advice", description->words.way_out);
	if (problem->function) {
		json_put_address(json, "address", problem->function->address);
		json_put_count(json, "size", problem->function->size);
	}
	if (problem->origin && problem->origin->name)
		json_put_text(json, "section", problem->origin->name);
	if (problem->origin && problem->origin->object)
		json_put_text(json, "object", problem->origin->object);
	if (problem->is_guess)
		json_put_bool(json, "guessed", true);
	json_end_object(json);
}

void report_check_members(struct report *report, struct json_writer *json,
			  const struct check_result *result)
{
	json_put_bool(json, "passed", result->verdict == CHECK_PASSED);
	json_put_bool(json, "proven", !result->is_unproven);
	json_put_count(json, "listed", result->listed);
	json_put_count(json, "placed", result->placed);
	json_put_count(json, "misplaced", result->misplaced);
	json_put_count(json, "missing", result->missing);
	json_put_count(json, "immovable", result->immovable);
	json_put_count(json, "names", result->decay.names);
	json_put_count(json, "repaired", result->repaired);
	report_decay_json(json, &result->decay);
	report_split_json(json, &result->split);
	json_begin_object(json, "region");
	json_put_address(json, "address", result->start);
	json_put_count(json, "size", result->end - result->start);
	json_put_count(json, "unlisted_bytes", result->unlisted_bytes);
	json_end_object(json);
	json_begin_array(json, "problems");
	ARRAY_EACH (problem, result->problems)
		put_problem(report, json, problem);
	json_end_array(json);
	report_data_check_json(json, &result->data);
}

void report_check_json(struct report *report, const struct check_result *result)
{
	struct json_writer json = {.file = report->file};
	json_begin_object(&json, NULL);
	report_check_members(report, &json, result);
	json_end_object(&json);
}
