#include "run/link/order_flags.h"

#include <inttypes.h>

#include "base/output.h"
#include "ldscripts.h"
#include "linker/template.h"
#include "order/write.h"

/* lld's list works within one statement, so a script must change only if there are several. */
static bool needs_script(const struct script_survey *scripts, const struct linker *linker)
{
	if (linker->moves_by_symbol)
		return scripts->host && scripts->outline.passed.length;
	return scripts->host || !linker->list_options;
}

bool order_flags_need_sections(const struct script_survey *scripts, const struct linker *linker)
{
	return !linker->moves_by_symbol || (scripts->host && scripts->outline.passes_pins);
}

/* Each statement is as choosy about files as the catch-all that it takes a section from. */
static enum of_status copy_conditions(const struct script_outline *outline, struct arena *arena,
				      struct entry_printer *printer, struct of_error *err)
{
	struct script_text files = outline->files, excluded = outline->excluded_files;
	printer->closing = outline->is_kept ? "))" : ")";
	return arena_format(arena, &printer->opening, err, "%s%.*s(%s%.*s%s",
			    outline->is_kept ? "KEEP(" : "", (int)files.length, files.start,
			    excluded.length ? "EXCLUDE_FILE(" : "", (int)excluded.length,
			    excluded.length ? excluded.start : "", excluded.length ? ") " : "");
}

static bool may_take(const struct script_survey *scripts, const char *section)
{
	const struct script_outline *outline = &scripts->outline;
	if (!scripts->host)
		return true;
	if (section != entry_point_section)
		return script_may_move(outline, section);
	return !outline->excluded_files.length && script_may_move(outline, ".text");
}

static enum of_status write_statements(const struct order_flags_request *request, FILE *file,
				       struct of_error *err)
{
	const struct script_survey *scripts = request->scripts;
	const struct linker *linker = request->toolchain->linker;
	/* lld is slow on long scripts, so it gets all functions into one statement if it can. */
	if (!order_flags_need_sections(scripts, linker)) {
		struct script_text catch_all = scripts->outline.statement;
		fprintf(file, "%.*s\n", (int)catch_all.length, catch_all.start);
		return OF_OK;
	}
	struct entry_printer printer = {file, ENTRY_STATEMENT, .opening = "*(", .closing = ")"};
	if (scripts->host)
		TRY(copy_conditions(&scripts->outline, &request->toolchain->stage->arena, &printer,
				    err));
	const char *template = request->marks_region && !linker->list_options
				       ? TEMPLATE_MARKERS_INLINE
				       : "@ENTRIES@";
	template_print_until_field(&template, file);
	ARRAY_EACH (section, request->entries->sections.names)
		if (may_take(scripts, *section))
			order_print_entry(&printer, *section);
	template_print_until_field(&template, file);
	return OF_OK;
}

static enum of_status add_script(const struct order_flags_request *request,
				 struct order_flags *order_flags, struct of_error *err)
{
	const struct script_survey *scripts = request->scripts;
	TRY(stage_file(request->toolchain->stage, "order.ld", &order_flags->script_path, err));
	AUTO(output) struct output *output = NULL;
	TRY(output_open(order_flags->script_path, &output, err));
	/* The usual template takes all code, which would leave none for a user's script. */
	const char *template = scripts->first_path ? TEMPLATE_BFD_SEPARATE : TEMPLATE_BFD;
	if (scripts->host)
		fwrite(scripts->host_text.items, 1, scripts->outline.place, output->file);
	else
		template_print_until_field(&template, output->file);
	TRY(write_statements(request, output->file, err));
	fputs(scripts->host ? scripts->host_text.items + scripts->outline.place : template,
	      output->file);
	TRY(output_commit(output, err));
	if (scripts->host)
		return script_survey_replace_host(scripts, request->toolchain,
						  order_flags->script_path, &order_flags->changes,
						  err);
	order_flags->changes.first_script = order_flags->script_path;
	return OF_OK;
}

static enum of_status add_list(const struct order_flags_request *request,
			       struct order_flags *order_flags, struct of_error *err)
{
	const struct linker *linker = request->toolchain->linker;
	struct stage *stage = request->toolchain->stage;
	TRY(stage_file(stage, "order.list", &order_flags->list_path, err));
	AUTO(output) struct output *output = NULL;
	TRY(output_open(order_flags->list_path, &output, err));
	struct entry_printer printer = {output->file, linker->formats->form,
					.binary_path = stage->output,
					.warnings = request->warnings};
	const struct link_entries *entries = request->entries;
	const char *template = linker->formats->template;
	template_print_until_field(&template, output->file);
	ARRAY_EACH (name, (linker->moves_by_symbol ? entries->symbols : entries->sections).names)
		order_print_entry(&printer, *name);
	template_print_until_field(&template, output->file);
	const struct data_forecast *data = request->data;
	for (size_t i = 0; linker->moves_by_symbol && i < data->symbols.names.count; i++)
		order_print_entry(&printer, data->symbols.names.items[i]);
	if (!linker->moves_by_symbol && data->has_layout)
		data_sections_print(&data->sections, linker->formats->data_template, &printer);
	TRY(output_commit(output, err));

	text_array *flags = &order_flags->changes.flags;
	for (const char *const *option = linker->list_options; *option; option++)
		TRY(ARRAY_PUSH(*flags, *option, err));
	return ARRAY_PUSH(*flags, order_flags->list_path, err);
}

/* It would take sections away from the statements of a user's script. */
static enum of_status add_data_script(const struct order_flags_request *request,
				      struct order_flags *order_flags, struct of_error *err)
{
	const struct order_format *format = request->toolchain->linker->formats;
	if (!request->data->has_layout || format->form == ENTRY_SECTION)
		return OF_OK;
	if (request->scripts->first_path) {
		warnings_add(
			request->warnings,
			"%s: beside this script, %s; link without it, or record without --data",
			request->scripts->first_path,
			format->form == ENTRY_SYMBOL ? "data without a symbol is not ordered"
						     : "data is not ordered");
		return OF_OK;
	}
	TRY(stage_file(request->toolchain->stage, "data.ld", &order_flags->data_path, err));
	AUTO(output) struct output *output = NULL;
	TRY(output_open(order_flags->data_path, &output, err));
	struct entry_printer printer = {output->file, format->form, .opening = "*(",
					.closing = ")"};
	data_sections_print(&request->data->sections, format->data_template, &printer);
	TRY(output_commit(output, err));
	TRY(ARRAY_PUSH(order_flags->changes.flags, "-T", err));
	return ARRAY_PUSH(order_flags->changes.flags, order_flags->data_path, err);
}

enum of_status order_flags_make(const struct order_flags_request *request,
				struct order_flags *order_flags, struct of_error *err)
{
	const struct script_survey *scripts = request->scripts;
	const struct linker *linker = request->toolchain->linker;
	order_flags_deinit(order_flags);
	*order_flags = (struct order_flags){0};
	if (!linker->list_options && !scripts->host && scripts->has_regions)
		return FAIL(err, OF_E_INPUT, "%s: the script has memory regions, %s",
			    scripts->first_path,
			    scripts->is_out_of_reach
				    ? "and the compiler adds it by itself, so the order cannot go "
				      "into it; name it in the command, with -T"
				    : "but no `*(.text.*)` to show which of them takes ordered "
				      "code; add that statement to its .text");
	if (needs_script(scripts, linker))
		TRY(add_script(request, order_flags, err));
	if (linker->moves_by_symbol || !order_flags->script_path)
		TRY(add_list(request, order_flags, err));
	TRY(add_data_script(request, order_flags, err));
	if (request->marks_region && linker->list_options)
		TRY(order_flags_add_markers(order_flags, UNKNOWN_REGION, request->toolchain->stage,
					    err));
	return OF_OK;
}

enum of_status order_flags_add_markers(struct order_flags *order_flags, struct marked_region region,
				       struct stage *stage, struct of_error *err)
{
	if (!order_flags->markers_path) {
		TRY(stage_file(stage, "markers.ld", &order_flags->markers_path, err));
		TRY(ARRAY_PUSH(order_flags->changes.flags, order_flags->markers_path, err));
	}
	if (region.section[strspn(region.section, "._abcdefghijklmnopqrstuvwxyz"
						  "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789")])
		return FAIL(err, OF_E_INPUT,
			    "%s: a script cannot name the output section '%s'; rename it, or link "
			    "without --markers",
			    stage->output, region.section);
	AUTO(output) struct output *output = NULL;
	TRY(output_open(order_flags->markers_path, &output, err));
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

void order_flags_deinit(struct order_flags *order_flags)
{
	link_changes_deinit(&order_flags->changes);
}

void link_entries_deinit(struct link_entries *entries)
{
	entries_deinit(&entries->symbols);
	entries_deinit(&entries->sections);
}
