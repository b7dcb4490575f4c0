#include "order/blocks/list.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/id_table.h"
#include "base/path.h"
#include "base/text.h"
#include "order/order_dir.h"

#define BLANKS " \t\r\v\f"
#define MAKE_AGAIN "make the list with `orderfile generate --blocks-output`"

struct parser {
	struct block_list *list;
	struct input *input;
	char *rest; /* of the line */
	bool has_version, has_mark, has_ended;
	const char *unit;	   /* for the next entry */
	struct block_entry *entry; /* the latest */
	struct id_table ids;	   /* of that entry */
};

static void parser_deinit(struct parser *parser)
{
	id_table_deinit(&parser->ids);
}

static bool awaits_blocks(const struct parser *parser)
{
	return parser->entry && !parser->entry->ids.count;
}

static const char *take_word(struct parser *parser)
{
	return strtok_r(NULL, BLANKS, &parser->rest);
}

static enum of_status refuse_line(const struct parser *parser, const char *problem,
				  struct of_error *err)
{
	return FAIL_AT_LINE(parser->input, err, "%s; " MAKE_AGAIN, problem);
}

static enum of_status parse_comment(struct parser *parser, struct of_error *err)
{
	const char *word = take_word(parser), *value = word ? take_word(parser) : NULL;
	if (text_equals(word, "orderfile-blocks")) {
		parser->has_mark = true;
		return text_equals(value, "1")
			       ? OF_OK
			       : refuse_line(parser, "this list is from a later release", err);
	}
	parser->has_ended |= text_equals(word, "end") && !value;
	uint64_t shape;
	if (!text_equals(word, "code") || !value || !awaits_blocks(parser) ||
	    !scan_hex(&value, &shape) || *value)
		return OF_OK;
	return ARRAY_PUSH(parser->entry->shapes, shape, err);
}

static enum of_status parse_names(struct parser *parser, struct of_error *err)
{
	struct block_list *list = parser->list;
	struct block_entry entry = {TAKE(parser->unit), .line = parser->input->line_number};
	TRY(ARRAY_PUSH(list->entries, entry, err));
	parser->entry = &list->entries.items[list->entries.count - 1];
	id_table_deinit(&parser->ids);
	parser->ids = (struct id_table){0};
	for (const char *name; (name = take_word(parser));) {
		TRY(arena_string(&list->arena, name, &name, err));
		TRY(ARRAY_PUSH(parser->entry->names, name, err));
	}
	return parser->entry->names.count ? OF_OK : refuse_line(parser, "a name is missing", err);
}

static enum of_status parse_ids(struct parser *parser, struct of_error *err)
{
	struct block_entry *entry = parser->entry;
	if (!entry->shapes.count)
		return refuse_line(parser, "no `# code` line says what code these blocks are of",
				   err);
	size_t start = entry->ids.count;
	if (start)
		TRY(ARRAY_PUSH(entry->cluster_starts, start, err));
	for (const char *word; (word = take_word(parser));) {
		uint64_t id;
		uint32_t position;
		if (!scan_decimal(&word, &id) || *word || id > INT32_MAX)
			return refuse_line(parser, "a block's id is not a number", err);
		TRY(id_table_add(&parser->ids, &id, sizeof id, &position, err));
		if (position < entry->ids.count)
			return refuse_line(parser, "a block is listed twice", err);
		TRY(ARRAY_PUSH(entry->ids, id, err));
	}
	return entry->ids.count > start ? OF_OK
					: refuse_line(parser, "the blocks are missing", err);
}

static enum of_status parse_line(struct parser *parser, char *line, struct of_error *err)
{
	const char *word = strtok_r(line, BLANKS, &parser->rest);
	if (!word || *word == '#')
		return text_equals(word, "#") ? parse_comment(parser, err) : OF_OK;
	if (!parser->has_version && text_equals(word, "v1")) {
		parser->has_version = true;
		return OF_OK;
	}
	if (!parser->has_version || !parser->has_mark)
		return refuse_line(parser, "this is not a block list of orderfile's", err);
	if (text_equals(word, "c") && parser->entry && !parser->unit && !parser->has_ended)
		return parse_ids(parser, err);
	if (awaits_blocks(parser))
		return refuse_line(parser, "a `c` line with blocks is due here", err);
	if (text_equals(word, "f") && !parser->has_ended)
		return parse_names(parser, err);
	if (text_equals(word, "m") && !parser->has_ended)
		return arena_string(&parser->list->arena, take_word(parser), &parser->unit, err);
	return refuse_line(parser, "this line does not belong here", err);
}

enum of_status block_list_parse(struct block_list *list, struct input *input, struct of_error *err)
{
	TRY(arena_string(&list->arena, input->name, &list->path, err));
	SCOPED(parser) struct parser parser = {.list = list, .input = input};
	for (;;) {
		char *line;
		TRY(input_line(input, &line, err));
		if (!line)
			break;
		TRY(parse_line(&parser, line, err));
	}
	if (parser.has_ended && !awaits_blocks(&parser) && list->entries.count)
		return OF_OK;
	return FAIL(err, OF_E_INPUT, "%s: the block list is %s; " MAKE_AGAIN, list->path,
		    list->entries.count ? "cut short" : "empty");
}

enum of_status block_list_read(struct block_list *list, const char *path, struct of_error *err)
{
	if (path_is_directory(path))
		return FAIL(err, OF_E_USAGE,
			    "%s: a directory of block lists goes with --order-dir; with one order "
			    "file, name one list",
			    path);
	AUTO(input) struct input *input = NULL;
	TRY(input_open(path, &input, err));
	return block_list_parse(list, input, err);
}

void block_list_deinit(struct block_list *list)
{
	ARRAY_EACH (entry, list->entries) {
		free(entry->names.items);
		free(entry->ids.items);
		free(entry->cluster_starts.items);
		free(entry->shapes.items);
	}
	free(list->entries.items);
	arena_deinit(&list->arena);
}

bool block_list_has_parts(const struct block_list *list)
{
	ARRAY_EACH (entry, list->entries)
		if (entry->cluster_starts.count)
			return true;
	return false;
}

static void print_entry(FILE *file, const struct block_entry *entry)
{
	if (entry->unit)
		fprintf(file, "m %s\n", entry->unit);
	fputc('f', file);
	ARRAY_EACH (name, entry->names)
		fprintf(file, " %s", *name);
	ARRAY_EACH (shape, entry->shapes)
		fprintf(file, "\n# code %016" PRIx64, *shape);
	fputs("\nc", file);
	const index_array *starts = &entry->cluster_starts;
	for (size_t i = 0, further = 0; i < entry->ids.count; i++) {
		if (further < starts->count && starts->items[further] == i) {
			fputs("\nc", file);
			further++;
		}
		fprintf(file, " %" PRIu32, entry->ids.items[i]);
	}
	fputc('\n', file);
}

enum of_status block_list_text(const struct block_list *list, char **text, struct of_error *err)
{
	size_t size;
	FILE *file = open_memstream(text, &size);
	if (!file)
		return FAIL_NO_MEMORY(err);
	fputs("v1\n# orderfile-blocks 1\n", file);
	ARRAY_EACH (entry, list->entries)
		print_entry(file, entry);
	fputs("# end\n", file);
	bool is_whole = !ferror(file);
	return fclose(file) == 0 && is_whole && *text ? OF_OK : FAIL_NO_MEMORY(err);
}

bool block_list_can_hold(const char *word)
{
	return word && *word && !strpbrk(word, BLANKS "\n");
}

enum of_status block_list_path(const char *directory, const char *name, struct arena *arena,
			       const char **out, struct of_error *err)
{
	TRY(arena_format(arena, &name, err, "%s" BLOCK_LIST_SUFFIX, name));
	return path_join(arena, directory, name, out, err);
}

enum of_status block_list_find(const char *directory, const char *order_directory,
			       const char *order, struct arena *arena, const char **out,
			       struct of_error *err)
{
	if (!path_is_directory(directory))
		return FAIL(err, OF_E_USAGE,
			    "%s: is no directory; with --order-dir, --blocks names the directory "
			    "that `orderfile generate --blocks-output` wrote",
			    directory);
	const char *name;
	TRY(order_dir_name_of(order_directory, order, arena, &name, err));
	TRY(block_list_path(directory, name, arena, out, err));
	if (access(*out, F_OK) != 0)
		*out = NULL;
	return OF_OK;
}
