#include "report/call_tree.h"

#include "profile/counts.h"
#include "report/cost_columns.h"

/* Deeper rows get their depth as a number, or the text would grow with the square of it. */
#define DEEPEST_INDENT 64
#define EMPTY_STACK "(no stack)"

struct widths {
	int cost, calls;
};

static void print_row(FILE *file, const struct tree_listing *tree, const struct tree_row *row,
		      struct widths widths)
{
	uint64_t whole = tree->rows.items->total;
	fprintf(file, "%6.2f%%  ", share_of_total(row->total, whole));
	print_count_column(file, widths.cost, row->total, tree->unit != UNIT_NONE);
	print_count_column(file, widths.cost, row->self, tree->unit != UNIT_NONE);
	print_count_column(file, widths.calls, row->calls, tree->has_calls);
	uint32_t level = row->depth - 1;
	fprintf(file, "%c %*s", row->module ? kernel_mark(row->module) : ' ',
		2 * (int)(level < DEEPEST_INDENT ? level : DEEPEST_INDENT), "");
	if (level >= DEEPEST_INDENT)
		fprintf(file, "[%" PRIu32 "] ", level);
	print_safely(file, row->shown_name);
	fputc('\n', file);
}

void report_tree_text(struct report *report, const struct tree_listing *tree)
{
	FILE *file = report->file;
	const struct tree_row *root = tree->rows.items;
	uint64_t most_calls = 0;
	ARRAY_EACH (row, tree->rows)
		most_calls = row->calls > most_calls ? row->calls : most_calls;
	struct widths widths = {count_column_width("total", root->total),
				count_column_width("calls", most_calls)};
	fprintf(file, "%zu path%s", tree->rows.count - 1, plural(tree->rows.count - 1));
	if (tree->paths_left_out)
		fprintf(file, " (and %zu below the threshold)", tree->paths_left_out);
	if (tree->unit != UNIT_NONE)
		fprintf(file, ", %" PRIu64 " %s", root->total, unit_name(tree->unit));
	fprintf(file, "\n\npercent  %*s  %*s  %*s    function\n", widths.cost, "total", widths.cost,
		"self", widths.calls, "calls");
	for (size_t i = 1; i < tree->rows.count; i++)
		print_row(file, tree, &tree->rows.items[i], widths);
	struct tree_row outside = {
		.shown_name = EMPTY_STACK, .depth = 1, .self = root->self, .total = root->self};
	if (root->self)
		print_row(file, tree, &outside, widths);
}

/* The nodes are a flat list, because readers of JSON give up on nesting long before stacks do. */
void report_tree_json(struct report *report, const struct tree_listing *tree)
{
	struct json_writer json = {.file = report->file};
	json_begin_object(&json, NULL);
	json_put_text(&json, "unit", unit_name(tree->unit));
	json_put_count(&json, "total", tree->rows.items->total);
	json_put_bool(&json, "has_calls", tree->has_calls);
	json_begin_array(&json, "nodes");
	for (size_t i = 1; i < tree->rows.count; i++) {
		const struct tree_row *row = &tree->rows.items[i];
		json_begin_object(&json, NULL);
		report_put_function(report, &json, row->function, row->module->path);
		json_put_bool(&json, "kernel", row->module->flags & MODULE_KERNEL);
		json_put_count(&json, "depth", row->depth - 1);
		if (row->parent)
			json_put_count(&json, "parent", row->parent - 1);
		else
			json_put_text(&json, "parent", NULL);
		json_put_count(&json, "self", row->self);
		json_put_count(&json, "total", row->total);
		json_put_count(&json, "calls", row->calls);
		json_end_object(&json);
	}
	json_end_array(&json);
	json_end_object(&json);
}

static uint64_t own_share(const struct tree_row *row)
{
	uint64_t amount = row->self;
	count_add(&amount, row->left_out);
	return amount;
}

/* A semicolon, as in a Java signature, would split the frame. */
static enum of_status append_frame(text_buffer *path, const char *name, struct of_error *err)
{
	if (path->count)
		TRY(text_append_string(path, ";", err));
	size_t start = path->count;
	TRY(text_append_string(path, name, err));
	for (char *at = path->items + start; (at = strchr(at, ';'));)
		*at = ':';
	return OF_OK;
}

enum of_status report_tree_folded(struct report *report, const struct tree_listing *tree,
				  struct of_error *err)
{
	AUTO_FREE text_buffer path = {0};
	AUTO_FREE size_t *path_lengths = NULL;
	TRY(ALLOCATE(path_lengths, tree->rows.count, err));
	for (size_t i = 0; i < tree->rows.count; i++) {
		const struct tree_row *row = &tree->rows.items[i];
		if (row->function) {
			path.count = path_lengths[row->parent];
			TRY(append_frame(&path, row->shown_name, err));
			path_lengths[i] = path.count;
		}
		if (own_share(row)) {
			print_safely(report->file, row->function ? path.items : EMPTY_STACK);
			fprintf(report->file, " %" PRIu64 "\n", own_share(row));
		}
	}
	return OF_OK;
}

static int by_place_in_memory(const void *left, const void *right)
{
	const struct flat_row *a = left, *b = right;
	int order = COMPARE(a->function->address, b->function->address);
	/* Functions without an address stay in the order in which the traces named them. */
	return order ? order : COMPARE(a->function, b->function);
}

static enum of_status print_gem5_table(FILE *file, const struct flat_profile *flat,
				       struct of_error *err)
{
	AUTO_FREE ARRAY(struct flat_row) rows = {0};
	ARRAY_EACH (row, flat->rows)
		if (row->self)
			TRY(ARRAY_PUSH(rows, *row, err));
	ARRAY_SORT(rows, by_place_in_memory);
	fputs(">>>PC data\n", file);
	ARRAY_EACH (row, rows) {
		const char *name = row->shown_name;
		/* The line must not look like the start of a section, or like a comment. */
		if (*name == '>' || *name == '#')
			fprintf(file, "\\x%02x", *name++);
		print_safely(file, name);
		fprintf(file, " %" PRIu64 "\n", row->self);
	}
	return OF_OK;
}

enum of_status report_tree_gem5(struct report *report, const struct tree_listing *tree,
				const struct flat_profile *flat, struct of_error *err)
{
	FILE *file = report->file;
	TRY(print_gem5_table(file, flat, err));
	fputs(">>>function data\n", file);
	const struct tree_row *rows = tree->rows.items;
	for (uint32_t i = 0; i < tree->rows.count; i++) {
		fprintf(file, "%#" PRIx32 " ", i);
		print_safely(file, i ? rows[i].shown_name : "top");
		fprintf(file, " %" PRIu64 " ", own_share(&rows[i]));
		for (uint32_t child = i + 1; child < rows[i].end; child = rows[child].end)
			fprintf(file, "%#" PRIx32 " ", child);
		fputc('\n', file);
	}
	return OF_OK;
}
