/* An order's decay in bytes. Both write nothing unless the old sizes are known. */
#ifndef REPORT_DECAY_H
#define REPORT_DECAY_H

#include "analysis/decay.h"
#include "base/json_writer.h"

void report_decay_text(FILE *file, const struct decay *decay);
/* Adds members to the open object. */
void report_decay_json(struct json_writer *json, const struct decay *decay);

#endif
