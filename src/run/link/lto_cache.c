#include "run/link/lto_cache.h"

#include <unistd.h>

#include "base/directory.h"
#include "base/input.h"
#include "base/path.h"
#include "binary/elf_file.h"
#include "binary/elf_section.h"
#include "run/link/files.h"

/* gcc's plugin has had this option since gcc 11. */
#define REUSE_OPTION "-ltrans-objects="

static bool plugin_can_reuse(const char *path)
{
	Elf *plugin = NULL;
	bool can = path && elf_file_open(path, &plugin, NULL) == OF_OK &&
		   elf_section_has_text(plugin, ".rodata", REUSE_OPTION);
	elf_end(plugin);
	return can;
}

enum of_status lto_cache_open(struct lto_cache *cache, const struct link_toolchain *toolchain,
			      bool has_gcc_lto, struct of_error *err)
{
	unsigned traits = link_traits(toolchain);
	const char *option = toolchain->linker ? toolchain->linker->cache_option : NULL;
	if (!option && traits & TRAIT_LLVM_PLUGIN)
		option = "-plugin-opt=cache-dir=";
	if (traits & TRAIT_NO_CACHE) {
		cache->has_code = traits & TRAIT_THIN_LTO;
		return OF_OK;
	}
	if (!option &&
	    !(has_gcc_lto && toolchain->is_gcc && plugin_can_reuse(toolchain->line.gcc_plugin)))
		return OF_OK;
	struct arena *arena = &toolchain->stage->arena;
	TRY(stage_file(toolchain->stage, "cache", &cache->directory, err));
	if (mkdir(cache->directory, S_IRWXU) != 0)
		return FAIL_SYSTEM(err, "%s: cannot make the directory", cache->directory);
	if (option)
		return arena_format(arena, &cache->flag, err, "%s%s", option, cache->directory);
	cache->awaits_objects = true;
	cache->flag = "-plugin-opt=-save-temps";
	return arena_format(arena, &cache->setting, err, "TMPDIR=%s", cache->directory);
}

struct kept_object {
	const char *path;
	uint64_t line; /* the first of the map that names it, or 0 */
};

struct kept_objects {
	ARRAY(struct kept_object) list;
	struct arena *arena;
};

static enum of_status add_object(void *context, const char *path, const struct stat *status,
				 struct of_error *err)
{
	(void)status;
	struct kept_objects *objects = context;
	if (!text_ends_with(path, ".o") && !text_after(path_file_name(path), "llvmcache-"))
		return OF_OK;
	TRY(arena_string(objects->arena, path, &path, err));
	return ARRAY_PUSH(objects->list, ((struct kept_object){path, 0}), err);
}

/* As gcc gave them to the linker: the parts of the code by number, and then the others. */
static int in_link_order(const void *left, const void *right)
{
	const struct kept_object *a = left, *b = right;
	bool a_is_code = !text_ends_with(a->path, ".debug.temp.o");
	bool b_is_code = !text_ends_with(b->path, ".debug.temp.o");
	if (a_is_code != b_is_code)
		return b_is_code - a_is_code;
	return a_is_code ? strverscmp(a->path, b->path) : COMPARE(a->line, b->line);
}

/* The objects with debug information have random names, so the map must tell their order. */
static enum of_status find_in_map(struct kept_objects *objects, const char *directory,
				  const char *map_path, struct of_error *err)
{
	SCOPED(id_table) struct id_table paths = {.borrows_keys = true};
	ARRAY_EACH (object, objects->list)
		TRY(id_table_add_text(&paths, object->path, &(uint32_t){0}, err));
	AUTO(input) struct input *map = NULL;
	TRY(input_open(map_path, &map, err));
	for (size_t found = 0; found < objects->list.count;) {
		char *line;
		TRY(input_line(map, &line, err));
		if (!line)
			break;
		const char *path = strstr(line, directory);
		uint32_t id = path ? id_table_find(&paths, path, strcspn(path, " ")) : NO_INDEX;
		if (id == NO_INDEX || objects->list.items[id].line)
			continue;
		objects->list.items[id].line = map->line_number;
		found++;
	}
	return OF_OK;
}

static enum of_status list_objects(struct lto_cache *cache, struct stage *stage,
				   struct kept_objects *objects, const char *map_path,
				   struct of_error *err)
{
	TRY(find_in_map(objects, cache->directory, map_path, err));
	ARRAY_SORT(objects->list, in_link_order);
	AUTO_FREE text_buffer list = {0};
	ARRAY_EACH (object, objects->list) {
		TRY(text_append_string(&list, object->path, err));
		TRY(text_append_string(&list, "\n", err));
	}
	const char *path;
	TRY(stage_file(stage, "objects", &path, err));
	TRY(file_write_text(path, list.items, err));
	cache->has_code = true;
	return arena_format(&stage->arena, &cache->flag, err, "-plugin-opt=" REUSE_OPTION "%s",
			    path);
}

enum of_status lto_cache_update(struct lto_cache *cache, const struct link_toolchain *toolchain,
				const char *map_path, struct of_error *err)
{
	if (!cache->directory || cache->has_code)
		return OF_OK;
	struct stage *stage = toolchain->stage;
	const char *directory = cache->directory;
	AUTO_FREE struct kept_objects objects = {.arena = &stage->arena};
	TRY(directory_walk(directory, add_object, &objects, err));
	if (!cache->awaits_objects) {
		cache->has_code = objects.list.count > 0;
		return OF_OK;
	}
	/* The plugin has kept this too, beside the output. */
	const char *arguments;
	TRY(arena_format(&stage->arena, &arguments, err, "%slto_wrapper_args",
			 toolchain->dump_prefix));
	unlink(arguments);
	*cache = (struct lto_cache){0};
	if (!objects.list.count || !map_path || !path_is_regular_file(map_path))
		return OF_OK;
	cache->directory = directory;
	return list_objects(cache, stage, &objects, map_path, err);
}
