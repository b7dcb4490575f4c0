#include "trace/qtrace/blocks.h"

#include "trace/qtrace/instruction.h"
#include "trace/qtrace/stream.h"

#define HEADER_SIZE 88
#define BLOCK_COUNT_OFFSET 48

static const char finished_magic[16] = "qemu_trace_file", raw_magic[16];

/* *@block_count is 0 in a raw trace. */
static enum of_status read_header(struct stream *stream, struct qtrace_directory *directory,
				  uint32_t *block_count, struct of_error *err)
{
	const uint8_t *header = stream->cursor;
	if (stream->end - header < HEADER_SIZE)
		return FAIL(err, OF_E_INPUT,
			    "%s: the file is cut short inside its header; copy or record the trace "
			    "again",
			    stream->input->name);
	directory->is_raw = memcmp(header, raw_magic, sizeof raw_magic) == 0;
	if (!directory->is_raw && memcmp(header, finished_magic, sizeof finished_magic) != 0)
		return FAIL(err, OF_E_INPUT,
			    "%s: not an emulator trace, or its header is damaged; copy or record "
			    "the trace again",
			    stream->input->name);
	stream->cursor = header + sizeof finished_magic;
	directory->version = stream_take_word(stream);
	if (directory->version != 1 && directory->version != 2)
		return FAIL(err, OF_E_INPUT,
			    "%s: the trace has version %u, and only 1 and 2 are known; check which "
			    "emulator wrote it",
			    stream->input->name, directory->version);
	stream->cursor = header + BLOCK_COUNT_OFFSET;
	*block_count = stream_take_word(stream);
	stream->cursor = header + HEADER_SIZE;
	return OF_OK;
}

static enum of_status read_block(struct stream *stream, block_array *blocks, struct of_error *err)
{
	uint32_t number = stream_take_word(stream), high_half = stream_take_word(stream);
	uint32_t address = stream_take_word(stream), count = stream_take_word(stream);
	stream->is_damaged |= number != blocks->count || high_half;
	uint32_t previous = 0, last = 0;
	for (uint32_t i = 0; i < count && !stream->is_cut && !stream->is_damaged; i++) {
		TRY(stream_prepare(stream, err));
		previous = last;
		last = stream_take_word(stream);
	}
	TRY(stream_end_record(stream, err));
	bool is_thumb = address & 1;
	struct translated_block block = {
		.address = address & ~1u,
		.instruction_size = is_thumb ? 2 : 4,
		.ending = is_thumb ? thumb_ending(last) : arm_ending(previous, last),
	};
	block.end = block.address + count * block.instruction_size;
	return stream->has_ended ? OF_OK : ARRAY_PUSH(*blocks, block, err);
}

enum of_status blocks_read(struct qtrace_directory *directory, block_array *blocks,
			   struct of_error *err)
{
	SCOPED(stream) struct stream stream = {0};
	TRY(stream_open(&stream, directory, "qtrace.static", false, err));
	uint32_t promised;
	TRY(read_header(&stream, directory, &promised, err));
	while (blocks && !stream.has_ended) {
		TRY(stream_prepare(&stream, err));
		if (stream.cursor == stream.end && blocks->count >= promised)
			break;
		TRY(read_block(&stream, blocks, err));
	}
	return OF_OK;
}
