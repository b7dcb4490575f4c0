#include "linker/spelling.h"

#include "base/text.h"
#include "ldscripts.h"
#include "linker/entries.h"
#include "linker/origin.h"
#include "linker/template.h"

typedef enum of_status write_entries(const struct spelling_request *request, FILE *file,
				     struct of_error *err);

struct spelling {
	const char *template;
	write_entries *write;
};

/* The bytes of the control character at @text, or 0 if it is something else. */
static size_t control_length(const char *text)
{
	const unsigned char *bytes = (const unsigned char *)text;
	if (bytes[0] == 0xc2 && bytes[1] >= 0x80 && bytes[1] < 0xa0)
		return 2;
	return bytes[0] < ' ' || bytes[0] == 0x7f;
}

/* Prints a line that has no quoting, unless the name would end it or be read as another name. */
static void print_plain_line(const struct spelling_request *request, FILE *file, const char *prefix,
			     const char *name)
{
	bool fits = !text_ends_with(name, " ") && (*prefix || (*name != '#' && *name != ' '));
	for (const char *at = name; fits && *at; at++)
		fits = !control_length(at);
	if (fits)
		fprintf(file, "%s%s\n", prefix, name);
	else
		warnings_add(request->warnings,
			     "%s: left out '%s', a name that this kind of file cannot hold; rename "
			     "the function",
			     request->binary->path, name);
}

/*
 * Prints a pattern that matches @section. Wildcards count even in quotes, and what no quoting can
 * make safe is matched by `?`.
 */
static void print_pattern(FILE *file, const char *section)
{
	for (const char *at = section; *at; at++) {
		size_t unsafe = *at == '"' || *at == '\\' ? 1 : control_length(at);
		if (unsafe) {
			fwrite("??", 1, unsafe, file);
			at += unsafe - 1;
		} else if (*at == '*' || *at == '?' || *at == '[') {
			fprintf(file, "[%c]", *at);
		} else {
			fputc_unlocked(*at, file);
		}
	}
}

static struct entry_source source_of(const struct spelling_request *request)
{
	return (struct entry_source){request->binary, request->functions, request->map};
}

/* A caller that has read the map itself goes on to a check, which says more. */
static void warn_of_left_out(const struct spelling_request *request, const struct entries *entries)
{
	if (entries->left_out && request->map_path)
		warnings_add(request->warnings,
			     "%s: left out %zu function%s that cannot move alone, as in %s; "
			     "compile with -ffunction-sections",
			     request->map_path, entries->left_out, plural(entries->left_out),
			     entries->left_out_object);
}

static enum of_status write_portable(const struct spelling_request *request, FILE *file,
				     struct of_error *err)
{
	(void)err;
	ARRAY_EACH (index, *request->functions) {
		const struct function *function = &request->binary->functions.items[*index];
		for (uint32_t i = 0; i < function->alias_count; i++)
			print_plain_line(request, file, ".text.", function->aliases[i]);
		fputc('\n', file);
	}
	return OF_OK;
}

static enum of_status write_symbols(const struct spelling_request *request, FILE *file,
				    struct of_error *err)
{
	SCOPED(entries) struct entries entries = {0};
	struct entry_source source = source_of(request);
	TRY(entries_of_symbols(&source, &entries, err));
	warn_of_left_out(request, &entries);
	ARRAY_EACH (name, entries.names)
		print_plain_line(request, file, "", *name);
	return OF_OK;
}

/* @entry_point is the line that moves `_start`, or "" if the syntax has none. */
static enum of_status write_sections(const struct spelling_request *request, FILE *file,
				     const char *before, const char *after, const char *entry_point,
				     struct of_error *err)
{
	SCOPED(entries) struct entries entries = {0};
	struct entry_source source = source_of(request);
	TRY(entries_of_sections(&source, &entries, err));
	warn_of_left_out(request, &entries);
	ARRAY_EACH (name, entries.names) {
		if (*name == entry_point_section) {
			fputs(entry_point, file);
			continue;
		}
		fputs(before, file);
		print_pattern(file, *name);
		fputs(after, file);
	}
	return OF_OK;
}

static enum of_status write_section_lines(const struct spelling_request *request, FILE *file,
					  struct of_error *err)
{
	return write_sections(request, file, "", "\n", "", err);
}

/* One name a statement: `*(a b)` would not order a and b, and costs old linkers far more. */
enum of_status order_write_statements(const struct spelling_request *request, const char *exclusion,
				      FILE *file, struct of_error *err)
{
	SCOPED(arena) struct arena arena = {0};
	const char *before;
	TRY(arena_format(&arena, &before, err, "    *(%s\"", exclusion));
	return write_sections(request, file, before, "\")\n", "    *crt1.o(.text)\n", err);
}

static enum of_status write_statements(const struct spelling_request *request, FILE *file,
				       struct of_error *err)
{
	return order_write_statements(request, "", file, err);
}

#define SPELLINGS(ROW)                                                                             \
	ROW("portable", "@ENTRIES@", write_portable)                                               \
	ROW("lld", "@ENTRIES@", write_symbols)                                                     \
	ROW("gold", TEMPLATE_GOLD_ORDERING, write_section_lines)                                   \
	ROW("bfd", TEMPLATE_BFD, write_statements)                                                 \
	ROW("bfd-2.43", TEMPLATE_BFD_ORDERING, write_statements)

#define NAME_OF(name, template, write) name,
#define SPELLING_OF(name, template, write) {template, write},

const char *const spelling_names[] = {SPELLINGS(NAME_OF) NULL};
static const struct spelling spellings[] = {SPELLINGS(SPELLING_OF)};

static const struct spelling *find_spelling(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(spellings); i++)
		if (!name || text_equals(name, spelling_names[i]))
			return &spellings[i];
	return NULL;
}

enum of_status order_write(const struct spelling_request *request, FILE *file, struct of_error *err)
{
	const struct spelling *spelling = find_spelling(request->linker);
	if (!spelling)
		return FAIL(err, OF_E_USAGE,
			    "there is no spelling '%s'; use portable, lld, gold, bfd or bfd-2.43",
			    request->linker);
	struct spelling_request with_map = *request;
	AUTO(link_map) struct link_map *map = NULL;
	if (request->map_path) {
		TRY(link_map_read_for(request->map_path, request->binary, &map, err));
		with_map.map = map;
	}
	const char *template = spelling->template;
	template_print_until_field(&template, file);
	TRY(spelling->write(&with_map, file, err));
	template_print_until_field(&template, file);
	return OF_OK;
}
