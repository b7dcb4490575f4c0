/* A library. NAME starts the name of each step, and PADDING moves the code about. */
#include "scenario.h"

#define NAMED_STEP(name, role) STEP(name##_##role)
#define OWN_STEP(name, role) NAMED_STEP(name, role)
#define NAMED_CALL(name, role) step_##name##_##role()
#define CALL(name, role) NAMED_CALL(name, role)

#ifdef PADDING
__asm__(".text; .fill 36, 1, 0x90");
#endif

OWN_STEP(NAME, constructor)
OWN_STEP(NAME, chosen)
OWN_STEP(NAME, destructor)

__attribute__((constructor)) static void construct(void)
{
	CALL(NAME, constructor);
}

__attribute__((destructor)) static void destruct(void)
{
	CALL(NAME, destructor);
}

static void chosen(void)
{
	CALL(NAME, chosen);
}

static void (*resolver(void))(void)
{
	return chosen;
}

__attribute__((visibility("hidden"), ifunc("resolver"))) void indirect(void);

void enter(void)
{
	indirect();
}
