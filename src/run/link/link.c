/*
 * The first link is the ordered one, with entries forecast from the order's names, and the
 * addresses in its output are the proof. Only if that falls short do these follow, each if it can
 * help:
 *   1. a link with the names repaired against that output;
 *   2. a link with a map, to prove or explain what the objects cannot;
 *   3. a link with entries made from the map.
 * With a linker that cannot be asked, or a script that the order might upset, a link without the
 * order and with a map comes first instead.
 */
#include "run/link/link.h"

#include <unistd.h>

#include "base/path.h"
#include "run/link/dependency_file.h"
#include "run/link/files.h"
#include "run/link/outputs.h"
#include "run/link/respelling.h"
#include "run/link/runner.h"
#include "run/link/strip.h"
#include "run/link/verdict.h"
#include "sections/map_evidence.h"

struct driver {
	const struct link_request *request;
	struct link_outcome *outcome;
	struct link_toolchain toolchain;
	struct link_runner runner;
	struct script_survey scripts;
	struct forecast forecast;
	struct data_forecast data;
	struct order_flags order_flags;
	bool has_unordered_link; /* it gave the outcome's map_binary */
	bool has_noted_lto;
	bool must_strip; /* the output, in place of the linker's -s */
};

static void driver_deinit(struct driver *driver)
{
	order_flags_deinit(&driver->order_flags);
	data_forecast_deinit(&driver->data);
	forecast_deinit(&driver->forecast);
	script_survey_deinit(&driver->scripts);
	link_toolchain_deinit(&driver->toolchain);
}

static const char *output_of(const struct driver *driver)
{
	return driver->request->command->output;
}

static bool has_lto(const struct driver *driver)
{
	return link_traits(&driver->toolchain) & TRAIT_LTO ||
	       driver->forecast.objects.has_gcc_lto || driver->forecast.objects.has_bitcode;
}

static void note_cost_of_lto(struct driver *driver)
{
	if (driver->has_noted_lto || !has_lto(driver) || driver->runner.cache.has_code)
		return;
	driver->has_noted_lto = true;
	warnings_add(driver->request->notes,
		     "%s: each link generates the code anew, since only that of "
		     "ThinLTO (clang -flto=thin) and of gcc 11 or later can be kept",
		     output_of(driver));
}

/* @reason is a string literal. */
#define NOTE_NEXT_LINK(driver, reason, ...)                                                        \
	(warnings_add((driver)->request->notes, "%s: linking again, " reason, output_of(driver),   \
		      ##__VA_ARGS__),                                                              \
	 note_cost_of_lto(driver))

/* @linker may be NULL. */
static enum of_status check_linker(const char *output, const struct linker *linker,
				   struct of_error *err)
{
	if (!linker || linker->formats)
		return OF_OK;
	return FAIL(err, OF_E_USAGE, "%s: %s has no way to take an order; %s", output, linker->name,
		    linker_advice().text);
}

static enum of_status read_temporary_map(struct driver *driver, struct of_error *err)
{
	const char *path = driver->runner.map_path;
	enum of_status status = path_is_regular_file(path)
					? link_map_read(path, &driver->outcome->map, err)
					: OF_E_INPUT;
	if (status != OF_E_INPUT)
		return status;
	return FAIL(err, status,
		    "%s: %s wrote no link map of a known linker; give a compiler's or "
		    "linker's command, and %s",
		    output_of(driver), driver->request->command->words.items->text,
		    linker_advice().text);
}

/* The links of a parallel build may all be told to write one map, and then it can be another's. */
static enum of_status read_commands_map(struct driver *driver, struct of_error *err)
{
	struct link_outcome *outcome = driver->outcome;
	struct link_runner *runner = &driver->runner;
	if (!outcome->binary)
		TRY(verdict_open_output(driver->request, outcome, err));
	struct of_error cause;
	if (link_map_read_for(runner->map_path, outcome->binary, &outcome->map, &cause) == OF_OK)
		return OF_OK;
	if (cause.status == OF_E_NO_MEMORY)
		return FAIL_NO_MEMORY(err);
	NOTE_NEXT_LINK(driver,
		       "since %s is not the map of this link; to save this link, give each output "
		       "a map of its own",
		       runner->map_path);
	runner->avoids_commands_map = true;
	TRY(link_runner_run(runner, &driver->order_flags.changes, LINK_WITH_MAP, err));
	TRY(verdict_open_output(driver->request, outcome, err));
	return read_temporary_map(driver, err);
}

/* Reads the map of the last link. */
static enum of_status read_map(struct driver *driver, struct of_error *err)
{
	TRY(driver->runner.has_commands_map ? read_commands_map(driver, err)
					    : read_temporary_map(driver, err));
	driver->toolchain.linker = driver->outcome->map->linker;
	driver->outcome->map_binary = driver->outcome->binary;
	return check_linker(output_of(driver), driver->toolchain.linker, err);
}

static enum of_status make_flags(struct driver *driver, const struct link_entries *entries,
				 struct of_error *err)
{
	const struct link_outcome *outcome = driver->outcome;
	TRY(data_forecast_make(&driver->data, &driver->forecast, driver->request->order,
			       outcome->binary ? &outcome->resolved : NULL, err));
	struct order_flags_request request = {
		&driver->toolchain,	   &driver->scripts, entries, driver->request->marks_region,
		driver->request->warnings, &driver->data};
	return order_flags_make(&request, &driver->order_flags, err);
}

static enum of_status make_flags_by_forecast(struct driver *driver, struct of_error *err)
{
	const struct linker *linker = driver->toolchain.linker;
	SCOPED(link_entries) struct link_entries entries = {0};
	if (linker->moves_by_symbol)
		TRY(forecast_entries(&driver->forecast, true, &entries.symbols, err));
	if (order_flags_need_sections(&driver->scripts, linker))
		TRY(forecast_entries(&driver->forecast, false, &entries.sections, err));
	return make_flags(driver, &entries, err);
}

static enum of_status make_flags_by_output(struct driver *driver, struct of_error *err)
{
	struct respelling respelling = {&driver->outcome->resolved, driver->outcome->map,
					&driver->forecast, &driver->scripts};
	SCOPED(link_entries) struct link_entries entries = {0};
	TRY(respell_order(&respelling, &entries, err));
	return make_flags(driver, &entries, err);
}

static enum of_status link_and_check(struct driver *driver, enum link_mode mode,
				     struct of_error *err)
{
	struct link_outcome *outcome = driver->outcome;
	TRY(link_runner_run(&driver->runner, &driver->order_flags.changes, mode, err));
	TRY(verdict_open_output(driver->request, outcome, err));
	if (driver->has_unordered_link && driver->scripts.first_path)
		TRY(outputs_check_places(outcome->map_binary, outcome->binary,
					 driver->scripts.all_text.items, err));
	return verdict_check(driver->request, outcome, err);
}

static enum of_status link_after_survey(struct driver *driver, struct of_error *err)
{
	bool knows_linker = driver->toolchain.linker;
	if (driver->request->marks_region)
		TRY(order_flags_add_markers(&driver->order_flags, UNKNOWN_REGION,
					    driver->toolchain.stage, err));
	TRY(link_runner_run(&driver->runner, &driver->order_flags.changes, LINK_WITH_MAP, err));
	TRY(read_map(driver, err));
	/* The map came first, since its absence says more than that of the output. */
	if (!driver->outcome->binary)
		TRY(verdict_open_output(driver->request, driver->outcome, err));
	driver->outcome->map_binary = driver->outcome->binary;
	driver->has_unordered_link = true;
	TRY(make_flags_by_output(driver, err));
	if (knows_linker)
		NOTE_NEXT_LINK(
			driver,
			"to see that the order leaves all code where %s puts it; to link once, %s",
			driver->scripts.first_path,
			driver->scripts.is_out_of_reach ? "name that script in the command, with -T"
							: "give that script a plain `*(.text.*)`");
	else
		NOTE_NEXT_LINK(driver, "since only a first link told which linker this is; to link "
				       "once, let the command pass -### on to its compiler");
	enum of_status status = link_and_check(driver, LINK_TO_CHECK, err);
	if (status == OF_E_INPUT && driver->scripts.is_out_of_reach)
		return FAIL(err, status,
			    "%s. The compiler adds %s by itself, so the order cannot go into that "
			    "script; name it in the command, with -T",
			    err->message, driver->scripts.first_path);
	return status;
}

/* A map costs little beside code that must be generated again to get one later. */
static enum link_mode usual_mode(const struct driver *driver)
{
	unsigned traits = link_traits(&driver->toolchain);
	bool is_costly = has_lto(driver) && !(traits & TRAIT_THIN_LTO);
	bool is_in_the_way = traits & TRAIT_PRINTS_MAP || driver->request->command->map;
	bool wants_map = driver->runner.cache.awaits_objects ||
			 (is_costly && !driver->toolchain.linker->has_slow_map);
	return wants_map && !is_in_the_way && !driver->outcome->map ? LINK_WITH_MAP : LINK_TO_CHECK;
}

static enum of_status repair_entries(struct driver *driver, struct of_error *err)
{
	const struct check_result *check = &driver->outcome->check;
	const struct linker *linker = driver->toolchain.linker;
	const char *order = driver->request->order->path;
	size_t misspelt = verdict_count_misspelt(driver->outcome, &driver->forecast);
	if (!misspelt && !(check->repaired && check->misplaced))
		return OF_OK;
	/* That spelling tells the next forecast which functions are cold. */
	bool needs_spelling = !linker->moves_by_symbol && (!check->repaired || has_lto(driver));
	const char *option = needs_spelling ? " --linker " : "";
	const char *spelling = needs_spelling ? linker->formats->name : "";
	if (check->repaired)
		NOTE_NEXT_LINK(driver,
			       "since %zu name%s of %s had to be repaired; to link once, update it "
			       "with `orderfile patch%s%s`",
			       check->repaired, plural(check->repaired), order, option, spelling);
	else
		NOTE_NEXT_LINK(
			driver,
			"since the names in %s did not tell %s how to move %zu function%s; to "
			"link once, update it with `orderfile patch%s%s`",
			order, linker->name, misspelt, plural(misspelt), option, spelling);
	if (driver->runner.map_path)
		TRY(read_map(driver, err));
	TRY(make_flags_by_output(driver, err));
	return link_and_check(driver, usual_mode(driver), err);
}

static enum of_status repair_data(struct driver *driver, struct of_error *err)
{
	size_t unasked = 0;
	ARRAY_EACH (problem, driver->outcome->check.data.problems)
		unasked += problem->state == DATA_MISPLACED &&
			   !data_forecast_covers(&driver->data, &driver->forecast, problem->name);
	if (!unasked)
		return OF_OK;
	NOTE_NEXT_LINK(driver,
		       "since the names in %s did not tell %s how to move %zu data object%s; to "
		       "link once, record with --data and generate the file again",
		       driver->request->order->path, driver->toolchain.linker->name, unasked,
		       plural(unasked));
	TRY(make_flags_by_output(driver, err));
	return link_and_check(driver, usual_mode(driver), err);
}

static enum of_status consult_map(struct driver *driver, struct of_error *err)
{
	struct link_outcome *outcome = driver->outcome;
	if (!driver->runner.map_path) {
		NOTE_NEXT_LINK(
			driver,
			"with a link map, to %s; to save this link, add -Wl,-Map,FILE to the "
			"command",
			outcome->check.is_unproven ? "prove the order"
			: outcome->check.verdict == CHECK_DATA_FAILS
				? "see why data is misplaced"
				: "see why functions are misplaced");
		TRY(link_runner_run(&driver->runner, &driver->order_flags.changes, LINK_WITH_MAP,
				    err));
		TRY(verdict_open_output(driver->request, outcome, err));
	}
	TRY(read_map(driver, err));
	TRY(verdict_check(driver->request, outcome, err));
	if (!verdict_shows_better_entries(&outcome->check))
		return OF_OK;
	NOTE_NEXT_LINK(driver,
		       "with only those sections that the link map shows to be free to "
		       "move; to link once, compile all listed code with -ffunction-sections");
	TRY(make_flags_by_output(driver, err));
	return link_and_check(driver, LINK_TO_CHECK, err);
}

static enum of_status link_by_forecast(struct driver *driver, struct of_error *err)
{
	struct link_outcome *outcome = driver->outcome;
	TRY(make_flags_by_forecast(driver, err));
	TRY(link_and_check(driver, usual_mode(driver), err));
	if (verdict_is_hopeless(&outcome->check))
		return OF_OK;
	TRY(repair_entries(driver, err));
	TRY(repair_data(driver, err));
	bool is_final = outcome->map || verdict_is_settled(&outcome->check, &driver->forecast);
	if (!is_final && !driver->runner.map_path)
		TRY(verdict_by_objects(driver->request, &driver->toolchain, outcome, &is_final,
				       err));
	return is_final ? OF_OK : consult_map(driver, err);
}

static enum of_status place_markers(struct driver *driver, struct of_error *err)
{
	const struct check_result *check = &driver->outcome->check;
	struct marked_region region = UNKNOWN_REGION;
	ARRAY_EACH (section, driver->outcome->binary->sections)
		if (section->executable && check->start - section->address < section->size)
			region = (struct marked_region){section->name,
							check->start - section->address,
							check->end - section->address};
	TRY(order_flags_add_markers(&driver->order_flags, region, driver->toolchain.stage, err));
	NOTE_NEXT_LINK(driver,
		       "to give the markers their addresses; only GNU ld sets them in one link");
	TRY(link_and_check(driver, LINK_TO_CHECK, err));
	return verdict_status(driver->request, driver->outcome, err);
}

/* Such an output may have no symbols, but it can be shown to have the code that was checked. */
static enum of_status link_as_asked(struct driver *driver, struct of_error *err)
{
	TRY(link_runner_run(&driver->runner, &driver->order_flags.changes, LINK_AS_ASKED, err));
	AUTO(binary) struct binary *last = NULL;
	TRY(binary_open_layout(output_of(driver), &last, err));
	if (outputs_have_same_code(driver->outcome->binary, last))
		return OF_OK;
	driver->outcome->was_checked = false;
	return FAIL(err, OF_E_CHECK,
		    "%s: the last link gives other code than the one that was checked; make the "
		    "link repeatable, or strip in a later step",
		    output_of(driver));
}

/* The checked output has all its symbols, and its map may have gone elsewhere. */
static enum of_status link_again_if_needed(struct driver *driver, struct of_error *err)
{
	const struct link_toolchain *toolchain = &driver->toolchain;
	unsigned strips = link_traits(toolchain) &
			  (TRAIT_STRIPS_ALL | TRAIT_STRIPS_LOCALS | TRAIT_STRIPS_DEBUG);
	if (driver->runner.diverted_map) {
		NOTE_NEXT_LINK(driver, "for the map that the command asks for; to save this link, "
				       "send that to a file with -Wl,-Map,FILE");
		return link_as_asked(driver, err);
	}
	if (!(strips & ~TRAIT_STRIPS_DEBUG))
		return OF_OK;
	/* A later step, such as one that signs the output, must get what the plain link gives. */
	bool ends_with_link = toolchain->linker_program.count && !toolchain->has_step_after_link;
	driver->must_strip = strips == TRAIT_STRIPS_ALL && ends_with_link &&
			     strip_is_simple(driver->outcome->binary->elf);
	if (driver->must_strip)
		return OF_OK;
	NOTE_NEXT_LINK(
		driver,
		"to strip the symbols that the check needed; to link once, strip %sin a later step",
		strips == TRAIT_STRIPS_ALL ? "" : "with -s alone, or ");
	return link_as_asked(driver, err);
}

/* Build tools would take a temporary file that is gone for a change, and relink for ever. */
static enum of_status mend_dependency_file(const struct driver *driver, struct of_error *err)
{
	const struct order_flags *order_flags = &driver->order_flags;
	const char *path = driver->request->command->dependency_file;
	const char *order = driver->request->order->path;
	path = path ? path : driver->toolchain.line.dependency_file;
	if (!path || !path_is_regular_file(path) || path_is_stream(path))
		return OF_OK;
	if (access(order, F_OK) != 0)
		order = "/dev/null";
	TRY(dependency_file_rename(path, order_flags->list_path, &order, 1, err));
	TRY(dependency_file_rename(path, order_flags->markers_path, &order, 1, err));
	TRY(dependency_file_rename(path, order_flags->data_path, &order, 1, err));
	AUTO_FREE text_array sources = {0};
	TRY(ARRAY_PUSH(sources, order, err));
	ARRAY_EACH (script, driver->scripts.host_files)
		if (driver->scripts.host)
			TRY(ARRAY_PUSH(sources, *script, err));
	return dependency_file_rename(path, order_flags->script_path, sources.items, sources.count,
				      err);
}

static enum of_status refuse_own_order(const char *output, const struct link_command *command,
				       struct of_error *err)
{
	if (!command->ordering_option)
		return OF_OK;
	return FAIL(err, OF_E_USAGE,
		    "%s: the command already orders its code, with %s; remove that option", output,
		    command->ordering_option);
}

static enum of_status drive(struct driver *driver, struct of_error *err)
{
	struct link_toolchain *toolchain = &driver->toolchain;
	const struct linker *linker = toolchain->linker;
	TRY(check_linker(output_of(driver), linker, err));
	TRY(refuse_own_order(output_of(driver), &toolchain->line, err));
	TRY(script_survey_init(&driver->scripts, toolchain, err));
	bool needs_sections = !linker || order_flags_need_sections(&driver->scripts, linker);
	TRY(forecast_init(&driver->forecast, driver->request->order, toolchain, needs_sections,
			  err));
	/* gcc needs no -flto on the link line to compile LTO objects. */
	driver->runner.splits_functions =
		!toolchain->command->runs_linker &&
		(toolchain->command->traits & TRAIT_LTO || driver->forecast.objects.has_gcc_lto);
	driver->runner.splits_data = driver->request->order->data.count;
	driver->runner.blocks = driver->request->blocks;
	TRY(link_runner_prepare(&driver->runner, err));

	if (linker && !script_survey_is_doubtful(&driver->scripts, linker))
		TRY(link_by_forecast(driver, err));
	else
		TRY(link_after_survey(driver, err));
	if (driver->scripts.first_path && driver->outcome->check.verdict == CHECK_NOT_ORDERED)
		warnings_add(
			driver->request->warnings,
			"%s: code that this script picks by name or by file stays where it puts "
			"it; leave such functions out of the order, or let `*(.text.*)` take them",
			driver->scripts.first_path);
	TRY(verdict_status(driver->request, driver->outcome, err));
	if (driver->order_flags.markers_path)
		TRY(place_markers(driver, err));
	TRY(link_again_if_needed(driver, err));
	return mend_dependency_file(driver, err);
}

static enum of_status refuse_early(const struct link_request *request, struct of_error *err)
{
	const struct link_command *command = request->command;
	/* A linker that is not installed cannot be asked who it is. */
	const char *flavor = command->flavor
				     ? command->flavor
				     : path_file_name(command->words.items[command->program].text);
	TRY(check_linker(command->output, linker_of_flavor(flavor), err));
	TRY(refuse_own_order(command->output, command, err));
	if (request->blocks && paths_are_one_file(command->output, request->blocks->path))
		return FAIL(err, OF_E_USAGE,
			    "%s: the link would replace its block list; give it another output",
			    command->output);
	if (paths_are_one_file(command->output, request->order->path))
		return FAIL(err, OF_E_USAGE,
			    "%s: the link would replace its order file; give it another output",
			    command->output);
	return OF_OK;
}

enum of_status link_with_order(const struct link_request *request, bool *links_nothing,
			       struct of_error *err)
{
	const struct link_command *command = request->command;
	TRY(refuse_early(request, err));
	/* Read first, since a wait for a terminal must stay open to interrupts. */
	AUTO_FREE text_buffer source = {0};
	if (command->traits & TRAIT_READS_STANDARD_INPUT)
		TRY(file_read_text("-", &source, err));
	SCOPED(interrupts) struct interrupts interrupts = interrupts_hold();
	SCOPED(stage) struct stage stage = {0};
	TRY(stage_open(&stage, command->output, err));
	SCOPED(link_outcome) struct link_outcome outcome = {0};
	SCOPED(driver)
	struct driver driver = {
		request, &outcome,
		.toolchain = {.command = command, .stage = &stage, .interrupts = &interrupts},
		.runner = {&driver.toolchain, request->diagnostics, .source = source.items}};
	TRY(link_toolchain_ask(&driver.toolchain, err));
	*links_nothing = driver.toolchain.links_nothing && !source.items;
	if (*links_nothing)
		return OF_OK;
	enum of_status status = drive(&driver, err);
	enum of_status printing =
		link_runner_print(&driver.runner, request->printed, status == OF_OK ? err : NULL);
	if (outcome.was_checked && (status == OF_OK || status == OF_E_CHECK))
		request->report(&outcome.check);
	TRY(status);
	TRY(printing);
	/* Last, since the report reads the names. */
	if (driver.must_strip)
		TRY(strip_in_place(outcome.binary->elf, command->output, err));
	stage_commit(&stage);
	return OF_OK;
}
