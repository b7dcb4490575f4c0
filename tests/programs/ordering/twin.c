/* Built twice, with ENTRY and BYTES defined, for two statics of the same name. */
#define TEXT_OF(value) #value
#define FILL(bytes) __asm__ volatile(".fill " TEXT_OF(bytes) ", 1, 0x90")

#ifndef ENTRY
#define ENTRY entry
#define BYTES 1
#endif

void ENTRY(void);

__attribute__((noinline)) static void twin(void)
{
	FILL(BYTES);
}

void ENTRY(void)
{
	twin();
}
