#include "base/directory.h"

#include <errno.h>
#include <fts.h>
#include <string.h>

static int compare_names(const FTSENT **a, const FTSENT **b)
{
	return strcmp((*a)->fts_name, (*b)->fts_name);
}

static enum of_status visit_all(FTS *tree, const char *root, directory_visitor *visit,
				void *context, struct of_error *err)
{
	for (FTSENT *entry; (errno = 0, entry = fts_read(tree));) {
		int kind = entry->fts_info;
		if (kind == FTS_DNR || kind == FTS_ERR || kind == FTS_NS) {
			errno = entry->fts_errno;
			return FAIL_SYSTEM(err, "%s: cannot read", entry->fts_path);
		}
		if (kind != FTS_D && kind != FTS_DP && kind != FTS_DC)
			TRY(visit(context, entry->fts_path, entry->fts_statp, err));
	}
	return errno ? FAIL_SYSTEM(err, "%s: cannot read", root) : OF_OK;
}

enum of_status directory_walk(const char *root, directory_visitor *visit, void *context,
			      struct of_error *err)
{
	char *roots[] = {(char *)root, NULL};
	FTS *tree = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, compare_names);
	if (!tree)
		return FAIL_SYSTEM(err, "%s: cannot read", root);
	enum of_status status = visit_all(tree, root, visit, context, err);
	fts_close(tree);
	return status;
}
