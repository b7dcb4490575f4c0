#include "order/relatives.h"

#include <stdlib.h>

#include "names/symbol.h"

enum {
	PREFETCH_DISTANCE = 12
};

static enum of_status index_clones(struct relatives *relatives, struct of_error *err)
{
	relatives->clones.keys.borrows_keys = true;
	for (uint32_t index = 0; index < relatives->binary->functions.count; index++) {
		const struct function *function = &relatives->binary->functions.items[index];
		if (index + PREFETCH_DISTANCE < relatives->binary->functions.count)
			name_prefetch(function[PREFETCH_DISTANCE].name);
		for (uint32_t i = 0; i < function->alias_count; i++) {
			const char *name = function->aliases[i];
			size_t length = strchr(name, '.')
						? name_parse_in(name, function->file).family_length
						: 0;
			if (length && name[length])
				TRY(groups_add(&relatives->clones, name, length, index, err));
		}
	}
	return ALLOCATE(relatives->family_is_followed, relatives->clones.keys.count, err);
}

enum of_status relatives_init(struct relatives *relatives, const struct binary *binary,
			      const struct resolve_options *options, struct of_error *err)
{
	relatives->binary = binary;
	relatives->options = options;
	TRY(ALLOCATE(relatives->is_listed, binary->functions.count, err));
	TRY(ALLOCATE(relatives->stands_alone, binary->functions.count, err));
	TRY(ALLOCATE(relatives->name_is_followed, binary->use_count, err));
	if (options->clones != CLONES_LISTED)
		TRY(index_clones(relatives, err));
	if (options->clones == CLONES_NEW && options->matching.old_binary)
		TRY(matcher_create(
			options->matching.old_binary,
			&(struct match_options){.old_binary = binary, .same_kind_only = true},
			&relatives->backwards, err));
	return OF_OK;
}

void relatives_deinit(struct relatives *relatives)
{
	free(relatives->is_listed);
	free(relatives->stands_alone);
	free(relatives->name_is_followed);
	free(relatives->family_is_followed);
	groups_deinit(&relatives->clones);
	matcher_free(relatives->backwards);
	free(relatives->batch.items);
	free(relatives->original.items);
}

/* A linker's stub may be listed and keeps its entry, but a table's slots cannot move one by one. */
static bool code_is_slot(const struct function *code)
{
	return code->kind == CODE_STUB && name_parse(code->name).role != ROLE_LINKER_STUB;
}

static enum of_status list(struct relatives *relatives, uint32_t function, struct of_error *err)
{
	const struct function *code = &relatives->binary->functions.items[function];
	function = code->is_block ? code->parent : function;
	if (relatives->is_listed[function] || code_is_slot(code))
		return OF_OK;
	relatives->is_listed[function] = true;
	return ARRAY_PUSH(relatives->batch, function, err);
}

static enum of_status list_clone(struct relatives *relatives, uint32_t function,
				 struct of_error *err)
{
	struct match in_old_binary = {0};
	if (relatives->stands_alone[function])
		return OF_OK;
	if (relatives->backwards && !relatives->is_listed[function])
		TRY(matcher_find(relatives->backwards,
				 &relatives->binary->functions.items[function], &in_old_binary,
				 err));
	return in_old_binary.count ? OF_OK : list(relatives, function, err);
}

static enum of_status follow_name(struct relatives *relatives, const char *name,
				  struct of_error *err)
{
	const struct binary *binary = relatives->binary;
	const struct name_use *use = binary_find_name(binary, name);
	if (!use || relatives->name_is_followed[use - binary->uses])
		return OF_OK;
	relatives->name_is_followed[use - binary->uses] = true;
	for (; use; use = binary_next_use(binary, use))
		TRY(list(relatives, use->function, err));
	return OF_OK;
}

static enum of_status follow_family(struct relatives *relatives, const char *name, size_t length,
				    struct of_error *err)
{
	const struct binary *binary = relatives->binary;
	uint32_t family = groups_find(&relatives->clones, name, length);
	if (family == NO_INDEX || relatives->family_is_followed[family])
		return OF_OK;
	relatives->family_is_followed[family] = true;
	for (const struct group_link *clone = groups_first(&relatives->clones, family); clone;
	     clone = groups_next(&relatives->clones, clone))
		TRY(list_clone(relatives, clone->value, err));
	relatives->original.count = 0;
	TRY(text_append(&relatives->original, name, length, err));
	for (const struct name_use *use = binary_find_name(binary, relatives->original.items); use;
	     use = binary_next_use(binary, use))
		TRY(list_clone(relatives, use->function, err));
	return OF_OK;
}

static enum of_status follow(struct relatives *relatives, const struct function *function,
			     struct of_error *err)
{
	for (uint32_t i = 0; i < function->alias_count; i++) {
		const char *name = function->aliases[i];
		if (relatives->options->follows_aliases)
			TRY(follow_name(relatives, name, err));
		if (relatives->options->clones != CLONES_LISTED)
			TRY(follow_family(relatives, name,
					  name_parse_in(name, function->file).family_length, err));
	}
	return OF_OK;
}

static enum of_status add_part(struct relatives *relatives, uint32_t part, index_array *functions,
			       struct of_error *err)
{
	if (relatives->is_listed[part])
		return OF_OK;
	relatives->is_listed[part] = true;
	return ARRAY_PUSH(*functions, part, err);
}

enum of_status relatives_add(struct relatives *relatives, uint32_t function, index_array *functions,
			     struct of_error *err)
{
	if (relatives->stands_alone[function])
		return add_part(relatives, function, functions, err);
	index_array *batch = &relatives->batch;
	batch->count = 0;
	TRY(list(relatives, function, err));
	for (size_t i = 0; i < batch->count; i++)
		TRY(follow(relatives, &relatives->binary->functions.items[batch->items[i]], err));
	indexes_sort_distinct(batch);
	ARRAY_EACH (relative, *batch)
		for (uint32_t i = *relative; i != NO_INDEX;
		     i = binary_next_block(relatives->binary, i))
			if (!relatives->stands_alone[i])
				TRY(ARRAY_PUSH(*functions, i, err));
	return OF_OK;
}
