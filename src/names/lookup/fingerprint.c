#include "names/lookup/fingerprint.h"

#include <gelf.h>
#include <stdlib.h>

#include "base/digest.h"
#include "base/key_sort.h"
#include "binary/elf_section.h"

enum {
	LONGEST_STRING = 32
};

static enum of_status take_relocations(struct fingerprints *prints, Elf_Data *table,
				       struct of_error *err)
{
	unsigned relative =
		prints->binary->machine == EM_X86_64 ? R_X86_64_RELATIVE : R_AARCH64_RELATIVE;
	GElf_Rela relocation;
	for (int i = 0; gelf_getrela(table, i, &relocation); i++) {
		if (GELF_R_TYPE(relocation.r_info) != relative)
			continue;
		struct keyed_index pointer = {relocation.r_offset, prints->pointer_values.count};
		TRY(ARRAY_PUSH(prints->pointer_values, relocation.r_addend, err));
		TRY(ARRAY_PUSH(prints->pointers, pointer, err));
	}
	return OF_OK;
}

/* Rust calls through the GOT, so these say what most of its calls go to. */
static enum of_status read_pointers(struct fingerprints *prints, struct of_error *err)
{
	GElf_Shdr header;
	for (Elf_Scn *section = NULL;
	     (section = elf_section_next(prints->binary->elf, section, SHT_RELA, &header));)
		if (header.sh_flags & SHF_ALLOC)
			TRY(take_relocations(prints, elf_getdata(section, NULL), err));
	return key_sort(prints->pointers.items, prints->pointers.count, err);
}

static uint64_t follow_pointer(const struct fingerprints *prints, uint64_t address)
{
	const struct keyed_index *pointers = prints->pointers.items;
	size_t at = key_search(pointers, prints->pointers.count, address);
	return at < prints->pointers.count && pointers[at].key == address
		       ? prints->pointer_values.items[pointers[at].index]
		       : address;
}

uint32_t fingerprints_callee(const struct fingerprints *prints, uint64_t target)
{
	return binary_find_address(prints->binary, follow_pointer(prints, target));
}

/* Other data can hold addresses, so only text counts. */
static uint64_t digest_of_string(const struct binary *binary, uint64_t address)
{
	const uint8_t *bytes = binary_bytes(binary, address, LONGEST_STRING);
	size_t length = 0;
	while (bytes && length < LONGEST_STRING && bytes[length] >= ' ' && bytes[length] <= '~')
		length++;
	bool ends_as_text = length == LONGEST_STRING || (bytes && bytes[length] <= '\n');
	return length > 3 && ends_as_text ? digest_add_bytes(0, bytes, length) : 0;
}

static enum of_status digest_of_name(struct fingerprints *prints, uint32_t function, uint64_t *out,
				     struct of_error *err)
{
	uint64_t *memo = &prints->memo[function].name;
	if (!*memo) {
		const char *name = prints->binary->functions.items[function].name;
		TRY(key_make(&prints->keys, RULE_RUST_HASH, name, err));
		if (!prints->keys.key.count)
			TRY(key_make(&prints->keys, RULE_SUFFIX, name, err));
		*memo = digest_add_bytes(0, prints->keys.key.items, prints->keys.key.count) | 1;
	}
	*out = *memo;
	return OF_OK;
}

static enum of_status add_target(struct fingerprints *prints, uint64_t target, unsigned depth,
				 uint64_t *digest, struct of_error *err)
{
	uint32_t callee = fingerprints_callee(prints, target);
	if (callee == NO_INDEX) {
		*digest = digest_add(
			*digest, digest_of_string(prints->binary, follow_pointer(prints, target)));
		return OF_OK;
	}
	uint64_t name, code = 0;
	TRY(digest_of_name(prints, callee, &name, err));
	if (prints->binary->functions.items[callee].kind == CODE_FUNCTION)
		TRY(fingerprint_of(prints, callee, depth, &code, err));
	*digest = digest_add(digest_add(*digest, name), code);
	return OF_OK;
}

static enum of_status prepare(struct fingerprints *prints, struct of_error *err)
{
	if (prints->memo)
		return OF_OK;
	TRY(ALLOCATE(prints->memo, prints->binary->functions.count, err));
	return read_pointers(prints, err);
}

enum of_status fingerprint_of(struct fingerprints *prints, uint32_t function, unsigned depth,
			      uint64_t *out, struct of_error *err)
{
	const struct binary *binary = prints->binary;
	TRY(prepare(prints, err));
	uint64_t *memo = &prints->memo[function].by_depth[depth];
	if (!*memo) {
		AUTO_FREE address_array targets = {0};
		uint64_t digest;
		TRY(code_scan(binary, &binary->functions.items[function], &digest, &targets, err));
		for (size_t i = 0; depth && i < targets.count; i++)
			TRY(add_target(prints, targets.items[i], depth - 1, &digest, err));
		*memo = digest | 1;
	}
	*out = *memo;
	return OF_OK;
}

enum of_status fingerprint_with_names(struct fingerprints *prints, uint32_t function, uint64_t *out,
				      struct of_error *err)
{
	const struct binary *binary = prints->binary;
	AUTO_FREE address_array targets = {0};
	TRY(prepare(prints, err));
	TRY(code_scan(binary, &binary->functions.items[function], out, &targets, err));
	ARRAY_EACH (target, targets) {
		uint32_t callee = fingerprints_callee(prints, *target);
		uint64_t digest = digest_of_string(binary, follow_pointer(prints, *target));
		if (callee != NO_INDEX)
			TRY(digest_of_name(prints, callee, &digest, err));
		*out = digest_add(*out, digest);
	}
	return OF_OK;
}

void fingerprints_deinit(struct fingerprints *prints)
{
	free(prints->memo);
	free(prints->pointers.items);
	free(prints->pointer_values.items);
	key_maker_deinit(&prints->keys);
}
