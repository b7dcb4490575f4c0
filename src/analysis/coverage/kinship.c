#include "analysis/coverage/kinship.h"

#include "base/path.h"
#include "base/text.h"
#include "names/symbol.h"

const char *source_of_main(const struct binary *binary, const struct source_position *sources)
{
	const struct name_use *use = binary_find_name(binary, "main");
	return use ? sources[use->function].file : NULL;
}

bool may_be_in_any_program(struct source_position place, const char *main_file)
{
	return place.file && *place.file != '/' && !place.was_absolute &&
	       text_equals(place.file, main_file);
}

/* Not the toolchain's start-up code, nor what link-time optimisation has made of several files. */
static bool is_own_source(const char *file)
{
	return !text_ends_with(file, ".o") && !text_equals(file, "<artificial>") &&
	       !text_equals(file, "crtstuff.c");
}

static bool is_own_function(const struct function *function)
{
	const char *name = function->name;
	bool is_static = function->file && is_own_source(function->file);
	return function->kind == CODE_FUNCTION && !is_static && !name[name_base_length(name)] &&
	       (name[0] != '_' || name_is_mangled(name));
}

enum of_status has_all_of_program(const struct binary *recorded, const struct binary *binary,
				  bool *out, struct of_error *err)
{
	SCOPED(id_table) struct id_table files = {.borrows_keys = true};
	uint32_t id;
	ARRAY_EACH (file, recorded->source_files)
		if (is_own_source(*file))
			TRY(id_table_add_text(&files, path_file_name(*file), &id, err));
	size_t agreed = 0;
	*out = false;
	ARRAY_EACH (file, binary->source_files) {
		if (!files.count || !is_own_source(*file))
			continue;
		if (id_table_find_text(&files, path_file_name(*file)) == NO_INDEX)
			return OF_OK;
		agreed++;
	}
	ARRAY_EACH (function, binary->functions) {
		if (!is_own_function(function))
			continue;
		if (!binary_find_name(recorded, function->name))
			return OF_OK;
		agreed += !text_equals(function->name, "main");
	}
	*out = agreed > 0;
	return OF_OK;
}
