/*
 * Debug information that claims an inlined copy at every byte of each function. Only the
 * instructions that have a `yes_` label can take a trap. All of those run, but for `yes_idle_`.
 */
	.section .debug_abbrev, "", %progbits
	.byte 1, 0x11, 1, 0, 0				/* a unit */
	.byte 2, 0x2e, 1, 3, 8, 0x11, 1, 0x12, 6, 0, 0	/* a function: name, start, size */
	.byte 3, 0x1d, 0, 0x31, 0x13, 0x52, 1, 0, 0	/* a copy: origin, entry */
	.byte 4, 0x2e, 0, 3, 8, 0x20, 0x0b, 0, 0	/* what was inlined: name, inline */
	.byte 0

	.section .debug_info, "", %progbits
.Lunit:	.4byte .Lend - .Lunit - 4
	.2byte 4
	.4byte .debug_abbrev
	.byte 8, 1
.Lorigin:
	.byte 4
	.asciz "claimed"
	.byte 1

	/* Past its end, the claims are about the next function. */
	.macro describe name
	.size \name, . - \name
.Lend_\name:
	.section .debug_info
	.byte 2
	.asciz "\name"
	.8byte \name
	.4byte .Lend_\name - \name
	.set offset, 0
	.rept 128
	.byte 3
	.4byte .Lorigin - .Lunit
	.8byte \name + offset
	.set offset, offset + 1
	.endr
	.byte 0
	.endm

	.macro function name
	.text
	.balign 16
	.globl \name
	.type \name, %function
\name:
	.endm

#ifdef __x86_64__
	function long_instructions
	nop
yes_1:	movabs $0x1122334455667788, %rax
yes_2:	shr $32, %rax
yes_3:	ret
	describe long_instructions

	function jumps_over_data
	mov 1f(%rip), %eax
yes_4:	jmp yes_5
1:	.byte 0x90, 0x90, 0x90, 0x90
yes_5:	ret
	describe jumps_over_data

	/* The indirect jump could lead into the data. */
	function has_data_and_a_switch
	mov 1f(%rip), %eax
yes_6:	test %eax, %eax
yes_7:	jnz yes_9
yes_idle_1: jmp *%rax
1:	.byte 0x50, 0x51, 0x52, 0x53
yes_9:	ret
	describe has_data_and_a_switch

	function calls_over_data
	nop
yes_10:	call yes_11
	.byte 0x53, 0x54, 0x55, 0x56
yes_11:	pop %rax
yes_12:	mov (%rax), %eax
yes_13:	ret
	describe calls_over_data

	function has_a_switch
	mov $7, %eax
yes_14:	jmp *.Ltable(%rip)
yes_15:	add $0x10101010, %eax
yes_16:	ret
	describe has_a_switch
	.data
.Ltable:
	.8byte yes_15

	/* The jump passes over a prefix, as the C library does to spare a lock. */
	function jumps_into_an_instruction
	xor %eax, %eax
yes_17:	jz 1f
yes_idle_2:	lock
1:	incl -8(%rsp)
yes_19:	ret
	describe jumps_into_an_instruction
#else
	function loads_a_literal
	ldr w0, 1f
yes_1:	b yes_2
1:	.inst 0xd503201f	/* no mapping symbol says that this is data */
yes_2:	adr x1, 2f
yes_3:	ldr w1, [x1]
yes_4:	b yes_5
2:	.word 0xd503201f
yes_5:	add w0, w0, w1
yes_6:	ret
	describe loads_a_literal

	function increments_exclusively
	sub sp, sp, 16
yes_7:	str wzr, [sp]
yes_8:	ldxr w0, [sp]
	add w0, w0, 1
	stxr w1, w0, [sp]
yes_9:	cbnz w1, yes_8
yes_10:	add sp, sp, 16
yes_11:	ret
	describe increments_exclusively
#endif

	.section .debug_info
	.byte 0
.Lend:
	.section .note.GNU-stack, "", %progbits
