/* Properties of the native format, over random traces from fixed seeds. */
#include "support.h"

#include <inttypes.h>
#include <stdlib.h>

#include "trace/native/writer.h"
#include "trace/read.h"

enum {
	SEEDS = 40,
	MODULES = 4,
	SYMBOLS = 30,
	MOST_TRACES = 6,
	MOST_FRAMES = 8,
};

struct world {
	unsigned short state[3];
	struct catalog catalog;
};

static void world_deinit(struct world *world)
{
	catalog_deinit(&world->catalog);
}

static uint32_t below(struct world *world, uint32_t bound)
{
	return nrand48(world->state) % bound;
}

static uint64_t any_number(struct world *world)
{
	uint64_t wide = (uint64_t)nrand48(world->state) << 33 ^ nrand48(world->state);
	uint64_t choices[] = {0, 1, UINT64_MAX, wide, wide % 1000};
	return choices[below(world, COUNT_OF(choices))];
}

/* Half of the texts are ones that the format itself uses. */
static const char *any_text(struct world *world)
{
	static const char *const awkward[] = {"-",     "\\x2d", " ", "a b\tc",	     "\r\n",
					      "end 3", "\\",	"#", "\xef\xbb\xbf", "0x1"};
	if (below(world, 2))
		return awkward[below(world, COUNT_OF(awkward))];
	size_t length = 1 + below(world, 12);
	char *text = arena_zeroed(&world->catalog.arena, length + 1, 1);
	assert_non_null(text);
	for (size_t i = 0; i < length; i++)
		text[i] = (char)(1 + below(world, 255));
	return text;
}

static const char *text_or_none(struct world *world)
{
	return below(world, 2) ? any_text(world) : NULL;
}

static void add_symbol(struct world *world)
{
	const char *aliases[3];
	struct function function = {.aliases = aliases, .name = any_text(world)};
	aliases[function.alias_count++] = function.name;
	for (uint32_t tries = below(world, 3); tries; tries--) {
		const char *alias = any_text(world);
		if (!text_equals(alias, function.name))
			aliases[function.alias_count++] = alias;
	}
	array_sort(aliases, function.alias_count, sizeof *aliases, compare_texts);
	function.address = any_number(world);
	function.size = any_number(world);
	function.file = text_or_none(world);
	function.kind = below(world, CODE_UNKNOWN + 1);
	if (function.kind == CODE_FRAGMENT)
		function.kind = CODE_FUNCTION;
	function.cold_part = below(world, COLD_PART_PRESENT + 1);
	uint32_t module = below(world, world->catalog.modules.count), symbol;
	assert_ok(catalog_add_symbol(&world->catalog, module, &function, &symbol, &test_error));
}

static void world_init(struct world *world, unsigned seed)
{
	*world = (struct world){.state = {0x330e, seed, 1}};
	for (int i = 0; i < MODULES; i++) {
		const char *path = any_text(world), *build_id = text_or_none(world);
		uint32_t module;
		assert_ok(catalog_add_module(&world->catalog, path, build_id, below(world, 16),
					     &module, &test_error));
	}
	for (int i = 0; i < SYMBOLS; i++)
		add_symbol(world);
}

/* Spells out all that events mean, without the writer's help. */
struct description {
	struct event_sink sink;
	const struct catalog *catalog;
	FILE *file;
	char *text;
	size_t length;
};

static void describe_module(const struct description *to, uint32_t index)
{
	const struct module *module = &to->catalog->modules.items[index];
	fprintf(to->file, " <%s|%s|%u>", module->path, module->build_id ?: "none", module->flags);
}

static void describe_symbol(const struct description *to, uint32_t index)
{
	const struct symbol *symbol = &to->catalog->symbols.items[index];
	const struct function *function = &symbol->function;
	describe_module(to, symbol->module);
	fprintf(to->file, "%s|%s|%" PRIu64 "|%" PRIu64 "|%d|%d", function->name,
		function->file ?: "none", function->address, function->size, function->kind,
		function->cold_part);
	for (uint32_t i = 0; i < function->alias_count; i++)
		fprintf(to->file, "|%s", function->aliases[i]);
}

static enum of_status describe(struct event_sink *sink, const struct event *event,
			       struct of_error *err)
{
	(void)err;
	const struct description *to = CONTAINER_OF(sink, struct description, sink);
	fprintf(to->file, "\n%d %" PRIu64 " %" PRIu64, event->kind, event->amount, event->calls);
	const struct run_header *run = event->run;
	if (run)
		fprintf(to->file, " %s %u %d %d %" PRIu64, run->label, run->content, run->time_unit,
			run->cost_unit, run->weight);
	if (event->kind == EVENT_MODULE)
		describe_module(to, event->module);
	if (event->kind < EVENT_FIRST_CALL)
		return OF_OK;
	fprintf(to->file, " %" PRIu64 ":%" PRIu64 " at %" PRIu64, event->process, event->thread,
		event->time);
	if (event->kind == EVENT_EDGE)
		describe_symbol(to, event->caller);
	if (event->kind != EVENT_STACK)
		describe_symbol(to, event->symbol);
	for (size_t i = 0; i < event->depth; i++)
		describe_symbol(to, event->frames[i]);
	return OF_OK;
}

static void description_open(struct description *description, const struct catalog *catalog)
{
	*description = (struct description){.sink.accept = describe, .catalog = catalog};
	description->file = open_memstream(&description->text, &description->length);
	assert_non_null(description->file);
}

static char *description_close(struct description *description)
{
	assert_int_equal(fclose(description->file), 0);
	return description->text;
}

static struct event any_run(struct world *world, struct run_header *header)
{
	header->label = any_text(world);
	header->content = below(world, 2 * RUN_HAS_EDGES);
	header->time_unit = below(world, UNIT_WEIGHT + 1);
	header->cost_unit = below(world, UNIT_WEIGHT + 1);
	header->weight = any_number(world) ?: 1;
	return (struct event){.kind = EVENT_RUN, .run = header};
}

static struct event any_event(struct world *world, uint32_t *frames)
{
	struct event event = {.kind = EVENT_MODULE + below(world, EVENT_EDGE), .frames = frames};
	event.module = below(world, world->catalog.modules.count);
	event.symbol = below(world, world->catalog.symbols.count);
	event.caller = below(world, world->catalog.symbols.count);
	event.process = below(world, 2);
	event.thread = below(world, 2) ? 0 : any_number(world);
	event.time = any_number(world);
	if (event.kind == EVENT_PHASE || event.kind == EVENT_COST || event.kind == EVENT_STACK)
		event.amount = any_number(world);
	if (event.kind == EVENT_COST || event.kind == EVENT_EDGE)
		event.calls = any_number(world);
	event.depth = event.kind == EVENT_STACK ? below(world, MOST_FRAMES + 1) : 0;
	for (size_t i = 0; i < event.depth; i++)
		frames[i] = below(world, world->catalog.symbols.count);
	return event;
}

/* A temporary file, and a path that opens it. */
struct trace {
	FILE *file;
	char path[32];
};

static void trace_open(struct trace *trace)
{
	trace->file = tmpfile();
	assert_non_null(trace->file);
	snprintf(trace->path, sizeof trace->path, "/proc/self/fd/%d", fileno(trace->file));
}

/* The same events also go to @witness. */
static void write_any_trace(struct world *world, struct trace *trace, struct event_sink *witness)
{
	trace_open(trace);
	SCOPED(native_writer) struct native_writer writer;
	native_writer_init(&writer, trace->file, &world->catalog, below(world, 2));
	for (uint32_t i = 0, count = below(world, 60); i < count; i++) {
		struct run_header header = {0};
		uint32_t frames[MOST_FRAMES];
		struct event event =
			i && below(world, 20) ? any_event(world, frames) : any_run(world, &header);
		assert_ok(sink_accept(&writer.sink, &event, &test_error));
		assert_ok(sink_accept(witness, &event, &test_error));
	}
	assert_true(native_writer_finish(&writer));
}

static void read_traces(const struct trace *traces, size_t count, struct catalog *catalog,
			struct event_sink *sink)
{
	const char *paths[MOST_TRACES];
	for (size_t i = 0; i < count; i++)
		paths[i] = traces[i].path;
	struct trace_request request = {.paths = paths, .path_count = count};
	assert_ok(traces_read(&request, catalog, sink, &test_error));
}

static struct trace merge(const struct trace *traces, size_t count)
{
	struct trace merged;
	trace_open(&merged);
	SCOPED(catalog) struct catalog catalog = {0};
	SCOPED(native_writer) struct native_writer writer;
	native_writer_init(&writer, merged.file, &catalog, false);
	read_traces(traces, count, &catalog, &writer.sink);
	assert_true(native_writer_finish(&writer));
	return merged;
}

static void assert_holds(const struct trace *trace, const char *expected)
{
	SCOPED(catalog) struct catalog catalog = {0};
	struct description read;
	description_open(&read, &catalog);
	read_traces(trace, 1, &catalog, &read.sink);
	AUTO_FREE char *actual = description_close(&read);
	assert_string_equal(actual, expected);
}

static void assert_same_bytes(FILE *a, FILE *b)
{
	rewind(a);
	rewind(b);
	for (int byte = 0; byte != EOF;) {
		byte = getc(a);
		assert_int_equal(getc(b), byte);
	}
}

/* Returns the description of all that was written. */
static char *write_any_traces(struct world *world, struct trace *traces, size_t count)
{
	struct description written;
	description_open(&written, &world->catalog);
	for (size_t i = 0; i < count; i++)
		write_any_trace(world, &traces[i], &written.sink);
	return description_close(&written);
}

static void what_is_written_is_read_back(void **state)
{
	(void)state;
	for (unsigned seed = 0; seed < SEEDS; seed++) {
		SCOPED(world) struct world world;
		world_init(&world, seed);
		struct trace trace;
		AUTO_FREE char *expected = write_any_traces(&world, &trace, 1);
		assert_holds(&trace, expected);
		fclose(trace.file);
	}
}

/* Replaces some neighbours with their merge, and returns how many traces are left. */
static size_t merge_some(struct world *world, struct trace *traces, size_t count)
{
	size_t first = below(world, count), taken = 1 + below(world, count - first);
	struct trace merged = merge(traces + first, taken);
	for (size_t i = first; i < first + taken; i++)
		fclose(traces[i].file);
	traces[first] = merged;
	memmove(traces + first + 1, traces + first + taken,
		(count - first - taken) * sizeof *traces);
	return count - taken + 1;
}

static void any_grouping_merges_to_the_same_bytes(void **state)
{
	(void)state;
	for (unsigned seed = 0; seed < SEEDS; seed++) {
		SCOPED(world) struct world world;
		world_init(&world, seed);
		struct trace traces[MOST_TRACES];
		AUTO_FREE char *expected = write_any_traces(&world, traces, MOST_TRACES);
		struct trace at_once = merge(traces, MOST_TRACES);
		assert_holds(&at_once, expected);
		for (size_t count = MOST_TRACES; count > 1;)
			count = merge_some(&world, traces, count);
		assert_same_bytes(traces[0].file, at_once.file);
		fclose(traces[0].file);
		fclose(at_once.file);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(what_is_written_is_read_back),
		cmocka_unit_test(any_grouping_merges_to_the_same_bytes),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
