/*
 * An emulator trace, through the filters into every report of it. The input is the trace's files
 * one after another, split by SEPARATOR. The last is an nm listing for the kernel and for /app.
 */
#include "support.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "report/call_log.h"
#include "report/call_tree.h"
#include "report/flat_profile.h"
#include "report/method_log.h"
#include "trace/filter_rules.h"
#include "trace/qtrace/timeline.h"

#define SEPARATOR "\n--\n"
/* Far more are allowed, but they take longer than a fuzzer will wait. */
#define MOST_EVENTS 2000

static const char *const names[] = {"qtrace.static", "qtrace.bb",      "qtrace.pid", "qtrace.exc",
				    "qtrace.method", "qtrace.dexlist", "app"};
static char directory[] = "/tmp/qtrace-fuzz-XXXXXX";

/* Valid until the next call. */
static const char *path_of(const char *name)
{
	static char path[PATH_MAX];
	snprintf(path, sizeof path, "%s/%s", directory, name);
	return path;
}

static void remove_files(void)
{
	for (size_t i = 0; i < COUNT_OF(names); i++)
		unlink(path_of(names[i]));
	rmdir(directory);
}

static void write_files(const uint8_t *data, size_t size)
{
	static bool has_directory;
	if (!has_directory && (!mkdtemp(directory) || atexit(remove_files) != 0))
		abort();
	has_directory = true;
	for (size_t i = 0; i < COUNT_OF(names); i++) {
		const uint8_t *end = memmem(data, size, SEPARATOR, strlen(SEPARATOR));
		size_t length = end ? (size_t)(end - data) : size;
		unlink(path_of(names[i]));
		FILE *file = fopen(path_of(names[i]), "w");
		if (!file || fwrite(data, 1, length, file) != length || fclose(file) != 0)
			abort();
		length += end ? strlen(SEPARATOR) : 0;
		data += length;
		size -= length;
	}
}

static bool is_too_long(void)
{
	struct qtrace_directory trace = {.path = directory, .is_raw = true};
	AUTO(timeline) struct timeline *timeline = NULL;
	if (timeline_open(&trace, SIZE_MAX, &timeline, NULL) != OF_OK)
		return true;
	size_t events = 0;
	while (events <= MOST_EVENTS && timeline_advance(timeline, NULL) == OF_OK &&
	       timeline->count)
		events += timeline->count;
	return events > MOST_EVENTS;
}

static enum of_status report_costs(const struct trace_request *request, struct report *report)
{
	SCOPED(catalog) struct catalog catalog = {0};
	SCOPED(call_tree) struct call_tree tree = {0};
	TRY(call_tree_init(&tree, &catalog, NULL));
	SCOPED(flat_costs) struct flat_costs costs;
	flat_costs_init(&costs);
	tree.also = &costs.sink;
	TRY(traces_read(request, &catalog, &tree.sink, NULL));
	SCOPED(flat_profile) struct flat_profile flat = {0};
	TRY(flat_profile_init(&flat, &costs, &catalog, NULL, true, NULL));
	SCOPED(tree_listing) struct tree_listing listing = {0};
	TRY(tree_listing_init(&listing, &tree, &(struct tree_options){.threshold = 1}, NULL));
	if (listing.rows.items->total != flat.total)
		abort();
	/* Whatever the blocks are, the reader ends every frame that it starts. */
	ARRAY_EACH (stack, tree.stacks.threads)
		if (stack->frames.count)
			abort();
	report_flat_profile_text(report, &flat, 200);
	report_tree_text(report, &listing);
	TRY(report_tree_folded(report, &listing, NULL));
	return report_tree_gem5(report, &listing, &flat, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	write_files(data, size);
	const char *path = directory, *lump = ":libs", *excluded = "p*";
	struct filter_options filter = {.lump = {&lump, 1, 1}, .exclude = {&excluded, 1, 1}};
	struct trace_request request = {.paths = &path,
					.path_count = 1,
					.search.root = directory,
					.search.kernel = size & 1 ? path_of("app") : NULL,
					.filter = size & 2 ? &filter : NULL};
	SCOPED(report) struct report report = {.file = fuzz_discard(), .demangles = true};
	if (!is_too_long())
		report_costs(&request, &report);
	report_method_log_qtools(&report, &request, NULL);
	return 0;
}
