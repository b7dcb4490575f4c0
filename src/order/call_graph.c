#include "order/call_graph.h"

#include <inttypes.h>

#include "base/text.h"

/* The file has no quoting, and takes a line that starts with `#` for a comment. */
static bool fits_in_a_line(const char *name)
{
	for (const unsigned char *at = (const unsigned char *)name; *at; at++)
		if (*at <= ' ' || *at == 0x7f)
			return false;
	return *name != '#';
}

/* An alias that lld can find, and that no other function has if there is one; or NULL. */
static const char *name_for_lld(const struct binary *binary, uint32_t index)
{
	const struct function *function = &binary->functions.items[index];
	const char *shared = NULL;
	for (uint32_t i = 0; i <= function->alias_count; i++) {
		const char *name = i ? function->aliases[i - 1] : function->name;
		if (strchr(name, '@') || !fits_in_a_line(name))
			continue;
		const struct name_use *use = binary_find_name(binary, name);
		if (use && !binary_next_use(binary, use))
			return name;
		shared = shared ? shared : name;
	}
	return shared;
}

enum of_status call_graph_write(const struct call_graph_request *request, FILE *file,
				struct of_error *err)
{
	const struct binary *binary = request->binary;
	AUTO_FREE bool *is_excluded = NULL;
	TRY(ALLOCATE(is_excluded, binary->functions.count, err));
	ARRAY_EACH (function, *request->excluded)
		is_excluded[*function] = true;
	size_t unwritable = 0;
	ARRAY_EACH (edge, *request->edges) {
		if (is_excluded[edge->caller] || is_excluded[edge->callee])
			continue;
		const char *caller = name_for_lld(binary, edge->caller);
		const char *callee = name_for_lld(binary, edge->callee);
		if (caller && callee)
			fprintf(file, "%s %s %" PRIu64 "\n", caller, callee, edge->weight);
		else
			unwritable++;
	}
	if (unwritable)
		warnings_add(
			request->warnings,
			"%s: left out %zu edge%s with a name that a call-graph file cannot hold; "
			"--algorithm c3 has no such limit",
			binary->path, unwritable, plural(unwritable));
	return OF_OK;
}
