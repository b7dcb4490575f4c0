#include "names/list.h"

#include <inttypes.h>
#include <stdlib.h>

#include "names/section_prefix.h"
#include "names/symbol.h"

void list_reader_deinit(struct list_reader *reader)
{
	free(reader->literal.items);
}

char *list_skip_comments(struct list_reader *reader, char *text)
{
	for (;;) {
		if (reader->comment_line) {
			char *end = strstr(text, "*/");
			if (!end)
				return text + strlen(text);
			reader->comment_line = 0;
			text = end + 2;
		}
		text += strspn(text, " \t\r\f\v");
		if (!text_after(text, "/*"))
			return text;
		reader->comment_line = reader->input->line_number;
		text += 2;
	}
}

enum of_status list_next_line(struct list_reader *reader, char **line, struct of_error *err)
{
	for (;;) {
		TRY(input_line(reader->input, line, err));
		if (!*line && reader->comment_line)
			return FAIL(err, OF_E_INPUT,
				    "%s:%" PRIu64 ": this comment never ends; close it with */",
				    reader->input->name, reader->comment_line);
		if (!*line)
			return OF_OK;
		const char *text = *line = list_skip_comments(reader, text_trim(*line));
		if (text_after(text, "<<<<<<< "))
			return FAIL_AT_LINE(
				reader->input, err,
				"a merge conflict; keep one side, or generate the file again");
		if (*text && (*text != '#' || reader->gives_remarks) && !text_after(text, "//"))
			return OF_OK;
	}
}

char *list_find_comment(char *line)
{
	for (char *at = line; (at = strpbrk(at, "#/")); at++)
		if ((at == line || at[-1] == ' ' || at[-1] == '\t') &&
		    (*at == '#' || at[1] == '/' || at[1] == '*'))
			return at;
	return NULL;
}

/* The length of an escape such as `[*]` at @text, whose second character is the one meant; or 0. */
static size_t escape_length(const char *text)
{
	if (text[0] == '[' && text[1] && strchr("*?[]", text[1]) && text[2] == ']')
		return 3;
	if (text_after(text, "[\\\\]"))
		return 4;
	return text[0] == '\\' && text[1] && strchr("*?[]\\", text[1]) ? 2 : 0;
}

static bool has_wildcards(const char *name)
{
	/* The names of Go and Objective-C have brackets and stars of their own. */
	if (strpbrk(name, "( "))
		return false;
	while ((name = strpbrk(name, "*?[\\"))) {
		size_t escape = escape_length(name);
		if (!escape && *name != '\\')
			return true;
		name += escape ? escape : 1;
	}
	return false;
}

static void remove_escapes(char *name)
{
	for (const char *from = name; *from; name++) {
		size_t escape = escape_length(from);
		*name = from[escape > 0];
		from += escape ? escape : 1;
	}
	*name = '\0';
}

static size_t section_prefix_length(const char *text)
{
	const char *name = text_after(text, ".text.");
	/* `.text*.f` is f under any prefix. */
	name = name ? name : text_after(text, ".text*.");
	return name ? (size_t)(name - text) : 0;
}

/* Where BOLT's `/1` or `/main.c/1` starts, or NULL. */
static char *find_local_number(char *name)
{
	char *first = strchr(name, '/');
	const char *number = first ? strrchr(first, '/') + 1 : "";
	uint64_t value;
	return first != name && scan_decimal(&number, &value) && !*number ? first : NULL;
}

/* Call it before @text is changed. */
static enum of_status keep_literal(struct list_reader *reader, const char *text,
				   struct list_entry *entry, struct of_error *err)
{
	if (entry->literal)
		return OF_OK;
	reader->literal.count = 0;
	TRY(text_append_string(&reader->literal, text + section_prefix_length(text), err));
	entry->literal = reader->literal.items;
	return OF_OK;
}

static enum of_status read_name(struct list_reader *reader, char *word, struct list_entry *entry,
				struct of_error *err)
{
	char *name = word + section_prefix_length(word);
	entry->is_catch_all = section_is_catch_all(word);
	if (entry->is_catch_all || !*name || text_equals(word, ".text"))
		return OF_OK;
	entry->name = name;
	entry->is_section = name > word;
	char *number = entry->is_section ? NULL : find_local_number(name);
	if (number) {
		TRY(keep_literal(reader, word, entry, err));
		*number = '\0';
	}
	if (!entry->is_section || !strpbrk(name, "*?[\\"))
		return OF_OK;
	entry->is_pattern = has_wildcards(name);
	if (!entry->is_pattern) {
		TRY(keep_literal(reader, word, entry, err));
		remove_escapes(name);
	}
	return OF_OK;
}

enum of_status list_read_word(struct list_reader *reader, char *word, struct list_entry *entry,
			      struct of_error *err)
{
	*entry = (struct list_entry){0};
	return read_name(reader, word, entry, err);
}

static char *skip_architecture(char *line)
{
	static const char *const architectures[] = {
		"arm:", "armv7:", "arm64:", "arm64e:", "i386:", "ppc:", "ppc64:", "x86_64:"};
	for (size_t i = 0; i < COUNT_OF(architectures); i++) {
		const char *rest = text_after(line, architectures[i]);
		if (rest && *rest != ':')
			return line + (rest - line);
	}
	return line;
}

/* Objective-C names have colons too, so one separates only after the name of an object file. */
static char *skip_object(char *line)
{
	char *colon = strchr(line, ':');
	size_t length = colon ? (size_t)(colon - line) : 0;
	if (length && line[length - 1] == ')')
		length--;
	return length > 2 && memcmp(line + length - 2, ".o", 2) == 0 ? colon + 1 : line;
}

enum of_status list_read_line(struct list_reader *reader, char *line, struct list_entry *entry,
			      struct of_error *err)
{
	*entry = (struct list_entry){0};
	if (strchr(line, '\r'))
		return FAIL_AT_LINE(reader->input, err,
				    "a carriage return inside the line; save the file with LF or "
				    "CRLF line endings");
	if (strchr(line, ':') && !text_after(line, ".text."))
		line = text_trim(skip_object(skip_architecture(line)));
	char *comment = list_find_comment(line);
	if (comment) {
		TRY(keep_literal(reader, line, entry, err));
		list_skip_comments(reader, comment);
		*comment = '\0';
		line = text_trim(line);
	}
	return read_name(reader, line, entry, err);
}

static bool is_known(const struct known_names *known, const char *name)
{
	return known && known->has(known->context, name);
}

const char *list_entry_symbol(const struct list_entry *entry, const struct known_names *known)
{
	const char *name =
		entry->literal && is_known(known, entry->literal) ? entry->literal : entry->name;
	const char *rest = entry->is_section ? section_prefix_skip(name) : NULL;
	if (!rest || is_known(known, name))
		return name;
	/* `exit.part.0` is a clone of `exit`. */
	struct parsed_name parsed = name_parse(name);
	bool is_clone_of_prefix = parsed.suffixes && parsed.stem_length < (size_t)(rest - name);
	return is_clone_of_prefix && !is_known(known, rest) ? name : rest;
}
