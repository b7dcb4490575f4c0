/* Folded stacks, the input of flame graphs: `outer;inner WEIGHT`. */
#include <stdlib.h>

#include "trace/plausible_name.h"
#include "trace/scan.h"
#include "trace/symbolizer.h"

/* Cuts the weight off @line. A fraction is rounded. */
static bool cut_weight(char *line, uint64_t *weight)
{
	const char *word = cut_last_word(line);
	if (!word || !scan_decimal(&word, weight))
		return false;
	if (scan_text(&word, ".") && is_digit(*word)) {
		*weight += *word >= '5' && *weight < UINT64_MAX;
		word += strspn(word, "0123456789");
	}
	return !*word;
}

/* Cuts off a collapser's `_[k]` or the like, and returns its letter, or 0. */
static char cut_annotation(char *name)
{
	size_t length = strlen(name);
	if (length <= 4 || !text_after(name + length - 4, "_[") || name[length - 1] != ']' ||
	    !strchr("kij", name[length - 2]))
		return 0;
	name[length - 4] = '\0';
	return name[length - 2];
}

static enum of_status add_frame(struct symbolizer *symbolizer, char *name, index_array *frames,
				struct of_error *err)
{
	char annotation = cut_annotation(name);
	/* Inlined code lies in the frame before it. */
	if (annotation == 'i')
		return OF_OK;
	struct reported_code code = {.name = *name ? name : "[unknown]"};
	TRY(symbolizer_use_object(symbolizer, annotation == 'k' ? PERF_KERNEL : UNNAMED_OBJECT,
				  NULL, &code.object, err));
	bool is_placeholder = *code.name == '[' || text_after(name, "0x");
	uint32_t symbol;
	if (annotation == 'j' || is_placeholder)
		TRY(symbolizer_add_other(symbolizer, code.object, code.name,
					 is_placeholder ? CODE_UNKNOWN : CODE_METHOD, &symbol,
					 err));
	else
		TRY(symbolizer_find(symbolizer, &code, &symbol, err));
	return ARRAY_PUSH(*frames, symbol, err);
}

static enum of_status read_folded(struct trace_reading *reading, struct of_error *err)
{
	TRY(reading_begin_run(
		reading, (struct run_header){.content = RUN_HAS_STACKS, .cost_unit = UNIT_WEIGHT},
		err));
	AUTO_FREE index_array frames = {0};
	TRY_EACH_LINE (line, input_content_line, reading->input, err) {
		struct event event = {.kind = EVENT_STACK};
		if (!cut_weight(line, &event.amount))
			return FAIL_AT_LINE(reading->input, err,
					    "expected a stack, a space and a weight, such as "
					    "`main;parse 12`; collapse the stacks again");
		frames.count = 0;
		for (char *name; (name = strsep(&line, ";"));)
			TRY(add_frame(reading->symbolizer, text_trim(name), &frames, err));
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
	const char *frame = strchr(frames, ';');
	if (!frame)
		return false;
	for (; frame; frame = strchr(frame + 1, ';'))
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
