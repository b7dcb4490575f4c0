#include "names/symbol.h"

#include <ctype.h>

#include "base/digest.h"
#include "base/text.h"

struct suffix {
	const char *word;
	bool needs_number; /* `.isra.0`; the others may have one too */
	enum suffix_purpose purpose;
	enum name_role role;
};

static const struct suffix known_suffixes[] = {
	{".clone", true, SUFFIX_CLONE, ROLE_BODY},
	{".constprop", true, SUFFIX_CLONE, ROLE_BODY},
	{".isra", true, SUFFIX_CLONE, ROLE_BODY},
	{".part", true, SUFFIX_CLONE, ROLE_BODY},
	{".specialized", false, SUFFIX_CLONE, ROLE_BODY},
	{".llvm", true, SUFFIX_RENAME, ROLE_BODY},
	{".__uniq", true, SUFFIX_RENAME, ROLE_BODY},
	{".localalias", false, SUFFIX_RENAME, ROLE_BODY},
	{".lto_priv", true, SUFFIX_LINK_NUMBER, ROLE_BODY},
	{CFI_BODY_SUFFIX, false, SUFFIX_RENAME, ROLE_BODY},
	{".cfi_jt", false, 0, ROLE_JUMP_SLOT},
	{".cold", false, 0, ROLE_COLD_PART},
	{".eh", false, 0, ROLE_COLD_PART},
	{".__part", true, 0, ROLE_BLOCK},
};

/* Go's `init.0` and gcc's nested `inner.1` look the same, but are functions of their own. */
static const struct suffix bare_number = {"", true, SUFFIX_LINK_NUMBER, ROLE_BODY};

/* CFI exports a ThinLTO static under its module's hash, after a `.` or, in older clangs, a `$`. */
static const struct suffix module_hash = {"", false, SUFFIX_RENAME, ROLE_BODY};

static bool cut_module_hash(const char *text, size_t *length)
{
	const size_t digits = 32;
	const char *hash = *length > digits + 1 ? text + *length - digits : NULL;
	if (!hash || (hash[-1] != '.' && hash[-1] != '$') ||
	    strspn(hash, "0123456789abcdef") != digits || strspn(hash, "0123456789") == digits)
		return false;
	*length -= digits + 1;
	return true;
}

/* Takes the last suffix off *@length. NULL if there is none. Some of the name must remain. */
static const struct suffix *cut_suffix(const char *text, size_t *length)
{
	if (cut_module_hash(text, length))
		return &module_hash;
	size_t end = *length;
	while (end && isdigit((unsigned char)text[end - 1]))
		end--;
	bool has_number = end < *length && end > 1 && text[end - 1] == '.';
	end = has_number ? end - 1 : *length;
	const char *word = memrchr(text, '.', end);
	for (size_t i = 0; word && word > text && i < COUNT_OF(known_suffixes); i++) {
		const struct suffix *suffix = &known_suffixes[i];
		if (text_after(word, suffix->word) == text + end &&
		    (has_number || !suffix->needs_number)) {
			*length = word - text;
			return suffix;
		}
	}
	*length = end;
	return has_number ? &bare_number : NULL;
}

static void read_suffixes(struct parsed_name *name, const char *file)
{
	const struct suffix *suffix;
	size_t length = name->stem_length;
	while ((suffix = cut_suffix(name->text, &length))) {
		if (suffix->role != ROLE_BODY && name->role == ROLE_BODY) {
			name->role = suffix->role;
			name->owner_length = suffix->role == ROLE_JUMP_SLOT ? 0 : length;
		}
		bool keeps_family = suffix == &bare_number ? name_is_full_lto_file(file)
							   : suffix->role == ROLE_BODY;
		if (keeps_family && name->family_length == name->stem_length)
			name->family_length = length;
		if (suffix->purpose == SUFFIX_CLONE)
			name->clone_kind = digest_add_bytes(name->clone_kind, suffix->word,
							    strlen(suffix->word));
		name->suffixes |= suffix->purpose;
		name->stem_length = length;
	}
}

static enum name_language language_of(const char *stem, size_t length)
{
	if (!name_is_mangled(stem))
		return LANGUAGE_PLAIN;
	if (stem[1] == 'R')
		return LANGUAGE_RUST;
	if (stem[2] != 'N' || length <= RUST_HASH_LENGTH || stem[length - 1] != 'E')
		return LANGUAGE_CPP;
	const char *digits = text_after(stem + length - RUST_HASH_LENGTH, "17h");
	return digits && strspn(digits, "0123456789abcdef") == 16 ? LANGUAGE_RUST : LANGUAGE_CPP;
}

static enum name_initialiser initialiser_of(const char *text)
{
	if (text_after(text, "_GLOBAL__sub_I_"))
		return strchr(text, '.') ? INITIALISER_OF_FILE : INITIALISER_OF_GCC;
	if (text_after(text, "_GLOBAL__I_"))
		return INITIALISER_OF_FILE;
	return text_after(text, "__cxx_global_") ||
			       text_after(text, "_Z41__static_initialization_and_destruction_")
		       ? INITIALISER_HELPER
		       : INITIALISER_NONE;
}

/* A name has such a shape if it has this start, then the middle, and this end. */
static const struct stub_shape {
	const char *start, *middle, *end;
	enum stub_place place;
} stub_shapes[] = {
	{"", "", "$plt", STUB_IN_PLT},
	{"", "", "$pltgot", STUB_IN_PLT},
	{"e843419@", "", "", STUB_ON_ARM},
	{"__CortexA53843419_", "", "", STUB_ON_ARM},
	{"__AArch64", "Thunk_", "", STUB_ON_ARM},
	{"__ARM", "Thunk_", "", STUB_ON_ARM},
	{"__Thumb", "Thunk_", "", STUB_ON_ARM},
	{"__LongThunk_", "", "", STUB_ON_POWERPC},
	{"__LA25Thunk_", "", "", STUB_ON_MIPS},
	{"__microLA25Thunk_", "", "", STUB_ON_MIPS},
	{"__", "", "_veneer", STUB_ON_ARM_IF_TINY},
	{"__", "", "_from_thumb", STUB_ON_ARM_IF_TINY},
	{"__", "", "_from_arm", STUB_ON_ARM_IF_TINY},
	{"__long_branch_", "", "", STUB_ON_POWERPC},
	{"__plt_", "", "", STUB_ON_POWERPC},
	{"__toc_save_", "", "", STUB_ON_POWERPC},
	{"__gep_setup_", "", "", STUB_ON_POWERPC},
	{"0", ".plt_", "", STUB_ON_POWERPC}, /* `00000000.plt_pic32.puts` */
	{"0", ".long_branch", "", STUB_ON_POWERPC},
};

static void read_stub(struct parsed_name *name)
{
	const char *text = name->text;
	name->starts_jump_table =
		text_after(text, "__typeid_") && text_ends_with(text, "_global_addr");
	if (name->starts_jump_table)
		name->role = ROLE_JUMP_SLOT;
	for (size_t i = 0; i < COUNT_OF(stub_shapes); i++) {
		const struct stub_shape *shape = &stub_shapes[i];
		const char *rest = !*shape->start || *shape->start == *text
					   ? text_after(text, shape->start)
					   : NULL;
		if (rest && strstr(rest, shape->middle) && text_ends_with(rest, shape->end)) {
			name->role = ROLE_LINKER_STUB;
			name->stub_place = shape->place;
			name->owner_length = 0;
			return;
		}
	}
}

/* Skips `hOFFSET_` or `vOFFSET_OFFSET_`. Returns NULL if neither is at @at. */
static const char *skip_adjustment(const char *at)
{
	if (!at || (*at != 'h' && *at != 'v'))
		return NULL;
	for (int offsets = *at++ == 'v' ? 2 : 1; offsets; offsets--) {
		at += strspn(at, "n0123456789");
		if (*at++ != '_')
			return NULL;
	}
	return at;
}

/* A thunk adjusts `this` and goes on to a virtual function. NULL for any other name. */
static const char *thunk_target(const char *name)
{
	const char *rest = text_after(name, "_ZT");
	/* A covariant thunk adjusts the result too. */
	return rest && *rest == 'c' ? skip_adjustment(skip_adjustment(rest + 1))
				    : skip_adjustment(rest);
}

struct parsed_name name_parse_in(const char *text, const char *file)
{
	struct parsed_name name = {.text = text,
				   .version = *text ? strchrnul(text + 1, '@') : text,
				   .initialiser = initialiser_of(text),
				   .thunk_target = thunk_target(text)};
	name.stem_length = name.version - text;
	name.family_length = name.stem_length + strlen(name.version);
	if (name_may_claim_role(text)) {
		read_suffixes(&name, file);
		read_stub(&name);
	}
	/* `f@@V2` is what plain `f` means, and `f@V1` is not. */
	if (name.version[0] && name.version[1] != '@')
		name.clone_kind =
			digest_add_bytes(name.clone_kind, name.version, strlen(name.version));
	name.language = language_of(text, name.stem_length);
	return name;
}

bool name_may_claim_role(const char *text)
{
	if (text[0] == '_' && text[1] == '_')
		return true;
	/* clang's `$_0` is a lambda, of which a large program has thousands, with long names. */
	const char *mark = strpbrk(text, ".$@");
	while (mark && text_after(mark, "$_"))
		mark = strpbrk(mark + 1, ".$@");
	return mark != NULL;
}

const char *name_of_c_static(const struct parsed_name *name, size_t *length)
{
	const char *at = text_after(name->text, "_ZL"), *end = name->text + name->stem_length;
	uint64_t size;
	if (!at || !text_after(end, ".__uniq.") || !scan_decimal(&at, &size) ||
	    size > (uint64_t)(end - at))
		return NULL;
	*length = size;
	return at;
}

bool name_is_split_off(const char *name)
{
	return strstr(name + name_parse(name).stem_length, ".part.");
}

bool name_is_full_lto_file(const char *file)
{
	return text_equals(file, "ld-temp.o");
}

bool name_is_mangled(const char *name)
{
	if (name[0] != '_' || (name[1] != 'Z' && name[1] != 'R'))
		return false;
	return isalnum((unsigned char)name[2]) && (name[1] == 'Z' || strchr("CIMNXY", name[2]));
}

bool name_is_of_cpp_library(const char *name)
{
	const char *scope = text_after(name, "_Z");
	if (!scope)
		return false;
	scope += strspn(scope, "ZNKVRO");
	return (scope[0] == 'S' && islower((unsigned char)scope[1])) ||
	       text_after(scope, "9__gnu_cxx");
}

bool name_is_outlined(const char *name)
{
	return text_after(name, "OUTLINED_FUNCTION_") || text_after(name, "outlined_ir_func_");
}

bool name_is_objective_c(const char *name)
{
	return (name[0] == '-' || name[0] == '+') && name[1] == '[';
}

bool name_looks_demangled(const char *name)
{
	const char *operator_name = text_after(name, "operator");
	if (operator_name && *operator_name && strchr(" +-*/%^&|~!=<>,[", *operator_name))
		return true;
	if (name_is_objective_c(name) || !strpbrk(name, ":(<"))
		return false;
	return strstr(name, "::") || text_ends_with(name, ")") || text_ends_with(name, ">") ||
	       strstr(name, ") [clone ");
}

size_t name_demangled_parent_length(const char *name)
{
	const char *mark = strstr(name, " [clone .cold");
	return mark ? (size_t)(mark - name) : 0;
}

bool name_is_mapping_symbol(const char *name)
{
	return name[0] == '$' || text_after(name, ".L");
}

uint32_t name_part_number(const char *name)
{
	const char *digits = strrchr(name, '.');
	uint64_t number;
	if (!digits++ || !scan_decimal(&digits, &number) || *digits || number > INT32_MAX)
		return 0;
	return name_parse(name).role == ROLE_BLOCK ? number : 0;
}
