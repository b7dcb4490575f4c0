#ifndef STEPS_H
#define STEPS_H

/* Defines a function that is there only to be seen in the log. */
#define STEP(name)                                                                                 \
	__attribute__((noinline)) static void name(void)                                           \
	{                                                                                          \
		__asm__ volatile("");                                                              \
	}

#define UNTRACED __attribute__((no_instrument_function))

#endif
