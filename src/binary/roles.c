#include "binary/roles.h"

#include <elf.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/groups.h"
#include "base/text.h"
#include "binary/jump_table.h"
#include "names/symbol.h"

enum {
	LARGEST_STUB = 256,
	LARGEST_VENEER = 32,
	X86_MOVE_TO_EAX = 0xb8, /* and four bytes, which in a tag are the type's number */
	X86_MOVE_LENGTH = 5,
	TAG_SIZE = 16,
	MOST_SLOT_NAMESAKES = 64,
};

static bool has_alias(const struct function *function, const char *name, size_t length)
{
	const char *const *aliases = function->aliases;
	size_t at = FIRST_WHERE(i, function->alias_count, strncmp(aliases[i], name, length) >= 0);
	return at < function->alias_count && strncmp(aliases[at], name, length) == 0 &&
	       !aliases[at][length];
}

bool code_is_type_tag(const struct binary *binary, const struct function *code,
		      const struct function *next)
{
	const char *target = text_after(code->name, TYPE_TAG_PREFIX);
	if (!target || code->size < X86_MOVE_LENGTH || !has_alias(next, target, strlen(target)))
		return false;
	const uint8_t *bytes = binary_bytes(binary, code->address, code->size);
	if (!bytes)
		return code->size == TAG_SIZE && code->address + TAG_SIZE == next->address;
	/* No function ends in a move, since it would run on into the next. */
	return (binary->machine == EM_X86_64 || binary->machine == EM_386) &&
	       bytes[code->size - X86_MOVE_LENGTH] == X86_MOVE_TO_EAX &&
	       (code->size == X86_MOVE_LENGTH || bytes[0] == 0x90 || bytes[0] == 0x0f ||
		bytes[0] == 0x66);
}

struct settling {
	struct binary *binary;
	text_buffer name;
	struct id_table shared_names; /* those of several functions that are in `namesakes` */
	struct groups namesakes;      /* by struct namesake_key; the lowest address comes first */
};

struct namesake_key {
	const struct name_use *first_use;
	const char *file;
};

static void settling_deinit(struct settling *settling)
{
	free(settling->name.items);
	id_table_deinit(&settling->shared_names);
	groups_deinit(&settling->namesakes);
}

static enum of_status find_name(struct settling *settling, const char *name, size_t length,
				const struct name_use **use, struct of_error *err)
{
	settling->name.count = 0;
	TRY(text_append(&settling->name, name, length, err));
	*use = binary_find_name(settling->binary, settling->name.items);
	return OF_OK;
}

/* A listing names no machine and has no sections, so there any place will do. */
static bool is_where_stubs_are(const struct binary *binary, const struct function *code,
			       enum stub_place place)
{
	unsigned machine = binary->machine;
	bool may_be_arm = !machine || machine == EM_ARM || machine == EM_AARCH64;
	switch (place) {
	case STUB_ON_ARM:
		return may_be_arm;
	case STUB_ON_ARM_IF_TINY:
		return may_be_arm && code->size <= LARGEST_VENEER;
	case STUB_ON_MIPS:
		return !machine || machine == EM_MIPS;
	case STUB_ON_POWERPC:
		return !machine || machine == EM_PPC || machine == EM_PPC64;
	case STUB_IN_PLT:
		break;
	}
	const struct section *section = binary_section_of(binary, code);
	return !section || text_after(section->name, ".plt");
}

static enum of_status index_namesakes(struct settling *settling, const struct name_use *first,
				      struct of_error *err)
{
	const struct binary *binary = settling->binary;
	uint32_t id, known = settling->shared_names.count, position = first - binary->uses;
	TRY(id_table_add(&settling->shared_names, &position, sizeof position, &id, err));
	AUTO_FREE index_array functions = {0};
	for (const struct name_use *use = first; id == known && use;
	     use = binary_next_use(binary, use))
		if (binary->functions.items[use->function].kind == CODE_FUNCTION)
			TRY(ARRAY_PUSH(functions, use->function, err));
	for (size_t i = functions.count; i-- > 0;) {
		struct namesake_key key = {first, binary->functions.items[functions.items[i]].file};
		TRY(groups_add(&settling->namesakes, &key, sizeof key, functions.items[i], err));
	}
	return OF_OK;
}

/*
 * A static's part comes from the same object, so the two share their `file` pointer. Failing that,
 * the owner is a global, which the linker may have made local under no file or another. A listing
 * has no files, so there cold parts and owners of one name pair up in address order.
 */
static enum of_status find_owner(struct settling *settling, const struct parsed_name *part,
				 const char *file, uint32_t *owner, struct of_error *err)
{
	const struct binary *binary = settling->binary;
	const struct name_use *use;
	TRY(find_name(settling, part->text, part->owner_length, &use, err));
	*owner = use && binary->functions.items[use->function].kind == CODE_FUNCTION ? use->function
										     : NO_INDEX;
	if (!use || !binary_next_use(binary, use))
		return OF_OK;
	TRY(index_namesakes(settling, use, err));
	struct groups *namesakes = &settling->namesakes;
	struct namesake_key key = {use, file}, global = {use, NULL};
	uint32_t group = groups_find(namesakes, &key, sizeof key);
	if (group == NO_INDEX)
		group = groups_find(namesakes, &global, sizeof global);
	const struct group_link *first = groups_first(namesakes, group);
	if (first)
		*owner = first->value;
	if (first && part->role == ROLE_COLD_PART && groups_next(namesakes, first))
		groups_take(namesakes, group);
	return OF_OK;
}

/* Blocks usually follow their function, which tells same-named statics apart even in a listing. */
static uint32_t owner_before(const struct binary *binary, uint32_t block,
			     const struct parsed_name *name)
{
	const struct function *functions = binary->functions.items;
	if (name->role != ROLE_BLOCK || block == 0)
		return NO_INDEX;
	uint32_t before = functions[block - 1].is_block ? functions[block - 1].parent : block - 1;
	const struct function *owner = &functions[before];
	return owner->kind == CODE_FUNCTION &&
			       (!owner->file || owner->file == functions[block].file) &&
			       has_alias(owner, name->text, name->owner_length)
		       ? before
		       : NO_INDEX;
}

static enum of_status settle_part(struct settling *settling, const struct role_claim *claim,
				  const struct parsed_name *name, struct of_error *err)
{
	struct function *functions = settling->binary->functions.items;
	struct function *part = &functions[claim->function];
	uint32_t owner = owner_before(settling->binary, claim->function, name);
	if (owner == NO_INDEX)
		TRY(find_owner(settling, name, part->file, &owner, err));
	if (owner == NO_INDEX || owner == claim->function || functions[owner].kind != CODE_FUNCTION)
		return OF_OK;
	if (name->role == ROLE_COLD_PART)
		functions[owner].cold_part = COLD_PART_PRESENT;
	/* Parts that were folded into one have an owner for each name. The first gets the bytes. */
	if (claim->has_only_part_names && part->parent == NO_INDEX) {
		part->kind = CODE_FRAGMENT;
		part->parent = owner;
		part->is_block = name->role == ROLE_BLOCK;
	}
	return OF_OK;
}

/* The slot that stands for @body, under the name that @body had, gives that name back. */
static enum of_status settle_slot_of(struct settling *settling, uint32_t body, const char *name,
				     struct of_error *err)
{
	struct binary *binary = settling->binary;
	const struct name_use *use;
	TRY(find_name(settling, name, strlen(name) - strlen(CFI_BODY_SUFFIX), &use, err));
	/* A slot is never a static, so its name is shared only with a few unrelated ones. */
	for (size_t tries = 0; use && tries < MOST_SLOT_NAMESAKES;
	     use = binary_next_use(binary, use), tries++) {
		if (!code_is_jump_slot(binary, use->function,
				       binary->functions.items[body].address))
			continue;
		binary->functions.items[use->function].kind = CODE_STUB;
		binary->uses[use - binary->uses].function = body;
		break;
	}
	return OF_OK;
}

static enum of_status settle_stubs(struct settling *settling, const struct role_claim *claim,
				   struct of_error *err)
{
	struct binary *binary = settling->binary;
	struct function *code = &binary->functions.items[claim->function];
	struct parsed_name name = name_parse(code->name);
	if (name.role == ROLE_LINKER_STUB && !claim->is_exported &&
	    (code->kind == CODE_LABEL || code->size <= LARGEST_STUB) &&
	    is_where_stubs_are(binary, code, name.stub_place))
		code->kind = CODE_STUB;
	if (name.role == ROLE_JUMP_SLOT && code_is_jump_slot(binary, claim->function, NO_ADDRESS))
		code->kind = CODE_STUB;
	for (uint32_t i = 0; i < code->alias_count; i++)
		if (text_ends_with(code->aliases[i], CFI_BODY_SUFFIX))
			TRY(settle_slot_of(settling, claim->function, code->aliases[i], err));
	return OF_OK;
}

static enum of_status settle_parts(struct settling *settling, const struct role_claim *claim,
				   struct of_error *err)
{
	const struct function *code = &settling->binary->functions.items[claim->function];
	for (uint32_t i = 0; i < code->alias_count; i++) {
		struct parsed_name name = name_parse(code->aliases[i]);
		/* Hand-written assembly may export its cold part. */
		if (name.owner_length &&
		    (!claim->is_exported || text_after(name.text + name.owner_length, ".cold")))
			TRY(settle_part(settling, claim, &name, err));
	}
	return OF_OK;
}

/* clang gives each slot the size of its whole table, which would cover the code behind it. */
static void shorten_stubs(struct binary *binary)
{
	struct function *functions = binary->functions.items;
	for (size_t i = 0; i + 1 < binary->functions.count; i++)
		if (functions[i].kind == CODE_STUB)
			functions[i].size = MIN(functions[i].size,
						functions[i + 1].address - functions[i].address);
}

static enum of_status chain_blocks(struct binary *binary, const role_claim_array *claims,
				   struct of_error *err)
{
	for (size_t i = claims->count; i-- > 0;) {
		uint32_t index = claims->items[i].function;
		const struct function *block = &binary->functions.items[index];
		if (!block->is_block)
			continue;
		if (!binary->next_block) {
			TRY(ARENA_ALLOCATE(&binary->arena, binary->next_block,
					   binary->functions.count, err));
			memset(binary->next_block, 0xff,
			       binary->functions.count * sizeof *binary->next_block);
		}
		binary->next_block[index] = binary->next_block[block->parent];
		binary->next_block[block->parent] = index;
	}
	return OF_OK;
}

/* An owner may itself have turned out to be a part: `f.cold.1.cold` belongs to `f`. */
static void skip_to_functions(struct binary *binary, const role_claim_array *claims)
{
	struct function *functions = binary->functions.items;
	ARRAY_EACH (claim, *claims) {
		struct function *part = &functions[claim->function];
		while (part->kind == CODE_FRAGMENT &&
		       functions[part->parent].kind == CODE_FRAGMENT) {
			part->is_block &= functions[part->parent].is_block;
			part->parent = functions[part->parent].parent;
		}
	}
}

enum of_status binary_settle_roles(struct binary *binary, const role_claim_array *claims,
				   struct of_error *err)
{
	SCOPED(settling) struct settling settling = {.binary = binary};
	bool has_jump_table = false;
	ARRAY_EACH (claim, *claims) {
		TRY(settle_stubs(&settling, claim, err));
		has_jump_table |= strstr(binary->functions.items[claim->function].name,
					 CFI_BODY_SUFFIX) != NULL;
	}
	if (has_jump_table)
		shorten_stubs(binary);
	ARRAY_EACH (claim, *claims)
		TRY(settle_parts(&settling, claim, err));
	skip_to_functions(binary, claims);
	return chain_blocks(binary, claims, err);
}
