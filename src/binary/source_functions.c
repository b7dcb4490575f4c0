/*
 * One walk over the debug information. A DW_TAG_subprogram is an out-of-line copy if its code
 * starts at a function of the binary. Otherwise the linker dropped it, and the addresses inside it
 * are meaningless. A DW_TAG_inlined_subroutine below it is an inlined copy.
 */
#include "binary/source_functions.h"

#include <stdlib.h>

#include "base/text.h"
#include "binary/dwarf/declaration.h"
#include "binary/dwarf/scopes.h"

struct reader {
	const struct binary *binary;
	struct source_functions *out;
	struct debug_info info;
	struct file_names files;
	struct file_names *wanted_files; /* NULL if only the copies matter */
	struct scopes scopes;
	bool needs_scopes;

	struct id_table origins;      /* entries that inlined copies refer to, by key */
	index_array source_by_origin; /* NO_INDEX for one that has no name */
	struct id_table identities;   /* the id is the index of the source function */
	ARRAY(uint64_t) named_by;     /* by source function */
	uint32_t *newest_copy;	      /* by function of the binary: 1 + its out-of-line copy */

	address_range_array ranges; /* scratch */
	text_buffer identity;	    /* scratch */
};

static void reader_deinit(struct reader *reader)
{
	file_names_deinit(&reader->files);
	debug_info_deinit(&reader->info);
	scopes_deinit(&reader->scopes);
	id_table_deinit(&reader->origins);
	id_table_deinit(&reader->identities);
	free(reader->source_by_origin.items);
	free(reader->named_by.items);
	free(reader->newest_copy);
	free(reader->ranges.items);
	free(reader->identity.items);
}

void source_functions_deinit(struct source_functions *functions)
{
	free(functions->sources.items);
	free(functions->copies.items);
	arena_deinit(&functions->arena);
}

static enum of_status add_source(struct reader *reader, const struct declaration *declaration,
				 uint32_t *out, struct of_error *err)
{
	const char *symbol = declaration_symbol(declaration);
	*out = NO_INDEX;
	if (!symbol)
		return OF_OK;
	struct source_function source = declaration->function;
	/* Without a linkage name, it takes a column or an entry to tell two lambdas apart. */
	uint64_t detail = source.position.line ? source.column : declaration->named_by;
	uint64_t place[] = {(uintptr_t)source.position.file, source.position.line,
			    source.linkage_name ? 0 : detail};
	reader->identity.count = 0;
	TRY(text_append(&reader->identity, place, sizeof place, err));
	TRY(text_append_string(&reader->identity, symbol, err));
	TRY(id_table_add(&reader->identities, reader->identity.items, reader->identity.count, out,
			 err));
	if (*out < reader->out->sources.count)
		return OF_OK;
	struct arena *arena = &reader->out->arena;
	TRY(arena_string(arena, source.name ? source.name : symbol, &source.name, err));
	TRY(arena_string(arena, source.linkage_name, &source.linkage_name, err));
	TRY(ARRAY_PUSH(reader->named_by, declaration->named_by, err));
	return ARRAY_PUSH(reader->out->sources, source, err);
}

static enum of_status find_origin(struct reader *reader, const struct walk *walk, uint32_t *source,
				  struct of_error *err)
{
	*source = NO_INDEX;
	uint64_t key;
	uint32_t id;
	if (!entry_reference(walk->info, walk->entry, DW_AT_abstract_origin, &key))
		return OF_OK;
	TRY(id_table_add(&reader->origins, &key, sizeof key, &id, err));
	if (id < reader->source_by_origin.count) {
		*source = reader->source_by_origin.items[id];
		return OF_OK;
	}
	struct declaration declaration;
	TRY(declaration_read(reader->wanted_files, walk->info, walk->entry, &declaration, err));
	TRY(add_source(reader, &declaration, source, err));
	return ARRAY_PUSH(reader->source_by_origin, *source, err);
}

static uint32_t function_holding(const struct binary *binary, uint64_t address)
{
	uint32_t index = binary_find_address(binary, address);
	if (index != NO_INDEX && binary->functions.items[index].parent != NO_INDEX &&
	    binary->functions.items[index].kind == CODE_FRAGMENT)
		return binary->functions.items[index].parent;
	return index;
}

/* Of a definition's ranges, any may be the cold part. */
static uint32_t function_of_ranges(const struct reader *reader)
{
	const struct binary *binary = reader->binary;
	ARRAY_EACH (range, reader->ranges) {
		uint64_t start = binary_code_address(binary, range->start);
		if (binary_find_start(binary, start) != NO_INDEX)
			return function_holding(binary, start);
	}
	return NO_INDEX;
}

/* gcc describes a function that it made as a copy of an identical one without an address. */
static uint32_t function_of_name(const struct reader *reader, const char *symbol)
{
	const struct name_use *use = symbol ? binary_find_name(reader->binary, symbol) : NULL;
	if (!use || binary_next_use(reader->binary, use))
		return NO_INDEX;
	bool is_described = reader->newest_copy[use->function] &&
			    reader->binary->functions.items[use->function].alias_count == 1;
	return is_described ? NO_INDEX : use->function;
}

static enum of_status add_out_of_line(struct reader *reader, uint32_t function,
				      const struct declaration *declaration, uint32_t *copy,
				      struct of_error *err)
{
	struct source_functions *out = reader->out;
	uint32_t source, *newest = &reader->newest_copy[function];
	TRY(add_source(reader, declaration, &source, err));
	/* GNU ld points every unit's description of an inline function at the copy that it kept. */
	if (source == NO_INDEX || (*newest && out->copies.items[*newest - 1].source == source))
		return OF_OK;
	*copy = out->copies.count;
	*newest = *copy + 1;
	struct source_copy made = {.address = reader->binary->functions.items[function].address,
				   .source = source,
				   .function = function,
				   .caller = NO_INDEX};
	return ARRAY_PUSH(out->copies, made, err);
}

static enum of_status read_definition(struct reader *reader, const struct walk *walk,
				      uint32_t *copy, struct of_error *err)
{
	*copy = NO_INDEX;
	TRY(entry_ranges(walk->info, walk->unit, walk->entry, &reader->ranges, err));
	uint32_t function = function_of_ranges(reader);
	if (function == NO_INDEX)
		return OF_OK;
	struct declaration declaration;
	TRY(declaration_read(reader->wanted_files, walk->info, walk->entry, &declaration, err));
	return add_out_of_line(reader, function, &declaration, copy, err);
}

/* These wait until every definition with an address is known, since they rest on a name alone. */
static enum of_status read_unplaced(struct reader *reader, uint64_t key, struct of_error *err)
{
	struct debug_info *info = &reader->info;
	AUTO(entry) Dwarf_Die entry = debug_info_entry(&info, key);
	if (!entry)
		return OF_OK;
	struct declaration declaration;
	TRY(declaration_read(reader->wanted_files, info, entry, &declaration, err));
	uint32_t function = function_of_name(reader, declaration_symbol(&declaration)), copy;
	return function == NO_INDEX ? OF_OK
				    : add_out_of_line(reader, function, &declaration, &copy, err);
}

/*
 * DW_AT_entry_pc, or else the first range. The other ranges will not do, since gcc moves
 * instructions out of an inlined body to where they run even if it does not.
 */
static enum of_status find_entry(struct reader *reader, const struct walk *walk,
				 struct source_copy *copy, struct of_error *err)
{
	const struct binary *binary = reader->binary;
	uint64_t address, offset = 0;
	if (entry_address(walk->info, walk->entry, DW_AT_entry_pc, &address, &offset)) {
		copy->address = binary_code_address(binary, address);
		if (function_holding(binary, copy->address) == copy->function)
			return OF_OK;
	}
	copy->address = NO_ADDRESS;
	TRY(entry_ranges(walk->info, walk->unit, walk->entry, &reader->ranges, err));
	if (!reader->ranges.count)
		return OF_OK;
	const struct address_range *first = reader->ranges.items;
	address = binary_code_address(binary, first->start + offset);
	if (function_holding(binary, address) == copy->function) {
		copy->address = address;
		copy->extent = offset ? 0 : first->end - first->start;
	}
	return OF_OK;
}

/* *@copy is its caller, and becomes the new copy if it has code. */
static enum of_status read_inlined(struct reader *reader, const struct walk *walk, uint32_t *copy,
				   struct of_error *err)
{
	struct source_functions *out = reader->out;
	struct source_copy made = {.function = out->copies.items[*copy].function, .caller = *copy};
	TRY(find_entry(reader, walk, &made, err));
	if (made.address == NO_ADDRESS)
		return OF_OK;
	TRY(find_origin(reader, walk, &made.source, err));
	if (made.source == NO_INDEX)
		return OF_OK;
	*copy = out->copies.count;
	return ARRAY_PUSH(out->copies, made, err);
}

static bool is_written_in_c(struct debug_info *info, Dwarf_Die unit)
{
	uint64_t language = 0;
	entry_number(info, unit, DW_AT_language, &language);
	return language == DW_LANG_C89 || language == DW_LANG_C || language == DW_LANG_C99 ||
	       language == DW_LANG_C11 || language == DW_LANG_Mips_Assembler;
}

static bool is_unplaced_definition(const struct walk *walk)
{
	return !entry_has(walk->info, walk->entry, DW_AT_inline) &&
	       !entry_has(walk->info, walk->entry, DW_AT_low_pc) &&
	       !entry_has(walk->info, walk->entry, DW_AT_ranges);
}

typedef ARRAY(uint64_t) key_array;

static enum of_status read_unit(struct reader *reader, struct debug_info *info, Dwarf_Die unit,
				key_array *unplaced, struct of_error *err)
{
	reader->out->is_incomplete |=
		entry_has(info, unit, DW_AT_dwo_name) || entry_has(info, unit, DW_AT_GNU_dwo_name);
	bool has_scopes = reader->wanted_files && !is_written_in_c(info, unit);
	reader->needs_scopes |= has_scopes;
	uint32_t copy_by_depth[WALK_DEPTH_LIMIT + 1] = {NO_INDEX};
	SCOPED(walk) struct walk walk = {.info = info, .unit = unit};
	for (bool enters = true; walk_next(&walk, enters);) {
		uint32_t *copy = &copy_by_depth[walk.depth];
		*copy = copy[-1];
		enters = true;
		if (walk.tag == DW_TAG_inlined_subroutine) {
			enters = *copy != NO_INDEX;
			if (enters)
				TRY(read_inlined(reader, &walk, copy, err));
		} else if (walk.tag == DW_TAG_subprogram) {
			if (has_scopes)
				TRY(scopes_note(&reader->scopes, &walk, err));
			enters = !entry_has(info, walk.entry, DW_AT_declaration);
			if (enters)
				TRY(read_definition(reader, &walk, copy, err));
			if (enters && *copy == NO_INDEX && is_unplaced_definition(&walk))
				TRY(ARRAY_PUSH(*unplaced, entry_key(info, walk.entry), err));
		}
	}
	return OF_OK;
}

static enum of_status read_units(struct reader *reader, struct debug_info *info,
				 key_array *unplaced, struct of_error *err)
{
	for (;;) {
		AUTO(entry) Dwarf_Die unit = debug_info_next_unit(info);
		if (!unit)
			return OF_OK;
		TRY(read_unit(reader, info, unit, unplaced, err));
	}
}

/* gcc gives a lambda's position to its class alone, and calls its body artificial. */
static enum of_status place_lambda(struct reader *reader, struct source_function *source,
				   uint64_t key, struct of_error *err)
{
	if (source->position.line || !text_after(source->name, "operator()") ||
	    !scopes_find_parent(&reader->scopes, key, &key))
		return OF_OK;
	struct debug_info *info = &reader->info;
	AUTO(entry) Dwarf_Die entry = debug_info_entry(&info, key);
	struct declaration closure = {0};
	if (entry)
		TRY(declaration_read(reader->wanted_files, info, entry, &closure, err));
	source->position = closure.function.position;
	source->column = closure.function.column;
	source->is_artificial = false;
	return OF_OK;
}

static enum of_status read_all(struct reader *reader, struct of_error *err)
{
	AUTO_FREE key_array unplaced = {0};
	TRY(read_units(reader, &reader->info, &unplaced, err));
	ARRAY_EACH (key, unplaced)
		TRY(read_unplaced(reader, *key, err));
	/* dwz's shared file has no code, but it may have the scopes of this file's functions. */
	if (reader->info.shared && reader->needs_scopes)
		TRY(read_units(reader, reader->info.shared, &unplaced, err));
	for (size_t i = 0; i < reader->out->sources.count; i++) {
		struct source_function *source = &reader->out->sources.items[i];
		TRY(place_lambda(reader, source, reader->named_by.items[i], err));
		if (!source->linkage_name)
			TRY(scopes_qualify(&reader->scopes, &reader->info,
					   reader->named_by.items[i], &reader->out->arena,
					   &source->name, err));
	}
	return OF_OK;
}

static enum of_status read_binary(const struct binary *binary, bool wants_sources,
				  const struct warnings *warnings, struct source_functions *out,
				  struct of_error *err)
{
	if (!debug_info_path(binary))
		return OF_OK;
	SCOPED(reader) struct reader reader = {.binary = binary, .out = out};
	reader.files.arena = &out->arena;
	reader.wanted_files = wants_sources ? &reader.files : NULL;
	TRY(ALLOCATE(reader.newest_copy, binary->functions.count, err));
	TRY(debug_info_open(&reader.info, binary, err));
	TRY(read_all(&reader, err));
	out->is_incomplete |= debug_info_is_incomplete(&reader.info);
	return debug_info_conclude(&reader.info, "inlined functions", warnings, err);
}

enum of_status source_functions_read(const struct binary *binary, const struct warnings *warnings,
				     struct source_functions *out, struct of_error *err)
{
	return read_binary(binary, true, warnings, out, err);
}

enum of_status source_functions_read_copies(const struct binary *binary,
					    const struct warnings *warnings,
					    struct source_functions *out, struct of_error *err)
{
	return read_binary(binary, false, warnings, out, err);
}
