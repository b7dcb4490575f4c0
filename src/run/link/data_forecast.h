/*
 * What to tell a linker about data. The input objects say which listed objects, and which tables of
 * listed functions, have a section. Code that is still to be compiled gets the likely names.
 */
#ifndef RUN_LINK_DATA_FORECAST_H
#define RUN_LINK_DATA_FORECAST_H

#include "order/data_write.h"
#include "order/resolve.h"
#include "run/link/forecast.h"

struct data_forecast {
	struct data_sections sections;
	struct entries symbols; /* of the objects that are asked for */
	struct id_table stuck;	/* listed objects that share a plain `.rodata` with others */
	bool has_layout;	/* the sections are to be given to the linker */
};

/*
 * Replaces what @data had; it starts zeroed. @resolved is the order against the last output, which
 * gives better names, or NULL.
 */
enum of_status data_forecast_make(struct data_forecast *data, const struct forecast *forecast,
				  const struct order *order, const struct resolved_order *resolved,
				  struct of_error *err);
void data_forecast_deinit(struct data_forecast *data);

/* Whether the linker was asked to move this read-only object, or never can. */
bool data_forecast_covers(const struct data_forecast *data, const struct forecast *forecast,
			  const char *name);

#endif
