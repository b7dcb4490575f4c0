#include "analysis/coverage/shipped.h"

#include "analysis/coverage/kinship.h"
#include "analysis/coverage/modules.h"
#include "base/path.h"
#include "binary/elf_tree.h"

struct shipping {
	struct coverage *coverage;
	struct profile *profile;
	const struct binary_options *opening;
	struct elf_tree tree;
	struct id_table build_ids; /* of the files so far */
	enum trust *trusts;	   /* by module of the traces, for the file at hand */
};

/* Installing may strip a file and change its run path, and leaves the rest. */
static bool load_the_same(const struct binary *a, const struct binary *b)
{
	if (!a->elf || !b->elf || a->sections.count != b->sections.count)
		return false;
	for (size_t i = 0; i < a->sections.count; i++) {
		const struct section *ours = &a->sections.items[i], *theirs = &b->sections.items[i];
		if (ours->address != theirs->address || ours->size != theirs->size)
			return false;
		if (!ours->in_file || text_equals(ours->name, ".dynamic"))
			continue;
		const uint8_t *left = binary_bytes(a, ours->address, ours->size);
		const uint8_t *right = binary_bytes(b, ours->address, ours->size);
		if (ours->size && (!left || !right || memcmp(left, right, ours->size) != 0))
			return false;
	}
	return true;
}

static enum of_status is_copy(struct shipping *shipping, struct recorded_build *build,
			      const struct binary *layout, bool *out, struct of_error *err)
{
	*out = module_is_build(build->module, layout);
	if (*out || build->module->build_id)
		return OF_OK;
	TRY(recorded_build_open(&shipping->coverage->builds, build, err));
	*out = build->binary && load_the_same(build->binary, layout);
	return OF_OK;
}

/* Trusts the modules that are @layout's file, and gives one's binary if any is still there. */
static enum of_status find_runs(struct shipping *shipping, const struct binary *layout,
				const struct binary **original, struct of_error *err)
{
	const struct catalog *catalog = &shipping->profile->catalog;
	for (size_t i = 0; i < catalog->modules.count; i++)
		shipping->trusts[i] =
			catalog->modules.items[i].flags & MODULE_UNNAMED ? TRUST_NAMES : TRUST_NONE;
	ARRAY_EACH (build, shipping->coverage->builds.list) {
		bool is_same;
		TRY(is_copy(shipping, build, layout, &is_same, err));
		if (is_same && !*original) {
			TRY(recorded_build_open(&shipping->coverage->builds, build, err));
			*original = build->binary;
		}
		ARRAY_EACH (module, build->modules)
			if (is_same || (!build->module->build_id &&
					paths_are_one_file(catalog->modules.items[*module].path,
							   layout->path)))
				shipping->trusts[*module] = TRUST_NAMES;
	}
	return OF_OK;
}

static const char *find_in(const tree_file_array *files, const struct tree_file *file)
{
	ARRAY_EACH (other, *files)
		if (other != file && file->build_id && text_equals(other->build_id, file->build_id))
			return other->path;
	return NULL;
}

/* Keeps *@best unless @path, with the debug file if there is one, has more to tell. */
static enum of_status try_file(struct shipping *shipping, const char *path, const char *debug_file,
			       const struct binary **best, struct of_error *cause)
{
	if (!path || (*best && source_lines_path(*best)))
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
static enum of_status find_symbols(struct shipping *shipping, const struct tree_file *file,
				   const struct binary **binary, struct of_error *cause)
{
	const char *debug_file = find_in(&shipping->tree.debug_files, file);
	if (debug_file)
		TRY(try_file(shipping, file->path, debug_file, binary, cause));
	TRY(try_file(shipping, find_in(&shipping->tree.files, file), NULL, binary, cause));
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
			       const struct tree_file *file)
{
	unsigned likeness = module_likeness(module, &(struct module){.path = file->path});
	if (likeness < ALIKE_IN_NAME)
		return false;
	ARRAY_EACH (rival, shipping->tree.files)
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
static enum of_status find_relinks(struct shipping *shipping, const struct tree_file *file,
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

static enum of_status add_file(struct shipping *shipping, const struct tree_file *file,
			       struct of_error *err)
{
	struct coverage *coverage = shipping->coverage;
	uint32_t known = shipping->build_ids.count, id = known;
	if (file->build_id)
		TRY(id_table_add_text(&shipping->build_ids, file->build_id, &id, err));
	if (id < known)
		return OF_OK;
	AUTO(binary) struct binary *layout = NULL;
	TRY(binary_open_layout(file->path, &layout, err));
	const struct binary *binary = NULL;
	TRY(find_runs(shipping, layout, &binary, err));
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
	elf_tree_deinit(&shipping->tree);
	id_table_deinit(&shipping->build_ids);
}

enum of_status coverage_add_shipped(struct coverage *coverage, const struct binary_options *opening,
				    struct of_error *err)
{
	const text_array *paths = &coverage->options.shipped;
	struct profile *profile = coverage->builds.profile;
	SCOPED(shipping)
	struct shipping shipping = {.coverage = coverage, .profile = profile, .opening = opening};
	TRY(ARENA_ALLOCATE(&coverage->arena, shipping.trusts, profile->catalog.modules.count, err));
	TRY(elf_tree_read(paths->items, paths->count, coverage->warnings, &shipping.tree, err));
	if (shipping.tree.files.count == 0)
		return FAIL(
			err, OF_E_INPUT,
			"%s: has no program or shared library; give --shipped the installed tree",
			paths->items[0]);
	if (shipping.tree.unlinked_count)
		warnings_add(
			coverage->warnings,
			"%zu shipped object file%s or archive%s cannot run, and will not count",
			shipping.tree.unlinked_count, plural(shipping.tree.unlinked_count),
			plural(shipping.tree.unlinked_count));
	if (shipping.tree.files.count > 1 && has_unnamed_calls(profile))
		return FAIL(err, OF_E_USAGE,
			    "%s: not all of the traces say which file a function is in; give "
			    "--shipped one file, or record with `orderfile record`",
			    profile->source);
	ARRAY_EACH (file, shipping.tree.files)
		TRY(add_file(&shipping, file, err));
	return OF_OK;
}
