#include "profile/unseen_code.h"

#include <stdlib.h>

#include "base/text.h"
#include "binary/dispatch.h"
#include "names/lookup/code_scan.h"
#include "names/symbol.h"

enum {
	STUB_SIZE = 16
};

/* Late functions come in families: all outlined code is one, and each resolver leads another. */
#define OUTLINED_FAMILY 1

struct late_code {
	const struct binary *binary;
	uint32_t *family; /* by function; 0 if it is not late */
	uint32_t family_count;
	index_array all;
	bool can_scan;
	dispatch_slot_array slots;

	/* By function: its late callees, in `callees`. NO_INDEX until it is scanned. */
	struct index_span *spans;
	index_array callees;
	bool *was_added; /* by function, to any run */
	size_t outlined_added, versions_added;
};

static void late_code_deinit(struct late_code *late)
{
	free(late->family);
	free(late->all.items);
	free(late->slots.items);
	free(late->spans);
	free(late->callees.items);
	free(late->was_added);
}

static enum of_status mark(struct late_code *late, uint32_t function, uint32_t family,
			   struct of_error *err)
{
	if (!late->family)
		TRY(ALLOCATE(late->family, late->binary->functions.count, err));
	if (late->family[function])
		return OF_OK;
	late->family[function] = family;
	return ARRAY_PUSH(late->all, function, err);
}

/* The versions are the functions that the resolver refers to, and that start with its name. */
static enum of_status mark_versions(struct late_code *late, uint32_t resolver, const char *name,
				    struct of_error *err)
{
	const struct binary *binary = late->binary;
	uint32_t family = ++late->family_count;
	TRY(mark(late, resolver, family, err));
	AUTO_FREE address_array targets = {0};
	uint64_t digest;
	TRY(code_scan(binary, &binary->functions.items[resolver], &digest, &targets, err));
	size_t prefix = strrchr(name, '.') + 1 - name;
	ARRAY_EACH (target, targets) {
		uint32_t version = binary_find_start(binary, *target);
		const struct function *function =
			version == NO_INDEX ? NULL : &binary->functions.items[version];
		for (uint32_t i = 0; function && i < function->alias_count; i++)
			if (strncmp(function->aliases[i], name, prefix) == 0)
				TRY(mark(late, version, family, err));
	}
	return OF_OK;
}

static enum of_status find_late_code(struct late_code *late, struct of_error *err)
{
	const struct binary *binary = late->binary;
	if (!binary->has_late_code)
		return OF_OK;
	late->family_count = OUTLINED_FAMILY;
	late->can_scan = code_can_be_scanned(binary);
	for (uint32_t i = 0; i < binary->functions.count; i++) {
		const struct function *function = &binary->functions.items[i];
		if (function->kind == CODE_FUNCTION && name_is_outlined(function->name))
			TRY(mark(late, i, OUTLINED_FAMILY, err));
	}
	if (late->can_scan)
		TRY(dispatch_slots_find(binary, &late->slots, err));
	ARRAY_EACH (slot, late->slots) {
		const struct function *resolver = &binary->functions.items[slot->resolver];
		for (uint32_t i = 0; i < resolver->alias_count; i++)
			if (text_ends_with(resolver->aliases[i], RESOLVER_SUFFIX))
				TRY(mark_versions(late, slot->resolver, resolver->aliases[i], err));
	}
	if (!late->all.count)
		return OF_OK;
	TRY(ALLOCATE(late->spans, binary->functions.count, err));
	for (size_t i = 0; i < binary->functions.count; i++)
		late->spans[i].first = NO_INDEX;
	return ALLOCATE(late->was_added, binary->functions.count, err);
}

static uint32_t resolver_of_slot(const struct late_code *late, uint64_t address)
{
	ARRAY_EACH (slot, late->slots)
		if (slot->address == address)
			return slot->resolver;
	return NO_INDEX;
}

/* The function at @address, or the resolver that the slot or the stub there leads to. */
static enum of_status follow(const struct late_code *late, uint64_t address, uint32_t *function,
			     struct of_error *err)
{
	*function = resolver_of_slot(late, address);
	if (*function != NO_INDEX)
		return OF_OK;
	if (!late->slots.count || !dispatch_is_stub(late->binary, address)) {
		*function = binary_find_start(late->binary, address);
		return OF_OK;
	}
	AUTO_FREE address_array targets = {0};
	/* A stub in .plt.got is half as long, and may be the last. */
	for (uint64_t size = STUB_SIZE, digest; size && !targets.count; size -= STUB_SIZE / 2)
		TRY(code_scan(late->binary, &(struct function){.address = address, .size = size},
			      &digest, &targets, err));
	if (targets.count)
		*function = resolver_of_slot(late, targets.items[0]);
	return OF_OK;
}

static enum of_status scan(struct late_code *late, uint32_t caller, struct of_error *err)
{
	const struct binary *binary = late->binary;
	AUTO_FREE address_array targets = {0};
	uint64_t digest;
	for (uint32_t part = caller; part != NO_INDEX; part = binary_next_block(binary, part))
		TRY(code_scan(binary, &binary->functions.items[part], &digest, &targets, err));
	uint32_t first = late->callees.count;
	ARRAY_EACH (target, targets) {
		uint32_t callee;
		TRY(follow(late, *target, &callee, err));
		if (callee != NO_INDEX && late->family[callee])
			TRY(ARRAY_PUSH(late->callees, callee, err));
	}
	late->spans[caller] = (struct index_span){first, late->callees.count - first};
	return OF_OK;
}

/* One run, as it is being copied with the late functions put in. */
struct widened_run {
	first_call_array calls;
	bool *shows_family, *has_function;
};

static void widened_run_deinit(struct widened_run *run)
{
	free(run->calls.items);
	free(run->shows_family);
	free(run->has_function);
}

static enum of_status add_if_unseen(struct late_code *late, struct widened_run *run,
				    struct first_call call, struct of_error *err)
{
	uint32_t family = late->family[call.id];
	if (run->shows_family[family] || run->has_function[call.id])
		return OF_OK;
	run->has_function[call.id] = true;
	*(family == OUTLINED_FAMILY ? &late->outlined_added : &late->versions_added) +=
		!late->was_added[call.id];
	late->was_added[call.id] = true;
	return ARRAY_PUSH(run->calls, call, err);
}

static enum of_status add_with_callees(struct late_code *late, struct widened_run *run,
				       struct first_call call, struct of_error *err)
{
	size_t next = run->calls.count;
	TRY(ARRAY_PUSH(run->calls, call, err));
	for (; late->can_scan && next < run->calls.count; next++) {
		uint32_t caller = run->calls.items[next].id;
		if (late->spans[caller].first == NO_INDEX)
			TRY(scan(late, caller, err));
		struct index_span span = late->spans[caller];
		for (uint32_t i = span.first; i < span.first + span.count; i++)
			TRY(add_if_unseen(late, run,
					  (struct first_call){late->callees.items[i], call.phase},
					  err));
	}
	return OF_OK;
}

static enum of_status widen(struct late_code *late, const first_call_array *calls,
			    struct widened_run *run, struct of_error *err)
{
	TRY(ALLOCATE(run->shows_family, late->family_count + 1, err));
	TRY(ALLOCATE(run->has_function, late->binary->functions.count, err));
	ARRAY_EACH (call, *calls)
		run->shows_family[late->family[call->id]] = true;
	ARRAY_EACH (call, *calls)
		TRY(add_with_callees(late, run, *call, err));
	/* Where the code cannot be read, any of it may be called. */
	for (size_t i = 0; !late->can_scan && calls->count && i < late->all.count; i++)
		TRY(add_if_unseen(late, run,
				  (struct first_call){late->all.items[i], calls->items[0].phase},
				  err));
	return OF_OK;
}

static void warn(const struct late_code *late, const char *consequence,
		 const struct warnings *warnings)
{
	if (late->outlined_added)
		warnings_add(warnings,
			     "%s: instrumented traces cannot show outlined code, and %zu outlined "
			     "function%s may have run, %s; `orderfile record` shows which did",
			     late->binary->path, late->outlined_added, plural(late->outlined_added),
			     consequence);
	if (late->versions_added)
		warnings_add(warnings,
			     "%s: instrumented traces cannot show the versions and resolvers of "
			     "target_clones, and %zu of them may have run, %s; `orderfile record` "
			     "shows which did",
			     late->binary->path, late->versions_added, consequence);
}

enum of_status unseen_code_add(struct module_profile *view, const struct warnings *warnings,
			       struct of_error *err)
{
	SCOPED(late_code) struct late_code late = {.binary = view->binary};
	TRY(find_late_code(&late, err));
	for (size_t i = 0; late.all.count && i < view->runs.count; i++) {
		first_call_array *calls = &view->runs.items[i].calls, narrow = *calls;
		SCOPED(widened_run) struct widened_run run = {0};
		TRY(widen(&late, calls, &run, err));
		*calls = run.calls;
		run.calls = narrow;
	}
	warn(&late,
	     late.can_scan ? "so each is taken to run with its caller" : "so all are taken to run",
	     warnings);
	return OF_OK;
}

enum of_status unseen_code_warn(const struct module_profile *view, const struct warnings *warnings,
				struct of_error *err)
{
	SCOPED(late_code) struct late_code late = {.binary = view->binary};
	TRY(find_late_code(&late, err));
	if (!late.all.count)
		return OF_OK;
	AUTO_FREE first_call_array all_runs = {0};
	ARRAY_EACH (function, view->targets)
		TRY(ARRAY_PUSH(all_runs, (struct first_call){.id = *function}, err));
	SCOPED(widened_run) struct widened_run run = {0};
	TRY(widen(&late, &all_runs, &run, err));
	warn(&late, "but none is counted as run", warnings);
	return OF_OK;
}
