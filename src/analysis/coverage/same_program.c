/*
 * Where no name and no build id links a baseline to the present modules, only its code can show
 * that it is of an earlier release. Any two programs share `main` and what comes with the compiler.
 */
#include "analysis/coverage/comparison.h"
#include "analysis/coverage/successors.h"
#include "names/symbol.h"
#include "sections/sections.h"

/* From the weakest. The strongest that the baseline has decides. */
enum witness {
	WITNESS_MAIN,
	WITNESS_NEVER_RAN,
	WITNESS_RAN,
	WITNESS_COUNT,
};

struct tally {
	size_t functions, found;
};

static bool has_known_successor(const struct comparison *comparison)
{
	for (size_t i = 0; i < comparison->baseline->modules.count; i++) {
		uint32_t successor = comparison->successors[i];
		if (successor != NO_INDEX &&
		    likeness_of_modules(&comparison->baseline->modules.items[i].module,
					&comparison->coverage->modules.items[successor].module))
			return true;
	}
	return false;
}

static bool is_system_source(const char *file)
{
	return file && (text_after(file, "/usr/include/") || text_after(file, "/usr/lib/") ||
			text_after(file, "/rustc/"));
}

/* Without their suffixes, which the name of a source function lacks. */
static enum of_status add_toolchain_names(struct id_table *names, const struct binary *binary,
					  struct of_error *err)
{
	SCOPED(sections) struct sections sections = {0};
	TRY(sections_init(&sections, binary, NULL, err));
	for (uint32_t i = 0; i < binary->functions.count; i++) {
		const struct function *function = &binary->functions.items[i];
		if (!section_of(&sections, i)->is_toolchain)
			continue;
		for (uint32_t k = 0; k < function->alias_count; k++) {
			const char *name = function->aliases[k];
			TRY(id_table_add(names, name, name_base_length(name), &(uint32_t){0}, err));
		}
	}
	return OF_OK;
}

static bool comes_with_compiler(const struct coverage_function *old,
				const struct id_table *toolchain)
{
	const char *name = old->function->name;
	if (name_is_of_cpp_library(name) || is_system_source(old->source.file) ||
	    (name[0] == '_' && !name_is_mangled(name)))
		return true;
	return id_table_find(toolchain, name, name_base_length(name)) != NO_INDEX;
}

static void add(struct tally *tallies, const struct comparison *comparison, size_t index)
{
	const struct coverage_function *old = &comparison->baseline->functions.items[index].row;
	uint32_t heir = comparison->heirs[index];
	bool is_main = text_equals(old->function->name, "main"), is_found = heir != HEIR_IS_GONE;
	if (is_main && is_found && heir != HEIR_IS_NOT_COUNTED) {
		uint64_t size = comparison->coverage->functions.items[heir].size;
		is_found = size <= 2 * old->size && old->size <= 2 * size;
	}
	struct tally *tally = &tallies[is_main		     ? WITNESS_MAIN
				       : has_run(old->state) ? WITNESS_RAN
							     : WITNESS_NEVER_RAN];
	tally->functions++;
	tally->found += is_found;
}

enum of_status check_same_program(const struct comparison *comparison, struct of_error *err)
{
	if (has_known_successor(comparison))
		return OF_OK;
	const struct baseline *baseline = comparison->baseline;
	const struct coverage *coverage = comparison->coverage;
	SCOPED(id_table) struct id_table toolchain = {.borrows_keys = true};
	ARRAY_EACH (module, coverage->modules)
		TRY(add_toolchain_names(&toolchain, module->module.binary, err));
	struct tally tallies[WITNESS_COUNT] = {0};
	for (size_t i = 0; i < baseline->functions.count; i++) {
		const struct baseline_function *old = &baseline->functions.items[i];
		if (!comes_with_compiler(&old->row, &toolchain))
			add(tallies, comparison, i);
	}
	const struct tally *tally = &tallies[WITNESS_RAN];
	while (!tally->functions && tally > tallies)
		tally--;
	if (2 * tally->found >= tally->functions)
		return OF_OK;
	return FAIL(err, OF_E_INPUT,
		    "%s: seems to be of another program, since %s has another name and only %zu of "
		    "its %zu own function%s%s; give the coverage of an earlier build of that",
		    baseline->path, coverage->modules.items[0].title, tally->found,
		    tally->functions, plural(tally->functions),
		    tally == &tallies[WITNESS_RAN] ? " that ran" : "");
}
