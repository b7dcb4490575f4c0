/* A dynamic loader that only exits, with STATUS, in a function called NAME. */
	.text
	.skip STATUS * 4
	.globl _start
	.type _start, %function
	.type NAME, %function
_start:
	nop
	.size _start, . - _start
NAME:
#ifdef __aarch64__
	mov x0, STATUS
	mov x8, 93
	svc #0
#else
	mov $(STATUS), %edi
	mov $60, %eax
	syscall
#endif
	.size NAME, . - NAME

	.section .note.GNU-stack, "", %progbits
