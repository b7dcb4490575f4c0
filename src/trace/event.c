#include "trace/event.h"

const char *unit_name(enum unit unit)
{
	static const char *const names[] = {
		[UNIT_NONE] = "none",	    [UNIT_NANOSECONDS] = "nanoseconds",
		[UNIT_CYCLES] = "cycles",   [UNIT_INSTRUCTIONS] = "instructions",
		[UNIT_SAMPLES] = "samples", [UNIT_WEIGHT] = "weight",
	};
	return names[unit];
}
