#include "report/html/data_block.h"

#include <stdlib.h>
#include <zlib.h>

/* Smaller blocks stay plain, so that the page of a small program can be read and searched. */
#define PLAIN_LIMIT ((size_t)256 << 10)

enum of_status data_block_open(struct data_block *block, const struct report *page,
			       const char *name, struct of_error *err)
{
	block->page = page->file;
	block->name = name;
	block->report.demangles = page->demangles;
	block->report.file = block->json.file = open_memstream(&block->text, &block->length);
	return block->report.file ? OF_OK : FAIL_NO_MEMORY(err);
}

void data_block_put_texts(struct data_block *block, const char *key, const text_array *texts)
{
	json_begin_array(&block->json, key);
	ARRAY_EACH (text, *texts)
		json_put_text(&block->json, NULL, *text);
	json_end_array(&block->json);
}

static void write_base64(FILE *file, const unsigned char *bytes, size_t length)
{
	static const char digits[] =
		"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
	for (size_t at = 0; at < length; at += 3) {
		uint32_t group = 0;
		for (size_t i = at; i < at + 3; i++)
			group = group << 8 | (i < length ? bytes[i] : 0);
		for (size_t i = 0; i < 4; i++)
			putc_unlocked(at + i <= length ? digits[group >> (18 - 6 * i) & 63] : '=',
				      file);
	}
}

static enum of_status write_compressed(const struct data_block *block, struct of_error *err)
{
	uLongf length = compressBound(block->length);
	AUTO_FREE unsigned char *bytes = NULL;
	TRY(ALLOCATE(bytes, length, err));
	if (compress(bytes, &length, (const Bytef *)block->text, block->length) != Z_OK)
		return FAIL_NO_MEMORY(err);
	fprintf(block->page,
		"<script type=\"text/plain\" id=\"data-%s\" data-encoding=\"deflate\">",
		block->name);
	write_base64(block->page, bytes, length);
	return OF_OK;
}

enum of_status data_block_commit(struct data_block *block, struct of_error *err)
{
	/* glibc sets no error flag when a memory stream cannot grow, so look for the newline. */
	if (fflush(block->report.file) != 0 || ferror(block->report.file) || !block->length ||
	    block->text[block->length - 1] != '\n')
		return FAIL_NO_MEMORY(err);
	if (block->length > PLAIN_LIMIT) {
		TRY(write_compressed(block, err));
	} else {
		/* The JSON writer escapes `<`, so no name can end the element. */
		fprintf(block->page, "<script type=\"application/json\" id=\"data-%s\">",
			block->name);
		fwrite(block->text, 1, block->length, block->page);
	}
	fputs("</script>\n", block->page);
	return OF_OK;
}

void data_block_deinit(struct data_block *block)
{
	if (block->report.file)
		fclose(block->report.file);
	report_deinit(&block->report);
	free(block->text);
}
