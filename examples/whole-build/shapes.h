#ifndef SHAPES_H
#define SHAPES_H

/* libgeometry */
long rectangle_area(long width, long height);
long rectangle_perimeter(long width, long height);
long square_area(long side);

/* libsummary, which uses libgeometry */
void print_rectangle(long width, long height);
void print_square(long side);
void print_figure(const char *label, long value);

#endif
