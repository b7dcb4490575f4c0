#include "analysis/saved_measurement.h"

#include <jansson.h>
#include <stdlib.h>

#include "base/text.h"

#define SIZE_LIMIT ((size_t)16 << 20)
#define WAY_OUT "make it with `orderfile measure --format json`"

static enum of_status read_text(const char *path, struct input *input, text_buffer *text,
				struct of_error *err)
{
	for (;;) {
		char *line;
		TRY(input_line(input, &line, err));
		TRY(text_append_string(text, line ? line : "", err));
		TRY(text_append_string(text, "\n", err));
		if (text->count > SIZE_LIMIT)
			return FAIL(err, OF_E_LIMIT,
				    "%s: larger than a measurement's limit of %zu MiB; " WAY_OUT,
				    path, SIZE_LIMIT >> 20);
		if (!line)
			return OF_OK;
	}
}

static enum of_status refuse(const char *path, const json_error_t *problem, struct of_error *err)
{
	if (!*problem->text || json_error_code(problem) == json_error_out_of_memory)
		return FAIL_NO_MEMORY(err);
	return FAIL(err, OF_E_INPUT, "%s: not a measurement in JSON (%s); " WAY_OUT, path,
		    problem->text);
}

static enum of_status read_spread(const char *path, json_t *value, struct spread *spread,
				  struct of_error *err)
{
	json_error_t problem;
	if (json_unpack_ex(value, &problem, 0, "{s:F, s:F, s:F}", "median", &spread->median,
			   "lower_quartile", &spread->lower_quartile, "upper_quartile",
			   &spread->upper_quartile) != 0)
		return refuse(path, &problem, err);
	return OF_OK;
}

static enum of_status read_figures(struct saved_measurement *saved, const char *start,
				   struct of_error *err)
{
	json_t *figures = json_object_get(saved->document, start), *value, *before, *after;
	struct saved_figure figure = {.start = start};
	json_object_foreach(figures, figure.metric, value)
	{
		json_error_t problem;
		if (json_unpack_ex(value, &problem, 0, "{s:o, s:o, s:s}", "before", &before,
				   "after", &after, "change", &figure.change) != 0)
			return refuse(saved->path, &problem, err);
		TRY(read_spread(saved->path, before, &figure.builds[BEFORE], err));
		TRY(read_spread(saved->path, after, &figure.builds[AFTER], err));
		TRY(ARRAY_PUSH(saved->figures, figure, err));
	}
	return OF_OK;
}

static enum of_status check_format(const struct saved_measurement *saved, struct of_error *err)
{
	if (!text_equals(json_string_value(json_object_get(saved->document, "format")),
			 MEASUREMENT_FORMAT))
		return FAIL(err, OF_E_INPUT, "%s: this JSON is not a measurement; " WAY_OUT,
			    saved->path);
	if (json_number_value(json_object_get(saved->document, "version")) !=
	    MEASUREMENT_FORMAT_VERSION)
		return FAIL(err, OF_E_INPUT,
			    "%s: not version %d of the measurement format; use the release of "
			    "orderfile that wrote it",
			    saved->path, MEASUREMENT_FORMAT_VERSION);
	return OF_OK;
}

enum of_status saved_measurement_parse(struct saved_measurement *saved, const char *path,
				       struct input *input, struct of_error *err)
{
	saved->path = path;
	AUTO_FREE text_buffer text = {0};
	TRY(read_text(path, input, &text, err));
	json_error_t problem;
	saved->document = json_loadb(text.items, text.count, 0, &problem);
	if (!saved->document)
		return refuse(path, &problem, err);
	TRY(check_format(saved, err));
	if (json_unpack_ex(saved->document, &problem, 0, "{s:s, s:s, s:s, s:F, s:{}}", "before",
			   &saved->builds[BEFORE], "after", &saved->builds[AFTER], "result",
			   &saved->result, "runs", &saved->runs, "warm") != 0)
		return refuse(path, &problem, err);
	const json_t *ids = json_object_get(saved->document, "build_id");
	saved->build_ids[BEFORE] = json_string_value(json_object_get(ids, "before"));
	saved->build_ids[AFTER] = json_string_value(json_object_get(ids, "after"));
	const json_t *advice = json_object_get(saved->document, "advice");
	for (size_t i = 0; i < json_array_size(advice); i++)
		if (json_is_string(json_array_get(advice, i)))
			TRY(ARRAY_PUSH(saved->advice, json_string_value(json_array_get(advice, i)),
				       err));
	TRY(read_figures(saved, "cold", err));
	return read_figures(saved, "warm", err);
}

enum of_status saved_measurement_read(struct saved_measurement *saved, const char *path,
				      struct of_error *err)
{
	AUTO(input) struct input *input = NULL;
	TRY(input_open(path, &input, err));
	return saved_measurement_parse(saved, path, input, err);
}

void saved_measurement_deinit(struct saved_measurement *saved)
{
	free(saved->figures.items);
	free(saved->advice.items);
	json_decref(saved->document);
}
