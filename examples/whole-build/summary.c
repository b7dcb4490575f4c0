#include <stdio.h>

#include "shapes.h"

__attribute__((noinline)) void print_figure(const char *label, long value)
{
	printf("%s %ld\n", label, value);
}

void print_square(long side)
{
	print_figure("area", square_area(side));
}

void print_rectangle(long width, long height)
{
	print_figure("area", rectangle_area(width, height));
	print_figure("perimeter", rectangle_perimeter(width, height));
}
