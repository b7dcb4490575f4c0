/* The readers of coverage baselines and of flaky lists, and the comparison that takes them. */
#include "support.h"

#include <stdlib.h>

#include "analysis/coverage/flaky.h"
#include "binary/builder.h"

/* A file that is no baseline is read as a flaky list. */
static void compare_with_small_binary(struct baseline *baseline, const char *path)
{
	struct code_symbol symbols[] = {
		{.name = "main", .address = 0x1000, .size = 16},
		{.name = "step.part.0", .file = "app.c", .address = 0x1010, .size = 16},
	};
	code_symbol_array list = {symbols, COUNT_OF(symbols), COUNT_OF(symbols)};
	AUTO(binary) struct binary *binary = NULL;
	if (binary_create("app", &binary, NULL) != OF_OK ||
	    binary_build(binary, &list, NULL) != OF_OK)
		abort();
	struct coverage_function rows[] = {
		{.function = &binary->functions.items[0], .state = RUN_ITSELF},
		{.function = &binary->functions.items[1]},
	};
	struct coverage_module module = {.module = {.path = "app", .binary = binary},
					 .ran_itself = true,
					 .states = (enum run_state[]){RUN_ITSELF, RUN_NEVER},
					 .rows = (uint32_t[]){0, 1}};
	struct coverage coverage = {.modules = {&module, 1, 1}, .functions = {rows, 2, 2}};
	SCOPED(coverage_changes) struct coverage_changes changes = {0};
	struct of_error error;
	if (!baseline) {
		if (ARRAY_PUSH(changes.lists[CHANGE_NO_LONGER_COVERED], &rows[1], NULL) == OF_OK)
			flaky_list_apply(path, &coverage, &changes, &error);
		return;
	}
	coverage.options.unit = baseline->unit;
	coverage_changes_find(&changes, &coverage, &(baseline_array){&baseline, 1, 1}, true,
			      &error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	AUTO(baseline) struct baseline *baseline = NULL;
	struct of_error error;
	const char *path = fuzz_file(data, size);
	baseline_read(path, &baseline, &error);
	compare_with_small_binary(baseline, path);
	return 0;
}
