/* Functions in a header, which line tables tend to give the wrong file. */
#ifndef SHAPES_H
#define SHAPES_H

#define KEEP __attribute__((noinline))

extern volatile int sink;

KEEP static int header_used(int n)
{
	return sink += n * 3;
}

KEEP static int header_unused(int n)
{
	return sink -= n * 5;
}

int parse(int n);
int parse_backwards(int n);

#endif
