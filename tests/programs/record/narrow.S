/* A 32-bit program that forks. Both processes exit with 9. */
	.globl _start
	.type _start, @function
_start:
	mov $2, %eax
	int $0x80
	mov $1, %eax
	mov $9, %ebx
	int $0x80
	.size _start, . - _start

	.section .note.GNU-stack, "", @progbits
