/*
 * An archive's index says which members the binary may hold, and object_code.c proves it by their
 * bytes. A name alone proves nothing, since a program may have an `error` or an `index` of its own.
 *
 * If most of the code that has such names has other bytes, the binary was built by a toolchain that
 * is not installed here. Only then are the names used, and marked as guesses.
 */
#include "sections/toolchain.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/id_table.h"
#include "base/path.h"
#include "base/text.h"
#include "binary/elf_section.h"
#include "sections/object_code.h"

enum file_use {
	IN_ANY_LINK,
	IN_STATIC_LINK,
	IN_RARE_LINK,
};

/* The folders of Debian, Fedora, Alpine and Arch. */
#define C_LIBRARY "/usr/{lib,lib32,lib64,lib/*-linux-*}/"
#define COMPILER "/usr/lib{,64}/gcc{,-cross}/*/*/{,32/}"
#define CLANG "/usr/lib{,64}/{llvm*/lib/,}clang/*/lib/*/"
/* A cross compiler's static C library is left out: it mostly comes from a sysroot of the user's. */
#define CROSS_START_FILES "/usr/*-linux-*/lib/"

static const struct {
	const char *folders;
	const char *names[4];
	enum file_use use;
} files[] = {
	{C_LIBRARY, {"*crt1.o", "crt[in].o", "libc_nonshared.a"}, IN_ANY_LINK},
	{CROSS_START_FILES, {"*crt1.o", "crt[in].o", "libc_nonshared.a"}, IN_ANY_LINK},
	{COMPILER, {"crt[bef]*.o", "libgcc*.a"}, IN_ANY_LINK},
	{C_LIBRARY, {"libc.a", "libm.a", "libm-*.a", "libpthread.a"}, IN_STATIC_LINK},
	{COMPILER, {"libstdc++.a"}, IN_RARE_LINK},
	{CLANG, {"clang_rt.crt*.o", "libclang_rt.*.a"}, IN_RARE_LINK},
};

#define MOST_FUNCTIONS_BETWEEN 32U /* an object's worth */

/*
 * A build may have a libm.a of its own. A toolchain's lies beside start-up objects or, since the
 * map may be from another machine, in a folder of the kind that compilers are installed in.
 */
static bool is_in_toolchain_folder(const char *path)
{
	static const char *const folders[] = {"/lib*/*",       "*/usr/lib*/*",	  "*/lib/gcc*/*",
					      "*/lib/clang/*", "*/lib/rustlib/*", "*-linux-*/lib/*",
					      "*glibc*/lib/*"};
	static const char *const start_files[] = {"crt0.o", "crti.o", "crtbegin.o"};
	char neighbour[PATH_MAX];
	int folder_length = (int)(path_file_name(path) - path);
	for (size_t i = 0; i < COUNT_OF(start_files); i++) {
		snprintf(neighbour, sizeof neighbour, "%.*s%s", folder_length, path,
			 start_files[i]);
		if (path_is_regular_file(neighbour))
			return true;
	}
	for (size_t i = 0; i < COUNT_OF(folders); i++)
		if (fnmatch(folders[i], path, 0) == 0)
			return true;
	return false;
}

bool toolchain_has_object(const char *object)
{
	const char *name = path_file_name(object);
	char path[PATH_MAX]; /* without the `(member.o)` of an archive */
	snprintf(path, sizeof path, "%.*s", (int)(strchrnul(name, '(') - object), object);
	for (size_t i = 0; i < COUNT_OF(files); i++)
		for (size_t k = 0; k < COUNT_OF(files[i].names) && files[i].names[k]; k++)
			if (fnmatch(files[i].names[k], path_file_name(path), 0) == 0)
				return is_in_toolchain_folder(path);
	return false;
}

bool toolchain_seems_to_own_label(const struct binary *binary, const struct function *label)
{
	const struct section *output = binary_section_of(binary, label);
	return text_equals(label->file, "crtstuff.c") ||
	       (output &&
		(text_equals(output->name, ".init") || text_equals(output->name, ".fini")));
}

/* That of its first object, or EM_NONE. */
static unsigned machine_of_archive(Elf *archive, int descriptor)
{
	GElf_Ehdr header = {0};
	Elf_Cmd command = ELF_C_READ_MMAP;
	for (Elf *member; !header.e_machine && (member = elf_begin(descriptor, command, archive));
	     elf_end(member)) {
		gelf_getehdr(member, &header);
		command = elf_next(member);
	}
	return header.e_machine;
}

static enum of_status search_archive(struct object_search *search, Elf *archive, int descriptor,
				     const char *path, struct of_error *err)
{
	/* The index is costly to read, and another processor's has only names to offer. */
	if (!search->named &&
	    machine_of_archive(archive, descriptor) != search->facts->binary->machine)
		return OF_OK;
	size_t count = 0, last_member = 0;
	const Elf_Arsym *index = elf_getarsym(archive, &count);
	for (size_t i = 0; index && i < count && index[i].as_name; i++) {
		if (index[i].as_off == last_member ||
		    !binary_find_name(search->facts->binary, index[i].as_name))
			continue;
		last_member = index[i].as_off;
		if (elf_rand(archive, last_member) != last_member)
			continue;
		const char *object;
		Elf *member = elf_begin(descriptor, ELF_C_READ_MMAP, archive);
		const Elf_Arhdr *header = elf_getarhdr(member);
		enum of_status status = arena_format(search->facts->arena, &object, err, "%s(%s)",
						     path, header ? header->ar_name : "");
		if (status == OF_OK)
			status = object_search_run(search, member, object, NAMED_BY_LIBRARY, err);
		elf_end(member);
		TRY(status);
	}
	return OF_OK;
}

static enum of_status search_file(void *context, const char *path, struct of_error *err)
{
	struct object_search *search = context;
	TRY(arena_string(search->facts->arena, path, &path, err));
	int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	if (descriptor < 0)
		return OF_OK;
	elf_version(EV_CURRENT);
	Elf *elf = elf_begin(descriptor, ELF_C_READ_MMAP, NULL);
	enum of_status status =
		elf_kind(elf) == ELF_K_AR
			? search_archive(search, elf, descriptor, path, err)
			: object_search_run(search, elf, path, NAMED_BY_START_FILE, err);
	elf_end(elf);
	close(descriptor);
	return status;
}

static enum of_status walk_row(size_t row, toolchain_visitor *visit, void *context,
			       struct of_error *err)
{
	SCOPED(arena) struct arena arena = {0};
	__attribute__((cleanup(globfree))) glob_t found = {0};
	for (size_t k = 0; k < COUNT_OF(files[row].names) && files[row].names[k]; k++) {
		const char *pattern;
		TRY(arena_format(&arena, &pattern, err, "%s%s", files[row].folders,
				 files[row].names[k]));
		if (glob(pattern, GLOB_BRACE | (k ? GLOB_APPEND : 0), NULL, &found) == GLOB_NOSPACE)
			return FAIL_NO_MEMORY(err);
	}
	/* Symbolic links give clang's folder several names. */
	SCOPED(id_table) struct id_table seen = {0};
	for (size_t i = 0; i < found.gl_pathc; i++) {
		struct stat file;
		if (stat(found.gl_pathv[i], &file) != 0)
			continue;
		const uint64_t identity[] = {file.st_dev, file.st_ino};
		uint32_t known = seen.count, id;
		TRY(id_table_add(&seen, identity, sizeof identity, &id, err));
		if (id == known)
			TRY(visit(context, found.gl_pathv[i], err));
	}
	return OF_OK;
}

/* A listing does not say, and so may be. */
static bool may_be_static(Elf *elf)
{
	GElf_Shdr header;
	Elf_Data *entries =
		elf ? elf_getdata(elf_section_next(elf, NULL, SHT_DYNAMIC, &header), NULL) : NULL;
	GElf_Dyn entry;
	for (int i = 0; entries && gelf_getdyn(entries, i, &entry); i++)
		if (entry.d_tag == DT_NEEDED)
			return false;
	return true;
}

enum of_status toolchain_walk_usual_files(const struct binary *binary, toolchain_visitor *visit,
					  void *context, struct of_error *err)
{
	for (size_t row = 0; row < COUNT_OF(files); row++)
		if (files[row].use == IN_ANY_LINK ||
		    (files[row].use == IN_STATIC_LINK && may_be_static(binary->elf)))
			TRY(walk_row(row, visit, context, err));
	return OF_OK;
}

/* Without the function that calls `main`, the names of the C library are the program's own. */
static bool holds_c_library(const struct binary *binary)
{
	/* Of glibc and musl, uClibc, bionic and newlib. */
	static const char *const starters[] = {"__libc_start_main", "__uClibc_main", "__libc_init",
					       "__libc_init_array"};
	for (size_t i = 0; i < COUNT_OF(starters); i++)
		if (binary_find_name(binary, starters[i]))
			return true;
	return false;
}

static bool toolchain_is_another(const struct object_search *search)
{
	const struct facts *facts = search->facts;
	uint64_t same = 0, different = 0;
	for (size_t i = 0; i < facts->binary->functions.count; i++)
		if (search->named[i])
			*(facts->flags[i] & FACT_TOOLCHAIN ? &same : &different) +=
				facts->binary->functions.items[i].size;
	return different > same;
}

/* Libraries differ by processor and version in some functions, which lie among the others.
 * So a stretch of library code takes in a gap that is shorter than it. */
static void guess_by_names(const struct object_search *search)
{
	uint8_t *flags = search->facts->flags;
	for (uint32_t i = 0, previous = NO_INDEX, run = 0;
	     i < search->facts->binary->functions.count; i++) {
		if (!search->named[i])
			continue;
		bool fills = previous != NO_INDEX &&
			     i - previous <= MIN(run, MOST_FUNCTIONS_BETWEEN) + 1 &&
			     search->named[previous] == NAMED_BY_LIBRARY &&
			     search->named[i] == NAMED_BY_LIBRARY;
		for (uint32_t k = fills ? previous : i; k <= i; k++)
			flags[k] |= GUESS_TOOLCHAIN;
		run = fills ? run + i - previous : 1;
		previous = i;
	}
}

enum of_status facts_from_toolchain(struct facts *facts, bool reads_rare_libraries,
				    struct of_error *err)
{
	AUTO_FREE uint8_t *named = NULL;
	TRY(ALLOCATE(named, facts->binary->functions.count, err));
	bool is_read[] = {[IN_ANY_LINK] = true,
			  [IN_STATIC_LINK] = may_be_static(facts->binary->elf),
			  [IN_RARE_LINK] = reads_rare_libraries};
	/* Sanitizers stand in for much of the C library, so their names say nothing. */
	bool names_count[] = {[IN_ANY_LINK] = true,
			      [IN_STATIC_LINK] = holds_c_library(facts->binary),
			      [IN_RARE_LINK] = false};
	for (size_t row = 0; row < COUNT_OF(files); row++) {
		struct object_search search = {facts,
					       .named = names_count[files[row].use] ? named : NULL};
		if (is_read[files[row].use])
			TRY(walk_row(row, search_file, &search, err));
	}
	struct object_search all = {facts, .named = named};
	if (toolchain_is_another(&all))
		guess_by_names(&all);
	return OF_OK;
}
