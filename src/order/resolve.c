#include "order/resolve.h"

#include <stdlib.h>

#include "base/text.h"
#include "names/section_prefix.h"
#include "names/symbol.h"
#include "order/listed_names.h"
#include "order/patterns.h"
#include "order/relatives.h"

struct resolution {
	struct resolved_order *resolved;
	const struct listed_names *names;
	struct matcher *matcher;
	struct pattern_search patterns;
	struct relatives relatives;
	struct id_table answers_taken; /* by the identity of a match */
	struct id_table other_names; /* of markers and output sections; filled on the first miss */
	bool has_other_names;
};

static void resolution_deinit(struct resolution *resolution)
{
	matcher_free(resolution->matcher);
	pattern_search_deinit(&resolution->patterns);
	relatives_deinit(&resolution->relatives);
	id_table_deinit(&resolution->answers_taken);
	id_table_deinit(&resolution->other_names);
}

static enum of_status index_other_names(struct resolution *resolution, struct of_error *err)
{
	const struct binary *binary = resolution->resolved->binary;
	struct id_table *names = &resolution->other_names;
	uint32_t id;
	ARRAY_EACH (marker, binary->markers)
		TRY(id_table_add_text(names, marker->name, &id, err));
	ARRAY_EACH (section, binary->sections)
		TRY(id_table_add_text(names, section->name, &id, err));
	resolution->has_other_names = true;
	return OF_OK;
}

/* Beside `.text.f`, the pattern `.text.f.*` stands for its clones if it has any. */
static enum of_status find_stem(const struct resolution *resolution, const char *pattern,
				bool *is_listed, struct of_error *err)
{
	size_t length =
		strlen(pattern) - text_ends_with(pattern, "*") - text_ends_with(pattern, ".*");
	const char *stem;
	TRY(arena_copy(&resolution->resolved->arena, pattern, length, &stem, err));
	*is_listed = pattern[length] && listed_names_find(resolution->names, stem) != NO_INDEX;
	return OF_OK;
}

/* Sets *@aside if the name is neither a function's nor missing. */
static enum of_status set_aside(struct resolution *resolution, const struct listed_name *listed,
				bool *aside, struct of_error *err)
{
	struct resolved_order *resolved = resolution->resolved;
	/* Under several prefixes, `startup` can only be a function. */
	if (listed->entry->written.is_section && listed->occurrences == 1 &&
	    section_prefix_is_all(listed->name)) {
		*aside = true;
		const char *section;
		TRY(arena_format(&resolved->arena, &section, err, ".text.%s", listed->name));
		return ARRAY_PUSH(resolved->shared_sections, section, err);
	}
	if (listed->entry->written.is_pattern)
		return find_stem(resolution, listed->name, aside, err);
	if (!resolution->has_other_names)
		TRY(index_other_names(resolution, err));
	*aside = id_table_find_text(&resolution->other_names, listed->name) != NO_INDEX;
	if (*aside || listed->entry->written.is_section)
		return OF_OK;
	return resolved_data_add_symbol(&resolved->data, resolved->binary, listed->name,
					listed->entry->line, aside, err);
}

/*
 * How a function is split is the compiler's choice. A part that this build lacks is no decay as
 * long as its function is there.
 */
static enum of_status is_part_of_known_function(struct resolution *resolution, const char *name,
						bool *out, struct of_error *err)
{
	const char *owner;
	TRY(arena_copy(&resolution->resolved->arena, name, name_parse(name).owner_length, &owner,
		       err));
	struct match match;
	TRY(matcher_find_name(resolution->matcher, owner, &match, err));
	*out = match.count > 0;
	return OF_OK;
}

/* For `f.__part.N` in a file that lists `f` too, sets *@owner to `f`. Such a part has its own
 * place. */
static enum of_status find_listed_owner(struct resolution *resolution, const char *name,
					const char **owner, struct of_error *err)
{
	*owner = NULL;
	if (!name_part_number(name))
		return OF_OK;
	TRY(arena_copy(&resolution->resolved->arena, name, name_parse(name).owner_length, owner,
		       err));
	if (listed_names_find(resolution->names, *owner) == NO_INDEX)
		*owner = NULL;
	return OF_OK;
}

/* This comes first, so that a function does not bring along a part that is listed later. */
static enum of_status detach_parts(struct resolution *resolution, struct of_error *err)
{
	const struct binary *binary = resolution->resolved->binary;
	if (!binary->next_block)
		return OF_OK;
	ARRAY_EACH (listed, resolution->names->list) {
		const char *owner;
		TRY(find_listed_owner(resolution, listed->name, &owner, err));
		for (const struct name_use *use = owner ? binary_find_name(binary, listed->name)
							: NULL;
		     use; use = binary_next_use(binary, use))
			resolution->relatives.stands_alone[use->function] =
				binary->functions.items[use->function].is_block;
	}
	return OF_OK;
}

/* Notes a part that the binary lacks. No near match will do, as that would be another part. */
static enum of_status take_absent_part(struct resolution *resolution, const char *name,
				       bool *is_taken, struct of_error *err)
{
	struct resolved_order *resolved = resolution->resolved;
	const char *owner;
	TRY(find_listed_owner(resolution, name, &owner, err));
	*is_taken = owner && !binary_find_name(resolved->binary, name);
	const struct name_use *use = *is_taken ? binary_find_name(resolved->binary, owner) : NULL;
	if (!use)
		return OF_OK;
	struct planned_part part = {use->function, name_part_number(name),
				    resolved->functions.count};
	/* A part is listed under each name of its function. */
	const planned_part_array *parts = &resolved->planned_parts;
	if (parts->count && memcmp(&parts->items[parts->count - 1], &part, sizeof part) == 0)
		return OF_OK;
	return ARRAY_PUSH(resolved->planned_parts, part, err);
}

static enum of_status find(struct resolution *resolution, const struct listed_name *listed,
			   struct match *match, struct of_error *err)
{
	const struct resolved_order *resolved = resolution->resolved;
	if (!listed->entry->written.is_pattern || binary_find_name(resolved->binary, listed->name))
		return matcher_find_name(resolution->matcher, listed->name, match, err);
	TRY(pattern_search_find(&resolution->patterns, listed->name, resolved->order->path, err));
	const index_array *found = &resolution->patterns.found;
	*match = (struct match){.outcome = found->count ? MATCH_EXACT : MATCH_GONE,
				.functions = found->items,
				.count = found->count};
	return OF_OK;
}

/* Thousands of names can have one answer of thousands of functions, so each is walked once. */
static enum of_status take_answer(struct resolution *resolution, const struct match *match,
				  struct of_error *err)
{
	if (match->identity) {
		uint32_t id, taken = resolution->answers_taken.count;
		TRY(id_table_add(&resolution->answers_taken, &match->identity,
				 sizeof match->identity, &id, err));
		if (id < taken)
			return OF_OK;
	}
	for (size_t i = 0; i < match->count; i++)
		TRY(relatives_add(&resolution->relatives, match->functions[i],
				  &resolution->resolved->functions, err));
	return OF_OK;
}

static enum of_status resolve_name(struct resolution *resolution, const struct listed_name *listed,
				   struct of_error *err)
{
	struct resolved_order *resolved = resolution->resolved;
	bool aside;
	TRY(take_absent_part(resolution, listed->name, &aside, err));
	if (aside)
		return OF_OK;
	struct match match;
	TRY(find(resolution, listed, &match, err));
	if (match.outcome != MATCH_EXACT)
		TRY(set_aside(resolution, listed, &aside, err));
	if (!aside && !match.count && name_parse(listed->name).owner_length)
		TRY(is_part_of_known_function(resolution, listed->name, &aside, err));
	if (aside)
		return OF_OK;
	struct resolved_entry entry = {.name = listed->name,
				       .line = listed->entry->line,
				       .last_line = listed->last_entry->line,
				       .outcome = match.outcome,
				       .rule = match.rule,
				       .first = resolved->functions.count,
				       .function = match.count ? match.functions[0] : NO_INDEX,
				       .matches = match.count,
				       .mentions = listed->occurrences};
	TRY(take_answer(resolution, &match, err));
	entry.count = resolved->functions.count - entry.first;
	resolved->missing += match.count == 0;
	return ARRAY_PUSH(resolved->entries, entry, err);
}

static bool either_build_has(void *context, const char *name)
{
	const struct binary *const *builds = context;
	return binary_find_name(builds[0], name) ||
	       (builds[1] && binary_find_name(builds[1], name));
}

enum of_status order_resolve(const struct order *order, const struct binary *binary,
			     const struct resolve_options *options, struct resolved_order *resolved,
			     struct of_error *err)
{
	resolved->order = order;
	resolved->binary = binary;
	const struct binary *builds[] = {binary, options->matching.old_binary};
	SCOPED(listed_names) struct listed_names names = {0};
	enum of_status status = listed_names_init(
		&names, order,
		&(struct entry_rules){{either_build_has, builds},
				      .allows_demangled = options->matching.as_typed},
		err);
	/* Some of the names are made up there, and the entries keep them. */
	resolved->arena = names.arena;
	names.arena = (struct arena){0};
	TRY(status);

	SCOPED(resolution)
	struct resolution resolution = {.resolved = resolved,
					.names = &names,
					.patterns.binary = binary,
					.other_names.borrows_keys = true};
	TRY(matcher_create(binary, &options->matching, &resolution.matcher, err));
	TRY(relatives_init(&resolution.relatives, binary, options, err));
	TRY(detach_parts(&resolution, err));
	ARRAY_EACH (listed, names.list)
		TRY(matcher_add_old_name(resolution.matcher, listed->name, err));
	ARRAY_EACH (listed, names.list)
		TRY(resolve_name(&resolution, listed, err));
	ARRAY_EACH (line, order->data)
		TRY(resolved_data_add_line(&resolved->data, binary, line->name, line->line, err));
	return OF_OK;
}

void resolved_order_deinit(struct resolved_order *resolved)
{
	resolved_data_deinit(&resolved->data);
	free(resolved->functions.items);
	free(resolved->entries.items);
	free(resolved->planned_parts.items);
	free(resolved->shared_sections.items);
	arena_deinit(&resolved->arena);
}
