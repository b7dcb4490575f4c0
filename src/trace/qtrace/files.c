#include "trace/qtrace/files.h"

#include <gelf.h>
#include <stdlib.h>

#include "base/path.h"

static enum of_status announce(struct guest_files *files, struct guest_file *file, const char *path,
			       unsigned flags, struct of_error *err)
{
	const struct binary *binary = file->binary;
	TRY(reading_use_module(files->reading, path, binary ? binary->build_id : NULL, flags,
			       &file->module, err));
	return binary ? catalog_attach(files->reading->catalog, file->module, binary, err) : OF_OK;
}

static bool is_linked_as_kernel(const struct binary *binary)
{
	if (!binary || !binary->functions.count)
		return false;
	uint64_t address = binary->functions.items[binary->functions.count / 2].address;
	return address >= KERNEL_SPACE_START && address <= UINT32_MAX;
}

static enum of_status add_kernel(struct guest_files *files, struct of_error *err)
{
	struct binder *binder = &files->reading->catalog->binder;
	struct guest_file *kernel = &files->kernel;
	const char *path = binder->search.kernel;
	if (path) {
		TRY(binder_open(binder, &(struct module){.path = path}, &kernel->binary, err));
	} else if (is_linked_as_kernel(binder->binary)) {
		kernel->binary = binder->binary;
		path = binder->binary->path;
	} else {
		path = UNNAMED_KERNEL;
		TRY(arena_format(
			&files->arena, &kernel->complaint, err,
			"%s: kernel code is shown as addresses; name the kernel's ELF file "
			"with --kernel",
			files->reading->source));
	}
	return announce(files, kernel, path, MODULE_KERNEL | (kernel->binary ? 0 : MODULE_NO_FILE),
			err);
}

enum of_status guest_files_init(struct guest_files *files, struct trace_reading *reading,
				const struct qtrace_directory *directory, struct of_error *err)
{
	files->reading = reading;
	files->unmapped_module = NO_INDEX;
	TRY(dexlist_read(&files->dexlist, directory, err));
	for (size_t i = 0; i < FIXED_PAGE_COUNT; i++) {
		const struct fixed_page *page = &fixed_pages[i];
		TRY(listed_code_binary(&reading->catalog->arena, page->path, page->functions,
				       page->function_count, &files->pages[i].binary, err));
		TRY(announce(files, &files->pages[i], page->path, MODULE_KERNEL | MODULE_NO_FILE,
			     err));
	}
	return add_kernel(files, err);
}

void guest_files_deinit(struct guest_files *files)
{
	dexlist_deinit(&files->dexlist);
	free(files->mapped.items);
	id_table_deinit(&files->paths);
	arena_deinit(&files->arena);
}

static enum of_status open_dex(struct guest_files *files, const char *path, struct guest_file *file,
			       struct of_error *err)
{
	const struct dex_file *listed = dexlist_find(&files->dexlist, path);
	if (listed && listed->count)
		return listed_code_binary(&files->reading->catalog->arena, path,
					  files->dexlist.methods.items + listed->first,
					  listed->count, &file->binary, err);
	return arena_format(&files->arena, &file->complaint, err,
			    "%s: its methods are shown as addresses; list them in "
			    "qtrace.dexlist, in %s",
			    path, files->reading->source);
}

/* A file that cannot be used is no failure: the trace may never run any of it. */
static enum of_status bind_elf(struct guest_files *files, const char *path, struct guest_file *file,
			       struct of_error *err)
{
	struct binder *binder = &files->reading->catalog->binder;
	struct binding binding;
	TRY(binder_bind(binder, &(struct module){.path = path}, EVIDENCE_PATH, &binding, err));
	/* Without a root, the path may lead to a file of this machine's own. */
	struct build *found = binding.builds;
	found->disagreed =
		found->binary && !binder->search.root && found->binary->machine != EM_ARM;
	const struct build *trusted = binding_trusted(&binding);
	file->binary = trusted ? trusted->binary : NULL;
	if (trusted)
		return OF_OK;
	if (binding.file.binary)
		return arena_format(
			&files->arena, &file->complaint, err,
			"%s: not ARM code, so it is not what the emulator ran; name the "
			"directory of the traced system's files with --root",
			binding.file.path);
	if (!path_is_regular_file(binding.file.path))
		return arena_format(&files->arena, &file->complaint, err,
				    "%s: no such file, so its code is shown as addresses; name the "
				    "directory of the traced system's unstripped files with --root",
				    binding.file.path);
	return arena_format(&files->arena, &file->complaint, err,
			    "%s; until then its code is shown as addresses", binding.file.problem);
}

static enum of_status open_elf(struct guest_files *files, const char *path, struct guest_file *file,
			       struct of_error *err)
{
	TRY(bind_elf(files, path, file, err));
	file->is_interpreter = text_equals(path_file_name(path), "libdvm.so");
	if (!file->binary)
		return OF_OK;
	GElf_Ehdr header;
	file->is_absolute = gelf_getehdr(file->binary->elf, &header) && header.e_type == ET_EXEC;
	ARRAY_EACH (section, file->binary->sections)
		if (text_equals(section->name, ".plt"))
			file->plt = section;
	return OF_OK;
}

enum of_status guest_files_add(struct guest_files *files, char *path, bool is_program,
			       uint32_t *file, struct of_error *err)
{
	struct guest_file added = {.is_dex = dex_path_restore(path)};
	TRY(id_table_add_text(&files->paths, path, file, err));
	if (*file < files->mapped.count)
		return OF_OK;
	TRY(added.is_dex ? open_dex(files, path, &added, err) : open_elf(files, path, &added, err));
	unsigned flags = added.is_dex			   ? MODULE_LIBRARY | MODULE_NO_FILE
			 : is_program || added.is_absolute ? 0
							   : MODULE_LIBRARY;
	TRY(announce(files, &added, path, flags, err));
	return ARRAY_PUSH(files->mapped, added, err);
}

static uint64_t link_address(const struct guest_files *files, const struct mapping *mapping,
			     uint32_t address)
{
	const struct guest_file *file = &files->mapped.items[mapping->file];
	uint32_t offset = address - mapping->origin;
	if (file->is_absolute)
		return address;
	if (!file->binary) {
		const struct module *module = &files->reading->catalog->modules.items[file->module];
		return module->flags & MODULE_LIBRARY ? offset : address;
	}
	uint64_t linked = binary_address_of_offset(file->binary, offset);
	if (linked != NO_ADDRESS)
		return linked;
	/* A listing has no segments: its addresses are offsets, unless they fall in the mapping. */
	bool is_in_place = !file->is_dex && file->binary->functions.count &&
			   file->binary->functions.items->address >= mapping->origin;
	return is_in_place ? address : offset;
}

static enum of_status add_plt(struct guest_files *files, const struct guest_file *file,
			      uint32_t *symbol, struct of_error *err)
{
	struct catalog *catalog = files->reading->catalog;
	const char *path = catalog->modules.items[file->module].path;
	SCOPED(arena) struct arena arena = {0};
	const char *name;
	TRY(arena_format(&arena, &name, err, "%s:.plt", path));
	struct function plt = function_named(&name, CODE_STUB);
	plt.address = file->plt->address;
	plt.size = file->plt->size;
	return catalog_add_symbol(catalog, file->module, &plt, symbol, err);
}

static enum of_status locate_in(struct guest_files *files, struct guest_file *file,
				uint64_t address, struct place *place, struct of_error *err)
{
	struct catalog *catalog = files->reading->catalog;
	if (file->complaint)
		warnings_add(files->reading->warnings, "%s", TAKE(file->complaint));
	if (file->plt && address - file->plt->address < file->plt->size)
		TRY(add_plt(files, file, &place->symbol, err));
	else
		TRY(catalog_add_address(catalog, file->module, address, &place->symbol, err));
	const struct function *function = &catalog->symbols.items[place->symbol].function;
	place->is_entry = function->kind == CODE_STUB ||
			  (function->kind != CODE_UNKNOWN && function->address == address);
	place->is_interpreter = file->is_interpreter;
	return OF_OK;
}

enum of_status guest_files_locate(struct guest_files *files, const struct address_space *space,
				  uint32_t address, struct place *place, struct of_error *err)
{
	*place = (struct place){.zone = ZONE_USER};
	const struct mapping *mapping =
		address < KERNEL_SPACE_START ? address_space_find(space, address) : NULL;
	if (mapping)
		return locate_in(files, &files->mapped.items[mapping->file],
				 link_address(files, mapping, address), place, err);
	for (size_t i = 0; i < FIXED_PAGE_COUNT; i++) {
		if (address >= fixed_pages[i].start && address < fixed_pages[i].end) {
			place->zone = fixed_pages[i].zone;
			return locate_in(files, &files->pages[i], address - fixed_pages[i].start,
					 place, err);
		}
	}
	const struct binary *kernel = files->kernel.binary;
	if (address >= KERNEL_SPACE_START ||
	    (kernel && binary_find_address(kernel, address) != NO_INDEX)) {
		place->zone = ZONE_KERNEL;
		return locate_in(files, &files->kernel, address, place, err);
	}
	if (files->unmapped_module == NO_INDEX)
		TRY(reading_use_module(files->reading, "(unmapped)", NULL, MODULE_NO_FILE,
				       &files->unmapped_module, err));
	return locate_in(files, &(struct guest_file){.module = files->unmapped_module}, address,
			 place, err);
}
