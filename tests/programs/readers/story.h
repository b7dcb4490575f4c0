/* A program whose first calls are known: aliases, same-named statics, C++, a thread and a child. */
#ifndef STORY_H
#define STORY_H

#ifdef __cplusplus
extern "C" {
#endif

extern long rounds;

/* Gives a sampling profiler something to see. */
#define WORK()                                                                                     \
	for (volatile long done = 0; done < rounds; done = done + 1)                               \
	continue

void render(void);
void use_tables(void);

#ifdef __cplusplus
}
#endif

#endif
