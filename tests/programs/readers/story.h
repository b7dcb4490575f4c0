/* A program whose first calls are known: aliases, same-named statics, C++, a thread and a child. */
#ifndef STORY_H
#define STORY_H

#include <sys/mman.h>

#ifdef __cplusplus
extern "C" {
#endif

extern long rounds;
extern char page[4096];

/* Takes a page fault in each round, so that a profiler of page faults sees the same in every run.
 */
#define WORK()                                                                                     \
	for (long done = 0; done < rounds && madvise(page, sizeof page, MADV_DONTNEED) == 0;       \
	     done++)                                                                               \
	page[0] = 1

void render(void);
void use_tables(void);

#ifdef __cplusplus
}
#endif

#endif
