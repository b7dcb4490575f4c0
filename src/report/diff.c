/* A comparison for people. Text and Markdown say the same things in different frames. */
#include "report/diff.h"

#include <inttypes.h>
#include <stdarg.h>

#include "report/renaming.h"

enum {
	/* Five lists of these, with two names in some rows, stay under a comment's 65,536 bytes. */
	MARKDOWN_ROWS = 30,
	MARKDOWN_NAME_BYTES = 200,
};

struct page {
	struct report *report;
	FILE *file;
	bool is_markdown;
	size_t row_limit;
};

/* Only a backtick could end a code span, or in a table a bar. */
void report_diff_code_span(FILE *file, const char *text, bool is_in_table)
{
	const char *at = text;
	long written = 0;
	fputc('`', file);
	for (size_t length; *at && written < MARKDOWN_NAME_BYTES; at += length) {
		length = utf8_length(at);
		char character[5] = {0};
		memcpy(character, at, length ? length : 1);
		bool is_bar = is_in_table && *at == '|';
		bool is_plain = length == 1 && *at >= ' ' && *at != 0x7f;
		written += is_plain && *at != '`' && !is_bar ? 1 : 8;
		length = length ? length : 1;
		print_safely(file, *at == '`' ? "\\x60" : is_bar ? "\\x7c" : character);
	}
	fputs(*at ? "`..." : "`", file);
}

static void print_literal(const struct page *page, const char *text)
{
	if (page->is_markdown)
		report_diff_code_span(page->file, text, false);
	else
		print_safely(page->file, text);
}

static void print_name(const struct page *page, const char *name)
{
	print_literal(page, report_name(page->report, name));
}

PRINTF_LIKE(3)
static void print_figure(const struct page *page, const char *label, const char *format, ...)
{
	fprintf(page->file, page->is_markdown ? "| %s | " : "  %-9s ", label);
	va_list arguments;
	va_start(arguments, format);
	vfprintf(page->file, format, arguments);
	va_end(arguments);
	fputs(page->is_markdown ? " |\n" : "\n", page->file);
}

static void print_unpaired_count(const struct page *page, const char *label, size_t count,
				 const struct diff_side *side)
{
	if (side->binary)
		print_figure(page, label, "%zu (%" PRIu64 " bytes)", count, side->only_bytes);
	else
		print_figure(page, label, "%zu", count);
}

static void print_figures(const struct page *page, const struct diff_result *diff)
{
	print_figure(page, "names", "%zu -> %zu", diff->old.names.list.count,
		     diff->new.names.list.count);
	if (diff->new.binary)
		print_figure(page, "bytes", "%" PRIu64 " -> %" PRIu64, diff->old.bytes,
			     diff->new.bytes);
	print_figure(page, "common", "%zu", diff->common);
	print_unpaired_count(page, "added", diff->added.count, &diff->new);
	print_unpaired_count(page, "removed", diff->removed.count, &diff->old);
	print_figure(page, "renamed", "%zu", diff->renamed.count);
	print_figure(page, "moved", "%zu", diff->moved.count);
	print_figure(page, "churn", "%.2f%%", diff->churn);
	print_figure(page, "distance", "%.2f%% (%" PRIu64 " inverted pair%s)", 100 * diff->distance,
		     diff->inverted_pairs, plural(diff->inverted_pairs));
	const struct diff_data *data = &diff->data;
	if (data->old_names || data->new_names)
		print_figure(page, "data", "%zu -> %zu (%zu added, %zu removed)", data->old_names,
			     data->new_names, data->added.count, data->removed.count);
}

static void print_prediction(const struct page *page, uint64_t pages, const uint64_t *against,
			     const char *file)
{
	fputs(page->is_markdown ? "- " : "  ", page->file);
	if (pages == PAGES_NOT_KNOWN)
		fputs("not known", page->file);
	else if (against)
		fprintf(page->file, "%" PRIu64 " (%+" PRId64 ")", pages,
			(int64_t)(pages - *against));
	else
		fprintf(page->file, "%" PRIu64, pages);
	fprintf(page->file, " with %s\n", file);
}

static void print_pages(const struct page *page, const struct diff_pages *pages)
{
	fprintf(page->file,
		"\nPages of %" PRIu64
		" bytes that the new file's functions would touch (floor %" PRIu64 "):\n",
		pages->page_size, pages->floor);
	print_prediction(page, pages->with_new, NULL, "the new file");
	print_prediction(page, pages->with_old, &pages->with_new, "the old file as it is");
	print_prediction(page, pages->with_old_patched, &pages->with_new,
			 "the old file's names repaired");
	if (!diff_pages_are_known(pages))
		fprintf(page->file,
			"%sThe new binary seems to be ordered already, which would make the old "
			"file "
			"look better than it is. Give --new-binary a build that was linked with no "
			"order.\n",
			page->is_markdown ? "\n" : "");
}

/* Returns how many rows to print. */
static size_t begin_list(const struct page *page, const char *title, size_t count)
{
	if (count && page->is_markdown)
		fprintf(page->file, "\n<details><summary>%s (%zu)</summary>\n\n", title, count);
	else if (count)
		fprintf(page->file, "\n%s:\n", title);
	return count < page->row_limit ? count : page->row_limit;
}

static void begin_row(const struct page *page)
{
	fputs(page->is_markdown ? "- " : "  ", page->file);
}

static void end_list(const struct page *page, size_t count)
{
	if (count > page->row_limit)
		fprintf(page->file, "- and %zu more\n", count - page->row_limit);
	if (count && page->is_markdown)
		fputs("\n</details>\n", page->file);
}

static void print_names(const struct page *page, const char *title, const diff_name_array *names)
{
	size_t shown = begin_list(page, title, names->count);
	for (size_t i = 0; i < shown; i++) {
		begin_row(page);
		print_name(page, names->items[i].name);
		if (names->items[i].size)
			fprintf(page->file, " (%" PRIu64 " bytes)", names->items[i].size);
		fputc('\n', page->file);
	}
	end_list(page, names->count);
}

static void print_renaming(const struct page *page, const struct diff_pair *pair)
{
	if (report_tells_apart(page->report, pair->old_name, pair->new_name)) {
		print_name(page, pair->old_name);
		fputs(" -> ", page->file);
	}
	print_name(page, pair->new_name);
	fprintf(page->file, " (%s)", match_rule_name(pair->rule));
}

static void print_move(const struct page *page, const struct diff_pair *pair)
{
	print_name(page, pair->new_name);
	fprintf(page->file, " (position %" PRIu32 " -> %" PRIu32 ")", pair->old_position + 1,
		pair->new_position + 1);
}

static void print_resizing(const struct page *page, const struct diff_pair *pair)
{
	print_name(page, pair->new_name);
	fprintf(page->file, " (%" PRIu64 " -> %" PRIu64 " bytes)", pair->old_size, pair->new_size);
}

static void print_pairs(const struct page *page, const char *title, const diff_pair_array *pairs,
			void (*print_pair)(const struct page *, const struct diff_pair *))
{
	size_t shown = begin_list(page, title, pairs->count);
	for (size_t i = 0; i < shown; i++) {
		begin_row(page);
		print_pair(page, &pairs->items[i]);
		fputc('\n', page->file);
	}
	end_list(page, pairs->count);
}

static void print_diff(const struct page *page, const struct diff_result *diff)
{
	fputs(page->is_markdown ? "### " : "", page->file);
	print_literal(page, diff->old.path);
	fputs(" -> ", page->file);
	print_literal(page, diff->new.path);
	fputs(page->is_markdown ? "\n\n| Figure | Value |\n|---|---|\n" : "\n", page->file);
	print_figures(page, diff);
	if (diff->pages.page_size)
		print_pages(page, &diff->pages);
	print_names(page, "Added", &diff->added);
	print_names(page, "Removed", &diff->removed);
	print_pairs(page, "Renamed", &diff->renamed, print_renaming);
	print_pairs(page, "Moved", &diff->moved, print_move);
	print_pairs(page, "Changed in size", &diff->resized, print_resizing);
	print_names(page, "Added data", &diff->data.added);
	print_names(page, "Removed data", &diff->data.removed);
}

void report_diff_text(struct report *report, const struct diff_result *diff)
{
	print_diff(&(struct page){report, report->file, false, SIZE_MAX}, diff);
}

void report_diff_markdown(struct report *report, const struct diff_result *diff)
{
	print_diff(&(struct page){report, report->file, true, MARKDOWN_ROWS}, diff);
}
