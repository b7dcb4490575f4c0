#include "run/emulated/qemu.h"

#include <gelf.h>
#include <stdlib.h>

#include "base/path.h"
#include "base/text.h"
#include "binary/binary.h"

#define PLUGIN_FROM_PROGRAM "../lib/orderfile/qemu-plugin.so"

static bool section_has(const struct binary *binary, const char *name, const char *text)
{
	ARRAY_EACH (section, binary->sections) {
		if (!text_equals(section->name, name))
			continue;
		const uint8_t *bytes = binary_bytes(binary, section->address, section->size);
		return bytes && memmem(bytes, section->size, text, strlen(text));
	}
	return false;
}

enum qemu_kind qemu_recognize(const char *path, const char *handle)
{
	AUTO(binary) struct binary *binary = NULL;
	/* Of qemu's programs, only those for user mode have this setting. */
	if (!strstr(path_file_name(path), "qemu") ||
	    binary_open_layout(handle, &binary, NULL) != OF_OK ||
	    !section_has(binary, ".rodata", "QEMU_LD_PREFIX"))
		return NOT_QEMU;
	return section_has(binary, ".dynstr", "qemu_plugin_start_code") ? QEMU_WITH_PLUGINS
									: QEMU_WITHOUT_PLUGINS;
}

enum of_status qemu_plugin_argument(struct arena *arena, const char **out, struct of_error *err)
{
	AUTO_FREE char *directory = realpath("/proc/self/exe", NULL);
	if (!directory)
		return FAIL_SYSTEM(err, "cannot find the plugin for qemu: /proc/self/exe");
	*strrchr(directory, '/') = '\0';
	const char *path;
	TRY(path_join(arena, directory, PLUGIN_FROM_PROGRAM, &path, err));
	if (!path_is_regular_file(path))
		return FAIL(err, OF_E_SYSTEM,
			    "%s: the plugin for qemu is missing; install orderfile with `make "
			    "install`, and move its bin and lib directories only together",
			    path);
	AUTO_FREE text_buffer argument = {0};
	TRY(text_append_string(&argument, "file=", err));
	for (; *path; path++)
		TRY(*path == ',' ? text_append_string(&argument, ",,", err)
				 : text_append(&argument, path, 1, err));
	return arena_string(arena, argument.items, out, err);
}

const char *qemu_for_program(const char *path)
{
	static const struct {
		unsigned machine;
		int class;
		const char *little_endian, *big_endian;
	} emulators[] = {
		{EM_AARCH64, ELFCLASS64, "qemu-aarch64", "qemu-aarch64_be"},
		{EM_ARM, ELFCLASS32, "qemu-arm", "qemu-armeb"},
		{EM_RISCV, ELFCLASS64, "qemu-riscv64", NULL},
		{EM_RISCV, ELFCLASS32, "qemu-riscv32", NULL},
		{EM_X86_64, ELFCLASS64, "qemu-x86_64", NULL},
		{EM_386, ELFCLASS32, "qemu-i386", NULL},
		{EM_PPC64, ELFCLASS64, "qemu-ppc64le", "qemu-ppc64"},
		{EM_PPC, ELFCLASS32, NULL, "qemu-ppc"},
		{EM_MIPS, ELFCLASS64, "qemu-mips64el", "qemu-mips64"},
		{EM_MIPS, ELFCLASS32, "qemu-mipsel", "qemu-mips"},
		{EM_S390, ELFCLASS64, NULL, "qemu-s390x"},
	};
	AUTO(binary) struct binary *binary = NULL;
	GElf_Ehdr header;
	if (binary_open_layout(path, &binary, NULL) != OF_OK || !gelf_getehdr(binary->elf, &header))
		return NULL;
	for (size_t i = 0; i < COUNT_OF(emulators); i++)
		if (emulators[i].machine == header.e_machine &&
		    emulators[i].class == header.e_ident[EI_CLASS])
			return header.e_ident[EI_DATA] == ELFDATA2MSB ? emulators[i].big_endian
								      : emulators[i].little_endian;
	return NULL;
}
