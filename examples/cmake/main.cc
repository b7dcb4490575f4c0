#include "greeter.h"

int main(int argc, char **argv)
{
	Greeter greeter("hello");
	if (argc < 2)
		greeter.apologise();
	for (int i = 1; i < argc; i++)
		greeter.greet(argv[i]);
}
