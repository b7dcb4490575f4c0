# A function of three blocks, one of them in a cold part, with its block map.
	.section .text.work, "ax", @progbits
	.globl work
	.type work, @function
work:
	cmpl $5, %edi
	jg work.cold
.Lsecond:
	movl $60, %eax
	syscall
.Lend:
	.size work, . - work

	.section .text.split.work, "ax", @progbits
work.cold:
	incl %edi
	negl %edi
	ret
.Lcold_end:
	.size work.cold, . - work.cold

	.section .llvm_bb_addr_map, "o", @llvm_bb_addr_map, .text.work
	.byte 2, 8, 2
	.quad work
	.uleb128 2, 0, 0, .Lsecond - work, 8, 2, 0, .Lend - .Lsecond, 0
	.quad work.cold
	.uleb128 1, 1, 0, .Lcold_end - work.cold, 1
