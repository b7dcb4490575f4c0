#include "greeter.h"

#include <cstdio>

Greeter::~Greeter()
{
	std::printf("%d greeted\n", greeted);
}

void Greeter::apologise() const
{
	std::printf("nobody to say %s to\n", word);
}

void Greeter::greet(const char *name)
{
	std::printf("%s, %s\n", word, name);
	greeted++;
}

Greeter::Greeter(const char *greeting) : word(greeting)
{
}
