#include "run/link/blocks.h"

#include "run/link/files.h"

static const struct block_options plugin_options = {
	"-plugin-opt=-basic-block-address-map",
	"-plugin-opt=-basic-block-sections=", "-plugin-opt=-unique-basic-block-section-names"};
static const struct block_options compiler_options = {
	"-fbasic-block-address-map",
	"-fbasic-block-sections=list=", "-funique-basic-block-section-names"};

static enum of_status add_options(const struct block_options *options,
				  const struct block_list *list, const char *path,
				  struct arena *arena, text_array *words, struct of_error *err)
{
	const char *word;
	TRY(arena_format(arena, &word, err, "%s%s", options->list, path));
	TRY(ARRAY_PUSH(*words, options->map, err));
	if (block_list_has_parts(list))
		TRY(ARRAY_PUSH(*words, options->names, err));
	return ARRAY_PUSH(*words, word, err);
}

enum of_status link_blocks_add_flags(const struct link_toolchain *toolchain,
				     const struct block_list *list, struct link_changes *changes,
				     struct of_error *err)
{
	struct stage *stage = toolchain->stage;
	/* clang is stricter about blanks than our reader, so it gets a clean copy. */
	const char *path;
	AUTO_FREE char *text = NULL;
	TRY(block_list_text(list, &text, err));
	TRY(stage_file(stage, "blocks", &path, err));
	TRY(file_write_text(path, text, err));
	if (toolchain->compiles_with_clang && !(link_traits(toolchain) & TRAIT_LTO))
		TRY(add_options(&compiler_options, list, path, &stage->arena, &changes->options,
				err));
	const struct linker *linker = toolchain->linker;
	bool has_own = linker && linker->block_options;
	if (!has_own && !(link_traits(toolchain) & TRAIT_LLVM_PLUGIN))
		return OF_OK;
	TRY(add_options(has_own ? linker->block_options : &plugin_options, list, path,
			&stage->arena, &changes->flags, err));
	/* The list is no part of a ThinLTO cache's key, so the user's cache is switched off. */
	return ARRAY_PUSH(changes->flags,
			  has_own ? linker->cache_option : "-plugin-opt=cache-dir=", err);
}
