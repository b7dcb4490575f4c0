#include "report/html/data_block.h"
#include "report/html/sections.h"

static void put_spread(struct json_writer *json, const char *key, const struct spread *spread)
{
	json_begin_object(json, key);
	json_put_number(json, "median", spread->median);
	json_put_number(json, "low", spread->lower_quartile);
	json_put_number(json, "high", spread->upper_quartile);
	json_end_object(json);
}

static void put_figure(struct json_writer *json, const struct saved_figure *figure)
{
	json_begin_object(json, NULL);
	json_put_text(json, "start", figure->start);
	json_put_text(json, "metric", figure->metric);
	json_put_text(json, "change", figure->change);
	put_spread(json, "before", &figure->builds[BEFORE]);
	put_spread(json, "after", &figure->builds[AFTER]);
	json_end_object(json);
}

enum of_status html_write_measurement(const struct report *page, const struct html_report *what,
				      struct of_error *err)
{
	const struct saved_measurement *measurement = what->measurement;
	SCOPED(data_block) struct data_block block = {0};
	TRY(data_block_open(&block, page, "measurement", err));
	struct json_writer *json = &block.json;
	json_begin_object(json, NULL);
	json_put_text(json, "before", measurement->builds[BEFORE]);
	json_put_text(json, "after", measurement->builds[AFTER]);
	json_put_bool(json, "is_of_other_build", what->measures_other_build);
	json_put_number(json, "runs", measurement->runs);
	json_put_text(json, "result", measurement->result);
	json_begin_array(json, "figures");
	ARRAY_EACH (figure, measurement->figures)
		put_figure(json, figure);
	json_end_array(json);
	data_block_put_texts(&block, "advice", &measurement->advice);
	json_end_object(json);
	return data_block_commit(&block, err);
}
