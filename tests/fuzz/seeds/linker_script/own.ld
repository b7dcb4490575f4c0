SECTIONS { .text : { a = .; /* c */ KEEP(*(.text.boot*)) b.o(.text*)
*(SORT(".text.hot.*")) *(.text .text.*) } } INSERT AFTER .init;
