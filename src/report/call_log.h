/* Entries and exits, printed while they are read. */
#ifndef REPORT_CALL_LOG_H
#define REPORT_CALL_LOG_H

#include "analysis/shown_names.h"
#include "profile/call_log.h"
#include "report/report.h"

struct call_printer {
	struct call_log log; /* send the events to its sink */

	struct shown_names names;
	struct json_writer json;
	bool writes_json, shows_stacks;
	enum unit unit;
};

void call_printer_init(struct call_printer *printer, const struct report *report,
		       const struct catalog *catalog, bool writes_json, bool shows_stacks);
void call_printer_finish(struct call_printer *printer);
void call_printer_deinit(struct call_printer *printer);

#endif
