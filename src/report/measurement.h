#ifndef REPORT_MEASUREMENT_H
#define REPORT_MEASUREMENT_H

#include "analysis/measurement.h"
#include "report/report.h"

void report_measurement_text(struct report *report, const struct measurement *measurement);
void report_measurement_json(struct report *report, const struct measurement *measurement);

#endif
