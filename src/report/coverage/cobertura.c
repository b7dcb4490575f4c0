/* Cobertura's XML, after coverage-04.dtd: a package for each directory, a class for each file. */
#include <inttypes.h>

#include "base/path.h"
#include "report/coverage/lines.h"

struct line_counts {
	uint64_t all, ran;
};

/* XML has no way to write a control character, a stray byte, U+FFFE or U+FFFF. */
static void print_escaped(FILE *file, const char *text, size_t length)
{
	for (const char *end = text + length; text < end;) {
		size_t size = printable_length(text);
		if (text_after(text, "\xef\xbf\xbe") || text_after(text, "\xef\xbf\xbf"))
			size = 0;
		if (strchr("&<>\"", *text))
			fprintf(file, "&#%d;", *text);
		else if (size)
			fwrite(text, 1, size, file);
		else
			fprintf(file, "\\x%02x", (unsigned char)*text);
		text += size ? size : 1;
	}
}

static void print_attribute(FILE *file, const char *name, const char *text, size_t length)
{
	fprintf(file, " %s=\"", name);
	print_escaped(file, text, length);
	fputc('"', file);
}

/* The format demands figures for branches, of which nothing is known. */
static void print_rates(FILE *file, struct line_counts counts)
{
	/* Cut as the text's percentages are, so that 1 means all. */
	uint64_t parts = counts.all ? counts.ran * 10000 / counts.all : 0;
	fprintf(file, " line-rate=\"%" PRIu64 ".%04" PRIu64 "\" branch-rate=\"0\" complexity=\"0\"",
		parts / 10000, parts % 10000);
}

static struct line_counts count_lines(const struct coverage_group *first,
				      const struct coverage_group *end)
{
	struct line_counts counts = {0};
	for (; first < end; first++)
		for (struct line_cursor cursor = {.file = first}; line_cursor_next(&cursor);) {
			counts.all++;
			counts.ran += cursor.ran;
		}
	return counts;
}

static void print_line(FILE *file, uint32_t line, bool ran)
{
	fprintf(file, "<line number=\"%" PRIu32 "\" hits=\"%d\" branch=\"false\"/>", line, ran);
}

/* Consumers refuse two methods with one name and signature, so the signature is the position. */
static void print_method(struct report *report, const struct coverage_function *row, size_t index)
{
	FILE *file = report->file;
	const char *name = report_name(report, row->function->name);
	fputs("            <method", file);
	print_attribute(file, "name", name, strlen(name));
	fprintf(file, " signature=\"#%zu\"", index + 1);
	print_rates(file, (struct line_counts){1, has_run(row->state)});
	fputs("><lines>", file);
	print_line(file, row->source.line, has_run(row->state));
	fputs("</lines></method>\n", file);
}

static void print_class(struct report *report, const struct coverage_group *source)
{
	FILE *file = report->file;
	const char *name = path_file_name(source->path);
	fputs("        <class", file);
	print_attribute(file, "name", name, strlen(name));
	print_attribute(file, "filename", source->path, strlen(source->path));
	print_rates(file, count_lines(source, source + 1));
	fputs(">\n          <methods>\n", file);
	for (size_t i = 0; i < source->totals.functions; i++)
		print_method(report, source->functions[i], i);
	fputs("          </methods>\n          <lines>\n", file);
	for (struct line_cursor cursor = {.file = source}; line_cursor_next(&cursor);) {
		fputs("            ", file);
		print_line(file, cursor.line, cursor.ran);
		fputc('\n', file);
	}
	fputs("          </lines>\n        </class>\n", file);
}

/* With its last slash. */
static size_t directory_length(const struct coverage_group *source)
{
	return path_file_name(source->path) - source->path;
}

static int compare_directories(const struct coverage_group *a, const struct coverage_group *b)
{
	size_t left = directory_length(a), right = directory_length(b);
	int order = memcmp(a->path, b->path, left < right ? left : right);
	return order ? order : COMPARE(left, right);
}

static int by_directory(const void *left, const void *right)
{
	const struct coverage_group *a = left, *b = right;
	int order = compare_directories(a, b);
	return order ? order : strcmp(a->path, b->path);
}

static void print_package(struct report *report, const struct coverage_group *first,
			  const struct coverage_group *end)
{
	FILE *file = report->file;
	size_t length = directory_length(first);
	fputs("    <package", file);
	print_attribute(file, "name", length ? first->path : ".", length > 1 ? length - 1 : 1);
	print_rates(file, count_lines(first, end));
	fputs(">\n      <classes>\n", file);
	for (; first < end; first++)
		print_class(report, first);
	fputs("      </classes>\n    </package>\n", file);
}

enum of_status report_coverage_cobertura(struct report *report, const struct coverage_report *what,
					 struct of_error *err)
{
	SCOPED(coverage_groups) struct coverage_groups files = {0};
	TRY(files_with_lines(what, "cobertura", &files, err));
	ARRAY_SORT(files.list, by_directory);
	const struct coverage_group *next = files.list.items, *end = next + files.list.count;
	struct line_counts counts = count_lines(next, end);
	FILE *file = report->file;
	fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<coverage", file);
	print_rates(file, counts);
	/* With no time in it, the same traces give the same file. */
	fprintf(file,
		" lines-covered=\"%" PRIu64 "\" lines-valid=\"%" PRIu64 "\" branches-covered=\"0\""
		" branches-valid=\"0\" version=\"orderfile " ORDERFILE_VERSION
		"\" timestamp=\"0\">\n"
		"  <sources><source>.</source></sources>\n  <packages>\n",
		counts.ran, counts.all);
	while (next < end) {
		const struct coverage_group *first = next;
		while (next < end && compare_directories(first, next) == 0)
			next++;
		print_package(report, first, next);
	}
	fputs("  </packages>\n</coverage>\n", file);
	return OF_OK;
}
