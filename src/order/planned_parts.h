/*
 * The parts that a block list will give functions, `f.__part.N`. An order places them before any
 * binary has them.
 */
#ifndef ORDER_PLANNED_PARTS_H
#define ORDER_PLANNED_PARTS_H

#include "base/array.h"

struct planned_part {
	uint32_t function;
	uint32_t number;   /* the N of its name, from 1 */
	uint32_t position; /* in an order: how many of its functions come before the part */
};

typedef ARRAY(struct planned_part) planned_part_array;

/* Parts that are yet to be placed, and the runs that use them. */
struct part_uses {
	planned_part_array parts;  /* by rising function */
	ARRAY(index_array) by_run; /* of the view: rising indexes of `parts` */
};

#endif
