#ifndef REPORT_FLAT_PROFILE_H
#define REPORT_FLAT_PROFILE_H

#include "analysis/flat_profile.h"
#include "report/report.h"

/* With a @megahertz above 0, cycles are shown as seconds too. */
void report_flat_profile_text(struct report *report, const struct flat_profile *profile,
			      double megahertz);
void report_flat_profile_json(struct report *report, const struct flat_profile *profile);
/* The layout of the Android emulator's profile_trace. Nanoseconds become cycles of that clock. */
void report_flat_profile_qtools(struct report *report, const struct flat_profile *profile,
				double megahertz);

#endif
