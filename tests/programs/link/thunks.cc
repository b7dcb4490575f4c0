/* right() is called through its thunk, and other() without. */
struct Left {
	virtual int left() = 0;
};

struct Right {
	virtual int right() = 0;
	virtual int other() = 0;
};

struct Both : Left, Right {
	int left() override;
	int right() override;
	int other() override;
	int value = 1;
};

inline __attribute__((noinline)) int Both::left()
{
	return value * 3;
}

inline __attribute__((noinline)) int Both::other()
{
	return value * 5;
}

inline __attribute__((noinline)) int Both::right()
{
	return value * 7;
}

int main()
{
	Both both;
	Both *volatile whole = &both;
	Right *volatile part = &both;
	int sum = part->right();
	sum += whole->other();
	sum += whole->left();
	return sum != 15;
}
