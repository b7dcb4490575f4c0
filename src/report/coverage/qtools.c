/* The layout of the Android emulator's coverage tool. */
#include "report/coverage/coverage.h"
#include "report/coverage/never_run.h"

enum of_status report_coverage_qtools(struct report *report, const struct coverage_report *what,
				      struct of_error *err)
{
	AUTO_FREE coverage_function_list list = {0};
	TRY(never_run_by_name(what->coverage, report, true, &list, err));
	ARRAY_EACH (row, list) {
		const struct module *module = &what->coverage->modules.items[(*row)->module].module;
		fputs(module->flags & MODULE_KERNEL ? "k " : "  ", report->file);
		report_print_name(report, (*row)->function->name);
		fputc(' ', report->file);
		print_safely(report->file, module->path);
		fputc('\n', report->file);
	}
	return OF_OK;
}
