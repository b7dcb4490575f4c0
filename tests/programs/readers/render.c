#include "story.h"

static void step(void)
{
	WORK();
	WORK();
}

void render(void)
{
	step();
}
