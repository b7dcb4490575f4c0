#include "trace/cygprofile/log_file.h"

#include <stdlib.h>

#include "base/key_sort.h"
#include "trace/scan.h"

enum {
	FEWEST_RECORDS_TO_COMPACT = 1 << 16
};

struct log_parser {
	struct log_set *set;
	struct input *input;
	bool has_header, is_merged;
	uint64_t start, end;
	uint32_t mapping;

	/* A record waits here for the next one, which shows whether its time is right. */
	struct log_record pending;
	bool has_pending, pending_is_foreign, has_earlier;
	uint64_t earlier_time;
};

void log_set_deinit(struct log_set *set)
{
	free(set->mappings.items);
	free(set->records.items);
	id_table_deinit(&set->mapping_ids);
	arena_deinit(&set->arena);
}

int log_record_by_time(const struct log_record *a, const struct log_record *b)
{
	return a->time != b->time ? COMPARE(a->time, b->time) : COMPARE(a->sequence, b->sequence);
}

/* Sorts by these members, the last of which counts most. qsort() fell out of the caches. */
static enum of_status sort_records(struct log_set *set, const size_t *members, size_t member_count,
				   struct of_error *err)
{
	size_t count = set->records.count;
	AUTO_FREE struct keyed_index *order = NULL;
	TRY(ALLOCATE(order, count, err));
	for (size_t i = 0; i < count; i++)
		order[i].index = i;
	for (const size_t *member = members; member < members + member_count; member++) {
		for (size_t i = 0; i < count; i++)
			memcpy(&order[i].key, (char *)&set->records.items[order[i].index] + *member,
			       sizeof order->key);
		TRY(key_sort(order, count, err));
	}
	struct log_record *sorted;
	TRY(ALLOCATE(sorted, count, err));
	for (size_t i = 0; i < count; i++)
		sorted[i] = set->records.items[order[i].index];
	free(set->records.items);
	set->records.items = sorted;
	set->records.capacity = count;
	return OF_OK;
}

enum of_status log_set_sort_by_time(struct log_set *set, struct of_error *err)
{
	static const size_t members[] = {offsetof(struct log_record, sequence),
					 offsetof(struct log_record, time)};
	return sort_records(set, members, COUNT_OF(members), err);
}

static bool is_repeat(const struct log_record *a, const struct log_record *b)
{
	return a->mapping == b->mapping && a->offset == b->offset && a->process == b->process &&
	       a->thread == b->thread;
}

enum of_status log_set_compact(struct log_set *set, struct of_error *err)
{
	static const size_t members[] = {
		offsetof(struct log_record, thread), offsetof(struct log_record, process),
		offsetof(struct log_record, offset), offsetof(struct log_record, mapping)};
	TRY(sort_records(set, members, COUNT_OF(members), err));
	struct log_record *records = set->records.items;
	size_t kept = 0;
	ARRAY_EACH (record, set->records) {
		if (!kept || !is_repeat(&records[kept - 1], record))
			records[kept++] = *record;
		else if (log_record_by_time(record, &records[kept - 1]) < 0)
			records[kept - 1] = *record;
	}
	set->records.count = set->settled_records = kept;
	return OF_OK;
}

/*
 * The 2011 logger reads seconds and microseconds apart, so near the turn of a second a record can
 * be a whole second off. The order of lines is always true. @next is NULL after the last.
 */
static uint64_t repaired_time(const struct log_parser *parser, const struct log_record *next)
{
	const uint64_t second = NANOSECONDS_PER_SECOND;
	uint64_t time = parser->pending.time, earlier = parser->earlier_time;
	if (parser->is_merged || !parser->has_earlier)
		return time;
	if (time < earlier)
		return earlier - time > second / 2 && earlier - time <= second ? time + second
									       : earlier;
	bool is_ahead = next && next->time < time && time - earlier >= second &&
			time - earlier < second + second / 2 && time - second <= next->time;
	return is_ahead ? time - second : time;
}

static enum of_status keep_pending(struct log_parser *parser, const struct log_record *next,
				   struct of_error *err)
{
	struct log_set *set = parser->set;
	if (!parser->has_pending)
		return OF_OK;
	parser->pending.time = parser->earlier_time = repaired_time(parser, next);
	parser->has_earlier = true;
	parser->has_pending = false;
	set->foreign_records += parser->pending_is_foreign;
	if (parser->pending_is_foreign)
		return OF_OK;
	if (set->records.count >= 2 * set->settled_records + FEWEST_RECORDS_TO_COMPACT)
		TRY(log_set_compact(set, err));
	return ARRAY_PUSH(set->records, parser->pending, err);
}

/* `start-end perms offset device inode path`, as in /proc/self/maps. */
static bool parse_header(const char *at, struct log_mapping *mapping, uint64_t *end)
{
	if (!scan_hex(&at, &mapping->start) || !scan_text(&at, "-") || !scan_hex(&at, end) ||
	    !scan_blanks(&at))
		return false;
	const char *permissions = at;
	at = skip_word(at);
	if (at - permissions != 4 || permissions[2] != 'x' || !scan_blanks(&at) ||
	    !scan_hex(&at, &mapping->file_offset) || !scan_blanks(&at))
		return false;
	const char *device = at;
	mapping->path = skip_blanks(skip_word(skip_blanks(skip_word(device))));
	mapping->is_merged = mapping->start == 0 && text_after(device, "xx:");
	return true;
}

bool log_is_header(const char *line)
{
	struct log_mapping mapping;
	uint64_t end;
	return parse_header(line, &mapping, &end);
}

static enum of_status use_mapping(struct log_parser *parser, struct log_mapping mapping,
				  uint64_t end, struct of_error *err)
{
	struct log_set *set = parser->set;
	TRY(keep_pending(parser, NULL, err));
	parser->has_earlier = false;
	parser->has_header = true;
	parser->is_merged = mapping.is_merged;
	parser->start = mapping.start;
	parser->end = end;

	AUTO_FREE text_buffer key = {0};
	uint64_t numbers[] = {mapping.file_offset, mapping.is_merged};
	TRY(text_append(&key, numbers, sizeof numbers, err));
	TRY(text_append_string(&key, mapping.path, err));
	TRY(id_table_add(&set->mapping_ids, key.items, key.count, &parser->mapping, err));
	if (parser->mapping < set->mappings.count)
		return OF_OK;
	size_t length = strlen(mapping.path);
	if (text_ends_with(mapping.path, " (deleted)"))
		length -= strlen(" (deleted)");
	TRY(arena_copy(&set->arena, mapping.path, length, &mapping.path, err));
	TRY(arena_string(&set->arena, parser->input->name, &mapping.log, err));
	return ARRAY_PUSH(set->mappings, mapping, err);
}

/* The 2011 logger prints pthread_self() as signed, which on 32-bit targets is often negative. */
static bool scan_thread(const char **at, uint64_t *thread)
{
	bool is_negative = scan_text(at, "-");
	if (!scan_decimal(at, thread))
		return false;
	if (is_negative)
		*thread = *thread <= UINT64_C(1) << 31 ? (uint32_t)(0 - *thread) : 0 - *thread;
	return true;
}

/* `seconds microseconds pid:thread address` */
static bool parse_record(const char *at, struct log_record *record, uint64_t *address)
{
	uint64_t seconds, microseconds;
	if (!scan_decimal(&at, &seconds) || !scan_blanks(&at) ||
	    !scan_decimal(&at, &microseconds) || !scan_blanks(&at) ||
	    !scan_decimal(&at, &record->process) || !scan_text(&at, ":") ||
	    !scan_thread(&at, &record->thread) || !scan_blanks(&at))
		return false;
	scan_text(&at, "0x");
	record->time = seconds * NANOSECONDS_PER_SECOND + microseconds * 1000;
	return scan_hex(&at, address) && !*at && microseconds < 1000000 &&
	       seconds < INT64_MAX / NANOSECONDS_PER_SECOND;
}

static bool is_filler(const char *line)
{
	return !*line || *line == '#' || text_after(line, "secs") || text_equals(line, "START") ||
	       text_equals(line, "END");
}

static enum of_status read_line(struct log_parser *parser, const char *line, struct of_error *err)
{
	struct log_record record = {.mapping = parser->mapping, .sequence = parser->set->lines++};
	uint64_t address, end;
	if (parser->has_header && parse_record(line, &record, &address)) {
		TRY(keep_pending(parser, &record, err));
		record.offset = address - parser->start;
		parser->pending = record;
		parser->pending_is_foreign = address < parser->start || address >= parser->end;
		parser->has_pending = true;
		return OF_OK;
	}
	struct log_mapping mapping;
	if (parse_header(line, &mapping, &end))
		return use_mapping(parser, mapping, end, err);
	if (is_filler(line))
		return OF_OK;
	return FAIL_AT_LINE(
		parser->input, err, "expected %s; mend or remove this line",
		parser->has_header
			? "a cygprofile record, `SECONDS MICROSECONDS PID:THREAD ADDRESS`"
			: "the mapping, `START-END r-xp OFFSET DEVICE INODE PATH`, that "
			  "starts a cygprofile log");
}

/* A long path makes the 2011 logger cut its header with a NUL, which the first record follows. */
static enum of_status read_pieces(struct log_parser *parser, char *line, struct of_error *err)
{
	char *end = line + parser->input->line_length, *last = memrchr(line, '\0', end - line);
	if (last && log_is_header(line))
		TRY(read_line(parser, text_trim(line), err));
	return read_line(parser, text_trim(last ? last + 1 : line), err);
}

enum of_status log_set_read(struct log_set *set, struct trace_reading *reading, size_t file,
			    struct of_error *err)
{
	/* Repeats come from within one log, so many short logs need no sorting on the way. */
	set->settled_records = set->records.count;
	AUTO(input) struct input *input = NULL;
	TRY(reading_open(reading, file, &input, err));
	input->allows_nul = true;
	struct log_parser parser = {.set = set, .input = input};
	TRY_EACH_LINE (line, input_line, input, err) {
		/* What is left of a cut address is still an address. */
		if (!input->line_was_cut)
			TRY(read_pieces(&parser, line, err));
		else if (!is_filler(text_trim(line)))
			reading_warn_of_cut_line(reading, input);
	}
	return keep_pending(&parser, NULL, err);
}
