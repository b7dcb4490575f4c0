#include "runtime/clock.h"

#include <link.h>
#include <time.h>

#ifdef __aarch64__
#define VDSO_CLOCK "__kernel_clock_gettime"
#else
#define VDSO_CLOCK "__vdso_clock_gettime"
#endif

struct kernel_time {
	long seconds, nanoseconds;
};

typedef int clock_reader(int clock, struct kernel_time *time);

static clock_reader *vdso_clock;

void of_rt_clock_init(const void *vdso)
{
	if (!vdso)
		return;
	const char *image = vdso;
	const ElfW(Ehdr) *header = vdso;
	const ElfW(Shdr) *sections = (const void *)(image + header->e_shoff);
	for (const ElfW(Shdr) *table = sections; table < sections + header->e_shnum; table++) {
		if (table->sh_type != SHT_DYNSYM)
			continue;
		const ElfW(Sym) *symbols = (const void *)(image + table->sh_offset);
		const char *names = image + sections[table->sh_link].sh_offset;
		for (size_t i = 0; i < table->sh_size / sizeof *symbols; i++) {
			const char *rest = of_rt_after(names + symbols[i].st_name, VDSO_CLOCK);
			if (rest && !*rest)
				vdso_clock = (clock_reader *)(image + symbols[i].st_value -
							      table->sh_addr + table->sh_offset);
		}
	}
}

uint64_t of_rt_now(void)
{
	struct kernel_time time = {0, 0};
	if (vdso_clock)
		vdso_clock(CLOCK_MONOTONIC, &time);
	else
		SYSTEM_CALL(clock_gettime, CLOCK_MONOTONIC, (long)&time);
	return (uint64_t)time.seconds * 1000000000 + time.nanoseconds;
}
