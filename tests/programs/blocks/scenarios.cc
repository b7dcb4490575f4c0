// Every function runs in every scenario, but each argument has code of its own in them.
extern "C" int printf(const char *, ...);

volatile int sink[64];

#define KEPT __attribute__((noinline))
#define FOUR(at) sink[at] += n, sink[(at) + 1] ^= n, sink[(at) + 2] -= n, sink[(at) + 3] |= n
#define WORK(at) FOUR(at), FOUR((at) + 4), FOUR((at) + 8), FOUR((at) + 12)

struct guard {
	int number;
	KEPT guard(int n);
	KEPT ~guard()
	{
		sink[0] += number;
	}
};

// It has two names, and its parts have one of them.
guard::guard(int n) : number(n)
{
	if (n == 'a')
		WORK(1);
}

KEPT void raise(int n)
{
	if (n == 'b') {
		WORK(2);
		throw n;
	}
	if (n == 'd')
		throw "text";
}

template <int N> KEPT void step(int n)
{
	guard outer(n);
	try {
		switch (n) {
		case 'a':
			WORK(3), raise(n), sink[1] += N;
			break;
		case 'b':
			WORK(13), raise(n), sink[2] += N;
			break;
		case 'c':
			WORK(23), raise(n - N % 2), sink[3] += N;
			break;
		case 'd':
			WORK(33), raise(n), sink[4] += N;
			break;
		case 'e':
			sink[5] += N;
			break;
		}
	} catch (int thrown) {
		FOUR(43), FOUR(47), sink[6] += thrown;
	}
}

template <int N> void steps(int n)
{
	step<N>(n);
	if constexpr (N > 0)
		steps<N - 1>(n);
}

int main(int count, char **arguments)
{
	for (int i = 1; i < count; i++) {
		try {
			steps<40>(arguments[i][0]);
		} catch (const char *text) {
			printf("caught %s\n", text);
		}
	}
	for (int value : sink)
		printf("%d\n", value);
}
