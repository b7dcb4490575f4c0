/*
 * What clang's -forder-file-instrumentation writes. A `.order` file is a run: for each first call,
 * the first 8 bytes of the MD5 of the function's name, and then zeros. The names come from mapping
 * files, whose lines are `MD5 HASH NAME`, or else from the binary.
 */
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/bytes.h"
#include "names/symbol.h"
#include "trace/scan.h"
#include "trace/symbolizer.h"

/* From libiberty, which does not install the header. */
void *md5_buffer(const char *bytes, size_t length, void *digest);

enum {
	HASH_SIZE = 8,
	DUMP_SIZE = 512 << 10,
	HEXDUMP_WIDTH = 16,
};

typedef ARRAY(uint64_t) hash_array;

struct dump {
	struct trace_file *file;
	const char *name;
	hash_array hashes;
	bool has_end; /* a zero; without one the program's buffer was full */
};

struct llvm_order {
	struct trace_reading *reading;
	ARRAY(struct dump) dumps;
	struct id_table hash_ids;
	text_array names; /* by the id of a hash that some dump has; NULL if it has none yet */
	bool has_mapping;
	struct arena arena;
};

static void llvm_order_deinit(struct llvm_order *order)
{
	ARRAY_EACH (dump, order->dumps)
		free(dump->hashes.items);
	free(order->dumps.items);
	id_table_deinit(&order->hash_ids);
	free(order->names.items);
	arena_deinit(&order->arena);
}

static bool scan_mapping(const char **line, uint64_t *hash)
{
	return scan_text(line, "MD5") && scan_blanks(line) && scan_hex(line, hash) &&
	       scan_blanks(line) && **line;
}

/* A line of `hexdump -C`, which is how Android's scripts take a dump. */
static bool parse_hexdump_line(const char *line, uint8_t bytes[HEXDUMP_WIDTH])
{
	uint64_t number;
	const char *at = line;
	if (!scan_hex(&at, &number) || at - line != 8)
		return false;
	for (size_t i = 0; i < HEXDUMP_WIDTH; i++) {
		const char *digits = skip_blanks(at);
		if (!scan_blanks(&at) || !scan_hex(&at, &number) || at - digits != 2)
			return false;
		bytes[i] = number;
	}
	return *skip_blanks(at) == '|';
}

enum file_kind {
	BINARY_DUMP,
	HEXDUMP,
	MAPPING,
};

static enum file_kind kind_of(const struct trace_head *head)
{
	struct head_lines lines;
	head_lines_init(&lines, head);
	const char *line = head_lines_next(&lines);
	uint8_t bytes[HEXDUMP_WIDTH];
	uint64_t hash;
	if (line && parse_hexdump_line(line, bytes))
		return HEXDUMP;
	return line && scan_mapping(&line, &hash) ? MAPPING : BINARY_DUMP;
}

static enum of_status add_hash(struct llvm_order *order, struct dump *dump, uint64_t hash,
			       struct of_error *err)
{
	dump->has_end |= hash == 0;
	if (dump->has_end)
		return OF_OK;
	uint32_t id;
	TRY(id_table_add(&order->hash_ids, &hash, sizeof hash, &id, err));
	TRY(ARRAY_EXTEND(order->names, (size_t)id + 1, err));
	return ARRAY_PUSH(dump->hashes, hash, err);
}

static enum of_status read_binary_dump(struct llvm_order *order, struct input *input,
				       struct dump *dump, struct of_error *err)
{
	while (!dump->has_end) {
		const char *bytes;
		size_t length;
		TRY(input_peek(input, &bytes, &length, err));
		if (length < HASH_SIZE)
			break;
		size_t used = 0;
		for (; used + HASH_SIZE <= length; used += HASH_SIZE)
			TRY(add_hash(order, dump, load_le64(bytes + used), err));
		input_skip(input, used);
	}
	return OF_OK;
}

static enum of_status read_hexdump(struct llvm_order *order, struct input *input, struct dump *dump,
				   struct of_error *err)
{
	TRY_EACH_LINE (line, input_content_line, input, err) {
		uint8_t bytes[HEXDUMP_WIDTH];
		/* A repeat of the line before, or the length at the end. */
		if (!*skip_word(line))
			continue;
		if (!parse_hexdump_line(line, bytes))
			return FAIL_AT_LINE(input, err,
					    "expected a line of `hexdump -C`; give the .order file "
					    "itself");
		TRY(add_hash(order, dump, load_le64(bytes), err));
		TRY(add_hash(order, dump, load_le64(bytes + HASH_SIZE), err));
	}
	return OF_OK;
}

/* A mapping is left open, to be read when all the hashes are known. */
static enum of_status read_if_dump(struct llvm_order *order, size_t file, struct of_error *err)
{
	struct trace_file *listed = &order->reading->files[file];
	AUTO(input) struct input *input = NULL;
	TRY(reading_open(order->reading, file, &input, err));
	struct trace_head head = {0};
	TRY(input_peek(input, &head.text, &head.length, err));
	enum file_kind kind = kind_of(&head);
	if (kind == MAPPING) {
		listed->kept_open = TAKE(input);
		return OF_OK;
	}
	TRY(ARRAY_PUSH(order->dumps, (struct dump){.file = listed}, err));
	struct dump *dump = &order->dumps.items[order->dumps.count - 1];
	TRY(arena_string(&order->arena, input->name, &dump->name, err));
	return kind == HEXDUMP ? read_hexdump(order, input, dump, err)
			       : read_binary_dump(order, input, dump, err);
}

static const char **name_of(const struct llvm_order *order, uint64_t hash)
{
	uint32_t id = id_table_find(&order->hash_ids, &hash, sizeof hash);
	return id == NO_INDEX ? NULL : &order->names.items[id];
}

/* The hash is worked out again, so that a line that is cut or garbled names nothing. */
static enum of_status offer_name(struct llvm_order *order, const char *name, size_t length,
				 struct of_error *err)
{
	uint32_t digest[4];
	md5_buffer(name, length, digest);
	const char **known = name_of(order, load_le64(digest));
	return known && !*known ? arena_copy(&order->arena, name, length, known, err) : OF_OK;
}

/* Compilers that run side by side append to one mapping, and their lines can be mixed up. */
static enum of_status read_mapping(struct llvm_order *order, size_t file, struct of_error *err)
{
	AUTO(input) struct input *input = TAKE(order->reading->files[file].kept_open);
	order->has_mapping = true;
	TRY_EACH_LINE (line, input_content_line, input, err) {
		const char *name = line;
		uint64_t hash;
		if (scan_mapping(&name, &hash))
			TRY(offer_name(order, name, strlen(name), err));
	}
	return OF_OK;
}

/* The instrumented build may have had a function without the suffix that it has in this one. */
static enum of_status offer_names_of(struct llvm_order *order, const struct binary *binary,
				     struct of_error *err)
{
	ARRAY_EACH (function, binary->functions)
		for (uint32_t i = 0; i < function->alias_count; i++) {
			const char *name = function->aliases[i];
			size_t length = strlen(name), stem = name_base_length(name);
			TRY(offer_name(order, name, length, err));
			if (stem < length)
				TRY(offer_name(order, name, stem, err));
		}
	return OF_OK;
}

static enum of_status report_gaps(const struct llvm_order *order, const struct dump *dump,
				  size_t unnamed, struct of_error *err)
{
	const struct trace_reading *reading = order->reading;
	const char *source = order->has_mapping ? "the mapping" : reading->binary->path;
	if (!dump->hashes.count)
		return FAIL(err, OF_E_INPUT,
			    "%s: no function had run when it was written; compile with "
			    "-forder-file-instrumentation and -O1 or more",
			    dump->name);
	if (unnamed == dump->hashes.count)
		return FAIL(err, OF_E_INPUT,
			    "%s: %s has none of its functions; give that of the instrumented "
			    "program",
			    dump->name, source);
	if (unnamed)
		warnings_add(reading->warnings,
			     "%s: left out %zu of %zu functions, which %s does not name; give the "
			     "whole mapping of the instrumented build",
			     dump->name, unnamed, dump->hashes.count, source);
	if (!dump->has_end)
		warnings_add(
			reading->warnings,
			"%s: it may lack later functions, as it is cut short or clang's buffer "
			"was full; use a temporal profile, or `orderfile record`",
			dump->name);
	return OF_OK;
}

static enum of_status send_run(const struct llvm_order *order, const struct dump *dump,
			       struct of_error *err)
{
	size_t unnamed = 0;
	ARRAY_EACH (hash, dump->hashes)
		unnamed += !*name_of(order, *hash);
	TRY(report_gaps(order, dump, unnamed, err));
	struct trace_reading reading = *order->reading;
	reading.source = dump->file->path;
	reading.operand = dump->file->operand;
	bool is_complete = dump->has_end && !unnamed;
	struct run_header header = {.content = RUN_HAS_ORDER | (is_complete ? RUN_IS_COMPLETE : 0)};
	TRY(reading_begin_run(&reading, header, err));
	uint32_t module;
	TRY(reading_use_module(&reading, UNNAMED_OBJECT, NULL, MODULE_UNNAMED, &module, err));
	ARRAY_EACH (hash, dump->hashes) {
		const char *name = *name_of(order, *hash);
		struct event event = {.kind = EVENT_FIRST_CALL};
		if (!name)
			continue;
		TRY(catalog_add_name(reading.catalog, module, name, NULL, &event.symbol, err));
		TRY(sink_accept(reading.sink, &event, err));
	}
	return OF_OK;
}

static enum of_status read_llvm_order(struct trace_reading *reading, struct of_error *err)
{
	SCOPED(llvm_order) struct llvm_order order = {.reading = reading};
	for (size_t i = 0; i < reading->file_count; i++)
		TRY(read_if_dump(&order, i, err));
	if (!order.dumps.count)
		return FAIL(err, OF_E_USAGE,
			    "%s: a mapping only names functions; give with it the .order file that "
			    "the instrumented program wrote",
			    reading->files->path);
	for (size_t i = 0; i < reading->file_count; i++)
		if (reading->files[i].kept_open)
			TRY(read_mapping(&order, i, err));
	if (!order.has_mapping && !reading->binary)
		return FAIL(err, OF_E_USAGE,
			    "%s: it has only hashes of names; give the binary with -b, or give the "
			    "file from -orderfile-write-mapping as another trace",
			    order.dumps.items->name);
	if (reading->binary)
		TRY(offer_names_of(&order, reading->binary, err));
	ARRAY_EACH (dump, order.dumps)
		TRY(send_run(&order, dump, err));
	return OF_OK;
}

/* Random bytes have neither text's few values nor the many zeros of other binary files. */
static bool looks_random(const char *bytes, size_t length)
{
	size_t zeros = 0, high = 0;
	for (size_t i = 0; i < length; i++) {
		zeros += bytes[i] == 0;
		high += (unsigned char)bytes[i] >= 0x80;
	}
	return zeros <= 2 + length / 32 && (length < 256 || high > length / 3);
}

static bool is_binary_dump(const struct trace_head *head)
{
	size_t words = head->length / HASH_SIZE, hashes = 0;
	while (hashes < words && load_le64(head->text + hashes * HASH_SIZE))
		hashes++;
	for (size_t i = hashes * HASH_SIZE; i < head->length; i++)
		if (hashes < words && head->text[i])
			return false;
	if (!looks_random(head->text, hashes * HASH_SIZE))
		return false;
	if (hashes && hashes < words && head->length >= INPUT_HEAD_SIZE)
		return true;
	/* Hashes that fill the head look like any compressed file. */
	struct stat file;
	return text_ends_with(head->path, ".profraw.order") ||
	       (text_ends_with(head->path, ".order") && stat(head->path, &file) == 0 &&
		file.st_size == DUMP_SIZE);
}

static bool recognizes(const struct trace_head *head)
{
	return kind_of(head) != BINARY_DUMP || is_binary_dump(head);
}

const struct trace_reader llvm_order_reader = {
	.name = "llvm-order",
	.summary = "a .order file from clang's -forder-file-instrumentation, and its mapping",
	.recognizes = recognizes,
	.joins_all_files = true,
	.read = read_llvm_order,
};
