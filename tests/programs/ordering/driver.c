/* Calls the functions whose numbers are its arguments. The suite generates the table. */
#include <stdlib.h>

extern void (*const table[])(void);

int main(int count, char **arguments)
{
	for (int i = 1; i < count; i++)
		table[strtoul(arguments[i], NULL, 10)]();
	return 0;
}
