#include "trace/qtrace/stream.h"

#include <inttypes.h>

#include "base/bytes.h"

enum of_status stream_open(struct stream *stream, const struct qtrace_directory *directory,
			   const char *name, bool is_optional, struct of_error *err)
{
	*stream = (struct stream){.directory = directory};
	TRY(qtrace_open_file(directory, name, is_optional, &stream->input, err));
	if (stream->input)
		TRY(stream_refill(stream, err));
	stream->has_ended = is_optional && stream->cursor == stream->end;
	return OF_OK;
}

void stream_deinit(struct stream *stream)
{
	input_free(stream->input);
}

enum of_status stream_refill(struct stream *stream, struct of_error *err)
{
	size_t length = stream->cursor - stream->start;
	input_skip(stream->input, length);
	stream->offset += length;
	const char *bytes;
	TRY(input_peek(stream->input, &bytes, &length, err));
	stream->start = stream->cursor = (const uint8_t *)bytes;
	stream->end = stream->start + length;
	return OF_OK;
}

enum of_status stream_report_fault(struct stream *stream, struct of_error *err)
{
	if (stream->is_cut && stream->directory->is_raw) {
		warnings_add(stream->directory->warnings,
			     "%s: a partial trace: the file is cut short, as when the emulator is "
			     "killed, so what happened later is missing",
			     stream->input->name);
		stream->has_ended = true;
		return OF_OK;
	}
	return FAIL(err, OF_E_INPUT,
		    "%s: the file is %s at byte %" PRIu64 "; copy or record the trace again",
		    stream->input->name, stream->is_cut ? "cut short" : "damaged",
		    stream->offset + (stream->cursor - stream->start));
}

static bool has_bytes(struct stream *stream, size_t count)
{
	if ((size_t)(stream->end - stream->cursor) >= count)
		return true;
	stream->cursor = stream->end;
	stream->is_cut |= !stream->is_damaged;
	return false;
}

/* The leading ones of the first byte count the bytes that follow; six of them mean eight. */
uint64_t stream_take_long(struct stream *stream, unsigned *bits)
{
	if (!has_bytes(stream, 1))
		return 0;
	uint8_t first = *stream->cursor;
	if (first > 0xfc) {
		stream->is_damaged = true;
		return 0;
	}
	unsigned ones = __builtin_clz(~((uint32_t)first << 24));
	unsigned more = ones == 6 ? 8 : ones;
	if (!has_bytes(stream, 1 + more))
		return 0;
	uint64_t value = first & 0x7f >> ones;
	for (unsigned i = 1; i <= more; i++)
		value = value << 8 | stream->cursor[i];
	stream->cursor += 1 + more;
	*bits = 7 * (1 + more);
	return value;
}

uint32_t stream_take_word(struct stream *stream)
{
	if (!has_bytes(stream, 4))
		return 0;
	stream->cursor += 4;
	return load_le32(stream->cursor - 4);
}

enum of_status stream_take_text(struct stream *stream, text_buffer *text, struct of_error *err)
{
	TRY(stream_prepare(stream, err));
	uint64_t missing = stream_take_unsigned(stream);
	stream->is_damaged |= missing > STREAM_TEXT_LIMIT;
	text->count = 0;
	TRY(text_append_string(text, "", err));
	while (missing && !stream->is_damaged && has_bytes(stream, 1)) {
		size_t length = stream->end - stream->cursor;
		length = length < missing ? length : missing;
		TRY(text_append(text, stream->cursor, length, err));
		stream->cursor += length;
		missing -= length;
		TRY(stream_prepare(stream, err));
	}
	return OF_OK;
}
