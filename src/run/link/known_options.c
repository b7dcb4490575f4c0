/*
 * Names have no dashes, since most options take one or two, and the first row that matches wins.
 * The name of an option with no value is a shell pattern. In any other, GNU ld needs only what
 * comes before a `|`.
 */
#include "run/link/known_options.h"

#include <fnmatch.h>

#include "run/link/command_line.h"

static const struct known_option driver_options[] = {
	{PATTERNS("c", "S", "E", "M", "MM", "r", "fsyntax-only", "fdriver-only", "compile",
		  "assemble", "preprocess", "precompile", "analyze", "emit-ast", "emit-static-lib",
		  "dependencies", "user-dependencies", "version", "help*", "target-help", "print-*",
		  "dumpversion", "dumpfullversion", "dumpmachine", "dumpspecs", "###"),
	 NO_VALUE, MEANS_NO_LINK, 0},
	{PATTERNS("s"), NO_VALUE, MEANS_STRIP, TRAIT_STRIPS_ALL},
	{PATTERNS("flto=thin"), NO_VALUE, MEANS_NOTHING, TRAIT_LTO | TRAIT_THIN_LTO},
	{PATTERNS("flto", "flto=*"), NO_VALUE, MEANS_NOTHING, TRAIT_LTO},
	{PATTERNS("save-temps*"), NO_VALUE, MEANS_NOTHING, TRAIT_NO_CACHE},
	{PATTERNS("fuse-ld"), VALUE, MEANS_FLAVOR, 0},
	{PATTERNS("output"), VALUE, MEANS_OUTPUT, 0},
	{PATTERNS("specs", "config"), VALUE, MEANS_SETTINGS, 0},
	{PATTERNS("I", "B", "D", "U", "u", "z", "e", "MF", "MT", "MQ", "MJ", "include", "imacros",
		  "isystem", "iquote", "idirafter", "isysroot", "sysroot", "target", "param",
		  "mllvm", "Xclang", "Xassembler", "Xpreprocessor", "Ttext", "Tdata", "Tbss",
		  "dumpbase", "dumpbase-ext", "dumpdir", "wrapper", "object-file-name"),
	 VALUE, MEANS_NOTHING, 0},
	{PATTERNS("o"), JOINED_VALUE, MEANS_OUTPUT, 0},
	{PATTERNS("T"), JOINED_VALUE, MEANS_SCRIPT, 0},
	{PATTERNS("x"), JOINED_VALUE, MEANS_LANGUAGE, 0},
	{PATTERNS("l"), JOINED_VALUE, MEANS_LIBRARY, 0},
	{PATTERNS("L"), JOINED_VALUE, MEANS_SEARCH_PATH, 0},
	{0},
};

static const struct known_option linker_options[] = {
	{PATTERNS("r", "i", "Ur", "reloc*", "version", "help", "target-help", "thinlto-index-only*",
		  "lto-emit-asm", "lto-emit-llvm"),
	 NO_VALUE, MEANS_NO_LINK, 0},
	{PATTERNS("s", "strip-a*"), NO_VALUE, MEANS_STRIP, TRAIT_STRIPS_ALL},
	{PATTERNS("x", "discard-a*"), NO_VALUE, MEANS_STRIP, TRAIT_STRIPS_LOCALS},
	{PATTERNS("ret|ain-symbols-file"), VALUE, MEANS_STRIP, TRAIT_STRIPS_LOCALS},
	{PATTERNS("S", "strip-de*"), NO_VALUE, MEANS_NOTHING, TRAIT_STRIPS_DEBUG},
	{PATTERNS("M", "print-map", "cref"), NO_VALUE, MEANS_NOTHING, TRAIT_PRINTS_MAP},
	{PATTERNS("Ma|p"), VALUE, MEANS_MAP, 0},
	{PATTERNS("dependency-f|ile"), VALUE, MEANS_DEPENDENCY_FILE, 0},
	{PATTERNS("lto-obj-path"), VALUE, MEANS_SIDE_FILE, TRAIT_NO_CACHE},
	{PATTERNS("out-i|mplib", "why-extract", "reproduce", "print-archive-stats",
		  "print-symbol-order", "print-symbol-counts", "time-trace-file"),
	 VALUE, MEANS_SIDE_FILE, 0},
	{PATTERNS("symbol-ordering-file", "section-ordering-file", "call-graph-ordering-file"),
	 VALUE, MEANS_ORDERING, 0},
	{PATTERNS("sc|ript"), VALUE, MEANS_SCRIPT, 0},
	{PATTERNS("dT", "default-sc|ript"), VALUE, MEANS_DEFAULT_SCRIPT, 0},
	{PATTERNS("pie", "no-pie", "pic-executable", "shared", "Bshareable", "N", "n", "omagic",
		  "nmagic", "no-omagic", "EB", "EL", "rosegment", "no-rosegment", "melf*",
		  "marmelf*", "maarch64*"),
	 NO_VALUE, MEANS_SCRIPT_CHOOSER, 0},
	{PATTERNS("m"), VALUE, MEANS_SCRIPT_CHOOSER, 0},
	{PATTERNS("static", "Bstatic", "dn", "non_shared"), NO_VALUE, MEANS_NOTHING, TRAIT_STATIC},
	{PATTERNS("icf"), VALUE, MEANS_NOTHING, TRAIT_FOLDS},
	{PATTERNS("library-path"), VALUE, MEANS_SEARCH_PATH, 0},
	{PATTERNS("library"), VALUE, MEANS_LIBRARY, 0},
	{PATTERNS("outp|ut"), VALUE, MEANS_OUTPUT, 0},
	{PATTERNS("fuse-ld"), VALUE, MEANS_FLAVOR, 0},
	{PATTERNS("plugin"), VALUE, MEANS_PLUGIN, 0},
	{PATTERNS("plugin-opt"), VALUE, MEANS_PLUGIN_OPTION, 0},
	{PATTERNS("thinlto-cache-dir"), VALUE, MEANS_NOTHING, TRAIT_NO_CACHE},
	{PATTERNS("save-temps*", "opt-remarks*"), NO_VALUE, MEANS_NOTHING, TRAIT_NO_CACHE},
	{PATTERNS("optimize*", "lto-*"), NO_VALUE, MEANS_NOTHING, 0},
	{PATTERNS("e", "u", "h", "soname", "rpath", "rpath-link", "dynamic-linker", "mllvm",
		  "oformat", "orphan-handling", "R", "just-symbols", "Ttext", "Tdata", "Tbss",
		  "Ttext-segment", "Trodata-segment", "Tldata-segment"),
	 VALUE, MEANS_NOTHING, 0},
	{PATTERNS("o"), JOINED_VALUE, MEANS_OUTPUT, 0},
	{PATTERNS("z"), JOINED_VALUE, MEANS_SCRIPT_CHOOSER, 0},
	{PATTERNS("T"), JOINED_VALUE, MEANS_SCRIPT, 0},
	{PATTERNS("l"), JOINED_VALUE, MEANS_LIBRARY, 0},
	{PATTERNS("L"), JOINED_VALUE, MEANS_SEARCH_PATH, 0},
	{0},
};

static const struct known_option plugin_options[] = {
	{PATTERNS("thinlto-index-only*", "emit-llvm", "emit-asm", "disable-output"), NO_VALUE,
	 MEANS_NO_LINK, 0},
	{PATTERNS("cache-dir=*", "*save-temps", "-debug", "obj-path=*", "opt-remarks*"), NO_VALUE,
	 MEANS_NOTHING, TRAIT_NO_CACHE},
	{0},
};

bool matches_any(const char *text, const char *const *patterns)
{
	while (*patterns && fnmatch(*patterns, text, 0) != 0)
		patterns++;
	return *patterns != NULL;
}

/* What follows the name @known, or an abbreviation of it, in @name; or NULL. */
static const char *after_name(const char *name, const char *known)
{
	size_t needed = strcspn(known, "|");
	if (strncmp(name, known, needed) != 0)
		return NULL;
	name += needed;
	for (known += needed + (known[needed] == '|'); *known && *known == *name; known++)
		name++;
	return name;
}

static bool is_option(const char *word, const struct known_option *option, const char **value)
{
	bool is_long = word[1] == '-';
	const char *name = word + 1 + is_long;
	if (option->value == NO_VALUE)
		return matches_any(name, option->names);
	for (const char *const *known = option->names; *known; known++) {
		const char *rest = after_name(name, *known);
		if (!rest || (option->value == JOINED_VALUE ? is_long : *rest && *rest != '='))
			continue;
		*value = !*rest ? NULL : option->value == VALUE ? rest + 1 : rest;
		return true;
	}
	return false;
}

const struct known_option *known_option_find(const char *word, bool is_for_linker,
					     const char **value)
{
	const struct known_option *option = is_for_linker ? linker_options : driver_options;
	while (option->names && !is_option(word, option, value))
		option++;
	return option;
}

const struct known_option *known_option_of_plugin(const char *value)
{
	const struct known_option *option = plugin_options;
	while (option->names && !matches_any(value, option->names))
		option++;
	return option;
}
