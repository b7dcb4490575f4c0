/* What the reports of `check` and `pages` say about basic blocks. Without any, they add nothing. */
#ifndef REPORT_BLOCKS_H
#define REPORT_BLOCKS_H

#include "analysis/check/split.h"
#include "analysis/pages.h"
#include "report/report.h"

void report_split_summary(struct report *report, const struct split_check *check);
void report_split_problems(struct report *report, const struct split_check *check,
			   size_t most_names);
void report_split_json(struct json_writer *json, const struct split_check *check);

/* @predicted may be NULL. A row follows its page size. */
void report_block_pages_row(FILE *file, const struct block_usage *linked,
			    const struct block_usage *predicted);
void report_block_pages_heading(FILE *file, const struct run_pages *linked,
				const struct run_pages *predicted);
/* Adds the key `blocks` to an open object. @linked is NULL unless @usage is a prediction. */
void report_block_pages_json(struct json_writer *json, const struct block_usage *usage,
			     const struct block_usage *linked);

#endif
