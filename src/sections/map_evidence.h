/* Joins a link map to its binary. */
#ifndef SECTIONS_MAP_EVIDENCE_H
#define SECTIONS_MAP_EVIDENCE_H

#include "sections/facts.h"

/* Reads a map, and fails if it comes from another link than @binary does. */
enum of_status link_map_read_for(const char *path, const struct binary *binary,
				 struct link_map **out, struct of_error *err);

/* @earlier is the binary that the map is of, if that is another link of the same objects. */
void facts_from_map(struct facts *facts, const struct link_map *map, const struct binary *earlier);

/* Whether a compiler would have given @function, or the whole that it is part of, this @section. */
bool section_is_named_after(const char *section, const struct binary *binary,
			    const struct function *function);

#endif
