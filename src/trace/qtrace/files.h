/* The files that the emulated machine ran code from, and the way from an address to a symbol. */
#ifndef TRACE_QTRACE_FILES_H
#define TRACE_QTRACE_FILES_H

#include "trace/address_space.h"
#include "trace/qtrace/dexlist.h"
#include "trace/qtrace/listed_code.h"
#include "trace/reader.h"

/* The kernel's loadable modules start here, and no process can map anything above. */
#define KERNEL_SPACE_START 0xbf000000

struct guest_file {
	uint32_t module;
	const struct binary *binary; /* or NULL */
	const char *complaint;	     /* a warning that is due if code runs in it */
	const struct section *plt;
	bool is_absolute; /* it runs at its link addresses */
	bool is_dex, is_interpreter;
};

struct guest_files {
	struct trace_reading *reading;
	struct dexlist dexlist;
	struct guest_file kernel, pages[FIXED_PAGE_COUNT];
	ARRAY(struct guest_file) mapped;
	struct id_table paths;
	uint32_t unmapped_module;
	struct arena arena;
};

/* Fills in zeroed @files, and announces the kernel's modules. */
enum of_status guest_files_init(struct guest_files *files, struct trace_reading *reading,
				const struct qtrace_directory *directory, struct of_error *err);
void guest_files_deinit(struct guest_files *files);

/* Finds or adds the file of an mmap record. It may change @path. */
enum of_status guest_files_add(struct guest_files *files, char *path, bool is_program,
			       uint32_t *file, struct of_error *err);

enum of_status guest_files_locate(struct guest_files *files, const struct address_space *space,
				  uint32_t address, struct place *place, struct of_error *err);

#endif
