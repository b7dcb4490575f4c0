/* Constructor aliases, a static initialiser, an exception, and two functions with the same code. */
#include <cstdio>

#define APART __attribute__((noinline))

struct Shape {
	APART explicit Shape(int sides);
	int sides;
};

volatile int seed = 3;

APART int twin_b(int n)
{
	return n * 41 + seed;
}

APART int unused(int n)
{
	return n * 43 - seed;
}

APART int thrower(int n)
{
	if (n)
		throw n;
	return seed;
}

APART int between(int n)
{
	return n * 47 + seed;
}

APART int twin_a(int n)
{
	return n * 41 + seed;
}

Shape::Shape(int count) : sides(count + seed)
{
}

static Shape triangle(0);

int main(int argc, char **)
{
	int sum = twin_a(argc);
	sum += between(argc);
	sum += twin_b(argc + 1);
	try {
		sum += thrower(argc);
	} catch (int thrown) {
		sum += thrown;
	}
	std::printf("%d\n", argc > 100 ? unused(sum) : sum + triangle.sides);
}
