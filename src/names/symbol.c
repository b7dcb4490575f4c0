#include "names/symbol.h"

#include <ctype.h>

#include "base/text.h"

/* The length without a final `.DIGITS`. */
static size_t without_number(const char *name, size_t length)
{
	size_t end = length;
	while (end && isdigit((unsigned char)name[end - 1]))
		end--;
	return end < length && end > 1 && name[end - 1] == '.' ? end - 1 : length;
}

/* The length without a final @suffix. Something must remain. */
static size_t without_suffix(const char *name, size_t length, const char *suffix)
{
	size_t cut = strlen(suffix);
	return length > cut && memcmp(name + length - cut, suffix, cut) == 0 ? length - cut
									     : length;
}

static size_t without_clone_suffix(const char *name, size_t length)
{
	static const char *const suffixes[] = {".clone",    ".part", ".isra",  ".constprop",
					       ".lto_priv", ".llvm", ".__uniq"};
	size_t numbered = without_number(name, length);
	for (size_t i = 0; numbered < length && i < COUNT_OF(suffixes); i++) {
		size_t shorter = without_suffix(name, numbered, suffixes[i]);
		if (shorter < numbered)
			return shorter;
	}
	return length;
}

size_t name_family_length(const char *name)
{
	size_t length = strlen(name);
	for (size_t shorter; (shorter = without_clone_suffix(name, length)) < length;)
		length = shorter;
	return length;
}

static size_t without_any_suffix(const char *name, size_t length)
{
	size_t shorter = without_clone_suffix(name, length);
	if (shorter < length)
		return shorter;
	shorter = without_number(name, length);
	return without_suffix(name, without_suffix(name, shorter, ".specialized"), ".localalias");
}

static size_t without_suffixes(const char *name, size_t length)
{
	for (size_t shorter; (shorter = without_any_suffix(name, length)) < length;)
		length = shorter;
	return length;
}

size_t name_base_length(const char *name)
{
	return name[0] ? without_suffixes(name, strchrnul(name + 1, '@') - name) : 0;
}

size_t name_stem_length(const char *name, bool *is_fragment)
{
	size_t base = name_base_length(name), parent = without_suffix(name, base, ".cold");
	*is_fragment = parent < base;
	return *is_fragment ? without_suffixes(name, parent) : base;
}

bool name_has_link_number(const char *name)
{
	if (!strchr(name, '.'))
		return false;
	const char *suffixes = name + name_base_length(name);
	return strstr(suffixes, ".lto_priv.") ||
	       (suffixes[0] == '.' && isdigit((unsigned char)suffixes[1]));
}

bool name_is_rust(const char *name)
{
	if (!text_after(name, "_ZN"))
		return name_is_mangled(name) && name[1] == 'R';
	bool is_fragment;
	size_t length = name_stem_length(name, &is_fragment);
	if (length <= RUST_HASH_LENGTH || name[length - 1] != 'E')
		return false;
	const char *digits = text_after(name + length - RUST_HASH_LENGTH, "17h");
	return digits && strspn(digits, "0123456789abcdef") == 16;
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
	if (name_is_objective_c(name) || !strpbrk(name, ":("))
		return false;
	return strstr(name, "::") || text_ends_with(name, ")") || strstr(name, ") [clone ");
}

size_t name_parent_length(const char *name)
{
	size_t length = without_number(name, strlen(name));
	size_t parent = without_suffix(name, length, ".cold");
	return parent < length ? parent : 0;
}

size_t name_demangled_parent_length(const char *name)
{
	const char *mark = strstr(name, " [clone .cold");
	return mark ? (size_t)(mark - name) : 0;
}

bool name_is_linker_stub(const char *name)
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

bool name_is_mapping_symbol(const char *name)
{
	return name[0] == '$' || text_after(name, ".L");
}
