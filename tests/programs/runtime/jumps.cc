// Leaves calls without their exit hooks, in frames of every relative size.
#include <csetjmp>
#include <cstring>

#define CALLED __attribute__((noinline))

static std::jmp_buf target;
static volatile int sink;
static bool throws;

extern "C" {

CALLED void leap()
{
	if (throws)
		throw 1;
	std::longjmp(target, 1);
}

CALLED void pass()
{
	leap();
	sink = 1;
}

CALLED void small()
{
	sink = 2;
}

CALLED void large()
{
	volatile char buffer[4096];
	buffer[sink] = 3;
}

__attribute__((always_inline)) inline void inlined()
{
	small();
}

#define ATTEMPT(call)                                                                              \
	try {                                                                                      \
		if (!setjmp(target))                                                               \
			(call);                                                                    \
	} catch (int) {                                                                            \
	}

CALLED void scene()
{
	ATTEMPT(pass())
	small();
	ATTEMPT(pass())
	large();
	ATTEMPT(pass())
	inlined();
	for (volatile int i = 0; i < 100; i = i + 1)
		ATTEMPT(leap())
	small();
}
}

int main(int, char **arguments)
{
	throws = std::strcmp(arguments[1], "throw") == 0;
	scene();
}
