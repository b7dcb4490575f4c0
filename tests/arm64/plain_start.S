/*
 * An entry point for a static program. It hides the vDSO and the processor's features from the C
 * library, which then runs the same functions under a kernel as under qemu-user.
 */
	.text
	.globl plain_start
	.type plain_start, %function
plain_start:
	ldr x1, [sp]
	add x1, sp, x1, lsl 3
	add x1, x1, 16
	mov x3, 33		/* AT_SYSINFO_EHDR */
.Lnext_variable:
	ldr x2, [x1], 8
	cbnz x2, .Lnext_variable
.Lnext_pair:
	ldr x2, [x1], 16
	cmp x2, 16		/* AT_HWCAP */
	ccmp x2, 26, 4, ne	/* AT_HWCAP2 */
	ccmp x2, x3, 4, ne
	b.ne .Lkeep
	str xzr, [x1, -8]
.Lkeep:
	cbnz x2, .Lnext_pair
	b _start
	.size plain_start, . - plain_start

	.section .note.GNU-stack, "", %progbits
