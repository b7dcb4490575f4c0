#include "trace/foreign/perf_line.h"

#include "trace/scan.h"

enum {
	COMMAND_WIDTH = 16,
	TIME_WIDTH = 12,
	PERIOD_WIDTH = 10,
	NUMBER_WIDTH = 16,
	FLAGS_WIDTH = 24, /* blank, except in a trace of branches */
};

/* A word, and how far its end is from the end of the word before. */
struct word {
	const char *start, *end;
	size_t width;
};

static struct word word_after(const char *text)
{
	const char *start = skip_blanks(text), *end = skip_word(start);
	return (struct word){start, end, end - text};
}

#define EACH_WORD(each, text)                                                                      \
	for (struct word each = word_after(text); *(each).start; (each) = word_after((each).end))

static bool consists_of(struct word word, const char *characters)
{
	return *word.start && word.start + strspn(word.start, characters) == word.end;
}

static bool is_decimal(struct word word)
{
	return consists_of(word, "0123456789");
}

static bool is_hex(struct word word)
{
	return consists_of(word, "0123456789abcdef");
}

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

static bool is_record(struct word word)
{
	return text_after(word.start, "PERF_RECORD_") != NULL;
}

static bool is_event(struct word word)
{
	return word.end > word.start + 1 && word.end[-1] == ':' && !is_record(word);
}

static bool is_period(struct word word)
{
	if (!is_decimal(word) || word.width > NUMBER_WIDTH)
		return false;
	const char *next = skip_blanks(word.end);
	return word.width == PERIOD_WIDTH + 1 || !*next || is_event(word_after(next)) ||
	       starts_with_address(next);
}

/* Moves past the period and the event, either of which may be missing. */
static void parse_event(char *text, struct perf_heading *heading)
{
	struct word word = word_after(text);
	if (is_period(word)) {
		text = writable(text, word.end);
		word = word_after(text);
	}
	heading->event = "";
	heading->rest = text;
	if (is_event(word)) {
		heading->event = word.start;
		heading->rest = writable(text, word.end);
		heading->rest[-1] = '\0';
	}
}

static bool is_ids(struct word word)
{
	return consists_of(word, "0123456789/") || text_after(word.start, "-1");
}

/* A command's name may have spaces and colons, so the time is the best anchor. */
static bool parse_timed_heading(char *line, struct perf_heading *heading)
{
	const char *ids = NULL;
	EACH_WORD(word, line)
	{
		const char *rest = word.start;
		if (scan_time(&rest, &heading->time) && rest == word.end) {
			heading->has_time = true;
			heading->is_aligned = word.width > TIME_WIDTH;
			parse_ids(ids, heading);
			parse_event(writable(line, rest), heading);
			return true;
		}
		if (is_ids(word))
			ids = word.start;
	}
	return false;
}

/* A word of the command's name can end in a colon too, but then it follows no number. */
static const char *find_event(const char *line)
{
	const char *first = NULL;
	bool follows_number = false;
	EACH_WORD(word, line)
	{
		if (is_record(word) || (is_event(word) && follows_number))
			return word.start;
		if (is_event(word) && (!first || word.width > 1))
			first = word.start;
		if (is_hex(word) && word.width > NUMBER_WIDTH)
			break;
		follows_number |= is_ids(word);
	}
	return first;
}

static bool parse_untimed_heading(char *line, struct perf_heading *heading)
{
	const char *event = find_event(line), *ids = NULL;
	if (!event)
		return false;
	for (struct word word = word_after(line); word.start < event; word = word_after(word.end)) {
		bool is_last = skip_blanks(word.end) == event;
		if (is_ids(word) && !(is_last && is_decimal(word) && word.width >= PERIOD_WIDTH))
			ids = word.start;
	}
	heading->is_aligned = true;
	parse_ids(ids, heading);
	parse_event(writable(line, event), heading);
	return true;
}

bool perf_parse_heading(char *line, bool needs_time, struct perf_heading *heading)
{
	*heading = (struct perf_heading){0};
	return parse_timed_heading(line, heading) ||
	       (!needs_time && parse_untimed_heading(line, heading));
}

char *perf_find_own_frame(const struct perf_heading *heading)
{
	char *rest = heading->rest;
	struct word first = word_after(rest);
	if (!heading->is_aligned)
		return writable(rest, first.start);
	/* The heading ends in a space of its own. */
	bool starts_with_other_field =
		is_hex(first) &&
		(first.width == NUMBER_WIDTH + 1 || first.width == NUMBER_WIDTH + 1 + FLAGS_WIDTH);
	const char *found = starts_with_other_field ? NULL : first.start;
	EACH_WORD(word, first.end)
	if (is_hex(word) && word.width > NUMBER_WIDTH)
		found = word.start;
	return found ? writable(rest, found) : NULL;
}

/* Without call chains, perf aligns the name of the command to the right. */
static bool starts_with_command_column(const char *line)
{
	return strcspn(line, "\r\n") > COMMAND_WIDTH && *line == ' ' &&
	       line[COMMAND_WIDTH - 1] != ' ' && line[COMMAND_WIDTH] == ' ';
}

bool perf_line_has_columns(const char *line)
{
	if (starts_with_command_column(line) && line[strcspn(line, "\r\n") - 1] == ' ')
		return true;
	EACH_WORD(word, line)
	if (is_hex(word) && word.width > NUMBER_WIDTH && word.width <= NUMBER_WIDTH + 2 &&
	    (*line == '\t' || word.end - word.start >= 6))
		return true;
	return false;
}

/* Cuts off a last `(PATH)`. Both a path and a demangled name may have brackets of their own. */
static char *cut_path(char *text)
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

static void cut_labelled_fields(char *line)
{
	static const char *const labels[] = {" ABI:", " ilen: ", " insn: ", "\t IPC: "};
	for (size_t i = 0; i < COUNT_OF(labels); i++) {
		char *field = strstr(line, labels[i]);
		if (field)
			*field = '\0';
	}
}

bool perf_is_chain_frame(const char *line)
{
	uint64_t address;
	const char *at = skip_blanks(line);
	return *line == '\t' && scan_hex(&at, &address) && (!*at || strchr(" \t\r\n", *at));
}

static bool has_time(const char *line)
{
	EACH_WORD(word, line)
	{
		const char *rest = word.start;
		uint64_t time;
		if (scan_time(&rest, &time) && rest == word.end)
			return true;
	}
	return false;
}

/* The name of a thread can start with `#` too. */
static bool is_comment(const char *line)
{
	return *skip_blanks(line) == '#' && !has_time(line) &&
	       !(starts_with_command_column(line) && find_event(line));
}

bool perf_says_nothing(const char *line)
{
	const char *text = skip_blanks(line);
	return !*text || is_comment(line) || (*line == '|' && is_digit(line[1])) ||
	       text_after(text, "PERF_RECORD_FINISHED");
}

void perf_cut_line_end(char *line)
{
	cut_labelled_fields(line);
	for (size_t length = strlen(line); length && strchr(" \t\r", line[length - 1]);)
		line[--length] = '\0';
}

static bool is_page_size(struct word word)
{
	size_t digits = strspn(word.start, "0123456789");
	return digits ? word.start + digits + 1 == word.end && strchr("BKMG", word.end[-1])
		      : word.end - word.start == 3 && text_after(word.start, "N/A");
}

/* The fields phys_addr, data_page_size and code_page_size, which end a line. */
static void cut_unlabelled_fields(char *text)
{
	const char *end = text;
	EACH_WORD(word, text)
	if (!is_page_size(word) && !(is_hex(word) && word.width == NUMBER_WIDTH))
		end = word.end;
	*writable(text, end) = '\0';
}

/* Cuts off a last `+0xOFFSET`. */
static bool cut_offset(char *text, uint64_t *offset)
{
	char *plus = strrchr(text, '+');
	const char *digits = plus ? text_after(plus, "+0x") : NULL;
	if (!digits || !scan_hex(&digits, offset) || *digits)
		return false;
	*plus = '\0';
	return true;
}

bool perf_parse_frame(char *text, struct perf_frame *frame)
{
	*frame = (struct perf_frame){0};
	const char *at = text;
	if (!scan_hex(&at, &frame->address) || (*at && !is_blank(*at)))
		return false;
	char *name = writable(text, at);
	cut_unlabelled_fields(name);
	char *path = cut_path(name);
	uint64_t file_offset; /* the field dsoff */
	if (path)
		cut_offset(path, &file_offset);
	frame->path = path;
	name = text_trim(name);
	frame->has_offset = cut_offset(name, &frame->offset);
	char *version = strchr(name, '@');
	if (version && version > name && !text_equals(version, "@plt"))
		*version = '\0';
	frame->name = *name && !text_equals(name, "[unknown]") ? name : NULL;
	return true;
}

/* A branch ends in `/PREDICTION/TRANSACTION/ABORT/`. */
static bool has_branch(const char *text)
{
	for (const char *at = text; (at = strchr(at, '/')); at++)
		if (at[1] && strchr("MP-", at[1])) {
			const char *flags = at + 2 + (at[2] == 'N');
			if (text_after(flags, "/-/-/") || text_after(flags, "/X/-/") ||
			    text_after(flags, "/X/A/") || text_after(flags, "/-/A/"))
				return true;
		}
	return false;
}

const char *perf_unreadable_field(const char *text)
{
	if (has_branch(text))
		return "brstack";
	struct word address = word_after(text);
	if (*text == '\t' && address.width == NUMBER_WIDTH + 1 && *address.end == '\t')
		return "brstackinsn";
	return strstr(text, " => ") ? "addr" : NULL;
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
