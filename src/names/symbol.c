#include "names/symbol.h"

#include <ctype.h>

#include "base/digest.h"
#include "base/text.h"
#include "names/thunk.h"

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
	{".cold", false, 0, ROLE_COLD_PART},
};

/* Go's `init.0` and gcc's nested `inner.1` look the same, but are functions of their own. */
static const struct suffix bare_number = {"", true, SUFFIX_LINK_NUMBER, ROLE_BODY};

/* Takes the last suffix off *@length. NULL if there is none. Some of the name must remain. */
static const struct suffix *cut_suffix(const char *text, size_t *length)
{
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
			name->owner_length = length;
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
	if (text_after(text, "_GLOBAL__sub_I_") || text_after(text, "_GLOBAL__I_"))
		return INITIALISER_OF_FILE;
	return text_after(text, "__cxx_global_") ||
			       text_after(text, "_Z41__static_initialization_and_destruction_")
		       ? INITIALISER_HELPER
		       : INITIALISER_NONE;
}

static bool is_linker_stub(const char *name)
{
	if (text_ends_with(name, "$plt") || text_ends_with(name, "$pltgot") ||
	    text_after(name, "e843419@"))
		return true;
	/* PowerPC: a number of eight digits, then the kind, as in `00000000.plt_pic32.puts`. */
	if (name[0] == '0' && strspn(name, "0123456789abcdef") == 8)
		return strstr(name, ".plt_") || strstr(name, ".long_branch");
	const char *rest = text_after(name, "__");
	if (!rest)
		return false;
	if (text_after(rest, "AArch64") || text_after(rest, "ARM") || text_after(rest, "Thumb"))
		return strstr(rest, "Thunk_") != NULL;
	static const char *const starts[] = {"CortexA53843419_", "long_branch_",   "plt_",
					     "toc_save_",	 "gep_setup_",	   "LongThunk_",
					     "LA25Thunk_",	 "microLA25Thunk_"};
	for (size_t i = 0; i < COUNT_OF(starts); i++)
		if (rest[0] == starts[i][0] && text_after(rest, starts[i]))
			return true;
	return text_ends_with(rest, "_veneer") || text_ends_with(rest, "_from_thumb") ||
	       text_ends_with(rest, "_from_arm");
}

struct parsed_name name_parse_in(const char *text, const char *file)
{
	struct parsed_name name = {.text = text,
				   .version = *text ? strchrnul(text + 1, '@') : text,
				   .initialiser = initialiser_of(text),
				   .thunk_target = thunk_target(text)};
	name.stem_length = name.version - text;
	name.family_length = name.stem_length + strlen(name.version);
	read_suffixes(&name, file);
	/* `f@@V2` is what plain `f` means, and `f@V1` is not. */
	if (name.version[0] && name.version[1] != '@')
		name.clone_kind =
			digest_add_bytes(name.clone_kind, name.version, strlen(name.version));
	name.language = language_of(text, name.stem_length);
	if (is_linker_stub(text)) {
		name.role = ROLE_LINKER_STUB;
		name.owner_length = 0;
	}
	return name;
}

enum name_role name_role(const char *text)
{
	return text_after(text, "__") || strpbrk(text, ".$@") ? name_parse(text).role : ROLE_BODY;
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

bool name_is_objective_c(const char *name)
{
	return (name[0] == '-' || name[0] == '+') && name[1] == '[';
}

bool name_looks_demangled(const char *name)
{
	if (name_is_objective_c(name) || !strpbrk(name, ":(< "))
		return false;
	return strstr(name, "::") || text_ends_with(name, ")") || text_ends_with(name, ">") ||
	       strstr(name, ") [clone ") || text_after(name, "operator ");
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
