/*
 * One binary file of a trace, read a record at a time. Taking a field cannot fail: a record is
 * checked once, by stream_end_record().
 */
#ifndef TRACE_QTRACE_STREAM_H
#define TRACE_QTRACE_STREAM_H

#include <endian.h>

#include "base/text.h"
#include "trace/qtrace/directory.h"

/* The most that can be taken after one stream_prepare(). */
#define STREAM_RECORD_SIZE 128
#define STREAM_TEXT_LIMIT ((size_t)1 << 20)

struct stream {
	const struct qtrace_directory *directory;
	struct input *input;
	const uint8_t *start, *cursor, *end;
	uint64_t offset; /* of `start` in the file */
	bool is_cut, is_damaged;
	bool has_ended; /* the record just read is not one */
};

/* An optional file that is missing or empty has ended at once. */
enum of_status stream_open(struct stream *stream, const struct qtrace_directory *directory,
			   const char *name, bool is_optional, struct of_error *err);
void stream_deinit(struct stream *stream);

enum of_status stream_refill(struct stream *stream, struct of_error *err);
enum of_status stream_report_fault(struct stream *stream, struct of_error *err);
uint64_t stream_take_long(struct stream *stream, unsigned *bits);

static inline enum of_status stream_prepare(struct stream *stream, struct of_error *err)
{
	return stream->end - stream->cursor >= STREAM_RECORD_SIZE ? OF_OK
								  : stream_refill(stream, err);
}

/* A raw trace that is cut gets a warning, and ends there. Any other fault is an error. */
static inline enum of_status stream_end_record(struct stream *stream, struct of_error *err)
{
	return stream->is_cut || stream->is_damaged ? stream_report_fault(stream, err) : OF_OK;
}

static inline uint64_t stream_take_unsigned(struct stream *stream)
{
	unsigned bits;
	if (stream->cursor < stream->end && *stream->cursor < 0x80)
		return *stream->cursor++;
	return stream_take_long(stream, &bits);
}

/* A signed difference, to be added modulo 2^32: the emulator does not extend a wider sign. */
static inline uint32_t stream_take_difference(struct stream *stream)
{
	uint32_t value;
	unsigned bits = 32;
	/* Their lengths vary at random, so the usual ones are read without a branch on that. */
	if (stream->end - stream->cursor >= 4 && *stream->cursor < 0xf0) {
		memcpy(&value, stream->cursor, sizeof value);
		value = be32toh(value);
		unsigned length = __builtin_clz(~value) + 1;
		stream->cursor += length;
		bits = 7 * length;
		value = value << length >> (32 - bits);
	} else {
		value = stream_take_long(stream, &bits);
	}
	uint32_t sign = bits < 32 ? 1u << (bits - 1) : 0;
	return (value ^ sign) - sign;
}

/* Adds an unsigned field to a running total. */
static inline uint64_t stream_take_step(struct stream *stream, uint64_t *total)
{
	uint64_t step = stream_take_unsigned(stream);
	if (__builtin_add_overflow(*total, step, total) || *total > INT64_MAX)
		stream->is_damaged = true;
	return step;
}

/* A little-endian word. */
uint32_t stream_take_word(struct stream *stream);
/* A length and that many bytes, into @text. The stream is prepared before and after. */
enum of_status stream_take_text(struct stream *stream, text_buffer *text, struct of_error *err);

#endif
