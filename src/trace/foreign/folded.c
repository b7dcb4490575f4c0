/* Folded stacks, the input of flame graphs: `outer;inner WEIGHT`. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#include "trace/plausible_name.h"
#include "trace/scan.h"
#include "trace/symbolizer.h"

/* A fraction is rounded. awk and Perl write a large one as `1.2e+09`. */
static bool parse_weight(const char *word, uint64_t *weight)
{
	if (parse_decimal(word, weight))
		return true;
	if (!is_digit(*word) || !scan_decimal(&word, weight))
		return false;
	long double value = *weight, place = 1;
	if (scan_text(&word, ".")) {
		for (; is_digit(*word); word++)
			value += (*word - '0') * (place /= 10);
	}
	bool is_small = scan_text(&word, "e-");
	uint64_t exponent = 0;
	if ((is_small || scan_text(&word, "e+")) && !scan_decimal(&word, &exponent))
		return false;
	value = roundl(value * powl(is_small ? 0.1L : 10, exponent));
	*weight = value < (long double)UINT64_MAX ? (uint64_t)value : UINT64_MAX;
	return !*word;
}

static bool cut_weight(char *line, uint64_t *weight)
{
	const char *word = cut_last_word(line);
	return word && parse_weight(word, weight);
}

/* Cuts off a collapser's `_[k]` or the like, and returns its letter, or 0. */
static char cut_annotation(char *name)
{
	size_t length = strlen(name);
	if (length <= 4 || !text_after(name + length - 4, "_[") || name[length - 1] != ']' ||
	    !strchr("kijw01", name[length - 2]))
		return 0;
	name[length - 4] = '\0';
	return name[length - 2];
}

/* `f+0x1a` from DTrace and bcc, `f+26` from bpftrace, and `f@@VERSION` from perf. */
static void cut_offset_and_version(char *name)
{
	char *plus = strrchr(name, '+');
	const char *digits = plus ? plus + 1 : NULL;
	uint64_t offset;
	if (plus && plus > name && scan_number(&digits, &offset) && !*digits)
		*plus = '\0';
	char *version = strchr(name, '@');
	if (version && version > name && (version[1] == '@' || isupper((unsigned char)version[1])))
		*version = '\0';
}

/* DTrace writes MODULE`FUNCTION. */
static const char *cut_module(char **name)
{
	char *module = *name, *end = strchr(module, '`');
	if (!end || end == module || !end[1] || memchr(module, ' ', end - module))
		return UNNAMED_OBJECT;
	*end = '\0';
	*name = end + 1;
	return module;
}

static enum code_kind kind_of_frame(const char *name, char annotation)
{
	if (*name == '[' || text_after(name, "0x"))
		return CODE_UNKNOWN;
	if (annotation && strchr("j01", annotation))
		return CODE_METHOD;
	return text_ends_with(name, "@plt") ? CODE_STUB : CODE_FUNCTION;
}

static enum of_status add_frame(struct symbolizer *symbolizer, char *name, index_array *frames,
				struct of_error *err)
{
	char annotation = cut_annotation(name);
	/* Inlined code lies in the frame before it, and bcc puts dashes between two stacks. */
	if (annotation == 'i' || text_equals(name, "-") || text_equals(name, "--"))
		return OF_OK;
	const char *object = cut_module(&name);
	cut_offset_and_version(name);
	struct reported_code code = {.name = *name ? name : "[unknown]"};
	TRY(symbolizer_use_object(symbolizer, annotation == 'k' ? PERF_KERNEL : object, NULL,
				  &code.object, err));
	enum code_kind kind = kind_of_frame(code.name, annotation);
	uint32_t symbol;
	if (kind == CODE_FUNCTION)
		TRY(symbolizer_find(symbolizer, &code, &symbol, err));
	else
		TRY(symbolizer_add_other(symbolizer, code.object, code.name, kind, &symbol, err));
	return ARRAY_PUSH(*frames, symbol, err);
}

/* Where the frame at @text ends. Rust's array types, such as `[u8; 32]`, have semicolons too. */
static const char *end_of_frame(const char *text)
{
	for (size_t depth = 0; *text; text++) {
		if (*text == ';' && !(depth && text[1] == ' '))
			break;
		depth += *text == '[';
		depth -= depth && *text == ']';
	}
	return text;
}

static enum of_status read_stack(struct symbolizer *symbolizer, char *stack, index_array *frames,
				 struct of_error *err)
{
	frames->count = 0;
	while (*stack) {
		char *name = stack;
		stack += end_of_frame(name) - name;
		if (*stack)
			*stack++ = '\0';
		TRY(add_frame(symbolizer, text_trim(name), frames, err));
	}
	return frames->count ? OF_OK : add_frame(symbolizer, stack, frames, err);
}

static bool has_two_weights(char *line)
{
	uint64_t before, after;
	return cut_weight(line, &after) && cut_weight(line, &before);
}

/* `perf report -g folded` writes `12 main;parse` or `3.50% main;parse`. */
static bool starts_with_weight(const char *line)
{
	const char *stack = line + strspn(line, "0123456789.%");
	return is_digit(*line) && *stack == ' ' && !is_blank(stack[1]) && strchr(stack, ';') &&
	       !is_digit(line[strlen(line) - 1]);
}

static enum of_status refuse_comparison(struct input *input, struct of_error *err)
{
	struct trace_head head = {0};
	TRY(input_peek(input, &head.text, &head.length, err));
	if (!head_has_only(&head, has_two_weights))
		return OF_OK;
	return FAIL(err, OF_E_INPUT,
		    "%s: each stack has two weights, as in a differential flame graph; give one of "
		    "the two files that were compared",
		    input->name);
}

static enum of_status read_folded(struct trace_reading *reading, struct of_error *err)
{
	TRY(refuse_comparison(reading->input, err));
	TRY(reading_begin_run(
		reading, (struct run_header){.content = RUN_HAS_STACKS, .cost_unit = UNIT_WEIGHT},
		err));
	AUTO_FREE index_array frames = {0};
	TRY_EACH_LINE (line, input_content_line, reading->input, err) {
		struct event event = {.kind = EVENT_STACK};
		if (parse_weight(line, &event.amount))
			*line = '\0'; /* samples that had no stack */
		else if (!cut_weight(line, &event.amount))
			return FAIL_AT_LINE(
				reading->input, err,
				"expected a stack, a space and a weight, such as "
				"`main;parse 12`; collapse the stacks again, or for "
				"`perf report -g folded`, give the output of `perf script`");
		TRY(read_stack(reading->symbolizer, line, &frames, err));
		event.frames = frames.items;
		event.depth = frames.count;
		TRY(sink_accept(reading->sink, &event, err));
	}
	return OF_OK;
}

static bool is_name_and_weight(char *line)
{
	uint64_t weight;
	return cut_weight(line, &weight) && name_is_plausible(line);
}

/* A table with semicolons between its columns has numbers where frames would be. */
static bool is_stack(const char *frames)
{
	const char *frame = end_of_frame(frames);
	if (!*frame)
		return false;
	for (; *frame; frame = end_of_frame(frame + 1))
		if (is_blank(frame[1]) || (is_digit(frame[1]) && !text_after(frame + 1, "0x")))
			return false;
	return true;
}

static bool recognizes(const struct trace_head *head)
{
	struct head_lines lines;
	head_lines_init(&lines, head);
	size_t stacks = 0, others = 0;
	uint64_t weight;
	for (char *line; (line = head_lines_next(&lines));) {
		if (!head->is_in_directory && starts_with_weight(line))
			return true;
		bool has_weight = cut_weight(line, &weight);
		stacks += has_weight && is_stack(line);
		others += !has_weight;
	}
	/* A few bad lines make it a damaged file of this format, whose reader can say where. */
	return stacks > others ||
	       (!head->is_in_directory && head_has_only(head, is_name_and_weight));
}

const struct trace_reader folded_reader = {
	.name = "folded",
	.summary = "folded stacks, as flame graphs take them",
	.recognizes = recognizes,
	.read = read_folded,
};
