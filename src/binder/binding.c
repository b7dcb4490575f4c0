#include "binder/binding.h"

#include "binary/elf_file.h"

bool build_is_proven(const struct build *build)
{
	return build->has_same_id || (build->is_named && build->agreed && !build->disagreed);
}

/* A file with symbols of its own cannot be the one in which the profiler found none. */
static bool is_stripped_file(const struct build *build)
{
	return build->is_named && build->binary && build->binary->debug_elf &&
	       !elf_file_has_symbols(build->binary->elf);
}

const struct build *binding_trusted(const struct binding *binding)
{
	const struct build *builds = binding->builds;
	for (size_t i = 0; i < BUILDS_PER_MODULE; i++)
		if (build_is_proven(&builds[i]))
			return &builds[i];
	/* The traced file was stripped, and the user or a debug file supplies its symbols. */
	for (const struct build *build = builds; build < builds + BUILDS_PER_MODULE; build++)
		if ((build->is_chosen || is_stripped_file(build)) && !build->has_other_id &&
		    !build->disagreed)
			return build;
	return NULL;
}
