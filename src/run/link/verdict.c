#include "run/link/verdict.h"

#include <unistd.h>

#include "run/link/objects.h"
#include "sections/object_code.h"
#include "sections/toolchain.h"

/* Of the region's bytes. More unlisted code than this is worth another link. */
#define UNLISTED_PERCENT 1

static void forget_check(struct link_outcome *outcome)
{
	check_result_deinit(&outcome->check);
	outcome->check = (struct check_result){0};
	outcome->was_checked = false;
}

static void forget_binary(struct link_outcome *outcome)
{
	forget_check(outcome);
	resolved_order_deinit(&outcome->resolved);
	if (outcome->binary != outcome->map_binary)
		binary_free(outcome->binary);
	*outcome = (struct link_outcome){.map = outcome->map, .map_binary = outcome->map_binary};
}

void link_outcome_deinit(struct link_outcome *outcome)
{
	forget_binary(outcome);
	link_map_free(outcome->map);
	binary_free(outcome->map_binary);
}

enum of_status verdict_open_output(const struct link_request *request, struct link_outcome *outcome,
				   struct of_error *err)
{
	const char *path = request->command->output;
	forget_binary(outcome);
	if (access(path, F_OK) != 0)
		return FAIL(err, OF_E_INPUT,
			    "%s: the command succeeded, but wrote no such file; run a step that "
			    "links nothing without `orderfile link`",
			    path);
	enum of_status status = binary_open(path, NULL, &outcome->binary, err);
	if (status == OF_E_NO_SYMBOLS)
		return FAIL(err, status,
			    "%s: the link gives no function symbols, even without -s; strip in a "
			    "later step",
			    path);
	if (status == OF_E_INPUT)
		return FAIL(err, status,
			    "%s: the link gives no ELF program or shared library; convert it in a "
			    "later step",
			    path);
	TRY(status);
	struct resolve_options options = {.matching.old_binary = request->old_binary};
	return order_resolve(request->order, outcome->binary, &options, &outcome->resolved, err);
}

enum of_status verdict_check(const struct link_request *request, struct link_outcome *outcome,
			     struct of_error *err)
{
	forget_check(outcome);
	struct check_options options = {
		.limits = request->limits,
		.blocks = request->blocks,
		.map = outcome->map,
		.map_binary = outcome->map_binary == outcome->binary ? NULL : outcome->map_binary,
		.old_binary = request->old_binary};
	TRY(check_order(&outcome->resolved, &options, &outcome->check, err));
	outcome->was_checked = true;
	return OF_OK;
}

static void swap_results(struct check_result *a, struct check_result *b)
{
	struct check_result held = *a;
	*a = *b;
	*b = held;
}

static enum of_status search_object(void *context, const struct object_file *object,
				    struct of_error *err)
{
	struct object_search *search = context;
	if (!object_is_relocatable(object))
		return OF_OK;
	const char *path;
	if (object->member)
		TRY(arena_format(search->facts->arena, &path, err, "%s(%.*s)", object->path,
				 object->member_length, object->member));
	else
		TRY(arena_string(search->facts->arena, object->path, &path, err));
	search->is_users = !toolchain_has_object(object->path);
	Elf *elf = elf_memory(object->bytes, object->size);
	enum of_status status = object_search_run(search, elf, path, 0, err);
	elf_end(elf);
	return status;
}

static enum of_status search_objects(const void *toolchain, struct object_search *search,
				     struct of_error *err)
{
	return objects_walk(toolchain, search_object, search, err);
}

enum of_status verdict_by_objects(const struct link_request *request,
				  const struct link_toolchain *toolchain,
				  struct link_outcome *outcome, bool *is_final,
				  struct of_error *err)
{
	struct link_objects objects = {search_objects, toolchain};
	struct check_options options = {.limits = request->limits,
					.objects = &objects,
					.old_binary = request->old_binary,
					.blocks = request->blocks};
	SCOPED(check_result) struct check_result result = {0};
	TRY(check_order(&outcome->resolved, &options, &result, err));
	bool proves =
		outcome->check.is_unproven && result.verdict == CHECK_PASSED && !result.is_unproven;
	bool explains =
		outcome->check.verdict == CHECK_NOT_ORDERED && result.verdict == CHECK_NOT_ORDERED;
	*is_final = (proves || explains) && !verdict_shows_better_entries(&result);
	if (*is_final)
		swap_results(&result, &outcome->check);
	return OF_OK;
}

/* Whatever `link` passes, `check` must pass too, and that has only the order and the binary. */
static enum of_status confirm_without_map(const struct link_request *request,
					  struct link_outcome *outcome, struct of_error *err)
{
	struct check_options options = {.limits = request->limits,
					.old_binary = request->old_binary};
	SCOPED(check_result) struct check_result plain = {0};
	TRY(check_order(&outcome->resolved, &options, &plain, err));
	if (plain.verdict == CHECK_PASSED || plain.verdict == CHECK_UNPROVEN)
		return OF_OK;
	swap_results(&plain, &outcome->check);
	check_status_of(&outcome->check, err);
	return FAIL(
		err, OF_E_CHECK,
		"%s. Only the link map excuses them, so `orderfile check` would fail; to accept "
		"them, give both commands --max-misplaced",
		err->message);
}

enum of_status verdict_status(const struct link_request *request, struct link_outcome *outcome,
			      struct of_error *err)
{
	TRY(check_status_of(&outcome->check, err));
	return outcome->map ? confirm_without_map(request, outcome, err) : OF_OK;
}

bool verdict_is_hopeless(const struct check_result *check)
{
	return check->verdict == CHECK_NOTHING_MATCHES ||
	       check->verdict == CHECK_TOO_MUCH_MISSING || check->verdict == CHECK_NOT_SPLIT;
}

static bool can_never_move(enum problem_kind kind)
{
	return kind == PROBLEM_TOOLCHAIN || kind == PROBLEM_OTHER_SECTION || kind == PROBLEM_GO ||
	       kind == PROBLEM_LARGE_MODEL;
}

/* gold puts folded code at the name whose section it kept, which may not be the first of them. */
static size_t count_late_folds(const struct resolved_order *resolved)
{
	const struct function *functions = resolved->binary->functions.items;
	uint32_t last = NO_INDEX;
	size_t count = 0;
	ARRAY_EACH (entry, resolved->entries) {
		if (entry->count)
			last = entry->function;
		else if (entry->function != NO_INDEX && last != NO_INDEX)
			count += functions[entry->function].address > functions[last].address;
	}
	return count;
}

size_t verdict_count_misspelt(const struct link_outcome *outcome, const struct forecast *forecast)
{
	bool by_symbol = forecast->toolchain->linker->moves_by_symbol;
	bool may_fold_late = !by_symbol && link_traits(forecast->toolchain) & TRAIT_FOLDS;
	size_t count = may_fold_late ? count_late_folds(&outcome->resolved) : 0;
	ARRAY_EACH (problem, outcome->check.problems)
		count += problem->function && !can_never_move(problem->kind) &&
			 !forecast_covers(forecast, problem->function);
	return count;
}

bool verdict_is_settled(const struct check_result *check, const struct forecast *forecast)
{
	if (check->verdict != CHECK_PASSED || check->is_unproven)
		return false;
	bool needs_names =
		forecast->objects.has_odd_sections && !forecast->toolchain->linker->moves_by_symbol;
	return !check->misplaced ||
	       (!needs_names && !check->kind_counts[PROBLEM_OUT_OF_ORDER] &&
		100 * check->unlisted_bytes <= UNLISTED_PERCENT * (check->end - check->start));
}

bool verdict_shows_better_entries(const struct check_result *check)
{
	if (check->verdict != CHECK_PASSED &&
	    2 * check->kind_counts[PROBLEM_SHARED_SECTION] > check->listed)
		return false;
	/* lld may have moved a shared section whole, which it would not be asked to do. */
	bool has_moved_shared = check->sections.linker->moves_by_symbol &&
				(check->unlisted_bytes ||
				 check->kind_counts[PROBLEM_OUT_OF_ORDER] || check->sections.map);
	ARRAY_EACH (problem, check->problems)
		if (problem_descriptions[problem->kind].class == CLASS_MISPLACED &&
		    !can_never_move(problem->kind) &&
		    (has_moved_shared || problem->kind != PROBLEM_SHARED_SECTION))
			return true;
	return false;
}
