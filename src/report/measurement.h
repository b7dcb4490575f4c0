#ifndef REPORT_MEASUREMENT_H
#define REPORT_MEASUREMENT_H

#include "analysis/measurement.h"
#include "report/report.h"

void report_measurement_text(struct report *report, const struct measurement *measurement);
void report_measurement_json(struct report *report, const struct measurement *measurement);

/* The gate: fails with OF_E_CHECK, and names the figures, unless a loss is ruled out. */
enum of_status report_measurement_loss(const struct measurement *measurement, struct of_error *err);

#endif
