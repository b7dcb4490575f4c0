#include "run/link/directions.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/output.h"
#include "ldscripts.h"
#include "linker/template.h"

/* Whether the user's scripts have a place of their own for @function, which ours would take. */
static bool is_placed_by_user(const struct script_survey *survey,
			      const struct write_request *spelling, const struct function *function)
{
	if (survey->host) {
		const struct map_row *input = link_map_find(spelling->map, function->address);
		return input && script_pins_section(&survey->outline, input->name);
	}
	const struct section *output =
		survey->takes_code ? binary_section_of(spelling->binary, function) : NULL;
	return output && !text_after(output->name, ".text");
}

static enum of_status write_statements(struct script_survey *survey,
				       const struct write_request *spelling, bool marks_region,
				       FILE *file, struct of_error *err)
{
	/* lld is slow on long scripts. Its symbol list works within one statement, so it gets one.
	 */
	if (spelling->map->linker->moves_by_symbol && survey->outline.is_plain) {
		fputs("*(.text .text.*)\n", file);
		return OF_OK;
	}
	AUTO_FREE index_array functions = {0};
	ARRAY_EACH (index, *spelling->functions)
		if (!is_placed_by_user(survey, spelling,
				       &spelling->binary->functions.items[*index]))
			TRY(ARRAY_PUSH(functions, *index, err));
	struct write_request request = *spelling;
	request.functions = &functions;
	struct script_text files = survey->outline.excluded_files;
	if (files.length)
		TRY(arena_format(&survey->arena, &request.exclusion, err, "EXCLUDE_FILE(%.*s) ",
				 (int)files.length, files.start));

	const char *template = marks_region && !spelling->map->linker->list_options
				       ? TEMPLATE_MARKERS_INLINE
				       : "@ENTRIES@";
	template_print_until_field(&template, file);
	TRY(order_write_entries(&request, ENTRY_STATEMENT, file, err));
	template_print_until_field(&template, file);
	return OF_OK;
}

static enum of_status write_script(const char *path, struct script_survey *survey,
				   const struct write_request *spelling, bool marks_region,
				   struct of_error *err)
{
	AUTO(output) struct output *output = NULL;
	TRY(output_open(path, &output, err));
	/* The usual template takes all code, and comes before the user's scripts. */
	const char *template = survey->replaces_default || survey->takes_code
				       ? TEMPLATE_BFD_SEPARATE
				       : TEMPLATE_BFD;
	if (survey->host)
		fwrite(survey->host_text.items, 1, survey->outline.place, output->file);
	else
		template_print_until_field(&template, output->file);
	TRY(write_statements(survey, spelling, marks_region, output->file, err));
	fputs(survey->host ? survey->host_text.items + survey->outline.place : template,
	      output->file);
	return output_commit(output, err);
}

static enum of_status add_list(const struct write_request *spelling, struct stage *stage,
			       struct directions *directions, struct of_error *err)
{
	const struct linker *linker = spelling->map->linker;
	struct write_request request = *spelling;
	request.linker = linker->formats->name;
	TRY(stage_file(stage, "order.list", &directions->list_path, err));
	AUTO(output) struct output *output = NULL;
	TRY(output_open(directions->list_path, &output, err));
	TRY(order_write(&request, output->file, err));
	TRY(output_commit(output, err));

	text_array *flags = &directions->changes.flags;
	for (const char *const *option = linker->list_options; *option; option++)
		TRY(ARRAY_PUSH(*flags, *option, err));
	return ARRAY_PUSH(*flags, directions->list_path, err);
}

enum of_status directions_make(const struct link_command *command,
			       const struct write_request *spelling, bool marks_region,
			       struct stage *stage, struct directions *directions,
			       struct of_error *err)
{
	struct script_survey *survey = &directions->survey;
	TRY(script_survey_init(survey, command, err));
	const struct linker *linker = spelling->map->linker;
	if (!linker->list_options && !survey->host && survey->has_regions)
		return FAIL(err, OF_E_INPUT,
			    "%s: the script has memory regions, but no `*(.text.*)` to show which "
			    "of them takes ordered code; add that statement to its .text",
			    command->scripts.items->path);
	if (survey->host || !linker->list_options) {
		directions->changes.replaced = survey->host;

		TRY(stage_file(stage, "order.ld", &directions->changes.script, err));
		TRY(write_script(directions->changes.script, survey, spelling, marks_region, err));
	}
	if (linker->moves_by_symbol || !directions->changes.script)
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
	script_survey_deinit(&directions->survey);
}
