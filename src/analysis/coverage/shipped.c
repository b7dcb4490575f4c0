#include "analysis/coverage/shipped.h"

#include "analysis/coverage/kinship.h"
#include "analysis/coverage/modules.h"
#include "analysis/coverage/shipped_files.h"
#include "base/path.h"
#include "binary/image.h"

struct shipping {
	struct coverage *coverage;
	struct profile *profile;
	const struct binary_options *opening;
	struct shipped_files files;
	uint64_t *images;   /* by recorded build that has no build id */
	enum trust *trusts; /* by module of the traces, for the file at hand */
};

static enum of_status digest_builds(struct shipping *shipping, struct of_error *err)
{
	struct recorded_builds *builds = &shipping->coverage->builds;
	TRY(ARENA_ALLOCATE(&builds->arena, shipping->images, builds->list.count, err));
	for (size_t i = 0; i < builds->list.count; i++) {
		struct recorded_build *build = &builds->list.items[i];
		if (build->module->build_id)
			continue;
		TRY(recorded_build_open(builds, build, err));
		shipping->images[i] = build->binary ? binary_image_digest(build->binary) : NO_IMAGE;
	}
	return OF_OK;
}

/* Some formats of trace leave out the build id that @recorded has. */
static bool is_file(const struct binary *recorded, uint64_t image, const struct shipped_file *file)
{
	if (file->build_id)
		return recorded && text_equals(recorded->build_id, file->build_id);
	return image != NO_IMAGE && image == file->image;
}

/* Trusts the modules that are @file, and gives one's binary if any is still there. */
static enum of_status find_runs(struct shipping *shipping, const struct shipped_file *file,
				const struct binary **original, struct of_error *err)
{
	const struct catalog *catalog = &shipping->profile->catalog;
	struct recorded_builds *builds = &shipping->coverage->builds;
	for (size_t i = 0; i < catalog->modules.count; i++)
		shipping->trusts[i] =
			catalog->modules.items[i].flags & MODULE_UNNAMED ? TRUST_NAMES : TRUST_NONE;
	ARRAY_EACH (build, builds->list) {
		const char *build_id = build->module->build_id;
		uint64_t image = shipping->images[build - builds->list.items];
		bool is_same = build_id ? text_equals(build_id, file->build_id)
					: is_file(build->binary, image, file);
		if (is_same && !*original) {
			TRY(recorded_build_open(builds, build, err));
			*original = build->binary;
		}
		/* The file at the recorded path may have been built again since. */
		ARRAY_EACH (module, build->modules)
			if (is_same)
				shipping->trusts[*module] = TRUST_NAMES;
			else if (!build_id &&
				 paths_are_one_file(catalog->modules.items[*module].path,
						    file->path))
				shipping->trusts[*module] = TRUST_SIZES;
	}
	return OF_OK;
}

/* Keeps *@best unless @path, with the debug file if there is one, has more to tell. */
static enum of_status try_file(struct shipping *shipping, const char *path, const char *debug_file,
			       const struct binary **best, struct of_error *cause)
{
	if (*best && source_lines_path(*best))
		return OF_OK;
	struct binary_options options = *shipping->opening;
	options.debug_file = debug_file;
	AUTO(binary) struct binary *binary = NULL;
	enum of_status status = binder_open_one_of_several(path, options, false, &binary, cause);
	if (status != OF_OK || (*best && !source_lines_path(binary)))
		return status == OF_E_NO_MEMORY ? status : OF_OK;
	TRY(ARRAY_PUSH(shipping->coverage->own_binaries, binary, cause));
	*best = TAKE(binary);
	return OF_OK;
}

/* A stripped file has its symbols in the build tree, a debug file, or a copy that also ships. */
static enum of_status find_symbols(struct shipping *shipping, const struct shipped_file *file,
				   const struct binary **binary, struct of_error *cause)
{
	const char *debug_file = shipped_debug_file(&shipping->files, file);
	if (debug_file)
		TRY(try_file(shipping, file->path, debug_file, binary, cause));
	ARRAY_EACH (copy, file->copies)
		if (*copy != file->path)
			TRY(try_file(shipping, *copy, NULL, binary, cause));
	return try_file(shipping, file->path, shipping->opening->debug_file, binary, cause);
}

static bool has_function_like(const struct binary *binary, const struct function *function)
{
	if (function->kind != CODE_FUNCTION)
		return true;
	for (const struct name_use *use = binary_find_name(binary, function->name); use;
	     use = binary_next_use(binary, use))
		if (!function->size ||
		    binary->functions.items[use->function].size == function->size)
			return true;
	return false;
}

/* Another link of the same objects has the same functions, and its `main` from the same source. */
static enum of_status is_relink(struct coverage *coverage, struct recorded_build *build,
				const struct binary *binary, bool *out, struct of_error *err)
{
	const struct catalog *catalog = &coverage->builds.profile->catalog;
	*out = true;
	ARRAY_EACH (symbol, build->symbols)
		*out = *out && has_function_like(binary, &catalog->symbols.items[*symbol].function);
	if (*out)
		TRY(recorded_build_read_sources(&coverage->builds, build, &coverage->options.remaps,
						err));
	if (!*out || !build->binary)
		return OF_OK;
	struct coverage_module shipped = {.module.binary = binary};
	TRY(coverage_read_sources(coverage, &shipped, err));
	const char *ours = source_of_main(binary, shipped.sources),
		   *theirs = source_of_main(build->binary, build->sources);
	if (!ours || !theirs)
		return has_all_of_program(build->binary, binary, out, err);
	*out = text_equals(ours, theirs);
	return OF_OK;
}

static bool is_closest_in_name(const struct shipping *shipping, const struct module *module,
			       const struct shipped_file *file)
{
	unsigned likeness = module_likeness(module, &(struct module){.path = file->path});
	if (likeness < ALIKE_IN_NAME)
		return false;
	ARRAY_EACH (rival, shipping->files.list)
		if (rival != file &&
		    module_likeness(module, &(struct module){.path = rival->path,
							     .build_id = rival->build_id}) >=
			    likeness)
			return false;
	return true;
}

/*
 * libtool links a file again when it installs it. Such a file is compared function by function, as
 * a test program is. If the build tree is gone, only the names and sizes are left to go by.
 */
static enum of_status find_relinks(struct shipping *shipping, const struct shipped_file *file,
				   const struct binary *binary, struct of_error *err)
{
	ARRAY_EACH (build, shipping->coverage->builds.list) {
		if (shipping->trusts[build->modules.items[0]] != TRUST_NONE ||
		    !is_closest_in_name(shipping, build->module, file))
			continue;
		bool is_same;
		TRY(is_relink(shipping->coverage, build, binary, &is_same, err));
		if (!is_same) {
			warnings_add(shipping->coverage->warnings,
				     "%s: nothing shows it to be the %s that was recorded, which "
				     "counts as a test program; record the build that ships",
				     file->path, build->module->path);
			continue;
		}
		build->relinked_as = binary;
		for (size_t i = 0; !build->binary && i < build->modules.count; i++)
			shipping->trusts[build->modules.items[i]] = TRUST_SIZES;
	}
	return OF_OK;
}

static enum of_status add_file(struct shipping *shipping, const struct shipped_file *file,
			       struct of_error *err)
{
	struct coverage *coverage = shipping->coverage;
	const struct binary *binary = NULL;
	TRY(find_runs(shipping, file, &binary, err));
	struct of_error cause;
	if (find_symbols(shipping, file, &binary, &cause) != OF_OK)
		return FAIL_NO_MEMORY(err);
	if (!binary)
		return coverage_add_unreadable(coverage, file->path, cause.message, err);
	TRY(find_relinks(shipping, file, binary, err));
	if (refuse_bare_addresses(shipping->profile, shipping->trusts, binary, &cause) != OF_OK)
		return coverage_add_unreadable(coverage, file->path, cause.message, err);
	const char *path;
	TRY(arena_string(&coverage->arena, file->path, &path, err));
	return coverage_add_module(coverage, binary, shipping->trusts, path, err);
}

static bool has_unnamed_calls(const struct profile *profile)
{
	for (size_t i = 0; i < profile->catalog.modules.count; i++)
		if (profile->catalog.modules.items[i].flags & MODULE_UNNAMED &&
		    profile->module_uses.items[i].has_named_calls)
			return true;
	return false;
}

static void shipping_deinit(struct shipping *shipping)
{
	shipped_files_deinit(&shipping->files);
}

enum of_status coverage_add_shipped(struct coverage *coverage, const struct binary_options *opening,
				    struct of_error *err)
{
	const text_array *paths = &coverage->options.shipped;
	struct profile *profile = coverage->builds.profile;
	SCOPED(shipping)
	struct shipping shipping = {.coverage = coverage, .profile = profile, .opening = opening};
	TRY(ARENA_ALLOCATE(&coverage->arena, shipping.trusts, profile->catalog.modules.count, err));
	TRY(shipped_files_read(&shipping.files, coverage, err));
	size_t unlinked = shipping.files.tree.unlinked_count;
	if (shipping.files.list.count == 0)
		return FAIL(
			err, OF_E_INPUT,
			"%s: has no program or shared library; give --shipped the installed tree",
			paths->items[0]);
	if (unlinked)
		warnings_add(
			coverage->warnings,
			"%zu shipped object file%s or archive%s cannot run, and will not count",
			unlinked, plural(unlinked), plural(unlinked));
	if (shipping.files.list.count > 1 && has_unnamed_calls(profile))
		return FAIL(err, OF_E_USAGE,
			    "%s: not all of the traces say which file a function is in; give "
			    "--shipped one file, or record with `orderfile record`",
			    profile->source);
	TRY(digest_builds(&shipping, err));
	ARRAY_EACH (file, shipping.files.list)
		TRY(add_file(&shipping, file, err));
	return OF_OK;
}
