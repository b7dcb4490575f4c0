/*
 * A survey link, with a map, tells which linker this is and what the functions and their sections
 * are called. The final link adds the order. If that one strips its output or needs the region's
 * address, a rehearsal comes between the two.
 */
#include "run/link/link.h"

#include <libelf.h>
#include <unistd.h>

#include "base/output.h"
#include "base/path.h"
#include "binary/builder.h"
#include "binary/elf_file.h"
#include "run/link/dependency_file.h"
#include "run/link/directions.h"
#include "run/link/files.h"
#include "run/link/outputs.h"
#include "run/process.h"

static const struct marked_region unknown_region = {.section = ".text"};

struct driver {
	const struct link_request *request;
	const struct link_command *command;
	const struct interrupts *interrupts;
	struct stage *stage;
	struct link_outcome *outcome;
	const char *input_path, *map_path;
	bool needs_real_path;
	/* gcc's LTO compiles during the link, and forgets the objects' -ffunction-sections. */
	bool splits_functions;
};

static void announce(const struct driver *driver, const char *step)
{
	if (driver->request->announce)
		driver->request->announce(step);
}

/* Every link must read the same source, so it is kept. */
static enum of_status keep_standard_input(struct driver *driver, const char *source,
					  struct of_error *err)
{
	TRY(stage_file(driver->stage, "input", &driver->input_path, err));
	AUTO(output) struct output *output = NULL;
	TRY(output_open(driver->input_path, &output, err));
	fputs(source, output->file);
	return output_commit(output, err);
}

/* With a @log_path, the command's messages are shown only if it fails. */
static enum of_status run_link(struct driver *driver, const struct link_changes *changes,
			       const char *log_path, struct of_error *err)
{
	struct stage *stage = driver->stage;
	const char *response_path;
	TRY(stage_file(stage, "arguments", &response_path, err));
	AUTO_FREE text_array arguments = {0};
	TRY(link_command_render(driver->command, changes, response_path, &stage->arena, &arguments,
				err));
	/* The last output is still mapped, and must not be written over. */
	if (changes->output)
		unlink(changes->output);
	struct process_spec spec = {.arguments = arguments.items,
				    .input_path = driver->input_path,
				    .output_path = log_path,
				    .interrupts = driver->interrupts};
	struct process_result result;
	TRY(process_run(&spec, &result, err));
	if (result.status == 0)
		return OF_OK;
	announce(driver, NULL);
	if (log_path && driver->request->diagnostics)
		TRY(file_copy_to_stream(log_path, driver->request->diagnostics, err));
	return FAIL(err, OF_E_INPUT, "%s: the link failed: %s %s %d%s; see its messages above",
		    stage->output, arguments.items[0],
		    result.signal ? "was ended by signal" : "exited with status",
		    result.signal ? result.signal : result.status,
		    driver->outcome->map ? " once the order was added" : "");
}

/* A link that keeps its symbols, and touches none of the user's files. */
static enum of_status run_preliminary_link(struct driver *driver, const struct link_changes *base,
					   struct of_error *err)
{
	const char *log_path, *rules_path;
	TRY(stage_file(driver->stage, "messages", &log_path, err));
	TRY(stage_file(driver->stage, "rules", &rules_path, err));
	const char *own_flags[] = {"-Map", driver->map_path, "--dependency-file", rules_path};
	AUTO_FREE text_array flags = {0};
	ARRAY_EACH (flag, base->flags)
		TRY(ARRAY_PUSH(flags, *flag, err));
	for (size_t i = 0; i < (driver->command->dependency_file ? 4 : 2); i++)
		TRY(ARRAY_PUSH(flags, own_flags[i], err));
	struct link_changes changes = *base;
	changes.flags = flags;
	changes.output = driver->stage->staged_output;
	changes.is_preliminary = true;
	changes.splits_functions = driver->splits_functions;
	return run_link(driver, &changes, log_path, err);
}

static enum of_status open_output(const struct driver *driver, const char *path,
				  struct binary **out, struct of_error *err)
{
	enum of_status status = binary_open(path, NULL, out, err);
	if (status == OF_E_NO_SYMBOLS)
		return FAIL(err, status,
			    "%s: the link gives no function symbols, even without -s; strip in a "
			    "later step",
			    driver->stage->output);
	if (status == OF_E_INPUT)
		return FAIL(err, status,
			    "%s: the link gives no ELF program or shared library; convert it in a "
			    "later step",
			    driver->stage->output);
	if (status == OF_OK)
		(*out)->path = driver->command->output;
	return status;
}

/* @linker may be NULL. */
static enum of_status check_linker(const struct link_command *command, const struct linker *linker,
				   struct of_error *err)
{
	if (!linker || linker->formats)
		return OF_OK;
	return FAIL(err, OF_E_USAGE, "%s: %s has no way to take an order; %s", command->output,
		    linker->name, linker_advice().text);
}

static enum of_status read_map(struct driver *driver, struct of_error *err)
{
	enum of_status status =
		access(driver->map_path, F_OK) == 0
			? link_map_read(driver->map_path, &driver->outcome->map, err)
			: OF_E_INPUT;
	if (status == OF_E_INPUT)
		return FAIL(err, status,
			    "%s: %s wrote no link map of a known linker; give a compiler's or "
			    "linker's command, and %s",
			    driver->stage->output, driver->command->arguments[0],
			    linker_advice().text);
	TRY(status);
	return check_linker(driver->command, driver->outcome->map->linker, err);
}

/* gcc needs no -flto on the link line to compile LTO objects. */
static bool has_unsplit_lto_code(const struct link_map *map)
{
	ARRAY_EACH (section, map->code)
		if (text_equals(section->name, ".text") &&
		    text_ends_with(section->object, ".ltrans.o"))
			return true;
	return false;
}

static enum of_status survey(struct driver *driver, struct of_error *err)
{
	announce(driver, "linking once to find the functions");
	SCOPED(directions) struct directions directions = {0};
	if (driver->request->marks_region)
		TRY(directions_add_markers(&directions, unknown_region, driver->stage, err));
	TRY(stage_file(driver->stage, "map", &driver->map_path, err));
	TRY(run_preliminary_link(driver, &directions.changes, err));
	TRY(read_map(driver, err));
	if (!driver->splits_functions && !driver->command->runs_linker &&
	    has_unsplit_lto_code(driver->outcome->map)) {
		driver->splits_functions = true;
		link_map_free(TAKE(driver->outcome->map));
		TRY(run_preliminary_link(driver, &directions.changes, err));
		TRY(read_map(driver, err));
	}
	TRY(open_output(driver, driver->stage->staged_output, &driver->outcome->survey, err));
	size_t size = 0;
	const char *bytes = elf_rawfile(driver->outcome->survey->elf, &size);
	/* A temporary output would hide from the compiler that it is about to replace its input. */
	driver->needs_real_path = driver->command->reads_output ||
				  driver->command->writes_output_name || !bytes ||
				  stage_path_has_leaked(driver->stage, bytes, size);
	return OF_OK;
}

static enum of_status resolve_against(const struct driver *driver, const struct binary *binary,
				      struct resolved_order *resolved, struct of_error *err)
{
	struct resolve_options options = {.matching.old_binary = driver->request->old_binary};
	return order_resolve(driver->request->order, binary, &options, resolved, err);
}

static enum of_status direct_linker(struct driver *driver, struct directions *directions,
				    struct of_error *err)
{
	SCOPED(resolved_order) struct resolved_order resolved = {0};
	TRY(resolve_against(driver, driver->outcome->survey, &resolved, err));
	struct write_request spelling = {.binary = driver->outcome->survey,
					 .functions = &resolved.functions,
					 .map = driver->outcome->map,
					 .warnings = driver->request->warnings};
	return directions_make(driver->command, &spelling, driver->request->marks_region,
			       driver->stage, directions, err);
}

static void forget_check(struct link_outcome *outcome)
{
	check_result_deinit(&outcome->check);
	resolved_order_deinit(&outcome->resolved);
	binary_free(outcome->binary);
	*outcome = (struct link_outcome){.survey = outcome->survey, .map = outcome->map};
}

/* Whatever `link` passes, `check` must pass too, and that has only the order and the binary. */
static enum of_status confirm_without_map(const struct driver *driver, struct of_error *err)
{
	struct link_outcome *outcome = driver->outcome;
	struct check_options options = {.limits = driver->request->limits,
					.old_binary = driver->request->old_binary};
	SCOPED(check_result) struct check_result plain = {0};
	TRY(check_order(&outcome->resolved, &options, &plain, err));
	if (plain.verdict == CHECK_PASSED || plain.verdict == CHECK_UNPROVEN)
		return OF_OK;
	struct check_result with_map = outcome->check;
	outcome->check = plain;
	plain = with_map;
	check_status_of(&outcome->check, err);
	return FAIL(
		err, OF_E_CHECK,
		"%s. Only the link map excuses them, so `orderfile check` would fail; to accept "
		"them, give both commands --max-misplaced",
		err->message);
}

static enum of_status check_output(struct driver *driver, const char *path, struct of_error *err)
{
	struct link_outcome *outcome = driver->outcome;
	forget_check(outcome);
	TRY(open_output(driver, path, &outcome->binary, err));
	if (driver->command->scripts.count)
		TRY(outputs_check_sections(outcome->survey, outcome->binary, err));
	TRY(resolve_against(driver, outcome->binary, &outcome->resolved, err));
	struct check_options options = {.limits = driver->request->limits,
					.map = outcome->map,
					.map_binary = outcome->survey,
					.old_binary = driver->request->old_binary};
	TRY(check_order(&outcome->resolved, &options, &outcome->check, err));
	outcome->was_checked = true;
	TRY(check_status_of(&outcome->check, err));
	return confirm_without_map(driver, err);
}

static enum of_status rehearse(struct driver *driver, const struct directions *directions,
			       struct of_error *err)
{
	announce(driver, "trying the order");
	TRY(run_preliminary_link(driver, &directions->changes, err));
	return check_output(driver, driver->stage->staged_output, err);
}

static enum of_status place_markers(struct driver *driver, struct directions *directions,
				    struct of_error *err)
{
	TRY(directions_add_markers(directions, unknown_region, driver->stage, err));
	TRY(rehearse(driver, directions, err));
	const struct check_result *check = &driver->outcome->check;
	struct marked_region region = unknown_region;
	ARRAY_EACH (section, driver->outcome->binary->sections)
		if (section->executable && check->start - section->address < section->size)
			region = (struct marked_region){section->name,
							check->start - section->address,
							check->end - section->address};
	return directions_add_markers(directions, region, driver->stage, err);
}

/* A stripped output cannot be checked, but it can be shown to have the code of one that was. */
static enum of_status compare_with_rehearsal(const struct driver *driver, const char *path,
					     struct of_error *err)
{
	AUTO(binary) struct binary *stripped = NULL;
	TRY(binary_open_layout(path, &stripped, err));
	if (outputs_have_same_code(driver->outcome->binary, stripped))
		return OF_OK;
	driver->outcome->was_checked = false;
	return FAIL(err, OF_E_CHECK,
		    "%s: the stripped link gives other code than the one that was checked; link "
		    "without -s, and strip in a later step",
		    driver->command->output);
}

/* Build tools would take a temporary file that is gone for a change, and relink for ever. */
static enum of_status mend_dependency_file(const struct driver *driver,
					   const struct directions *directions,
					   struct of_error *err)
{
	const char *path = driver->command->dependency_file, *order = driver->request->order->path;
	const struct link_changes *changes = &directions->changes;
	if (!path || access(path, F_OK) != 0)
		return OF_OK;
	if (access(order, F_OK) != 0)
		order = "/dev/null";
	TRY(dependency_file_rename(path, directions->list_path, &order, 1, err));
	TRY(dependency_file_rename(path, directions->markers_path, &order, 1, err));
	const text_array *scripts = &directions->survey.host_files;
	if (changes->replaced)
		return dependency_file_rename(path, changes->script, scripts->items, scripts->count,
					      err);
	return dependency_file_rename(path, changes->script, &order, 1, err);
}

static enum of_status run_final_link(struct driver *driver, const struct directions *directions,
				     struct of_error *err)
{
	announce(driver, NULL);
	struct stage *stage = driver->stage;
	struct link_changes changes = directions->changes;
	changes.splits_functions = driver->splits_functions;
	if (driver->needs_real_path)
		TRY(stage_link_in_place(stage, err));
	else
		changes.output = stage->staged_output;
	if (!driver->command->strips)
		forget_check(driver->outcome);
	TRY(run_link(driver, &changes, NULL, err));
	TRY(mend_dependency_file(driver, directions, err));
	const char *path = changes.output ? changes.output : stage->output;
	return driver->command->strips ? compare_with_rehearsal(driver, path, err)
				       : check_output(driver, path, err);
}

static enum of_status refuse_early(const struct link_command *command, struct of_error *err)
{
	/* Its map would give the linker away too, but only after a link, and only if it is
	 * installed. */
	const char *flavor = path_file_name(command->arguments[0]);
	ARRAY_EACH (word, command->words)
		if (text_after(word->text, "-fuse-ld="))
			flavor = text_after(word->text, "-fuse-ld=");
	TRY(check_linker(command, linker_of_flavor(flavor), err));
	if (command->ordering_option)
		return FAIL(err, OF_E_USAGE,
			    "%s: the command already orders its code, with %s; remove that option",
			    command->output, command->ordering_option);
	return OF_OK;
}

enum of_status link_with_order(const struct link_request *request, struct link_outcome *outcome,
			       struct of_error *err)
{
	const struct link_command *command = request->command;
	TRY(refuse_early(command, err));
	if (paths_are_one_file(command->output, request->order->path))
		return FAIL(err, OF_E_USAGE,
			    "%s: the link would replace its order file; give it another output",
			    command->output);
	/* Read first, since a wait for a terminal must stay open to interrupts. */
	AUTO_FREE text_buffer source = {0};
	if (command->reads_standard_input)
		TRY(file_read_text("-", &source, err));
	SCOPED(interrupts) struct interrupts interrupts = interrupts_hold();
	SCOPED(stage) struct stage stage = {0};
	TRY(stage_open(&stage, command->output, err));
	struct driver driver = {.request = request,
				.command = command,
				.interrupts = &interrupts,
				.stage = &stage,
				.outcome = outcome,
				.splits_functions = command->asks_for_lto};
	if (source.items)
		TRY(keep_standard_input(&driver, source.items, err));
	TRY(survey(&driver, err));

	SCOPED(directions) struct directions directions = {0};
	TRY(direct_linker(&driver, &directions, err));
	if (request->marks_region && outcome->map->linker->list_options)
		TRY(place_markers(&driver, &directions, err));
	if (command->strips)
		TRY(rehearse(&driver, &directions, err));
	TRY(run_final_link(&driver, &directions, err));
	return stage_commit(&stage, err);
}

void link_outcome_deinit(struct link_outcome *outcome)
{
	forget_check(outcome);
	link_map_free(outcome->map);
	binary_free(outcome->survey);
}
