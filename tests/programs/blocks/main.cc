// Each argument takes another path: through a switch, same-named statics, and exceptions.
extern "C" int printf(const char *, ...);
int in_other_file(int);

#define KEPT __attribute__((noinline))

struct guard {
	int number;
	KEPT ~guard()
	{
		printf("unwound %d\n", number);
	}
};

static KEPT int helper(int n)
{
	if (n > 'c') {
		printf("late %d\n", n);
		return n * 3;
	}
#ifdef CHANGED
	printf("one more call\n");
#endif
	printf("early\n");
	return n;
}

KEPT void raise(int n)
{
	guard inner = {n};
	if (n == 'e')
		throw n;
	if (n == 'f')
		throw "text";
}

KEPT int attempt(int n)
{
	try {
		guard outer = {-n};
		raise(n);
	} catch (int number) {
		printf("caught %d\n", number);
		return 1;
	}
	try {
		raise(n + 1);
	} catch (...) {
		printf("caught the next\n");
	}
	return 0;
}

KEPT void choose(int n)
{
	switch (n) {
	case 'a':
		printf("a\n");
		break;
	case 'b':
		printf("b %d\n", helper(n));
		break;
	case 'c':
		printf("c %d %d\n", n, n);
		break;
	case 'd':
		for (int i = 0; i < n; i += 17)
			printf("d %d\n", i);
		break;
	case 'e':
		printf("e %s\n", "e");
		break;
	}
}

int main(int count, char **arguments)
{
	for (int i = 1; i < count; i++) {
		int n = static_cast<unsigned char>(arguments[i][0]);
		choose(n);
		try {
			printf("%d %d %d\n", helper(n), in_other_file(n), attempt(n));
		} catch (const char *text) {
			printf("caught %s\n", text);
		}
	}
}
