#include "run/link/directions.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/output.h"
#include "ldscripts.h"
#include "linker/script.h"
#include "linker/template.h"
#include "run/link/files.h"

/* What the command's own linker scripts mean for the order. */
struct script_survey {
	bool replaces_default;
	const struct user_script *host; /* the script that can take the order, or NULL */
	text_buffer host_text;
	size_t place;
};

static void script_survey_deinit(struct script_survey *survey)
{
	free(survey->host_text.items);
}

static enum of_status survey_scripts(const struct link_command *command,
				     struct script_survey *survey, struct of_error *err)
{
	ARRAY_EACH (script, command->scripts) {
		struct script_outline outline = {0};
		survey->host_text.count = 0;
		if (access(script->path, R_OK) == 0) {
			TRY(file_read_text(script->path, &survey->host_text, err));
			outline = script_outline_of(survey->host_text.items);
		}
		survey->replaces_default |= !outline.only_inserts;
		if (outline.has_place) {
			survey->host = script;
			survey->place = outline.place;
			break;
		}
	}
	return OF_OK;
}

static enum of_status write_statements(const struct spelling_request *spelling, bool marks_region,
				       FILE *file, struct of_error *err)
{
	/* lld is slow on long scripts. Its symbol list works within one statement, so it gets one.
	 */
	if (spelling->map->linker == LINKER_LLD) {
		fputs("*(.text .text.*)\n", file);
		return OF_OK;
	}
	const char *template = marks_region && spelling->map->linker == LINKER_BFD
				       ? TEMPLATE_MARKERS_INLINE
				       : "@ENTRIES@";
	template_print_until_field(&template, file);
	TRY(order_write_statements(spelling, file, err));
	template_print_until_field(&template, file);
	return OF_OK;
}

static enum of_status write_script(const char *path, const struct script_survey *survey,
				   const struct spelling_request *spelling, bool marks_region,
				   struct of_error *err)
{
	AUTO(output) struct output *output = NULL;
	TRY(output_open(path, &output, err));
	const char *template = survey->replaces_default ? TEMPLATE_BFD_SEPARATE : TEMPLATE_BFD;
	if (survey->host)
		fwrite(survey->host_text.items, 1, survey->place, output->file);
	else
		template_print_until_field(&template, output->file);
	TRY(write_statements(spelling, marks_region, output->file, err));
	fputs(survey->host ? survey->host_text.items + survey->place : template, output->file);
	return output_commit(output, err);
}

static enum of_status add_list(const struct spelling_request *spelling, struct stage *stage,
			       struct directions *directions, struct of_error *err)
{
	bool is_lld = spelling->map->linker == LINKER_LLD;
	struct spelling_request request = *spelling;
	request.linker = is_lld ? "lld" : "gold";
	TRY(stage_file(stage, "order.list", &directions->list_path, err));
	AUTO(output) struct output *output = NULL;
	TRY(output_open(directions->list_path, &output, err));
	TRY(order_write(&request, output->file, err));
	TRY(output_commit(output, err));

	text_array *flags = &directions->changes.flags;
	/* lld also warns of symbols that it did order, which --fatal-warnings would make errors. */
	if (is_lld)
		TRY(ARRAY_PUSH(*flags, "--no-warn-symbol-ordering", err));
	TRY(ARRAY_PUSH(*flags, is_lld ? "--symbol-ordering-file" : "--section-ordering-file", err));
	return ARRAY_PUSH(*flags, directions->list_path, err);
}

enum of_status directions_make(const struct link_command *command,
			       const struct spelling_request *spelling, bool marks_region,
			       struct stage *stage, struct directions *directions,
			       struct of_error *err)
{
	SCOPED(script_survey) struct script_survey survey = {0};
	TRY(survey_scripts(command, &survey, err));
	enum linker linker = spelling->map->linker;
	if (survey.host || linker == LINKER_BFD) {
		directions->changes.replaced = survey.host;
		TRY(stage_file(stage, "order.ld", &directions->changes.script, err));
		TRY(write_script(directions->changes.script, &survey, spelling, marks_region, err));
	}
	if (linker == LINKER_LLD || !directions->changes.script)
		TRY(add_list(spelling, stage, directions, err));
	return OF_OK;
}

enum of_status directions_add_markers(struct directions *directions, struct marked_region region,
				      struct stage *stage, struct of_error *err)
{
	if (!directions->markers_path) {
		TRY(stage_file(stage, "markers.ld", &directions->markers_path, err));
		TRY(ARRAY_PUSH(directions->changes.flags, directions->markers_path, err));
	}
	if (region.section[strspn(region.section, "._abcdefghijklmnopqrstuvwxyz"
						  "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789")])
		return FAIL(err, OF_E_INPUT,
			    "%s: a script cannot name the output section '%s'; rename it, or link "
			    "without --markers",
			    stage->output, region.section);
	AUTO(output) struct output *output = NULL;
	TRY(output_open(directions->markers_path, &output, err));
	const char *template = TEMPLATE_MARKERS;
	const uint64_t offsets[] = {region.start, region.end};
	for (size_t i = 0; i < COUNT_OF(offsets); i++) {
		template_print_until_field(&template, output->file);
		fputs(region.section, output->file);
		template_print_until_field(&template, output->file);
		fprintf(output->file, "0x%" PRIx64, offsets[i]);
	}
	fputs(template, output->file);
	return output_commit(output, err);
}

void directions_deinit(struct directions *directions)
{
	free(directions->changes.flags.items);
}
