#include "names/thunk.h"

#include "base/text.h"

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

const char *thunk_target(const char *name)
{
	const char *rest = text_after(name, "_ZT");
	/* A covariant thunk adjusts the result too. */
	return rest && *rest == 'c' ? skip_adjustment(skip_adjustment(rest + 1))
				    : skip_adjustment(rest);
}
