/* One of each kind of symbol that a reader of ELF files has to sort out. It is never run. */
static int __attribute__((noinline, used)) step(int value)
{
	return value * 3 + 1;
}

int __attribute__((noinline)) open_table(int value)
{
	return step(value) + 2;
}

int __open_table(int value) __attribute__((alias("open_table")));

int __attribute__((noinline)) split(int value)
{
	return value ^ 5;
}

int split_cold(int value) __asm__("split.cold");
int split_cold(int value)
{
	return value - 7;
}

int orphan_cold(int value) __asm__("orphan.cold");
int orphan_cold(int value)
{
	return value - 9;
}

int table[4] = {1, 2, 3, 4};

void _start(void)
{
	table[0] = open_table(table[1]) + split(table[2]);
}
