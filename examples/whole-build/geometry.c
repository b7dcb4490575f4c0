#include "shapes.h"

long rectangle_perimeter(long width, long height)
{
	return 2 * (width + height);
}

long square_area(long side)
{
	return side * side;
}

long rectangle_area(long width, long height)
{
	return width * height;
}
