#include "run/link/link.h"

#include <unistd.h>

#include "cli/checking.h"
#include "cli/inputs.h"
#include "cli/messages.h"
#include "jobs/product/files.h"
#include "order/order_dir.h"
#include "report/check.h"

static const char *order_path, *order_directory;
static bool marks_region, is_quiet;

static const struct option_spec options[] = {
	{"order", 0, "ORDER", "the order file, in any spelling", .text = &order_path,
	 .file = INPUT_FILE},
	{"order-dir", 0, "DIR",
	 "apply DIR/NAME.order to an output called NAME; with no such file, run the command "
	 "untouched",
	 .text = &order_directory},
	{"markers", 0, NULL,
	 "define the hidden symbols __ordered_text_start and __ordered_text_end around the ordered "
	 "code",
	 .flag = &marks_region},
	{"quiet", 'q', NULL, "report nothing if the check passes", .flag = &is_quiet},
	{0},
};

static void print_report(const struct check_result *result)
{
	if (is_quiet && result->verdict == CHECK_PASSED)
		return;
	SCOPED(report) struct report report = {.file = stderr, .demangles = true};
	fputs("orderfile: ", stderr);
	if (result->verdict == CHECK_PASSED && !result->misplaced && !result->missing &&
	    !checking.lists_all)
		report_check_summary(&report, result);
	else
		report_check_text(&report, result, checking_most_names());
}

/* Fills in a zeroed @command. *@order is NULL if it is to run untouched. */
static enum of_status choose_order(const char *const *arguments, struct link_command *command,
				   const char **order, struct of_error *err)
{
	*order = NULL;
	enum of_status status = link_command_parse(arguments, command, err);
	/* In a whole build, a response file that makes no sense is left to the compiler. */
	if (order_directory && (status == OF_E_INPUT || status == OF_E_LIMIT))
		return OF_OK;
	if (status != OF_OK || !command->is_link)
		return status;
	*order = order_path;
	return order_directory ? order_dir_find(order_directory, command->output, &command->arena,
						order, err)
			       : OF_OK;
}

/* With --order-dir, the other options name directories too. This picks one output's files. */
static enum of_status find_in_directories(struct product_files *product, struct order_files *files,
					  struct arena *arena, struct of_error *err)
{
	if (checking.blocks)
		TRY(block_list_find(checking.blocks, order_directory, files->order, arena,
				    &files->blocks, err));
	const char *name;
	TRY(order_dir_name_of(order_directory, files->order, arena, &name, err));
	TRY(product_files_read(product, &product->old, &checking.old_binary_path, 1,
			       order_directory, err));
	return product_tree_find_ordered(&product->old, name, &files->old_binary, err);
}

static enum of_status run_untouched(const char *const *given, const struct link_command *command,
				    struct of_error *err)
{
	AUTO_FREE text_array arguments = {0};
	/* The words have the name of a copy for a response file that was a pipe. */
	ARRAY_EACH (word, command->words)
		if (word->holder == NO_INDEX)
			TRY(ARRAY_PUSH(arguments, word->text, err));
	for (size_t i = arguments.count; given[i]; i++)
		TRY(ARRAY_PUSH(arguments, given[i], err));
	TRY(ARRAY_PUSH(arguments, NULL, err));
	execvp(arguments.items[0], (char *const *)arguments.items);
	return FAIL_SYSTEM(err, "%s: cannot run", given[0]);
}

static void print_note(void *context, const char *message)
{
	(void)context;
	say("%s", message);
}

static const struct warnings printed_notes = {.receive = print_note};

static enum of_status run(struct invocation *call, struct of_error *err)
{
	if (!order_path == !order_directory)
		return FAIL(
			err, OF_E_USAGE,
			"link needs either an order file or a directory of them; usage: orderfile "
			"link --order ORDER -- LINK-COMMAND..., or --order-dir DIR");
	TRY(take_missing_bytes_limit(checking.old_binary_path, &checking.limits.max_missing_bytes,
				     err));
	SCOPED(link_command) struct link_command command = {0};
	struct order_files files = {.old_binary = checking.old_binary_path,
				    .blocks = checking.blocks};
	TRY(choose_order(call->operands, &command, &files.order, err));
	if (!files.order)
		return run_untouched(call->operands, &command, err);
	const struct job_context *context = command_context();
	SCOPED(product_files) struct product_files product = {0};
	if (order_directory) {
		product_files_init(&product, context);
		context = &product.context;
		TRY(find_in_directories(&product, &files, &command.arena, err));
	}

	SCOPED(order_inputs) struct order_inputs inputs = {0};
	TRY(order_inputs_open(&inputs, context, &files, NULL, err));
	struct link_request request = {.command = &command,
				       .order = inputs.order,
				       .old_binary = inputs.old_binary,
				       .blocks = inputs.blocks,
				       .limits = checking.limits,
				       .marks_region = marks_region,
				       .printed = stdout,
				       .diagnostics = stderr,
				       .warnings = &printed_warnings,
				       .notes = is_quiet ? NULL : &printed_notes,
				       .report = print_report};
	bool links_nothing = false;
	TRY(link_with_order(&request, &links_nothing, err));
	return links_nothing ? run_untouched(call->operands, &command, err) : OF_OK;
}

const struct command link_command = {
	.name = "link",
	.summary = "run a link with an order file applied, and check the result",
	.operands = "--order ORDER -- LINK-COMMAND...",
	.description =
		"Runs the link with the order added, and checks the output. If names of the order "
		"file need repair, it links again and says why. It works with GNU ld, gold and "
		"lld, called through a compiler "
		"or directly. Compile with -ffunction-sections.\n"
		"A command that links no program or shared library, such as a compilation, runs "
		"untouched. With --order-dir, so does a link that has no order file there, such as "
		"that of a build system's test program. In that form `orderfile link` can stand in "
		"front of a whole build's compiler, and --old-binary may name a directory.\n"
		"The exit status is 1 if the check fails and 2 if the link does. Either way an "
		"existing output stays as it was.",
	.examples =
		EXAMPLES("orderfile link --order app.order -- c++ -o app *.o",
			 "orderfile link --order lib.order -- cc -shared -fuse-ld=lld @link.rsp",
			 "CC=\"orderfile link --order-dir $PWD/orders -- cc\" meson setup release"),
	.options = OPTION_TABLES(options, check_limit_options, checking_options,
				 missing_bytes_options, debug_file_options),
	.group = GROUP_ORDERING,
	.rank = 3,
	.least_operands = 1,
	.most_operands = ANY_NUMBER,
	.takes_command_line = true,
	.run = run,
};
