/* Source paths under another directory than the one that the compiler saw. */
#ifndef ANALYSIS_COVERAGE_REMAP_H
#define ANALYSIS_COVERAGE_REMAP_H

#include "binary/source_lines.h"

struct path_remaps {
	text_array rules; /* FROM=TO, as the user typed them */
};

enum of_status path_remaps_check(const struct path_remaps *remaps, struct of_error *err);

/* Applies the rule whose FROM is the longest leading part of *@path, which may be NULL. */
enum of_status path_remap(const struct path_remaps *remaps, struct arena *arena, const char **path,
			  struct of_error *err);

/* As source_lines_read(), with the paths remapped. */
enum of_status remapped_lines_read(const struct path_remaps *remaps, const struct binary *binary,
				   struct arena *arena, const struct warnings *warnings,
				   const struct source_position **out, struct of_error *err);

#endif
