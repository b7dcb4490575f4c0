#include "names/lookup/keys.h"

#include <ctype.h>
#include <stdlib.h>

#include "names/short_forms.h"

void key_maker_deinit(struct key_maker *maker)
{
	free(maker->key.items);
	free(maker->stem.items);
	free(maker->expanded.items);
}

static enum of_status append(struct key_maker *maker, const char *text, struct of_error *err)
{
	return text_append_string(&maker->key, text, err);
}

/* Demanglers differ in their spaces, and ABI tags change with a return type or a library. */
static enum of_status append_plainly(struct key_maker *maker, const char *text,
				     struct of_error *err)
{
	while (*text) {
		size_t length = text_after(text, "[abi:") ? 0 : 1 + strcspn(text + 1, " [");
		if (length) {
			size_t space = *text == ' ';
			TRY(text_append(&maker->key, text + space, length - space, err));
			text += length;
		} else {
			text += strcspn(text, "]");
			text += *text != '\0';
		}
	}
	return OF_OK;
}

static enum of_status append_expanded(struct key_maker *maker, const char *name,
				      enum demangle_style style, struct of_error *err)
{
	bool expanded;
	TRY(demangle_as(name, style, &maker->expanded, &expanded, err));
	return expanded ? append_plainly(maker, maker->expanded.items, err) : OF_OK;
}

/* For v0 names that are newer than the demangler. Back-references move with a hash's length. */
static enum of_status append_without_v0_hashes(struct key_maker *maker, const char *name,
					       struct of_error *err)
{
	while (*name) {
		size_t kept = text_after(name, "Cs") ? 2 : 1;
		TRY(text_append(&maker->key, name, kept, err));
		bool has_number = kept == 2 || *name == 'B';
		for (name += kept; has_number && isalnum((unsigned char)*name);)
			name++;
	}
	return OF_OK;
}

/* The path without its hashes. This overwrites the hash in maker->stem. */
static enum of_status append_rust_path(struct key_maker *maker, struct of_error *err)
{
	char *stem = maker->stem.items;
	bool is_legacy = stem[1] == 'Z';
	/* libiberty takes a hash with few distinct digits for a part of the path. */
	static const char any_hash[] = "17h0123456789abcdefE";
	if (is_legacy)
		memcpy(stem + maker->stem.count - RUST_HASH_LENGTH, any_hash, sizeof any_hash);
	TRY(append_expanded(maker, stem, DEMANGLE_USUAL, err));
	if (maker->key.count)
		return OF_OK;
	return is_legacy ? append(maker, stem, err) : append_without_v0_hashes(maker, stem, err);
}

/* A deleting destructor demangles as the ordinary one does. */
static enum of_status append_cpp_name(struct key_maker *maker, const char *stem,
				      enum demangle_style style, struct of_error *err)
{
	TRY(append_expanded(maker, stem, style, err));
	/* The demangler leaves a thunk the parameters of its function. */
	if (maker->key.count && style == DEMANGLE_BARE && maker->name.thunk_target) {
		short_form_drop_parameters(maker->key.items);
		maker->key.count = strlen(maker->key.items);
	}
	return maker->key.count && text_ends_with(stem, "D0Ev") ? append(maker, " deleting", err)
								: OF_OK;
}

/* `core::fmt::write::h0123456789abcdef` names a hash that this build may not have. */
static void drop_shown_hash(text_buffer *key)
{
	const size_t length = strlen("::h") + 16;
	char *tail = key->count > length ? key->items + key->count - length : NULL;
	if (tail && text_after(tail, "::h") && strspn(tail + 3, "0123456789abcdef") == 16) {
		key->count -= length;
		*tail = '\0';
	}
}

static enum of_status begin(struct key_maker *maker, const char *name, struct of_error *err)
{
	maker->key.count = maker->stem.count = 0;
	maker->name = name_parse(name);
	return text_append(&maker->stem, name, maker->name.stem_length, err);
}

/* A part of a function is never taken for the function, nor for a part of another kind. */
static enum of_status end(struct key_maker *maker, struct of_error *err)
{
	if (!maker->name.owner_length || !maker->key.count)
		return OF_OK;
	return append(maker, maker->name.role == ROLE_BLOCK ? ".__part" : ".cold", err);
}

enum of_status key_make(struct key_maker *maker, enum match_rule rule, const char *name,
			struct of_error *err)
{
	TRY(begin(maker, name, err));
	const char *stem = maker->stem.items;
	switch (rule) {
	case RULE_NONE:
		return append(maker, name, err);
	case RULE_SUFFIX:
	case RULE_VERSION:
		TRY(append(maker, stem, err));
		break;
	case RULE_RUST_HASH:
		if (maker->name.language == LANGUAGE_RUST)
			TRY(append_rust_path(maker, err));
		break;
	case RULE_PARAMETERS:
		if (maker->name.language == LANGUAGE_CPP)
			TRY(append_cpp_name(maker, stem, DEMANGLE_BARE, err));
		break;
	case RULE_DEMANGLED:
		TRY(append_plainly(maker, stem, err));
		drop_shown_hash(&maker->key);
		break;
	}
	return end(maker, err);
}

enum of_status key_make_c_static(struct key_maker *maker, const char *name, struct of_error *err)
{
	TRY(begin(maker, name, err));
	size_t length;
	const char *plain = name_of_c_static(&maker->name, &length);
	if (plain)
		TRY(text_append(&maker->key, plain, length, err));
	return end(maker, err);
}

enum of_status key_make_signature(struct key_maker *maker, const char *name, struct of_error *err)
{
	TRY(begin(maker, name, err));
	return maker->name.language == LANGUAGE_RUST
		       ? append_rust_path(maker, err)
		       : append_cpp_name(maker, maker->stem.items, DEMANGLE_USUAL, err);
}

const char *key_of_scope(const char *name, size_t *length)
{
	const char *start = name + strlen("_Z");
	size_t marks = strspn(start, "ZNKVrROL");
	bool is_nested = memchr(start, 'N', marks);
	start += marks;
	const char *at = start[0] == 'S' && islower((unsigned char)start[1]) ? start + 2 : start;
	for (uint64_t size; scan_decimal(&at, &size) && strnlen(at, size) == size;) {
		at += size;
		if (!is_nested)
			break; /* parameters follow */
	}
	*length = at - start;
	return start;
}
