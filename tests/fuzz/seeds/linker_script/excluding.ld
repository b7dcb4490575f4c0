SECTIONS {
  .text : { KEEP(*(.text.boot)) EXCLUDE_FILE(ram.o) *(.text .text.*) }
  INCLUDE more.ld
}
