/* Built under several names with -DNAME=..., which gives libraries with equal addresses. */
#include "steps.h"

#ifndef NAME
#define NAME in_plugin
#endif

STEP(NAME)

void plugin_entry(void)
{
	NAME();
}
