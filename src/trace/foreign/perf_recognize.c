#include "trace/foreign/perf_recognize.h"

#include "trace/foreign/perf_line.h"
#include "trace/scan.h"

enum {
	LINES_TO_RECOGNIZE = 8
};

static char *next_telling_line(struct head_lines *lines)
{
	char *line;
	do
		line = strsep(&lines->next, "\n");
	while (line && (perf_says_nothing(line) || *skip_blanks(line) == '\r'));
	return line;
}

static bool starts_with_sample(const struct trace_head *head)
{
	struct head_lines lines;
	head_lines_init(&lines, head);
	char *line = next_telling_line(&lines);
	if (!line)
		return false;
	perf_cut_line_end(line);
	struct perf_heading heading;
	if (!perf_parse_heading(line, false, &heading))
		return false;
	return heading.has_time || strstr(heading.rest, "PERF_RECORD_") ||
	       strstr(heading.rest, "+0x") || perf_line_has_columns(heading.rest) ||
	       (lines.next && perf_is_chain_frame(lines.next + strspn(lines.next, " \r\n")));
}

/* Such as `cpu-clock:u`, which is followed by columns and not by a sentence. */
static bool has_event(char *line)
{
	perf_cut_line_end(line);
	struct perf_heading heading;
	return perf_parse_heading(line, false, &heading) && strpbrk(heading.event, ":-/") &&
	       (!*heading.rest || text_after(heading.rest, "  "));
}

/* Such text lacks the fields to be read, and the refusal can name them. */
static bool has_only_columns(const struct trace_head *head)
{
	struct head_lines lines;
	head_lines_init(&lines, head);
	size_t count = 0;
	for (char *line; count < LINES_TO_RECOGNIZE && (line = next_telling_line(&lines));
	     count++) {
		if (perf_is_chain_frame(line) && perf_line_has_columns(line))
			return true;
		bool leads_chain = lines.next && perf_is_chain_frame(lines.next);
		if (!leads_chain && !perf_line_has_columns(line) && !has_event(line))
			return false;
	}
	return count > 0;
}

bool perf_recognize(const struct trace_head *head)
{
	return starts_with_sample(head) || (!head->is_in_directory && has_only_columns(head));
}
