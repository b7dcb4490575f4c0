#include "trace/runtime_log/log.h"

#include <inttypes.h>

#include "base/bytes.h"
#include "base/text.h"

enum {
	VERSION = 1,
	BLOCK_BYTES = 4096,
	RECORD_BYTES = 16,
	RECORD_KIND_SHIFT = 62,

	HEADER_VERSION_AT = 16,
	HEADER_FLAGS_AT = 20,
	HEADER_TIME_AT = 24,
	HEADER_IMAGE_AT = 32,
	HEADER_BLOCK_COUNT_AT = 36,

	BLOCK_PROCESS_AT = 4,
	BLOCK_THREAD_AT = 8,
	BLOCK_PHASE_AT = 12,
	BLOCK_TIME_AT = 16,
	BLOCK_RECORD_COUNT_AT = 24,
	BLOCK_BODY_AT = 32,

	MODULE_SIZE_AT = 8,
	MODULE_LINK_ADDRESS_AT = 16,
	MODULE_FLAGS_AT = 24,
	MODULE_BUILD_ID_SIZE_AT = 28,
	MODULE_BUILD_ID_AT = 32,
	MODULE_PATH_AT = 96,
};

enum {
	FLAG_HAS_CALLS = 1 << 0,
	FLAG_REACHED_LIMIT = 1 << 1,
	FLAG_FAILED = 1 << 2,
};

enum {
	KIND_UNFINISHED,
	KIND_MODULE,
	KIND_RECORDS,
};

static const char *path_of(const struct runtime_log *log)
{
	return log->input ? log->input->name : log->reading->files[log->file].path;
}

static enum of_status damaged(const struct runtime_log *log, struct of_error *err)
{
	return FAIL(err, OF_E_INPUT,
		    "%s: the log is damaged; copy it in binary, or record it again", path_of(log));
}

/* The bytes stay valid until the next call. */
static enum of_status take_block(struct runtime_log *log, const char **bytes, struct of_error *err)
{
	size_t length;
	TRY(input_peek(log->input, bytes, &length, err));
	if (length < BLOCK_BYTES)
		return FAIL(err, OF_E_INPUT, "%s: the log is cut short; copy or record it again",
			    path_of(log));
	input_skip(log->input, BLOCK_BYTES);
	return OF_OK;
}

static enum of_status check_version(const struct runtime_log *log, const char *header,
				    struct of_error *err)
{
	uint32_t version = load_le32(header + HEADER_VERSION_AT);
	if (memcmp(header, RUNTIME_LOG_MAGIC, sizeof RUNTIME_LOG_MAGIC) != 0 || version == 0)
		return damaged(log, err);
	if (version % (1 << 24) == 0)
		return FAIL(err, OF_E_INPUT,
			    "%s: the log is from a big-endian machine, which is not supported",
			    path_of(log));
	if (version > VERSION)
		return FAIL(err, OF_E_INPUT,
			    "%s: the log has format version %" PRIu32
			    ", and this orderfile reads up to %d; use a newer orderfile",
			    path_of(log), version, VERSION);
	return OF_OK;
}

enum of_status runtime_log_init(struct runtime_log *log, struct trace_reading *reading, size_t file,
				struct of_error *err)
{
	log->reading = reading;
	log->file = file;
	bool can_reopen = !reading->files[file].kept_open;
	TRY(reading_open(reading, file, &log->input, err));
	const char *header;
	TRY(take_block(log, &header, err));
	TRY(check_version(log, header, err));
	uint32_t flags = load_le32(header + HEADER_FLAGS_AT);
	log->has_calls = flags & FLAG_HAS_CALLS;
	log->is_complete = !(flags & (FLAG_REACHED_LIMIT | FLAG_FAILED));
	log->time = log->latest = load_le64(header + HEADER_TIME_AT);
	log->image = load_le32(header + HEADER_IMAGE_AT);
	log->blocks_left = load_le32(header + HEADER_BLOCK_COUNT_AT);
	if (log->blocks_left-- == 0)
		return damaged(log, err);
	if (!log->is_complete)
		warnings_add(
			reading->warnings, "%s: later calls are missing: %s", path_of(log),
			flags & FLAG_REACHED_LIMIT
				? "the log was full; record again with a higher ORDERFILE_LOG_LIMIT"
				: "the runtime had to stop, and said why on standard error");
	if (can_reopen)
		runtime_log_deinit(log);
	return OF_OK;
}

void runtime_log_deinit(struct runtime_log *log)
{
	input_free(TAKE(log->input));
}

static bool decode_module(const char *body, struct log_module *module)
{
	module->start = load_le64(body);
	module->size = load_le64(body + MODULE_SIZE_AT);
	module->link_address = load_le64(body + MODULE_LINK_ADDRESS_AT);
	uint32_t flags = load_le32(body + MODULE_FLAGS_AT);
	module->flags = (flags & 1 ? MODULE_LIBRARY : 0) | (flags & 2 ? MODULE_NO_FILE : 0);
	uint32_t id_size = load_le32(body + MODULE_BUILD_ID_SIZE_AT);
	if (id_size > MODULE_PATH_AT - MODULE_BUILD_ID_AT)
		return false;
	format_hex(body + MODULE_BUILD_ID_AT, id_size, module->build_id);
	memcpy(module->path, body + MODULE_PATH_AT, sizeof module->path);
	return module->start + module->size > module->start && module->path[0] &&
	       !module->path[sizeof module->path - 1];
}

static struct log_frame decode_frame(const char *bytes)
{
	uint64_t word = load_le64(bytes + 8);
	if (!word || word >> RECORD_KIND_SHIFT)
		return (struct log_frame){0};
	return (struct log_frame){load_le64(bytes), (uint32_t)word, word >> 32};
}

/* A record that was claimed and never filled, as when its process was killed, is left out. */
static bool decode_records(const char *body, uint32_t count, struct log_block *block)
{
	static const enum event_kind kinds[] = {EVENT_FIRST_CALL, EVENT_ENTER, EVENT_EXIT};
	if (count > LOG_BLOCK_RECORDS)
		return false;
	uint64_t latest = block->time;
	const char *end = body + count * RECORD_BYTES;
	for (const char *at = body; at < end; at += RECORD_BYTES) {
		uint64_t time = load_le64(at), word = load_le64(at + 8),
			 kind = word >> RECORD_KIND_SHIFT;
		if (kind == 0)
			continue;
		latest = time > latest ? time : latest;
		struct log_record *record = &block->records[block->record_count++];
		record->time = latest;
		record->address = word ^ kind << RECORD_KIND_SHIFT;
		record->kind = kinds[kind - 1];
		if (record->kind == EVENT_ENTER && at + RECORD_BYTES < end)
			record->frame = decode_frame(at + RECORD_BYTES);
	}
	return true;
}

static enum of_status decode_block(struct runtime_log *log, const char *bytes,
				   struct log_block **out, struct of_error *err)
{
	AUTO_FREE struct log_block *block = NULL;
	TRY(ALLOCATE(block, 1, err));
	uint64_t time = load_le64(bytes + BLOCK_TIME_AT);
	block->time = log->latest = time > log->latest ? time : log->latest;
	block->process = load_le32(bytes + BLOCK_PROCESS_AT);
	block->thread = load_le32(bytes + BLOCK_THREAD_AT);
	block->phase = load_le32(bytes + BLOCK_PHASE_AT);
	block->is_module = load_le32(bytes) == KIND_MODULE;
	const char *body = bytes + BLOCK_BODY_AT;
	if (block->is_module
		    ? !decode_module(body, &block->module)
		    : load_le32(bytes) != KIND_RECORDS ||
			      !decode_records(body, load_le32(bytes + BLOCK_RECORD_COUNT_AT),
					      block))
		return damaged(log, err);
	*out = TAKE(block);
	return OF_OK;
}

enum of_status runtime_log_next(struct runtime_log *log, struct log_block **out,
				struct of_error *err)
{
	const char *bytes;
	*out = NULL;
	if (!log->input && log->blocks_left) {
		TRY(reading_open(log->reading, log->file, &log->input, err));
		TRY(take_block(log, &bytes, err));
	}
	while (log->blocks_left && !*out) {
		TRY(take_block(log, &bytes, err));
		log->blocks_left--;
		if (load_le32(bytes) != KIND_UNFINISHED)
			TRY(decode_block(log, bytes, out, err));
	}
	if (!log->blocks_left)
		runtime_log_deinit(log);
	return OF_OK;
}
