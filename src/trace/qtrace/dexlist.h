/* qtrace.dexlist: the names of the Dalvik methods in each dex file. A zeroed list is empty. */
#ifndef TRACE_QTRACE_DEXLIST_H
#define TRACE_QTRACE_DEXLIST_H

#include "base/id_table.h"
#include "base/text.h"
#include "binary/function.h"
#include "trace/qtrace/directory.h"

struct dex_file {
	const char *host_path;
	size_t first, count; /* in `methods` */
};

struct dexlist {
	ARRAY(struct dex_file) files;
	ARRAY(struct function) methods; /* an address is an offset in the mapping */
	struct id_table path_tails;
	index_array file_by_tail;
	struct arena arena;
};

/* The file need not exist. */
enum of_status dexlist_read(struct dexlist *list, const struct qtrace_directory *directory,
			    struct of_error *err);
void dexlist_deinit(struct dexlist *list);

/* The file whose path on the build host ends in this path on the device, or NULL. */
const struct dex_file *dexlist_find(const struct dexlist *list, const char *path);

/*
 * If @path is in the Dalvik cache, turns it into that of the archive it came from:
 * /data/dalvik-cache/system@app@Mail.apk@classes.dex into /system/app/Mail.apk.
 */
bool dex_path_restore(char *path);

#endif
