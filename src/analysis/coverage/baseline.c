/* The members of an object may come in any order, as they do after `jq --sort-keys`. */
#include "analysis/coverage/baseline.h"

#include <stdlib.h>

#include "base/json_reader.h"

#define HOW_TO_MAKE "make it with `orderfile coverage --format json`"

struct parser {
	struct baseline *baseline;
	struct json_reader json;
	struct id_table module_ids;
	uint64_t version;
	bool is_other_format, has_unknown_states;

	/* Of the object at hand. Texts that the last one had too are not copied again. */
	text_array aliases;
	const char *module, *file, *static_in;
	uint32_t module_id;
	const char *module_with_id;
};

/* The members of a function or of a module. */
struct record {
	struct baseline_function read;
	const char *module, *build_id;
	uint64_t fragment_size, functions, covered, only_in_tests;
	bool has_state, is_unknown;
};

void baseline_free(struct baseline *baseline)
{
	if (!baseline)
		return;
	free(baseline->modules.items);
	free(baseline->functions.items);
	arena_deinit(&baseline->arena);
	free(baseline);
}

static void parser_deinit(struct parser *parser)
{
	json_reader_deinit(&parser->json);
	id_table_deinit(&parser->module_ids);
	free(parser->aliases.items);
}

static uint64_t take_count(const struct json_reader *json)
{
	bool is_count = json->token == TOKEN_NUMBER && json->number > 0 && json->number < 0x1p63;
	return is_count ? (uint64_t)json->number : 0;
}

static uint64_t take_address(const struct json_reader *json)
{
	const char *digits = json_text(json) ? text_after(json_text(json), "0x") : NULL;
	uint64_t address;
	return digits && scan_hex(&digits, &address) ? address : NO_ADDRESS;
}

/* Gives *@last if it is equal, and otherwise a copy that takes its place. */
static enum of_status take_text(struct parser *parser, const char **last, const char **out,
				struct of_error *err)
{
	const char *text = json_text(&parser->json);
	if (text && !text_equals(text, *last))
		TRY(arena_copy(&parser->baseline->arena, text, parser->json.text.count, last, err));
	*out = text ? *last : NULL;
	return OF_OK;
}

static enum of_status read_aliases(struct parser *parser, const char *name, struct of_error *err)
{
	struct json_reader *json = &parser->json;
	for (;;) {
		TRY(json_read(json, err));
		if (json->token == TOKEN_END)
			return OF_OK;
		const char *last = name, *alias;
		TRY(take_text(parser, &last, &alias, err));
		if (alias)
			TRY(ARRAY_PUSH(parser->aliases, alias, err));
		TRY(json_skip(json, err));
	}
}

static void read_state(struct parser *parser, struct record *record)
{
	enum json_token token = parser->json.token;
	record->has_state = token == TOKEN_TRUE || token == TOKEN_FALSE || token == TOKEN_NULL;
	record->covered = token == TOKEN_TRUE ? 1 : take_count(&parser->json);
	record->read.row.state = token == TOKEN_NULL ? RUN_UNKNOWN : RUN_NEVER;
}

static enum of_status read_member(struct parser *parser, struct record *record,
				  struct of_error *err)
{
	struct json_reader *json = &parser->json;
	struct function *function = &record->read.function;
	struct coverage_function *row = &record->read.row;
	if (json_key_is(json, "aliases") && json->token == TOKEN_ARRAY)
		return read_aliases(parser, function->name, err);
	if (json_key_is(json, "size") && json_text(json))
		return FAIL(err, OF_E_INPUT,
			    "%s: the `size` of function %zu is text, not a number; " HOW_TO_MAKE,
			    parser->baseline->path, parser->baseline->functions.count + 1);
	if (json_key_is(json, "name"))
		TRY(take_text(parser, &function->name, &function->name, err));
	else if (json_key_is(json, "module"))
		TRY(take_text(parser, &parser->module, &record->module, err));
	else if (json_key_is(json, "address"))
		function->address = take_address(json);
	else if (json_key_is(json, "size"))
		row->size = take_count(json);
	else if (json_key_is(json, "covered"))
		read_state(parser, record);
	else if (json_key_is(json, "file"))
		TRY(take_text(parser, &parser->file, &row->source.file, err));
	else if (json_key_is(json, "line"))
		row->source.line = take_count(json);
	else if (json_key_is(json, "static_in"))
		TRY(take_text(parser, &parser->static_in, &function->file, err));
	else if (json_key_is(json, "fragment_size"))
		record->fragment_size = take_count(json);
	else if (json_key_is(json, "only_in_tests"))
		record->only_in_tests = json->token == TOKEN_TRUE ? 1 : take_count(json);
	else if (json_key_is(json, "unknown"))
		record->is_unknown = json->token == TOKEN_TRUE;
	else if (json_key_is(json, "build_id"))
		TRY(take_text(parser, &record->build_id, &record->build_id, err));
	else if (json_key_is(json, "functions"))
		record->functions = take_count(json);
	return json_skip(json, err);
}

/* What is no object gives a record with no members. */
static enum of_status read_record(struct parser *parser, struct record *record,
				  struct of_error *err)
{
	*record = (struct record){.read.function = {.address = NO_ADDRESS, .parent = NO_INDEX}};
	parser->aliases.count = 0;
	if (parser->json.token != TOKEN_OBJECT)
		return json_skip(&parser->json, err);
	for (;;) {
		TRY(json_read(&parser->json, err));
		if (parser->json.token == TOKEN_END)
			return OF_OK;
		TRY(read_member(parser, record, err));
	}
}

/* Leaves its index in parser->module_id. */
static enum of_status note_module(struct parser *parser, const struct record *record,
				  struct of_error *err)
{
	struct baseline *baseline = parser->baseline;
	const char *path = record->module ? record->module : "";
	if (path != parser->module_with_id)
		TRY(id_table_add_text(&parser->module_ids, path, &parser->module_id, err));
	parser->module_with_id = path;
	if (parser->module_id == BASELINE_MODULE_LIMIT)
		return FAIL(err, OF_E_LIMIT,
			    "%s: more than the limit of %d modules; make a baseline of fewer, with "
			    "--module",
			    baseline->path, BASELINE_MODULE_LIMIT);
	TRY(ARRAY_EXTEND(baseline->modules, (size_t)parser->module_id + 1, err));
	struct baseline_module *module = &baseline->modules.items[parser->module_id];
	module->module.path = path;
	if (record->build_id)
		module->module.build_id = record->build_id;
	/* A source function names one of its modules, and may have run in another. */
	if (record->functions || record->read.function.address != NO_ADDRESS)
		module->ran_itself |= record->covered > record->only_in_tests;
	return OF_OK;
}

static enum of_status add_module(struct parser *parser, struct record *record, struct of_error *err)
{
	return record->module && record->functions ? note_module(parser, record, err) : OF_OK;
}

static enum of_status keep_names(struct parser *parser, struct function *function,
				 struct of_error *err)
{
	const char **aliases;
	TRY(ARENA_ALLOCATE(&parser->baseline->arena, aliases, parser->aliases.count + 1, err));
	aliases[function->alias_count++] = function->name;
	ARRAY_EACH (alias, parser->aliases)
		if (!text_equals(*alias, function->name))
			aliases[function->alias_count++] = *alias;
	if (function->alias_count > 1)
		array_sort(aliases, function->alias_count, sizeof *aliases, compare_texts);
	function->aliases = aliases;
	return OF_OK;
}

static enum of_status add_function(struct parser *parser, struct record *record,
				   struct of_error *err)
{
	struct baseline *baseline = parser->baseline;
	struct baseline_function *read = &record->read;
	if (!read->function.name || !record->has_state)
		return FAIL(err, OF_E_INPUT,
			    "%s: not a coverage report: function %zu lacks `name` or "
			    "`covered`; " HOW_TO_MAKE,
			    baseline->path, baseline->functions.count + 1);
	uint64_t size = read->row.size;
	read->function.size = record->fragment_size < size ? size - record->fragment_size : size;
	if (record->covered)
		read->row.state = record->only_in_tests ? RUN_IN_TESTS : RUN_ITSELF;
	parser->has_unknown_states |= read->row.state == RUN_UNKNOWN;
	if (record->is_unknown && !record->covered)
		read->row.state = RUN_UNKNOWN;
	TRY(keep_names(parser, &read->function, err));
	TRY(note_module(parser, record, err));
	read->row.module = parser->module_id;
	return ARRAY_PUSH(baseline->functions, *read, err);
}

static enum of_status read_list(struct parser *parser,
				enum of_status (*add)(struct parser *, struct record *,
						      struct of_error *),
				struct of_error *err)
{
	for (;;) {
		TRY(json_read(&parser->json, err));
		if (parser->json.token == TOKEN_END)
			return OF_OK;
		struct record record;
		TRY(read_record(parser, &record, err));
		TRY(add(parser, &record, err));
	}
}

static enum of_status refuse_version(const struct parser *parser, struct of_error *err)
{
	return FAIL(err, OF_E_INPUT,
		    "%s: format version %llu%s, which needs a newer orderfile than this",
		    parser->baseline->path, (unsigned long long)parser->version,
		    parser->version == COVERAGE_VERSION_OF_SOURCE_UNIT
			    ? " with another unit than `source`"
			    : "");
}

static enum of_status read_part(struct parser *parser, struct of_error *err)
{
	struct json_reader *json = &parser->json;
	if (json->token == TOKEN_ARRAY && json_key_is(json, "functions"))
		return read_list(parser, add_function, err);
	if (json->token == TOKEN_ARRAY && json_key_is(json, "modules"))
		return read_list(parser, add_module, err);
	if (json_key_is(json, "format"))
		parser->is_other_format = !text_equals(json_text(json), COVERAGE_FORMAT);
	else if (json_key_is(json, "unit") && text_equals(json_text(json), "source"))
		parser->baseline->unit = COUNTS_SOURCE_FUNCTIONS;
	else if (json_key_is(json, "version"))
		parser->version = take_count(json);
	if (parser->version > COVERAGE_VERSION_OF_SOURCE_UNIT && !parser->is_other_format)
		return refuse_version(parser, err);
	return json_skip(json, err);
}

static enum of_status read_document(struct parser *parser, struct of_error *err)
{
	const struct baseline *baseline = parser->baseline;
	TRY(json_read(&parser->json, err));
	bool is_object = parser->json.token == TOKEN_OBJECT;
	while (is_object && !parser->is_other_format) {
		TRY(json_read(&parser->json, err));
		if (parser->json.token == TOKEN_END)
			break;
		TRY(read_part(parser, err));
	}
	bool is_of_source = baseline->unit == COUNTS_SOURCE_FUNCTIONS;
	if (!is_of_source && parser->version == COVERAGE_VERSION_OF_SOURCE_UNIT)
		return refuse_version(parser, err);
	if (!baseline->functions.count || parser->is_other_format ||
	    (parser->has_unknown_states && !is_of_source))
		return FAIL(err, OF_E_INPUT,
			    "%s: not a coverage report with its functions; " HOW_TO_MAKE
			    ", without --summary",
			    baseline->path);
	return OF_OK;
}

static int by_module_then_address(const void *left, const void *right)
{
	const struct baseline_function *a = left, *b = right;
	if (a->row.module != b->row.module)
		return COMPARE(a->row.module, b->row.module);
	if (a->function.address != b->function.address)
		return COMPARE(a->function.address, b->function.address);
	return strcmp(a->function.name, b->function.name);
}

/* A report is written in this order, and a sort would take a second copy of it. */
static void sort_if_needed(struct baseline *baseline)
{
	const struct baseline_function *functions = baseline->functions.items;
	for (size_t i = 1; i < baseline->functions.count; i++)
		if (by_module_then_address(&functions[i - 1], &functions[i]) > 0) {
			ARRAY_SORT(baseline->functions, by_module_then_address);
			return;
		}
}

enum of_status baseline_read(const char *path, struct baseline **out, struct of_error *err)
{
	AUTO(input) struct input *input = NULL;
	TRY(input_open(path, &input, err));
	AUTO(baseline) struct baseline *baseline = NULL;
	TRY(ALLOCATE(baseline, 1, err));
	TRY(arena_string(&baseline->arena, input->name, &baseline->path, err));
	SCOPED(parser)
	struct parser parser = {
		.baseline = baseline,
		.json = {.input = input, .damage = "not JSON", .advice = HOW_TO_MAKE},
		.module_ids.borrows_keys = true};
	TRY(read_document(&parser, err));
	if (baseline->unit == COUNTS_BINARY_FUNCTIONS)
		sort_if_needed(baseline);
	ARRAY_EACH (function, baseline->functions)
		function->row.function = &function->function;
	*out = TAKE(baseline);
	return OF_OK;
}
