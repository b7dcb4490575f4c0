/*
 * A name says little between two programs: each has a `main`, and a test replaces functions with
 * mocks. So a function of a covered file is credited only if one of its name ran in a test program
 * and the two are shown to be the same:
 *
 *   by their source file and line, where both have debug information;
 *   by their code, with the names that it calls and the strings that it uses, where not.
 *
 * Each function that ran leaves a digest for each such proof, and each candidate looks its own up.
 * That keeps the work linear when thousands of statics have one name.
 */
#include "analysis/coverage/test_programs.h"

#include <stdlib.h>

#include "analysis/coverage/kinship.h"
#include "analysis/coverage/source_names.h"
#include "base/digest.h"
#include "base/groups.h"
#include "names/lookup/fingerprint.h"

/* Shorter code, such as an empty body, is the same in unrelated functions. */
#define DISTINCTIVE_SIZE 16

enum proof {
	BY_PLACE,
	BY_PLACE_AND_SYMBOL, /* these two tell apart the copies that have one place */
	BY_PLACE_AND_SIZE,
	BY_CODE,
	BY_CODE_WITH_PLACE, /* not for a function that has a place too: that must agree */
	NO_PLACE,	    /* a function of this name ran, and its source is not known */
};

/* A function of a covered file that has not run, with a name that ran in a test program. */
struct candidate {
	struct coverage_module *module;
	uint32_t function, key;
	bool has_rivals; /* clones, instances or copies of it in its file */
};

/* One function, on either side. */
struct subject {
	struct fingerprints *prints;
	uint32_t function, key;
	struct source_position source;
};

struct crediting {
	struct coverage *coverage;
	struct key_maker keys;
	struct id_table names; /* that ran, without what differs from link to link */
	ARRAY(struct candidate) candidates;
	struct groups by_name;		   /* candidates, by the id of their name */
	ARRAY(struct fingerprints) prints; /* by covered module */
};

/* What ran in one test program. */
struct witness {
	struct recorded_build *build;
	struct fingerprints prints;
	struct id_table proofs;
	index_array keys;
};

static void crediting_deinit(struct crediting *crediting)
{
	key_maker_deinit(&crediting->keys);
	id_table_deinit(&crediting->names);
	free(crediting->candidates.items);
	groups_deinit(&crediting->by_name);
	ARRAY_EACH (prints, crediting->prints)
		fingerprints_deinit(prints);
	free(crediting->prints.items);
}

static void witness_deinit(struct witness *witness)
{
	fingerprints_deinit(&witness->prints);
	id_table_deinit(&witness->proofs);
	free(witness->keys.items);
}

/* cargo builds a crate again for its tests, with other hashes. */
static enum of_status make_key(struct crediting *crediting, const char *name, struct of_error *err)
{
	TRY(key_make(&crediting->keys, RULE_RUST_HASH, name, err));
	return crediting->keys.key.count ? OF_OK
					 : key_make(&crediting->keys, RULE_SUFFIX, name, err);
}

static enum of_status find_key(struct crediting *crediting, const char *name, uint32_t *id,
			       struct of_error *err)
{
	TRY(make_key(crediting, name, err));
	*id = id_table_find(&crediting->names, crediting->keys.key.items,
			    crediting->keys.key.count);
	return OF_OK;
}

/* The file knows the function behind a bare address. */
static const struct function *function_that_ran(const struct recorded_builds *builds,
						const struct recorded_build *build, uint32_t symbol)
{
	uint32_t index = recorded_build_function(builds, build, symbol);
	return index == NO_INDEX ? &builds->profile->catalog.symbols.items[symbol].function
				 : &build->binary->functions.items[index];
}

static enum of_status note_names(struct crediting *crediting, const struct recorded_build *build,
				 struct of_error *err)
{
	ARRAY_EACH (symbol, build->symbols) {
		const struct function *ran =
			function_that_ran(&crediting->coverage->builds, build, *symbol);
		for (uint32_t i = 0, id; i < ran->alias_count; i++) {
			TRY(make_key(crediting, ran->aliases[i], err));
			TRY(id_table_add(&crediting->names, crediting->keys.key.items,
					 crediting->keys.key.count, &id, err));
		}
	}
	return OF_OK;
}

static uint64_t digest_add_text(uint64_t digest, const char *text)
{
	return digest_add_bytes(digest, text ? text : "", text ? strlen(text) : 0);
}

static uint64_t digest_of_place(uint32_t key, struct source_position source)
{
	return digest_add_text(digest_add(key, source.line), source.file);
}

/* Marks the candidates from @first on whose name and place several of @namesakes have. */
static enum of_status find_rivals(struct crediting *crediting, size_t first,
				  const struct candidate *namesakes, size_t count,
				  struct of_error *err)
{
	SCOPED(groups) struct groups places = {0};
	for (size_t i = 0; i < count; i++) {
		const struct candidate *namesake = &namesakes[i];
		uint64_t place = digest_of_place(namesake->key,
						 namesake->module->sources[namesake->function]);
		const struct group_link *last =
			groups_first(&places, groups_find(&places, &place, sizeof place));
		if (!last || last->value != namesake->function)
			TRY(groups_add(&places, &place, sizeof place, namesake->function, err));
	}
	for (size_t i = first; i < crediting->candidates.count; i++) {
		struct candidate *candidate = &crediting->candidates.items[i];
		uint64_t place = digest_of_place(candidate->key,
						 candidate->module->sources[candidate->function]);
		candidate->has_rivals = groups_next(
			&places, groups_first(&places, groups_find(&places, &place, sizeof place)));
		TRY(groups_add(&crediting->by_name, &candidate->key, sizeof candidate->key, i,
			       err));
	}
	return OF_OK;
}

static enum of_status find_candidates(struct crediting *crediting, struct coverage_module *module,
				      struct of_error *err)
{
	const struct binary *binary = module->module.binary;
	size_t first = crediting->candidates.count;
	AUTO_FREE ARRAY(struct candidate) namesakes = {0};
	for (uint32_t index = 0; index < binary->functions.count; index++) {
		const struct function *function = &binary->functions.items[index];
		for (uint32_t i = 0; function->kind == CODE_FUNCTION && i < function->alias_count;
		     i++) {
			struct candidate candidate = {.module = module, .function = index};
			TRY(find_key(crediting, function->aliases[i], &candidate.key, err));
			if (candidate.key == NO_INDEX)
				continue;
			TRY(ARRAY_PUSH(namesakes, candidate, err));
			if (!has_run(module->states[index]))
				TRY(ARRAY_PUSH(crediting->candidates, candidate, err));
		}
	}
	if (crediting->candidates.count == first)
		return OF_OK;
	TRY(coverage_read_sources(crediting->coverage, module, err));
	return find_rivals(crediting, first, namesakes.items, namesakes.count, err);
}

static const struct function *function_of(const struct subject *subject)
{
	return &subject->prints->binary->functions.items[subject->function];
}

static bool starts_a_program(const struct function *function)
{
	return text_equals(function->name, "main") || text_equals(function->name, "_start");
}

static uint64_t proof_by_place(const struct subject *subject, enum proof proof)
{
	const struct function *function = function_of(subject);
	uint64_t digest = digest_add(digest_of_place(subject->key, subject->source), proof);
	if (proof == BY_PLACE_AND_SYMBOL)
		return digest_add_text(digest_add_text(digest, function->name), function->file);
	bool needs_size = proof == BY_PLACE_AND_SIZE;
	/* Rust's "files" are units of code generation, whose names differ from build to build. */
	if (needs_size && name_parse(function->name).language != LANGUAGE_RUST)
		digest = digest_add_text(digest, function->file);
	return needs_size ? digest_add(digest, function->size) : digest;
}

/*
 * Gives up to two digests. Short code is vouched for by the function before it or after it, since
 * a link that takes an object takes its neighbours too.
 */
static enum of_status proofs_by_code(const struct subject *subject, uint64_t digests[2],
				     size_t *count, struct of_error *err)
{
	const struct binary *binary = subject->prints->binary;
	const struct function *function = function_of(subject);
	uint64_t code;
	*count = 0;
	if (!code_can_be_scanned(binary) ||
	    !binary_bytes(binary, function->address, function->size))
		return OF_OK;
	TRY(fingerprint_with_names(subject->prints, subject->function, &code, err));
	bool is_rust = name_parse(function->name).language == LANGUAGE_RUST;
	code = digest_add_text(digest_add(code, subject->key), is_rust ? NULL : function->file);
	if (function->size >= DISTINCTIVE_SIZE || starts_a_program(function)) {
		digests[(*count)++] = code;
		return OF_OK;
	}
	const uint32_t neighbours[] = {subject->function - 1, subject->function + 1};
	for (size_t i = 0; i < COUNT_OF(neighbours); i++) {
		const struct function *neighbour = neighbours[i] < binary->functions.count
							   ? &binary->functions.items[neighbours[i]]
							   : NULL;
		if (neighbour && neighbour->kind == CODE_FUNCTION && !starts_a_program(neighbour))
			digests[(*count)++] = digest_add_text(
				digest_add_text(digest_add(code, neighbour->size), neighbour->name),
				neighbour->file);
	}
	return OF_OK;
}

static enum of_status add_proof(struct witness *witness, uint64_t digest, struct of_error *err)
{
	uint32_t id;
	return id_table_add(&witness->proofs, &digest, sizeof digest, &id, err);
}

static bool has_proof(const struct witness *witness, uint64_t digest)
{
	return id_table_find(&witness->proofs, &digest, sizeof digest) != NO_INDEX;
}

static enum of_status add_proofs(struct witness *witness, const struct subject *ran,
				 struct of_error *err)
{
	bool has_place = ran->source.file && ran->source.line;
	TRY(ARRAY_PUSH(witness->keys, ran->key, err));
	if (!has_place)
		TRY(add_proof(witness, digest_add(ran->key, NO_PLACE), err));
	if (ran->function == NO_INDEX)
		return OF_OK;
	for (enum proof proof = BY_PLACE; has_place && proof <= BY_PLACE_AND_SIZE; proof++)
		TRY(add_proof(witness, proof_by_place(ran, proof), err));
	uint64_t digests[2];
	size_t count;
	TRY(proofs_by_code(ran, digests, &count, err));
	for (size_t i = 0; i < count; i++)
		TRY(add_proof(witness,
			      digest_add(digests[i], has_place ? BY_CODE_WITH_PLACE : BY_CODE),
			      err));
	return OF_OK;
}

static enum of_status hear_witness(struct crediting *crediting, struct witness *witness,
				   struct of_error *err)
{
	struct coverage *coverage = crediting->coverage;
	struct recorded_build *build = witness->build;
	witness->prints.binary = build->binary;
	ARRAY_EACH (symbol, build->symbols) {
		const struct function *ran = function_that_ran(&coverage->builds, build, *symbol);
		struct subject subject = {
			.prints = &witness->prints,
			.function = recorded_build_function(&coverage->builds, build, *symbol)};
		for (uint32_t i = 0; i < ran->alias_count; i++) {
			TRY(find_key(crediting, ran->aliases[i], &subject.key, err));
			if (groups_find(&crediting->by_name, &subject.key, sizeof subject.key) ==
			    NO_INDEX)
				continue;
			TRY(recorded_build_read_sources(&coverage->builds, build,
							&coverage->options.remaps, err));
			if (subject.function != NO_INDEX)
				subject.source = build->sources[subject.function];
			TRY(add_proofs(witness, &subject, err));
		}
	}
	indexes_sort_distinct(&witness->keys);
	return OF_OK;
}

static bool has_proof_by_place(const struct witness *witness, const struct candidate *candidate,
			       const struct subject *subject)
{
	if (source_name_may_be_of_test_harness(function_of(subject)->name, subject->source.line))
		return has_proof(witness, proof_by_place(subject, BY_PLACE_AND_SYMBOL));
	if (candidate->has_rivals || name_is_split_off(function_of(subject)->name))
		return has_proof(witness, proof_by_place(subject, BY_PLACE_AND_SYMBOL)) ||
		       has_proof(witness, proof_by_place(subject, BY_PLACE_AND_SIZE));
	return has_proof(witness, proof_by_place(subject, BY_PLACE));
}

/* Whether the function's file and line would be the same source in the test program. */
static bool has_telling_place(const struct witness *witness, const struct subject *subject)
{
	const struct recorded_build *build = witness->build;
	if (!subject->source.file || !subject->source.line)
		return false;
	return build->relinked_as == subject->prints->binary || !build->sources ||
	       !may_be_in_any_program(subject->source,
				      source_of_main(build->binary, build->sources));
}

static enum of_status is_shared(const struct witness *witness, const struct candidate *candidate,
				const struct subject *subject, bool *out, struct of_error *err)
{
	bool has_place = has_telling_place(witness, subject);
	*out = has_place && has_proof_by_place(witness, candidate, subject);
	/* Unrelated programs start with the same code. */
	if (*out || (starts_a_program(function_of(subject)) &&
		     witness->build->relinked_as != subject->prints->binary))
		return OF_OK;
	uint64_t digests[2];
	size_t count;
	TRY(proofs_by_code(subject, digests, &count, err));
	for (size_t i = 0; i < count; i++)
		*out |= has_proof(witness, digest_add(digests[i], BY_CODE)) ||
			(!has_place &&
			 has_proof(witness, digest_add(digests[i], BY_CODE_WITH_PLACE)));
	return OF_OK;
}

/* Counts in *@in_doubt a function that debug information might have shown to be shared. */
static enum of_status judge(struct crediting *crediting, const struct witness *witness,
			    const struct candidate *candidate, size_t *in_doubt,
			    struct of_error *err)
{
	struct coverage_module *module = candidate->module;
	if (module->states[candidate->function] == RUN_ITSELF)
		return OF_OK;
	struct subject subject = {
		&crediting->prints.items[module - crediting->coverage->modules.items],
		candidate->function, candidate->key, module->sources[candidate->function]};
	bool shared, is_itself = witness->build->relinked_as == module->module.binary;
	TRY(is_shared(witness, candidate, &subject, &shared, err));
	if (shared) {
		module->states[candidate->function] = is_itself ? RUN_ITSELF : RUN_IN_TESTS;
		module->ran_itself |= is_itself;
		module->has_credit_by_code |= !source_lines_path(witness->build->binary);
	}
	*in_doubt +=
		!has_run(module->states[candidate->function]) &&
		!starts_a_program(function_of(&subject)) &&
		(!subject.source.line || has_proof(witness, digest_add(subject.key, NO_PLACE)));
	return OF_OK;
}

static enum of_status credit_build(struct crediting *crediting, struct recorded_build *build,
				   struct of_error *err)
{
	SCOPED(witness) struct witness witness = {.build = build};
	TRY(hear_witness(crediting, &witness, err));
	const struct groups *by_name = &crediting->by_name;
	size_t in_doubt = 0;
	ARRAY_EACH (key, witness.keys)
		for (const struct group_link *link =
			     groups_first(by_name, groups_find(by_name, key, sizeof *key));
		     link; link = groups_next(by_name, link))
			TRY(judge(crediting, &witness, &crediting->candidates.items[link->value],
				  &in_doubt, err));
	if (in_doubt)
		warnings_add(
			crediting->coverage->warnings,
			"%s: no credit for %zu function%s with a name that ran here, as nothing "
			"shows the source to be the same; %s",
			build->module->path, in_doubt, plural(in_doubt),
			build->binary ? "build both programs with -g"
				      : "keep this file, unstripped, as it was recorded");
	return OF_OK;
}

enum of_status coverage_credit_test_programs(struct coverage *coverage, struct of_error *err)
{
	SCOPED(crediting) struct crediting crediting = {.coverage = coverage};
	ARRAY_EACH (build, coverage->builds.list) {
		if (build->is_covered)
			continue;
		TRY(recorded_build_open(&coverage->builds, build, err));
		TRY(note_names(&crediting, build, err));
	}
	if (crediting.names.count == 0)
		return OF_OK;
	ARRAY_EACH (module, coverage->modules) {
		TRY(ARRAY_PUSH(crediting.prints,
			       (struct fingerprints){.binary = module->module.binary}, err));
		TRY(find_candidates(&crediting, module, err));
	}
	ARRAY_EACH (build, coverage->builds.list)
		if (!build->is_covered)
			TRY(credit_build(&crediting, build, err));
	return OF_OK;
}
