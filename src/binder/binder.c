#include "binder/binder.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/path.h"
#include "base/text.h"
#include "binary/elf_file.h"

void binder_deinit(struct binder *binder)
{
	ARRAY_EACH (file, binder->files)
		binary_free((struct binary *)file->binary);
	free(binder->files.items);
	id_table_deinit(&binder->paths);
	arena_deinit(&binder->arena);
}

enum of_status binder_open_one_of_several(const char *path, struct binary_options options,
					  bool only_if_stripped, struct binary **out,
					  struct of_error *err)
{
	struct binary_options without = options;
	without.debug_file = NULL;
	if (!options.debug_file || !elf_file_is_at(path))
		return binary_open(path, &without, out, err);
	enum of_status status = binary_open(path, only_if_stripped ? &without : &options, out, err);
	if (only_if_stripped && status == OF_E_NO_SYMBOLS)
		status = binary_open(path, &options, out, err);
	if (status == OF_OK || status == OF_E_NO_MEMORY)
		return status;
	enum of_status alone = binary_open(path, &without, out, NULL);
	if (alone == OF_E_NO_MEMORY)
		return FAIL_NO_MEMORY(err);
	if (alone == OF_E_NO_SYMBOLS && status == OF_E_INPUT && err)
		return FAIL(err, alone,
			    "%s; for several binaries, give --debug-file the directory of their "
			    "debug files",
			    err->message);
	return alone == OF_OK ? OF_OK : status;
}

/* An emulator trace names its kernel as the user did, and that file is not under the root. */
static enum of_status locate(struct binder *binder, const struct module *module, const char **path,
			     struct of_error *err)
{
	const char *root = binder->search.root ? binder->search.root : "";
	*path = binder->search.kernel;
	if (*path && text_equals(path_file_name(*path), path_file_name(module->path)))
		return OF_OK;
	TRY(arena_format(&binder->arena, path, err, "%s%s%s", root,
			 *root && *module->path != '/' ? "/" : "", module->path));
	if (module->flags & MODULE_KERNEL && access(*path, F_OK) != 0)
		*path = module->path;
	return OF_OK;
}

/* A path that comes from a trace may lead to a pipe or a device, whose reader would wait. */
static enum of_status read_file(struct binder *binder, const char *path, struct binary **out,
				struct of_error *err)
{
	const struct module_search *search = &binder->search;
	struct stat status;
	if (path != search->kernel &&
	    (text_equals(path, "-") ||
	     (stat(path, &status) == 0 && !(S_ISREG(status.st_mode) && status.st_size))))
		return FAIL(err, OF_E_INPUT, "%s: empty, or not a regular file", path);
	struct binary_options options = {.debug_file = search->debug_file,
					 .root = search->root,
					 .warnings = binder->warnings};
	return binder_open_one_of_several(path, options, false, out, err);
}

/* It fails only for lack of memory, and leaves any other failure in @out. */
static enum of_status open_once(struct binder *binder, const char *path, struct module_file *out,
				struct of_error *err)
{
	*out = (struct module_file){.path = path, .binary = binder->binary};
	if (binder->binary && paths_are_one_file(out->path, binder->binary->path))
		return OF_OK;
	uint32_t id;
	TRY(id_table_add_text(&binder->paths, out->path, &id, err));
	TRY(ARRAY_EXTEND(binder->files, (size_t)id + 1, err));
	struct module_file *file = &binder->files.items[id];
	if (!file->binary && !file->problem) {
		struct of_error cause;
		struct binary *binary = NULL;
		enum of_status status = read_file(binder, out->path, &binary, &cause);
		if (status == OF_E_NO_MEMORY)
			return FAIL_NO_MEMORY(err);
		*file = (struct module_file){out->path, binary, status, NULL};
		TRY(arena_string(&binder->arena, binary ? NULL : cause.message, &file->problem,
				 err));
	}
	*out = *file;
	return OF_OK;
}

static enum of_status find_file(struct binder *binder, const struct module *module,
				struct module_file *out, struct of_error *err)
{
	const char *path;
	TRY(locate(binder, module, &path, err));
	return open_once(binder, path, out, err);
}

/* As find_file(), but one of the user's other builds wins if it has the module's build id. */
static enum of_status find_recorded_file(struct binder *binder, const struct module *module,
					 struct module_file *out, struct of_error *err)
{
	const tree_file_array *others = binder->search.other_builds;
	for (size_t i = 0; module->build_id && others && i < others->count; i++) {
		if (!text_equals(others->items[i].build_id, module->build_id))
			continue;
		TRY(open_once(binder, others->items[i].path, out, err));
		if (out->binary)
			return OF_OK;
	}
	return find_file(binder, module, out, err);
}

enum of_status binder_open_recorded(struct binder *binder, const struct module *module,
				    const struct binary **out, struct of_error *err)
{
	struct module_file file = {0};
	if (module->build_id)
		TRY(find_recorded_file(binder, module, &file, err));
	*out = file.binary && module_is_build(module, file.binary) ? file.binary : NULL;
	return OF_OK;
}

enum of_status binder_open_other(struct binder *binder, const struct tree_file *file,
				 const struct binary **out, struct of_error *err)
{
	struct module_file opened;
	TRY(open_once(binder, file->path, &opened, err));
	*out = opened.binary;
	return OF_OK;
}

enum of_status binder_open(struct binder *binder, const struct module *module,
			   const struct binary **out, struct of_error *err)
{
	struct module_file file;
	TRY(find_file(binder, module, &file, err));
	*out = file.binary;
	return file.binary ? OF_OK : FAIL(err, file.status, "%s", file.problem);
}

/* Whether the user gives the binary for this module. A listing may have a suffix, as app.nm has. */
static bool is_given_for(const struct binder *binder, const struct module *module)
{
	if (binder->search.pattern || module->flags & MODULE_UNNAMED)
		return module_matches(module, binder->search.pattern);
	const char *rest =
		text_after(path_file_name(binder->binary->path), path_file_name(module->path));
	return rest && (!*rest || (*rest == '.' && !binder->binary->elf));
}

static struct build describe(const struct binary *binary, const struct module *module,
			     enum evidence evidence)
{
	struct build build = {.binary = binary, .evidence = evidence, .is_named = true};
	if (!binary || !binary->elf)
		return build;
	build.has_same_id = module->build_id && text_equals(module->build_id, binary->build_id);
	build.has_other_id =
		!text_equals(module->build_id, binary->build_id) &&
		(evidence == EVIDENCE_LAYOUT || (module->build_id && binary->build_id));
	return build;
}

enum of_status binder_bind(struct binder *binder, const struct module *module,
			   enum evidence evidence, struct binding *binding, struct of_error *err)
{
	*binding = (struct binding){0};
	struct build given = describe(binder->binary, module, evidence);
	if (!given.has_same_id && !(module->flags & (MODULE_UNNAMED | MODULE_NO_FILE)))
		TRY(find_recorded_file(binder, module, &binding->file, err));
	bool is_one_file = binding->file.binary == given.binary;
	given.is_named = given.is_chosen =
		given.binary && (is_one_file || given.has_same_id || is_given_for(binder, module));
	/* With nothing to go by, the user's binary may be a later build than the file. */
	bool file_is_first =
		evidence == EVIDENCE_PATH || (evidence == EVIDENCE_NAMES && !given.is_named);
	binding->builds[file_is_first] = given;
	binding->builds[!file_is_first] =
		describe(is_one_file ? NULL : binding->file.binary, module, evidence);
	return OF_OK;
}

bool build_is_proven(const struct build *build)
{
	/* Another program can have a few names, such as main, at the same place in a page. */
	return build->has_same_id || (build->agreed && !build->disagreed && !build->has_other_id &&
				      (build->is_named || build->evidence != EVIDENCE_NAMES));
}

static bool can_be_assumed(const struct build *build)
{
	if (!build->binary || build->has_other_id)
		return false;
	if (build->disagreed)
		return build->evidence == EVIDENCE_STARTS && build->agreed >= build->disagreed;
	/* A file with symbols of its own cannot be the one in which a profiler found none. */
	if (build->evidence == EVIDENCE_NAMES && !build->is_chosen)
		return build->is_named && build->binary->debug_elf &&
		       !elf_file_has_symbols(build->binary->elf);
	return build->is_named;
}

const struct build *binding_trusted(const struct binding *binding)
{
	const struct build *best = NULL, *end = binding->builds + BUILDS_PER_MODULE;
	for (const struct build *build = binding->builds; build < end; build++) {
		if (build_is_proven(build))
			return build;
		if (can_be_assumed(build) && (!best || build->agreed > best->agreed))
			best = build;
	}
	return best;
}

/* Without a build id only opening the file shows it, and one that is not here may still own it. */
static bool may_own_debug_file(const char *path, const struct binary *debug_file)
{
	AUTO(binary) struct binary *file = NULL;
	if (!elf_file_is_at(path))
		return !debug_file->build_id;
	if (!debug_file->build_id)
		return binary_open(path, &(struct binary_options){.debug_file = debug_file->path},
				   &file, NULL) != OF_E_INPUT;
	return binary_open_layout(path, &file, NULL) == OF_OK &&
	       text_equals(file->build_id, debug_file->build_id);
}

enum of_status binder_check_debug_file(struct binder *binder, const struct module *modules,
				       size_t count, struct of_error *err)
{
	const char *debug_path = binder->search.debug_file, *path;
	if (!debug_path || path_is_directory(debug_path))
		return OF_OK;
	AUTO(binary) struct binary *file = NULL;
	TRY(binary_open_layout(debug_path, &file, err));
	for (size_t i = 0; i < count; i++) {
		TRY(locate(binder, &modules[i], &path, err));
		if (module_is_build(&modules[i], file) || may_own_debug_file(path, file))
			return OF_OK;
	}
	return FAIL(err, OF_E_INPUT,
		    "%s: not the debug file of any module of the traces, as none has its %s%s; use "
		    "the debug file of that very build, or name the binary with -b",
		    file->path, file->build_id ? "build id " : "code",
		    file->build_id ? file->build_id : "");
}
