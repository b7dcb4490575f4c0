/* Instrumented code that runs before any constructor. */
#include "steps.h"

STEP(chosen)
STEP(from_resolver)

static void (*resolver(void))(void)
{
	from_resolver();
	return chosen;
}

void indirect(void) __attribute__((ifunc("resolver")));

STEP(preinit)
__attribute__((used, section(".preinit_array"))) static void (*const preinit_entry)(void) = preinit;

__attribute__((constructor)) static void constructor(void)
{
}

__attribute__((destructor)) static void destructor(void)
{
}

int main(void)
{
	indirect();
	return 0;
}
