/* Three page faults, each in code that is inlined. */
static volatile char pages[16][4096];

static inline __attribute__((always_inline)) void touch_one(int page)
{
	pages[page][0] = 1;
}

__attribute__((noinline)) void touch_pages(void)
{
	touch_one(4);
	touch_one(8);
	touch_one(12);
}

int main(void)
{
	touch_pages();
	return 0;
}
