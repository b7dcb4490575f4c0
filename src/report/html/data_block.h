/* A named block of JSON in the page, which page/data.js reads. */
#ifndef REPORT_HTML_DATA_BLOCK_H
#define REPORT_HTML_DATA_BLOCK_H

#include "base/array.h"
#include "report/report.h"

struct data_block {
	struct report report;	 /* for the writers of other reports */
	struct json_writer json; /* writes to the same file */

	FILE *page;
	const char *name;
	char *text;
	size_t length;
};

/* Fills in a zeroed @block, which must not move. @name must be safe in an attribute. */
enum of_status data_block_open(struct data_block *block, const struct report *page,
			       const char *name, struct of_error *err);
void data_block_put_texts(struct data_block *block, const char *key, const text_array *texts);
/* Adds it to the page, compressed if it is large. */
enum of_status data_block_commit(struct data_block *block, struct of_error *err);
void data_block_deinit(struct data_block *block);

#endif
