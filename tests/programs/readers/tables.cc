#include "story.h"

struct Table {
	static void find(int);
	static void find(const char *);
};

void Table::find(int)
{
	WORK();
}

void Table::find(const char *)
{
	WORK();
}

template <typename Number> Number mix(Number number)
{
	WORK();
	return number;
}

void use_tables(void)
{
	Table::find(1);
	Table::find("one");
	mix(1L);
}
