#include "binary/builder.h"

#include <sys/param.h>

#include "base/key_sort.h"
#include "base/text.h"
#include "binary/name_index.h"
#include "binary/roles.h"
#include "names/symbol.h"

/* Symbols and their names lie all over memory, so each is fetched this many symbols early. */
enum {
	PREFETCH_DISTANCE = 16
};

enum of_status binary_create(const char *path, struct binary **out, struct of_error *err)
{
	AUTO(binary) struct binary *binary = NULL;
	TRY(ALLOCATE(binary, 1, err));
	TRY(arena_string(&binary->arena, path, &binary->path, err));
	*out = TAKE(binary);
	return OF_OK;
}

static int by_name(const void *a, const void *b)
{
	return strcmp(((const struct code_symbol *)a)->name, ((const struct code_symbol *)b)->name);
}

/* The lowest is the name that a programmer would know the function by. */
static size_t obscurity(const struct code_symbol *symbol)
{
	bool derived = symbol->type != SYMBOL_FUNCTION || strchr(symbol->name, '@') ||
		       strstr(symbol->name, ".localalias");
	/* An empty function has the address of whatever comes next, and must not name that. */
	return strspn(symbol->name, "_") + (derived ? 1000 : 0) + (symbol->size ? 0 : 2000);
}

static bool is_part(const struct code_symbol *symbol)
{
	return symbol->may_claim_role && name_parse(symbol->name).owner_length;
}

/* Describes the code at one address from its @count symbols. */
static enum of_status describe(struct binary *binary, const struct code_symbol *symbols,
			       size_t count, struct function *function, struct role_claim *claim,
			       struct of_error *err)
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
		bool is_marker = any_typed && symbol->type == SYMBOL_UNTYPED &&
				 (typed_size || !symbol->size || !is_part(symbol));
		if (is_marker || (kept && text_equals(aliases[kept - 1], symbol->name)))
			continue;
		aliases[kept++] = symbol->name;
		if (symbol->size || !(typed_size || untyped_size))
			claim->has_only_part_names &= is_part(symbol);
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
	claim->is_exported = best->is_exported;
	return OF_OK;
}

static uint64_t end_of(const struct function *function)
{
	uint64_t end;
	return __builtin_add_overflow(function->address, function->size, &end) ? UINT64_MAX : end;
}

/* Gives a label the room up to @limit. False if there is none, or if it is inside a function. */
static bool settle_size(struct function *function, uint64_t limit, uint64_t *sized_code_end)
{
	if (function->size) {
		*sized_code_end = MAX(*sized_code_end, end_of(function));
		return true;
	}
	function->size = limit - function->address;
	return function->address >= *sized_code_end && limit > function->address;
}

/* A tag is data that only looks like a function. Its name stays known, as a marker. */
static enum of_status drop_type_tag(struct binary *binary, const struct function *next,
				    role_claim_array *claims, struct of_error *err)
{
	if (!claims->count ||
	    claims->items[claims->count - 1].function + 1 != binary->functions.count)
		return OF_OK;
	const struct function *last = &binary->functions.items[binary->functions.count - 1];
	if (!code_is_type_tag(binary, last, next))
		return OF_OK;
	binary->functions.count--;
	claims->count--;
	return ARRAY_PUSH(binary->markers, ((struct marker){last->name, last->address}), err);
}

/* Adds the functions, and lists in @claims those whose names say that they may be none. */
static enum of_status group_by_address(struct binary *binary, const code_symbol_array *symbols,
				       role_claim_array *claims, struct of_error *err)
{
	AUTO_FREE struct keyed_index *sorted = NULL;
	TRY(ALLOCATE(sorted, symbols->count, err));
	for (uint32_t i = 0; i < symbols->count; i++)
		sorted[i] = (struct keyed_index){symbols->items[i].address, i};
	TRY(key_sort(sorted, symbols->count, err));
	TRY(ARRAY_RESERVE(binary->functions, symbols->count, err));

	AUTO_FREE code_symbol_array group = {0};
	uint64_t sized_code_end = 0;
	for (size_t next = 0; next < symbols->count;) {
		if (next + PREFETCH_DISTANCE < symbols->count)
			__builtin_prefetch(&symbols->items[sorted[next + PREFETCH_DISTANCE].index]);
		bool has_claim = false;
		group.count = 0;
		do {
			has_claim |= symbols->items[sorted[next].index].may_claim_role;
			TRY(ARRAY_PUSH(group, symbols->items[sorted[next].index], err));
		} while (++next < symbols->count && sorted[next].key == group.items->address);
		ARRAY_SORT(group, by_name);

		struct function function;
		struct role_claim claim = {.has_only_part_names = true};
		TRY(describe(binary, group.items, group.count, &function, &claim, err));
		uint64_t following = next < symbols->count ? sorted[next].key : UINT64_MAX;
		if (!settle_size(&function, MIN(following, group.items->section_end),
				 &sized_code_end))
			continue;
		TRY(drop_type_tag(binary, &function, claims, err));
		claim.function = binary->functions.count;
		if (has_claim)
			TRY(ARRAY_PUSH(*claims, claim, err));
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

enum of_status binary_index(struct binary *binary, struct of_error *err)
{
	TRY(index_nesting(binary, err));
	return binary_index_names(binary, err);
}

enum of_status binary_build(struct binary *binary, code_symbol_array *symbols, struct of_error *err)
{
	if (symbols->count > BINARY_SYMBOL_LIMIT)
		return FAIL(err, OF_E_LIMIT, "%s: more than the limit of %d symbols", binary->path,
			    BINARY_SYMBOL_LIMIT);
	/* Here, while the names come in the order of the string table, reading them is cheap. */
	ARRAY_EACH (symbol, *symbols) {
		if (symbol + PREFETCH_DISTANCE < symbols->items + symbols->count)
			name_prefetch(symbol[PREFETCH_DISTANCE].name);
		symbol->may_claim_role = name_may_claim_role(symbol->name);
		binary->has_late_code |=
			name_is_outlined(symbol->name) ||
			(symbol->may_claim_role && text_ends_with(symbol->name, RESOLVER_SUFFIX));
	}
	AUTO_FREE role_claim_array claims = {0};
	TRY(group_by_address(binary, symbols, &claims, err));
	TRY(ARENA_ALLOCATE(&binary->arena, binary->may_have_suffix, binary->functions.count, err));
	ARRAY_EACH (claim, claims)
		binary->may_have_suffix[claim->function] = true;
	TRY(binary_index_names(binary, err));
	TRY(binary_settle_roles(binary, &claims, err));
	return index_nesting(binary, err);
}
