/* The code that runs before `main`, as far as a binary alone can tell. */
#ifndef SECTIONS_INITIALISERS_H
#define SECTIONS_INITIALISERS_H

#include "sections/facts.h"

/* Sets @is_constructor, zeroed and by function, for those that .init_array holds. */
void facts_from_init_array(struct facts *facts, bool *is_constructor);

#endif
