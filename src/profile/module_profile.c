#include "profile/module_profile.h"

#include <stdlib.h>

#include "profile/module_pick.h"
#include "profile/trace_binary.h"

static enum of_status find_binary(struct module_profile *view, struct profile *profile,
				  const struct module_choice *choice, struct of_error *err)
{
	uint32_t leader = modules_leader(profile, view->module_is_chosen);
	view->binary = profile->catalog.modules.items[leader].binary;
	if (!view->binary && choice->prefers_file)
		TRY(modules_open_recorded(profile, view->module_is_chosen, &view->binary, err));
	if (view->binary)
		return OF_OK;
	if (!choice->needs_file) {
		TRY(binary_from_traces(profile, view->module_is_chosen, leader, &view->owned_binary,
				       err));
		view->binary = view->owned_binary;
		view->binary_is_from_traces = true;
		return OF_OK;
	}
	enum of_status status = modules_open(profile, view->module_is_chosen, &view->binary, err);
	if (status == OF_E_SYSTEM && err)
		return FAIL(err, status, "%s; name the binary of %s with -b", err->message,
			    profile->source);
	return status;
}

typedef ARRAY(struct index_span) span_array;

static enum of_status add_target(struct module_profile *view, uint32_t index,
				 struct index_span *span, struct of_error *err)
{
	const struct function *function = &view->binary->functions.items[index];
	if (function->kind == CODE_STUB)
		return OF_OK;
	span->count++;
	return ARRAY_PUSH(view->targets, function->kind == CODE_FRAGMENT ? function->parent : index,
			  err);
}

/* Same-named statics that nothing tells apart have one span, which @shared has by its identity. */
static enum of_status place_symbol(struct module_profile *view, const struct module *module,
				   const struct function *function, struct matcher *matcher,
				   span_array *shared, struct index_span *span,
				   struct of_error *err)
{
	*span = (struct index_span){view->targets.count, 0};
	if (function->kind == CODE_STUB || function->kind == CODE_METHOD)
		return OF_OK;
	if (function->address != NO_ADDRESS && module_is_build(module, view->binary)) {
		uint32_t index = binary_find_address(view->binary, function->address);
		if (index != NO_INDEX)
			return add_target(view, index, span, err);
	}
	if (function->kind == CODE_UNKNOWN)
		return OF_OK;
	struct match match;
	TRY(matcher_find(matcher, function, &match, err));
	view->unmatched += match.count == 0;
	view->has_guesses |= match.rule != RULE_NONE;
	view->unsure_namesakes += match.count > 1 && function->address != NO_ADDRESS;
	TRY(ARRAY_EXTEND(*shared, (size_t)match.identity + 1, err));
	if (match.identity && shared->items[match.identity].count) {
		*span = shared->items[match.identity];
		return OF_OK;
	}
	for (size_t i = 0; i < match.count; i++)
		TRY(add_target(view, match.functions[i], span, err));
	shared->items[match.identity] = *span;
	return OF_OK;
}

static enum of_status place_symbols(struct module_profile *view, const struct profile *profile,
				    struct matcher *matcher, struct of_error *err)
{
	const struct catalog *catalog = &profile->catalog;
	TRY(ALLOCATE(view->symbol_spans, catalog->symbols.count, err));
	AUTO_FREE span_array shared = {0};
	ARRAY_EACH (earliest, profile->earliest_calls) {
		const struct symbol *symbol = &catalog->symbols.items[earliest->symbol];
		if (!view->module_is_chosen[symbol->module])
			continue;
		TRY(place_symbol(view, &catalog->modules.items[symbol->module], &symbol->function,
				 matcher, &shared, &view->symbol_spans[earliest->symbol], err));
	}
	return OF_OK;
}

/* @positions is zeroed, by function, and is left so. */
static enum of_status translate_run(const struct module_profile *view,
				    const struct profile_run *from, first_call_array *calls,
				    uint32_t *positions, struct of_error *err)
{
	SCOPED(id_table) struct id_table spans_done = {0};
	ARRAY_EACH (call, from->calls) {
		size_t count;
		const uint32_t *functions = module_profile_functions(view, call->id, &count);
		if (count > 1) {
			uint32_t key[] = {view->symbol_spans[call->id].first, call->phase}, id,
				 done = spans_done.count;
			TRY(id_table_add(&spans_done, key, sizeof key, &id, err));
			if (id < done)
				continue;
		}
		for (size_t i = 0; i < count; i++) {
			uint32_t *position = &positions[functions[i]];
			if (*position && calls->count) {
				if (call->phase >= calls->items[*position - 1].phase)
					continue;
				calls->items[*position - 1].id = NO_INDEX;
			}
			struct first_call translated = {functions[i], call->phase};
			TRY(ARRAY_PUSH(*calls, translated, err));
			*position = calls->count;
		}
	}
	first_calls_drop_replaced(calls);
	ARRAY_EACH (call, *calls)
		positions[call->id] = 0;
	return OF_OK;
}

static enum of_status translate_runs(struct module_profile *view, const struct profile *profile,
				     struct of_error *err)
{
	AUTO_FREE uint32_t *positions = NULL;
	TRY(ALLOCATE(positions, view->binary->functions.count, err));
	TRY(ARRAY_EXTEND(view->runs, profile->runs.count, err));
	for (size_t i = 0; i < profile->runs.count; i++) {
		view->runs.items[i].header = &profile->runs.items[i].header;
		TRY(translate_run(view, &profile->runs.items[i], &view->runs.items[i].calls,
				  positions, err));
	}
	return OF_OK;
}

static void warn_of_other_builds(const struct module_profile *view, const struct catalog *catalog,
				 const struct warnings *warnings)
{
	const struct binary *binary = view->binary;
	for (size_t i = 0; i < catalog->modules.count; i++) {
		const struct module *module = &catalog->modules.items[i];
		if (!view->module_is_chosen[i] || !module->build_id ||
		    module_is_build(module, binary))
			continue;
		if (binary->elf)
			warnings_add(
				warnings,
				"%s: not the build that was recorded (build id %.12s, recorded "
				"%.12s), so functions are matched by name",
				binary->path, binary->build_id ? binary->build_id : "none",
				module->build_id);
		else
			warnings_add(warnings,
				     "%s: has no build id to compare with the recording's, so "
				     "functions are matched by name",
				     binary->path);
		break;
	}
	if (view->unmatched)
		warnings_add(warnings, "%s: lacks %zu function%s that ran in the traces",
			     binary->path, view->unmatched, plural(view->unmatched));
}

static enum of_status warn_of_unwatched(const struct module_profile *view,
					const struct warnings *warnings, struct of_error *err)
{
	const struct binary *binary = view->binary;
	if (!view->details.unwatched.count)
		return OF_OK;
	AUTO_FREE bool *ran = NULL;
	TRY(ALLOCATE(ran, binary->functions.count, err));
	ARRAY_EACH (target, view->targets)
		ran[*target] = true;
	const size_t most_names = 5;
	AUTO_FREE text_buffer names = {0};
	size_t count = 0;
	for (size_t i = 0; i < binary->functions.count; i++) {
		const struct function *function = &binary->functions.items[i];
		if (function->kind != CODE_FUNCTION || ran[i] ||
		    !module_details_is_unwatched(&view->details, function->address) ||
		    ++count > most_names)
			continue;
		TRY(text_append_string(&names, count > 1 ? ", " : "", err));
		TRY(text_append_string(&names, function->name, err));
	}
	if (count)
		warnings_add(warnings,
			     "%s: %zu function%s may have run unnoticed, as the recording used "
			     "--skip, or --no-symbols and the unwind tables lack them: %s%s",
			     binary->path, count, plural(count), names.items,
			     count > most_names ? ", ..." : "");
	return OF_OK;
}

/* So that a function which is gone is not repaired into one that ran beside it. */
static enum of_status tell_old_functions(const struct module_profile *view,
					 const struct profile *profile, bool only_chosen,
					 struct matcher *matcher, struct of_error *err)
{
	ARRAY_EACH (earliest, profile->earliest_calls) {
		const struct symbol *symbol = &profile->catalog.symbols.items[earliest->symbol];
		if ((!only_chosen || view->module_is_chosen[symbol->module]) &&
		    !module_is_build(&profile->catalog.modules.items[symbol->module], view->binary))
			TRY(matcher_add_old(matcher, &symbol->function, err));
	}
	return OF_OK;
}

/* Code tells like-named functions apart better than the sizes in a trace, if it is still there. */
static enum of_status place_with_recorded_binary(struct module_profile *view,
						 struct profile *profile, struct of_error *err)
{
	uint32_t leader = modules_leader(profile, view->module_is_chosen);
	const struct binary *recorded = NULL;
	if (!module_is_build(&profile->catalog.modules.items[leader], view->binary))
		TRY(modules_open_recorded(profile, view->module_is_chosen, &recorded, err));
	if (!recorded)
		return OF_OK;
	if (view->has_guesses)
		warnings_add(profile->warnings, "names have changed, so code is compared with %s",
			     recorded->path);
	AUTO(matcher) struct matcher *matcher = NULL;
	TRY(matcher_create(view->binary, &(struct match_options){.old_binary = recorded}, &matcher,
			   err));
	TRY(tell_old_functions(view, profile, true, matcher, err));
	free(TAKE(view->symbol_spans));
	view->targets.count = view->unmatched = 0;
	return place_symbols(view, profile, matcher, err);
}

enum of_status module_profile_init(struct module_profile *view, struct profile *profile,
				   const struct module_choice *choice, struct of_error *err)
{
	TRY(ALLOCATE(view->module_is_chosen, profile->catalog.modules.count, err));
	const struct binder *binder = &profile->catalog.binder;
	view->binary = choice->binary ? choice->binary : binder->binary;
	bool picks_by_name = binder->search.pattern || !view->binary;
	if (choice->modules)
		memcpy(view->module_is_chosen, choice->modules, profile->catalog.modules.count);
	else if (picks_by_name)
		TRY(modules_pick_by_name(profile, view->module_is_chosen, err));
	if (!view->binary)
		TRY(find_binary(view, profile, choice, err));

	AUTO(matcher) struct matcher *matcher = NULL;
	TRY(matcher_create(view->binary, &choice->matching, &matcher, err));
	bool is_picked = choice->modules || picks_by_name;
	TRY(tell_old_functions(view, profile, is_picked, matcher, err));
	if (!is_picked)
		TRY(modules_pick_like(profile, view->binary, matcher, view->module_is_chosen, err));
	TRY(place_symbols(view, profile, matcher, err));
	size_t allowed = choice->allows_a_few_namesakes ? view->targets.count / 100 : 0;
	if ((view->has_guesses || view->unsure_namesakes > allowed) && !choice->matching.old_binary)
		TRY(place_with_recorded_binary(view, profile, err));
	if (view->targets.count == 0 && !choice->modules)
		return FAIL(err, OF_E_INPUT,
			    "%s: %s shows no function of this binary running; name a build of what "
			    "was traced, or say with --module which module this one stands for",
			    view->binary->path, profile->source);
	warn_of_other_builds(view, &profile->catalog, profile->warnings);
	TRY(module_details_init(&view->details, profile, view->module_is_chosen,
				view->binary_is_from_traces ? NULL : view->binary, err));
	TRY(translate_runs(view, profile, err));
	return warn_of_unwatched(view, profile->warnings, err);
}

void module_profile_deinit(struct module_profile *view)
{
	ARRAY_EACH (run, view->runs)
		free(run->calls.items);
	free(view->runs.items);
	free(view->module_is_chosen);
	free(view->symbol_spans);
	free(view->targets.items);
	module_details_deinit(&view->details);
	binary_free(view->owned_binary);
}
