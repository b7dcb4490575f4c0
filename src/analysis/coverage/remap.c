#include "analysis/coverage/remap.h"

#include "base/text.h"

enum of_status path_remaps_check(const struct path_remaps *remaps, struct of_error *err)
{
	ARRAY_EACH (rule, remaps->rules)
		if (**rule == '=' || !strchr(*rule, '='))
			return FAIL(err, OF_E_USAGE,
				    "--remap takes FROM=TO, such as /build/app=src, not '%s'",
				    *rule);
	return OF_OK;
}

/* What follows the rule's FROM in @path, or NULL. `/src` does not lead `/srcs/a.c`. */
static const char *after_from(const char *rule, const char *path)
{
	size_t length = strcspn(rule, "=");
	while (length && rule[length - 1] == '/')
		length--;
	/* Debug information gives `./a.c` as `a.c`. */
	if (*path != '/' && rule[0] == '.' && length == 1)
		return path;
	if (text_after(rule, "./")) {
		rule += 2;
		length -= length > 1 ? 2 : 1;
	}
	if (strncmp(rule, path, length) != 0 || (path[length] && path[length] != '/'))
		return NULL;
	return path + length + (path[length] == '/');
}

enum of_status path_remap(const struct path_remaps *remaps, struct arena *arena, const char **path,
			  struct of_error *err)
{
	const char *to = NULL, *rest = NULL;
	ARRAY_EACH (rule, remaps->rules) {
		const char *after = *path ? after_from(*rule, *path) : NULL;
		if (after && (!rest || after >= rest)) {
			rest = after;
			to = strchr(*rule, '=') + 1;
		}
	}
	if (!to)
		return OF_OK;
	if (*rest && (!*to || text_equals(to, ".") || text_equals(to, "./"))) {
		*path = rest;
		return OF_OK;
	}
	return arena_format(arena, path, err, "%s%s%s", to,
			    *rest && !text_ends_with(to, "/") ? "/" : "", rest);
}

enum of_status remapped_lines_read(const struct path_remaps *remaps, const struct binary *binary,
				   struct arena *arena, const struct warnings *warnings,
				   const struct source_position **out, struct of_error *err)
{
	TRY(source_lines_read(binary, arena, warnings, out, err));
	if (!remaps->rules.count)
		return OF_OK;
	struct source_position *positions;
	TRY(ARENA_ALLOCATE(arena, positions, binary->functions.count, err));
	for (size_t i = 0; i < binary->functions.count; i++) {
		positions[i] = (*out)[i];
		positions[i].was_absolute = positions[i].file && *positions[i].file == '/';
		if (i && (*out)[i].file == (*out)[i - 1].file)
			positions[i].file = positions[i - 1].file;
		else
			TRY(path_remap(remaps, arena, &positions[i].file, err));
	}
	*out = positions;
	return OF_OK;
}
