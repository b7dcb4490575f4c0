#include "runtime/seen.h"

#define PROBES 32
#define PROBE_STRIDE 648391 /* odd and large, to get out of a crowded stretch of code */

uintptr_t of_rt_seen[SEEN_SLOTS];

static uintptr_t *slot_of(uintptr_t address, size_t probe)
{
	return &of_rt_seen[(address / SEEN_GRAIN + probe * PROBE_STRIDE) % SEEN_SLOTS];
}

bool of_rt_has_seen(uintptr_t address)
{
	for (size_t probe = 0; probe < PROBES; probe++) {
		uintptr_t found = LOAD(*slot_of(address, probe));
		if (found == address || !found)
			return found;
	}
	return false;
}

void of_rt_add_seen(uintptr_t address)
{
	for (size_t probe = 0; probe < PROBES; probe++) {
		uintptr_t found = __sync_val_compare_and_swap(slot_of(address, probe), 0, address);
		if (found == address || !found)
			return;
	}
}

void of_rt_forget_seen(uintptr_t start, size_t size)
{
	size_t slots = size / SEEN_GRAIN + 2;
	for (size_t probe = 0; probe < PROBES; probe++) {
		for (size_t i = 0; i < slots && i < SEEN_SLOTS; i++) {
			uintptr_t *slot = slot_of(start + i * SEEN_GRAIN, probe);
			if (LOAD(*slot) - start < size)
				STORE(*slot, 0);
		}
	}
}
