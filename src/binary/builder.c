#include "binary/builder.h"

#include "base/text.h"
#include "binary/names.h"

enum of_status binary_create(const char *path, struct binary **out, struct of_error *err)
{
	AUTO(binary) struct binary *binary = NULL;
	TRY(ALLOCATE(binary, 1, err));
	binary->names.borrows_keys = true;
	TRY(arena_string(&binary->arena, path, &binary->path, err));
	*out = TAKE(binary);
	return OF_OK;
}

static int by_address_then_name(const void *left, const void *right)
{
	const struct code_symbol *a = left, *b = right;
	return a->address != b->address ? COMPARE(a->address, b->address)
					: strcmp(a->name, b->name);
}

/* The lowest is the name that a programmer would know the function by. */
static size_t obscurity(const struct code_symbol *symbol)
{
	bool derived = symbol->type != SYMBOL_FUNCTION || strchr(symbol->name, '@') ||
		       strstr(symbol->name, ".localalias");
	return strspn(symbol->name, "_") + (derived ? 1000 : 0);
}

/* Describes the code at one address from its @count symbols. */
static enum of_status describe(struct binary *binary, const struct code_symbol *symbols,
			       size_t count, struct function *function, struct of_error *err)
{
	uint64_t typed_size = 0, untyped_size = 0;
	bool any_typed = false;
	for (size_t i = 0; i < count; i++) {
		bool typed = symbols[i].type != SYMBOL_UNTYPED;
		uint64_t *size = typed ? &typed_size : &untyped_size;
		if (symbols[i].size > *size)
			*size = symbols[i].size;
		any_typed |= typed;
	}

	const char **aliases;
	TRY(ARENA_ALLOCATE(&binary->arena, aliases, count, err));
	const struct code_symbol *best = NULL;
	uint32_t kept = 0;
	for (const struct code_symbol *symbol = symbols; symbol < symbols + count; symbol++) {
		bool is_marker = any_typed && symbol->type == SYMBOL_UNTYPED;
		if (is_marker || (kept && text_equals(aliases[kept - 1], symbol->name)))
			continue;
		aliases[kept++] = symbol->name;
		if (!best || obscurity(symbol) < obscurity(best))
			best = symbol;
	}
	best = best ? best : symbols;
	*function = (struct function){
		.address = symbols->address,
		.size = typed_size ? typed_size : untyped_size,
		.name = best->name,
		.aliases = aliases,
		.alias_count = kept,
		.file = best->file,
		.parent = NO_INDEX,
		.kind = typed_size ? CODE_FUNCTION : CODE_LABEL,
		.cold_part = COLD_PART_NONE,
	};
	if (name_is_linker_stub(best->name))
		function->kind = CODE_STUB;
	return OF_OK;
}

static uint64_t end_of(const struct function *function)
{
	uint64_t end;
	return __builtin_add_overflow(function->address, function->size, &end) ? UINT64_MAX : end;
}

static enum of_status group_by_address(struct binary *binary, const code_symbol_array *symbols,
				       struct of_error *err)
{
	uint64_t sized_code_end = 0;
	for (size_t first = 0, next; first < symbols->count; first = next) {
		const struct code_symbol *group = &symbols->items[first];
		next = first + 1;
		while (next < symbols->count && symbols->items[next].address == group->address)
			next++;
		struct function function;
		TRY(describe(binary, group, next - first, &function, err));
		if (function.size == 0) {
			uint64_t end = group->section_end;
			if (next < symbols->count && symbols->items[next].address < end)
				end = symbols->items[next].address;
			if (function.address < sized_code_end || end <= function.address)
				continue;
			function.size = end - function.address;
		} else if (end_of(&function) > sized_code_end) {
			sized_code_end = end_of(&function);
		}
		TRY(ARRAY_PUSH(binary->functions, function, err));
	}
	return OF_OK;
}

static enum of_status index_nesting(struct binary *binary, struct of_error *err)
{
	const struct function *functions = binary->functions.items;
	TRY(ARENA_ALLOCATE(&binary->arena, binary->enclosing, binary->functions.count, err));
	for (uint32_t i = 0; i < binary->functions.count; i++) {
		uint32_t outer = i ? i - 1 : NO_INDEX;
		while (outer != NO_INDEX && end_of(&functions[outer]) <= functions[i].address)
			outer = binary->enclosing[outer];
		binary->enclosing[i] = outer;
	}
	return OF_OK;
}

static enum of_status index_names(struct binary *binary, struct of_error *err)
{
	size_t use = 0;
	ARRAY_EACH (function, binary->functions)
		use += function->alias_count;
	TRY(ARENA_ALLOCATE(&binary->arena, binary->uses, use, err));
	/* Backwards, so that each chain comes out by rising address. */
	for (uint32_t index = binary->functions.count; index-- > 0;) {
		const struct function *function = &binary->functions.items[index];
		for (uint32_t i = 0; i < function->alias_count; i++) {
			const char *name = function->aliases[i];
			uint32_t id;
			TRY(id_table_add(&binary->names, name, strlen(name), &id, err));
			if (id == binary->first_use.count)
				TRY(ARRAY_PUSH(binary->first_use, NO_INDEX, err));
			binary->uses[--use] = (struct name_use){index, binary->first_use.items[id]};
			binary->first_use.items[id] = use;
		}
	}
	return OF_OK;
}

enum of_status binary_index(struct binary *binary, struct of_error *err)
{
	TRY(index_nesting(binary, err));
	return index_names(binary, err);
}

/*
 * A static's fragment comes from the same object, so the two share their `file` pointer. Failing
 * that, the parent is a global, which the linker may have made local under no file or another.
 */
static uint32_t find_parent(const struct binary *binary, const char *name, const char *file)
{
	uint32_t parent = NO_INDEX;
	for (const struct name_use *use = binary_find_name(binary, name); use;
	     use = binary_next_use(binary, use)) {
		const struct function *candidate = &binary->functions.items[use->function];
		if (candidate->kind != CODE_FUNCTION)
			continue;
		bool same_file = file && candidate->file == file;
		if (same_file && candidate->cold_part == COLD_PART_NONE)
			return use->function;
		if (parent == NO_INDEX || same_file || !candidate->file)
			parent = use->function;
	}
	return parent;
}

static bool has_only_fragment_names(const struct function *function)
{
	for (uint32_t i = 0; i < function->alias_count; i++)
		if (!name_parent_length(function->aliases[i]))
			return false;
	return true;
}

static enum of_status attach_fragments(struct binary *binary, struct of_error *err)
{
	AUTO_FREE text_buffer parent_name = {0};
	ARRAY_EACH (function, binary->functions) {
		bool is_fragment = has_only_fragment_names(function);
		/* Folded fragments have a parent for each name. */
		for (uint32_t i = 0; i < function->alias_count; i++) {
			const char *name = function->aliases[i];
			size_t length = name_parent_length(name);
			if (!length)
				continue;
			parent_name.count = 0;
			TRY(text_append(&parent_name, name, length, err));
			uint32_t parent = find_parent(binary, parent_name.items, function->file);
			if (parent == NO_INDEX)
				continue;
			binary->functions.items[parent].cold_part = COLD_PART_PRESENT;
			if (is_fragment && function->parent == NO_INDEX) {
				function->kind = CODE_FRAGMENT;
				function->parent = parent;
			}
		}
	}
	return OF_OK;
}

enum of_status binary_build(struct binary *binary, code_symbol_array *symbols, struct of_error *err)
{
	if (symbols->count > BINARY_SYMBOL_LIMIT)
		return FAIL(err, OF_E_LIMIT, "%s: more than the limit of %d symbols", binary->path,
			    BINARY_SYMBOL_LIMIT);
	ARRAY_SORT(*symbols, by_address_then_name);
	TRY(group_by_address(binary, symbols, err));
	TRY(binary_index(binary, err));
	return attach_fragments(binary, err);
}
