#include "base/text.h"
#include "order/algorithms/algorithm.h"

#define ALGORITHMS(ROW)                                                                            \
	ROW(first_call, "first-call")                                                              \
	ROW(grouped, "grouped")                                                                    \
	ROW(balanced, "balanced")                                                                  \
	ROW(c3, "c3")

#define DECLARATION(id, name) extern const struct algorithm id##_algorithm;
#define ADDRESS(id, name) &id##_algorithm,
#define NAME(id, name) name,

ALGORITHMS(DECLARATION)
const struct algorithm *const algorithms[] = {ALGORITHMS(ADDRESS) NULL};
const char *const algorithm_names[] = {"auto", ALGORITHMS(NAME) NULL};

const struct algorithm *algorithm_find(const char *name)
{
	for (size_t i = 0; algorithms[i]; i++)
		if (text_equals(algorithm_names[i + 1], name))
			return algorithms[i];
	return NULL;
}

const char *algorithm_name(const struct algorithm *algorithm)
{
	size_t i = 0;
	while (algorithms[i] != algorithm)
		i++;
	return algorithm_names[i + 1];
}
