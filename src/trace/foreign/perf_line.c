#include "trace/foreign/perf_line.h"

#include "trace/scan.h"

static char *writable(char *line, const char *inside)
{
	return line + (inside - line);
}

/* Microseconds, or with --ns nanoseconds. */
static bool scan_time(const char **cursor, uint64_t *time)
{
	const char *at = *cursor;
	uint64_t seconds, fraction;
	if (!scan_decimal(&at, &seconds) || !scan_text(&at, "."))
		return false;
	const char *digits = at;
	if (!scan_decimal(&at, &fraction) || (at - digits != 6 && at - digits != 9) || *at != ':')
		return false;
	*time = seconds * NANOSECONDS_PER_SECOND + fraction * (at - digits == 6 ? 1000 : 1);
	*cursor = at + 1;
	return true;
}

static void parse_ids(const char *word, struct perf_heading *heading)
{
	heading->process = heading->thread = 0;
	if (word && scan_decimal(&word, &heading->process))
		heading->thread = heading->process;
	if (word && scan_text(&word, "/"))
		scan_decimal(&word, &heading->thread);
}

/* An address that ends the line must not be a name such as `add` or `facade`. */
static bool starts_with_address(const char *text)
{
	const char *at = text;
	uint64_t number;
	if (!scan_hex(&at, &number))
		return false;
	return *at ? scan_blanks(&at) && *at != '(' : is_digit(*text) || at - text == 16;
}

/* Moves past the period and the event, either of which may be missing. */
static void parse_event(char *text, struct perf_heading *heading)
{
	heading->event = "";
	heading->rest = text;
	const char *at = text;
	uint64_t number;
	bool has_period = scan_decimal(&at, &number) && (scan_blanks(&at) || !*at);
	const char *word = has_period ? at : text, *end = skip_word(word);
	if (end > word && end[-1] == ':' && !text_after(word, "PERF_RECORD_")) {
		heading->event = word;
		heading->rest = writable(text, skip_blanks(end));
		*writable(text, end - 1) = '\0';
	} else if (has_period && (!*at || starts_with_address(at))) {
		heading->rest = writable(text, word);
	}
}

/* A command's name may have spaces, so the time is what anchors the line. */
bool perf_parse_heading(char *line, struct perf_heading *heading)
{
	const char *ids = NULL;
	for (const char *word = skip_blanks(line); *word; word = skip_blanks(skip_word(word))) {
		const char *rest = word;
		if (scan_time(&rest, &heading->time) && (!*rest || scan_blanks(&rest))) {
			parse_ids(ids, heading);
			parse_event(writable(line, rest), heading);
			return true;
		}
		if (*word != '[')
			ids = word;
	}
	return false;
}

/* Cuts off a last `(PATH)`. Both a path and a demangled name may have brackets of their own. */
static const char *cut_path(char *text)
{
	char *end = text + strlen(text);
	if (end == text || end[-1] != ')')
		return NULL;
	size_t depth = 0;
	for (char *at = end; at-- > text;) {
		depth += *at == ')';
		if (*at != '(' || --depth)
			continue;
		if (at > text && !is_blank(at[-1]))
			return NULL;
		*at = end[-1] = '\0';
		if (text_ends_with(at + 1, " (deleted)"))
			*(end - sizeof " (deleted)") = '\0';
		return at + 1;
	}
	return NULL;
}

/* The fields insnlen and insn. */
static void cut_instruction(char *text)
{
	char *field = strstr(text, " ilen: ");
	field = field ? field : strstr(text, " insn: ");
	if (field)
		*field = '\0';
}

bool perf_parse_frame(char *text, struct perf_frame *frame)
{
	*frame = (struct perf_frame){0};
	const char *at = text;
	if (!scan_hex(&at, &frame->address) || (*at && !scan_blanks(&at)))
		return false;
	char *name = writable(text, at);
	cut_instruction(name);
	frame->path = cut_path(name);
	name = text_trim(name);
	char *plus = strrchr(name, '+');
	const char *digits = plus ? text_after(plus, "+0x") : NULL;
	frame->has_offset = digits && scan_hex(&digits, &frame->offset) && !*digits;
	if (frame->has_offset)
		*plus = '\0';
	char *version = strchr(name, '@');
	if (version && version > name && !text_equals(version, "@plt"))
		*version = '\0';
	frame->name = *name && !text_equals(name, "[unknown]") ? name : NULL;
	return true;
}

bool perf_frame_has_other_fields(const struct perf_frame *frame)
{
	const char *name = frame->name, *path = frame->path;
	/* The names that a JIT compiler gives can be any text. */
	if (path && (text_ends_with(path, ".map") || strstr(path, "/jitted-")))
		return false;
	return name && (strstr(name, " (/") || strstr(name, " ([") ||
			(is_digit(*name) && starts_with_address(name)));
}

bool perf_parse_mapping(char *text, struct perf_mapping *mapping)
{
	const char *at = skip_blanks(skip_word(text));
	char *closing = strstr(text, "]: ");
	if (!text_after(text, "PERF_RECORD_MMAP") || !closing ||
	    !scan_decimal(&at, &mapping->process) || !(at = strchr(at, '[')) ||
	    !scan_text(&at, "[") || !scan_number(&at, &mapping->start) || !scan_text(&at, "(") ||
	    !scan_number(&at, &mapping->length) || !scan_text(&at, ") @ ") ||
	    !scan_number(&at, &mapping->file_offset) || at > closing)
		return false;
	const char *permissions = skip_blanks(closing + 2), *end = skip_word(permissions);
	mapping->path = skip_blanks(end);
	mapping->build_id = NULL;
	if (scan_text(&at, " <") && closing[-1] == '>') {
		closing[-1] = '\0';
		mapping->build_id = at;
	}
	return memchr(permissions, 'x', end - permissions) != NULL;
}
