/*
 * Every command takes a module for a build of the binary if it has a like name or most of the same
 * functions. A unit test passes that test too, and its `main` must not be credited. So each pick is
 * checked against its own file, and one that fails counts as a test program.
 */
#include "analysis/coverage/one_binary.h"

#include "analysis/coverage/kinship.h"
#include "analysis/coverage/modules.h"
#include "base/path.h"
#include "profile/module_pick.h"

struct review {
	struct coverage *coverage;
	struct coverage_module module; /* only its binary and sources */
	bool is_users_pick;
};

static bool have_one_main(const struct binary *binary, const struct source_position *sources,
			  const char *theirs)
{
	struct source_position ours = sources[binary_find_name(binary, "main")->function];
	return text_equals(ours.file, theirs) && !may_be_in_any_program(ours, theirs);
}

static enum of_status review_pick(struct review *review, uint32_t index, enum trust *trust,
				  struct of_error *err)
{
	struct coverage *coverage = review->coverage;
	const struct binary *binary = review->module.module.binary;
	const struct module *module = &coverage->builds.profile->catalog.modules.items[index];
	struct recorded_build *build = recorded_build_of(&coverage->builds, index);
	*trust = TRUST_NAMES;
	if (!build || module_is_build(module, binary))
		return OF_OK;
	bool is_alike =
		review->is_users_pick || module_likeness_to(module, binary) >= ALIKE_IN_STEM;
	TRY(recorded_build_read_sources(&coverage->builds, build, &coverage->options.remaps, err));
	if (!build->binary || !build->binary->elf || !binary->elf) {
		*trust = is_alike ? TRUST_NAMES : TRUST_SIZES;
		return OF_OK;
	}
	const char *theirs = source_of_main(build->binary, build->sources), *ours = NULL;
	if (theirs) {
		TRY(coverage_read_sources(coverage, &review->module, err));
		ours = source_of_main(binary, review->module.sources);
	}
	bool is_same = is_alike;
	if (ours && is_alike)
		is_same = text_equals(path_file_name(ours), path_file_name(theirs));
	else if (ours)
		is_same = have_one_main(binary, review->module.sources, theirs);
	else if (!is_alike)
		TRY(has_all_of_program(build->binary, binary, &is_same, err));
	*trust = is_same ? TRUST_NAMES : TRUST_NONE;
	return OF_OK;
}

static enum of_status pick_like(struct profile *profile, const struct binary *binary,
				const char *pattern, bool *chosen, struct of_error *err)
{
	AUTO(matcher) struct matcher *matcher = NULL;
	TRY(matcher_create(binary, &(struct match_options){0}, &matcher, err));
	/* The runs that it would warn of are not left out, but count as tests. */
	struct profile quiet = *profile;
	quiet.warnings = NULL;
	TRY(modules_pick_like(&quiet, binary, matcher, chosen, err));
	for (size_t i = 0; i < profile->catalog.modules.count; i++)
		chosen[i] &= module_matches(&profile->catalog.modules.items[i], pattern);
	return OF_OK;
}

enum of_status coverage_add_binary(struct coverage *coverage, const struct binary *binary,
				   const char *pattern, struct of_error *err)
{
	struct profile *profile = coverage->builds.profile;
	size_t count = profile->catalog.modules.count;
	AUTO_FREE bool *chosen = NULL;
	AUTO_FREE enum trust *trusts = NULL;
	TRY(ALLOCATE(chosen, count, err));
	TRY(ALLOCATE(trusts, count, err));
	struct review review = {coverage, {.module.binary = binary}, false};
	/* Several programs cannot all stand for the binary, but they can all test it. */
	review.is_users_pick = pattern && !modules_are_several(profile);
	TRY(review.is_users_pick ? modules_pick_by_name(profile, chosen, err)
				 : pick_like(profile, binary, pattern, chosen, err));
	for (uint32_t i = 0; i < count; i++)
		if (chosen[i])
			TRY(review_pick(&review, i, &trusts[i], err));
	TRY(coverage_add_module(coverage, binary, trusts, NULL, err));
	struct coverage_module *module = &coverage->modules.items[coverage->modules.count - 1];
	module->title = binary->path;
	module->sources = module->sources ? module->sources : review.module.sources;
	return OF_OK;
}
