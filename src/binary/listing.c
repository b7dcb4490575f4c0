#include "binary/listing.h"

#include <elf.h>

#include "base/text.h"
#include "binary/builder.h"
#include "binary/listing_line.h"
#include "names/symbol.h"

#define HOW_TO_LIST "`nm -S -n BINARY`"

/* The most that alignment is taken to leave between two thread-local variables. */
enum {
	THREAD_DATA_GAP = 64
};

typedef ARRAY(struct listed_symbol) listed_symbol_array;

static bool is_arm_mapping_symbol(const char *name)
{
	return name[0] == '$' && (name[1] == 'a' || name[1] == 't') && (!name[2] || name[2] == '.');
}

static enum of_status keep_symbol(struct binary *binary, struct listed_symbol symbol,
				  listed_symbol_array *symbols, struct of_error *err)
{
	if (is_arm_mapping_symbol(symbol.name))
		binary->machine = EM_ARM;
	if (text_ends_with(symbol.name, "@plt") ||
	    (!symbol.size && name_is_mapping_symbol(symbol.name)))
		return OF_OK;
	if (symbols->count == BINARY_SYMBOL_LIMIT)
		return FAIL(err, OF_E_LIMIT, "%s: more than the limit of %d symbols", binary->path,
			    BINARY_SYMBOL_LIMIT);
	TRY(arena_string(&binary->arena, symbol.name, &symbol.name, err));
	return ARRAY_PUSH(*symbols, symbol, err);
}

static enum of_status read_lines(struct binary *binary, struct input *input,
				 listed_symbol_array *symbols, struct of_error *err)
{
	for (char *line;;) {
		TRY(input_line(input, &line, err));
		if (!line)
			return OF_OK;
		struct listed_symbol symbol;
		enum listing_line_kind kind = listing_line_parse(line, &symbol);
		if (kind == LISTING_SYMBOL)
			TRY(keep_symbol(binary, symbol, symbols, err));
		else if (kind == LISTING_FILE_NAME && symbols->count)
			return FAIL_AT_LINE(input, err,
					    "the symbols of a second file start here; list one "
					    "linked file, with " HOW_TO_LIST);
		else if (kind == LISTING_UNREADABLE && symbols->count)
			return FAIL_AT_LINE(input, err,
					    "not a line that nm prints; make the listing again "
					    "with " HOW_TO_LIST);
		else if (kind == LISTING_UNREADABLE)
			return FAIL_AT_LINE(
				input, err,
				"not an ELF file or an nm listing; name the linked "
				"program or shared library, or the output of " HOW_TO_LIST);
	}
}

static int by_address(const void *left, const void *right)
{
	const struct listed_symbol *a = left, *b = right;
	return a->address != b->address ? COMPARE(a->address, b->address)
					: strcmp(a->name, b->name);
}

static bool is_in_text(const struct listed_symbol *symbol)
{
	return strchr("Tti", symbol->letter) && symbol->type != LISTED_DATA;
}

static bool is_code(const struct listed_symbol *symbol)
{
	return is_in_text(symbol) || (symbol->letter == 'W' && symbol->type != LISTED_DATA);
}

static bool is_in_doubt(const struct listed_symbol *symbol)
{
	return symbol->letter == 'W' && symbol->type != LISTED_FUNCTION;
}

/* The values of thread-local variables are offsets, which follow each other from 0. */
static void rule_out_thread_data(listed_symbol_array *symbols)
{
	uint64_t end = 0;
	ARRAY_EACH (symbol, *symbols) {
		if (is_in_text(symbol) || symbol->address > end + THREAD_DATA_GAP)
			return;
		if (is_in_doubt(symbol))
			symbol->type = LISTED_DATA;
		if (symbol->address + symbol->size > end)
			end = symbol->address + symbol->size;
	}
}

/* `W` is also the class of weak labels in data and of weak thread-local variables. */
static void rule_out_weak_data(listed_symbol_array *symbols)
{
	rule_out_thread_data(symbols);
	uint64_t text_start = NO_ADDRESS, text_last = 0, function_start = 0, function_size = 0;
	ARRAY_EACH (symbol, *symbols) {
		if (!is_in_text(symbol))
			continue;
		text_start = text_start == NO_ADDRESS ? symbol->address : text_start;
		text_last = symbol->address;
	}
	bool is_past_code = false;
	ARRAY_EACH (symbol, *symbols) {
		is_past_code |= text_start != NO_ADDRESS && symbol->address > text_last &&
				strchr("BbDdRr", symbol->letter);
		if (is_in_text(symbol) && symbol->size) {
			function_start = symbol->address;
			function_size = symbol->size;
		}
		bool is_outside = symbol->address < text_start || symbol->address > text_last;
		bool splits_function = symbol->address > function_start &&
				       symbol->address - function_start < function_size;
		if (is_in_doubt(symbol) &&
		    (symbol->size ? splits_function || is_past_code : is_outside))
			symbol->type = LISTED_DATA;
	}
}

/* Without -S, nm prints no sizes. A function is then taken to reach to the next symbol. */
static bool estimate_missing_sizes(listed_symbol_array *symbols)
{
	ARRAY_EACH (symbol, *symbols)
		if (symbol->size)
			return false;
	for (size_t i = symbols->count; i-- > 0;) {
		struct listed_symbol *symbol = &symbols->items[i], *next = symbol + 1;
		if (i + 1 == symbols->count)
			symbol->size = 1;
		else
			symbol->size = next->address == symbol->address
					       ? next->size
					       : next->address - symbol->address;
	}
	return true;
}

static bool shares_address_with_plain_name(const listed_symbol_array *symbols, size_t index)
{
	const struct listed_symbol *symbol = &symbols->items[index];
	for (size_t i = index ? index - 1 : 0; i <= index + 1 && i < symbols->count; i++)
		if (symbols->items[i].address == symbol->address &&
		    !strchr(symbols->items[i].name, '@'))
			return true;
	return false;
}

/* `nm -D` adds @VERSION to names. In a full symbol table such a name is only a further alias. */
static enum of_status linker_name(struct binary *binary, const listed_symbol_array *symbols,
				  size_t index, const char **out, struct of_error *err)
{
	const char *name = *out = symbols->items[index].name, *version = strchr(name, '@');
	if (!version || version == name || name_parse(name).role == ROLE_LINKER_STUB ||
	    shares_address_with_plain_name(symbols, index))
		return OF_OK;
	return arena_copy(&binary->arena, name, version - name, out, err);
}

static enum symbol_type type_of(const struct listed_symbol *symbol)
{
	if (symbol->letter == 'i')
		return SYMBOL_IFUNC;
	if (symbol->type == LISTED_BY_LETTER)
		return symbol->size ? SYMBOL_FUNCTION : SYMBOL_UNTYPED;
	return symbol->type == LISTED_FUNCTION ? SYMBOL_FUNCTION : SYMBOL_UNTYPED;
}

static enum of_status collect_code(struct binary *binary, const listed_symbol_array *symbols,
				   code_symbol_array *code, struct of_error *err)
{
	uint64_t next_address = 0;
	for (size_t i = symbols->count; i-- > 0;) {
		const struct listed_symbol *symbol = &symbols->items[i];
		if (i + 1 < symbols->count && symbol[1].address != symbol->address)
			next_address = symbol[1].address;
		if (!is_code(symbol))
			continue;
		struct code_symbol found = {.address = symbol->address,
					    .size = symbol->size,
					    .section_end = next_address,
					    .type = type_of(symbol),
					    .is_exported = symbol->letter == 'T'};
		/* An nm that was built for another machine leaves the Thumb bit in. */
		found.address = binary_code_address(binary, found.address);
		TRY(linker_name(binary, symbols, i, &found.name, err));
		TRY(ARRAY_PUSH(*code, found, err));
	}
	return OF_OK;
}

static bool has_demangled_names(const struct binary *binary)
{
	ARRAY_EACH (function, binary->functions)
		if (name_looks_demangled(function->name))
			return true;
	return false;
}

/* Among this many hexadecimal addresses, some digit is all but sure to be a letter. */
static bool looks_decimal(const struct binary *binary)
{
	ARRAY_EACH (function, binary->functions)
		for (uint64_t digits = function->address; digits; digits >>= 4)
			if ((digits & 0xf) > 9)
				return false;
	return binary->functions.count >= 32;
}

enum of_status listing_read(struct binary *binary, struct input *input,
			    const struct warnings *warnings, struct of_error *err)
{
	AUTO_FREE listed_symbol_array symbols = {0};
	TRY(read_lines(binary, input, &symbols, err));
	ARRAY_SORT(symbols, by_address);
	ARRAY_EACH (symbol, symbols)
		if (!symbol->size && symbol->type != LISTED_FUNCTION)
			TRY(ARRAY_PUSH(binary->markers,
				       ((struct marker){symbol->name, symbol->address}), err));
	rule_out_weak_data(&symbols);
	bool sizes_are_estimates = estimate_missing_sizes(&symbols);
	AUTO_FREE code_symbol_array code = {0};
	TRY(collect_code(binary, &symbols, &code, err));
	TRY(binary_build(binary, &code, err));
	if (binary->functions.count == 0)
		return FAIL(err, OF_E_NO_SYMBOLS,
			    "%s: not an ELF file, and it lists no functions; name the binary from "
			    "before strip, or the output of " HOW_TO_LIST,
			    input->name);
	if (sizes_are_estimates)
		warnings_add(warnings,
			     "%s: the listing has no sizes, so each function is taken to reach to "
			     "the next symbol; for exact figures make it with " HOW_TO_LIST,
			     input->name);
	if (looks_decimal(binary))
		warnings_add(
			warnings,
			"%s: the numbers look decimal or octal, but are read as hexadecimal; make "
			"the listing without -t",
			input->name);
	binary->names_are_demangled = has_demangled_names(binary);
	if (binary->names_are_demangled)
		warnings_add(warnings,
			     "%s: the names are demangled, so they match none that a linker or a "
			     "recording has; make the listing without -C",
			     input->name);
	return OF_OK;
}
